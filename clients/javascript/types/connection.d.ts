export function hasCode(error: unknown, code: string): boolean;
/** @import {Connection} from "./types.js" */
export class ConnectionStatus {
    /** @param {string} url @param {typeof globalThis.fetch | undefined} fetch @param {() => void} onChange */
    constructor(url: string, fetch: typeof globalThis.fetch | undefined, onChange: () => void);
    /** @type {Connection} */
    connection: Connection;
    isClosed: boolean;
    api: ClockApi;
    /** One failure that the first retry mends is not worth a word. @param {unknown} error */
    noteFailure(error: unknown): void;
    close(): void;
    #private;
}
/** @template {unknown[]} T */
export class Listeners<T extends unknown[]> {
    add(listener: (...args: T) => void, ...now: T): () => void;
    call(...args: T): void;
    #private;
}
import type { Connection } from "./types.js";
import { ClockApi } from "./api.js";
