/**
 * @typedef {{code: string, detail: string, requests: number[]}} Finding
 * @typedef {Finding & {verdict: "failed" | "doubtful" | "passed" | "untested"}} Check
 * @typedef {{ok: boolean, detail?: string, checks: Check[],
 *   faults: {fault: string, struck: number}[]}} Report
 * @typedef {{number: number, operation?: string, method: string, path: string, status?: number,
 *   fault?: string, replayed: boolean, applied: boolean, [field: string]: unknown}} SentRequest
 * @typedef {Record<string, unknown>} Fields
 */
/**
 * A real play that needs no service, and saves nothing. For a daily, give only its `date`.
 * @param {import("./api.js").Deal & {date?: string}} [deal]
 * @returns {import("./public.js").Play}
 */
export function localPlay({ date, ...deal }?: import("./api.js").Deal & {
    date?: string;
}): import("./public.js").Play;
/**
 * Makes a scenario on a service in test mode. Give the client the scenario's `url`.
 * A mistake in a field rejects, in the service's words.
 * @param {string} serviceUrl
 * @param {Fields} [fields]
 */
export function scenario(serviceUrl: string, fields?: Fields): Promise<{
    url: string;
    path: string;
    appKey: string;
    timeline: string;
    /**
     * Each field replaces the scenario's old value, and null clears it.
     * @type {(fields: Fields) => Promise<void>}
     */
    update: (fields: Fields) => Promise<void>;
    /** @type {() => Promise<SentRequest[]>} */
    requests: () => Promise<SentRequest[]>;
    /** @type {() => Promise<Finding[]>} */
    findings: () => Promise<Finding[]>;
    /** @type {() => Promise<Report>} */
    report: () => Promise<Report>;
    /** @type {() => Promise<void>} */
    delete: () => Promise<void>;
}>;
export type Finding = {
    code: string;
    detail: string;
    requests: number[];
};
export type Check = Finding & {
    verdict: "failed" | "doubtful" | "passed" | "untested";
};
export type Report = {
    ok: boolean;
    detail?: string;
    checks: Check[];
    faults: {
        fault: string;
        struck: number;
    }[];
};
export type SentRequest = {
    number: number;
    operation?: string;
    method: string;
    path: string;
    status?: number;
    fault?: string;
    replayed: boolean;
    applied: boolean;
    [field: string]: unknown;
};
export type Fields = Record<string, unknown>;
