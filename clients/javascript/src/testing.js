// Helpers for a front end's tests.

import { newKey } from "./api.js";
import { Play } from "./play.js";
import { dailyDeal, readDeal } from "./rules.js";
import { dealtHere } from "./state.js";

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
export function localPlay({ date, ...deal } = {}) {
  const dealt = readDeal(date ? dailyDeal(date) : deal, newKey());
  const state = dealtHere({ id: `local-${newKey()}`, counts: false }, dealt, date, Date.now());
  return new Play(state, {
    hasPlayerLeft: () => false,
    saveTap: async (play, next) => {
      play.update(next);
      return true;
    },
    refresh: async () => {},
    share: () => Promise.reject(new Error("A local play has no service to share from.")),
  });
}

/**
 * Makes a scenario on a service in test mode. Give the client the scenario's `url`.
 * A mistake in a field rejects, in the service's words.
 * @param {string} serviceUrl
 * @param {Fields} [fields]
 */
export async function scenario(serviceUrl, fields = {}) {
  const scenarios = `${serviceUrl.replace(/\/+$/, "")}/test/scenarios`;
  /** @type {{id: string, url: string, path: string, app_key: string}} */
  const { id, url, path, app_key } = await send("POST", scenarios, fields);
  const timeline = `${scenarios}/${id}`;
  return {
    url,
    path,
    appKey: app_key,
    timeline,
    /**
     * Each field replaces the scenario's old value, and null clears it.
     * @type {(fields: Fields) => Promise<void>}
     */
    update: async (fields) => void (await send("PATCH", timeline, fields)),
    /** @type {() => Promise<SentRequest[]>} */
    requests: async () => (await send("GET", `${timeline}/requests`)).requests,
    /** @type {() => Promise<Finding[]>} */
    findings: async () => (await send("GET", `${timeline}/findings`)).findings,
    /** @type {() => Promise<Report>} */
    report: () => send("GET", `${timeline}/report`),
    /** @type {() => Promise<void>} */
    delete: () => send("DELETE", timeline),
  };
}

/** @type {(method: string, url: string, fields?: Fields) => Promise<any>} */
async function send(method, url, fields) {
  const headers = { "Content-Type": "application/json" };
  const response = await fetch(url, { method, headers, body: JSON.stringify(fields) });
  if (method === "DELETE" && [204, 404].includes(response.status)) return;
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.detail);
  return answer;
}
