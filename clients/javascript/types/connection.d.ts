export function hasCode(error: unknown, code: string): boolean;
/** Whether the service is out of reach or in trouble, and has not refused. @param {unknown} error */
export function isOutage(error: unknown): boolean;
/** @param {unknown} error */
export function unlessOutage(error: unknown): undefined;
export function within<T>(ms: number, promise: Promise<T>): Promise<T | undefined>;
/** @import {Connection} from "./public.js" */
export class ConnectionStatus {
    /** @param {string} url @param {typeof globalThis.fetch | undefined} fetch @param {() => void} onChange */
    constructor(url: string, fetch: typeof globalThis.fetch | undefined, onChange: () => void);
    isClosed: boolean;
    api: ClockApi;
    /** @returns {Connection} */
    get connection(): Connection;
    get isOutOfReach(): boolean;
    get error(): ApiError | undefined;
    noteRefusal(playId: string, refusal?: ApiError): void;
    close(): void;
    #private;
}
/** @template {unknown[]} T */
export class Listeners<T extends unknown[]> {
    add(listener: (...args: T) => void, ...now: T): () => void;
    call(...args: T): void;
    #private;
}
import { ClockApi } from "./api.js";
import type { Connection } from "./public.js";
import { ApiError } from "./api.js";
