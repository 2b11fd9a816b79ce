/** @param {Options} options */
export function openClient(options: Options): Promise<Client>;
export { ApiError };
export type Options = {
    url: string;
    storage?: Storage;
    fetch?: typeof fetch;
};
declare class Client {
    /** @param {Options} options */
    constructor({ url, storage, fetch }: Options);
    url: string;
    opened: Promise<void>;
    /** The secret that stands for the player. */
    get token(): string | undefined;
    /** @returns {PlayerRecord | undefined} As of the last `refresh`. */
    get record(): PlayerRecord | undefined;
    /** @returns {Daily | undefined} As of the last `refresh`, so its `ends_at` may have passed. */
    get today(): Daily | undefined;
    get connection(): import("./types.js").Connection;
    get storageTrouble(): import("./types.js").StorageTrouble | undefined;
    /** The service's time in ms since 1970, whatever the device's clock says. */
    now(): any;
    /** @type {(listener: () => void) => () => void} Calls it now, and after any change. */
    subscribe: (listener: () => void) => () => void;
    /** @param {Deal} [deal] @param {string} [title] It is saved with the game, on this device. */
    newGame(deal?: Deal, title?: string): Promise<Play>;
    /** @param {Day} [day] */
    daily(day?: Day): Promise<Play>;
    resume(id?: string): Promise<Play | undefined>;
    /** As `resume`, but at once, from this device alone, and even if it is gone. @param {string} [id] */
    saved(id?: string): Play | undefined;
    /** Fetch `today` and `record`. Out of reach, it leaves them as they were. */
    refresh(): Promise<void>;
    /** @returns {Promise<Summary[]>} The player's latest games, from every device. */
    games(): Promise<Summary[]>;
    /** Rejects with the code `unauthorized` unless it is a player's. @param {string} token */
    checkToken(token: string): Promise<void>;
    /** Become that player, and leave this device's own behind. @param {string} token */
    useToken(token: string): Promise<void>;
    deletePlayer(): Promise<void>;
    /** Rejects with the code `closed` if the client is closed first. */
    flush(): Promise<void>;
    close(): Promise<void>;
    #private;
}
import { ApiError } from "./api.js";
import type { Storage } from "./types.js";
import type { Player as PlayerRecord } from "./api.js";
import type { Daily } from "./api.js";
import type { Deal } from "./api.js";
import { Play } from "./play.js";
import type { Day } from "./api.js";
import type { Summary } from "./api.js";
