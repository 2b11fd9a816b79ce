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
    claim(state: State, ms?: number): Hold;
    heldMs(state: State): number;
    check(state: State): Promise<void>;
    hear(id: string, news: News): Promise<void>;
    #private;
}
/**
 * An answer about a game, which has yet to be taken in.
 */
export type News = {
    /**
     * What the device knew when it asked.
     */
    asked: {
        epoch: number;
        version: number;
    };
    /**
     * Left out if the service has no such game.
     */
    game?: Game | undefined;
    refused?: MoveRequest | undefined;
    /**
     * Whether the refused request is sure never to have been applied.
     */
    wasSentOnce?: boolean | undefined;
};
import type { State } from "./types.js";
import type { Hold } from "./types.js";
import type { Parts } from "./types.js";
import type { Game } from "./api.js";
import type { MoveRequest } from "./types.js";
