export class Outbox {
    /** @param {Parts} parts */
    constructor(parts: Parts);
    /** @type {Set<string>} Untouched games that must be delivered anyway, so that they can be shared. */
    wanted: Set<string>;
    /** Starts sending, if there is anything to send. Call this after each change. */
    send(): void;
    hasWork(state: State): boolean;
    /** Resolves once the condition holds. It is checked after each change. @param {() => unknown} condition */
    until(condition: () => unknown): Promise<void>;
    /** Resolves once those plays are delivered. Rejects as soon as another call would. @param {() => State[]} plays */
    deliver(plays: () => State[]): Promise<void>;
    claim(state: State, ms?: number): Hold;
    heldMs(state: State): number;
    check(state: State): Promise<void>;
    hear(id: string, news: News): Promise<void>;
    #private;
}
import type { State } from "./types.js";
import type { Hold } from "./types.js";
import type { News } from "./types.js";
import type { Parts } from "./types.js";
