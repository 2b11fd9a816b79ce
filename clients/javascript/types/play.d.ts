/**
 * @import {Share} from "./api.js"
 * @import {LiveGame} from "./public.js"
 * @import {State} from "./types.js"
 */
/**
 * @typedef {object} Host What a play needs from outside itself.
 * @property {string} tab
 * @property {(play: Play, state: State) => Promise<boolean>} saveTap It must call `update` at once.
 * @property {(state: State) => Promise<void>} refresh
 * @property {(state: State) => Promise<Share>} share
 */
export class Play {
    /** @param {State} state @param {Host} host */
    constructor(state: State, host: Host);
    id: string;
    owner: string | undefined;
    title: string | undefined;
    game: LiveGame;
    get gone(): boolean;
    get overtaken(): boolean;
    get deal(): import("./api.js").Deal | undefined;
    get moves(): import("./api.js").Move[];
    get upcoming(): import("./api.js").Move[];
    get hint(): import("./api.js").Hint | undefined;
    get odds(): import("./api.js").Odds | undefined;
    get nextWasSeen(): boolean;
    get elapsedMs(): number;
    /** @type {(listener: (game: LiveGame) => void) => () => void} */
    subscribe: (listener: (game: LiveGame) => void) => () => void;
    /** @type {(options?: {guess?: number}) => Promise<boolean>} */
    turn: (options?: {
        guess?: number;
    }) => Promise<boolean>;
    undo: () => Promise<boolean>;
    refresh(): Promise<void>;
    share(): Promise<Share>;
    /** The host calls this when the play's state has changed. @param {State} state */
    update(state: State): void;
    /** The host calls this when the play's owner has signed out. */
    end(): void;
    /** Vue wraps a plain object in a Proxy, which cannot read private fields. A tag prevents that. */
    get [Symbol.toStringTag](): string;
    #private;
}
/**
 * What a play needs from outside itself.
 */
export type Host = {
    tab: string;
    /**
     * It must call `update` at once.
     */
    saveTap: (play: Play, state: State) => Promise<boolean>;
    refresh: (state: State) => Promise<void>;
    share: (state: State) => Promise<Share>;
};
import type { LiveGame } from "./public.js";
import type { Share } from "./api.js";
import type { State } from "./types.js";
