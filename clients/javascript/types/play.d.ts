export class Play {
    /** @param {Outbox} outbox @param {ClockApi} api @param {() => number} onTap Gives `playedAt`. */
    constructor(outbox: Outbox, api: ClockApi, onTap: () => number);
    /** @type {LiveGame} A new object after each change, and otherwise the same one. */
    game: LiveGame;
    get hint(): import("./api.js").Hint | undefined;
    /** Whether the service has said that the game is gone. */
    get gone(): boolean;
    /** Whether another device's further position has just replaced this one's. */
    get overtaken(): boolean;
    /** The token of the player for whom this device dealt or fetched it. */
    get owner(): string | undefined;
    /** The front end's own name for it, if it gave one. */
    get title(): string | undefined;
    get moves(): import("./api.js").Move[];
    get upcoming(): import("./api.js").Move[];
    /** Nothing once the game is over. */
    get odds(): import("./api.js").Odds | undefined;
    /** Whether the next card has been turned before, so that a guess at it scores nothing. */
    get nextWasSeen(): boolean;
    /** For a stopwatch: `elapsed_ms`, and the time since the last tap. */
    get elapsedMs(): number;
    /** @type {(listener: (game: LiveGame) => void) => () => void} */
    subscribe: (listener: (game: LiveGame) => void) => () => void;
    /** @type {(options?: {guess?: number}) => Promise<boolean>} Resolves to whether it was saved. */
    turn: (options?: {
        guess?: number;
    }) => Promise<boolean>;
    undo: () => Promise<boolean>;
    /** Pick up another device's moves. Out of reach, it does nothing. */
    refresh(): Promise<void>;
    /** Words and a picture to post, once the waiting taps have been sent. */
    share(): Promise<{
        replay?: string;
        picture: string;
        text: string;
        board: string;
        alt: string;
    }>;
    /** The client calls this when what is saved has changed. */
    update(): void;
    /** Vue wraps a plain object in a Proxy, which cannot read private fields. A tag prevents that. */
    get [Symbol.toStringTag](): string;
    #private;
}
import type { LiveGame } from "./public.js";
import type { Outbox } from "./outbox.js";
import type { ClockApi } from "./api.js";
