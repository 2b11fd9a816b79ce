export function mergeSlots(a: Slots, b: Slots): Slots;
export function inZone<T>(call: (tz: string) => Promise<T>): Promise<T>;
/**
 * @import {ClockApi} from "../api.js"
 * @import {Shelf} from "./shelf.js"
 * @import {Slots, TokenSlot} from "./types.js"
 */
export const PLAYER: "player";
export class Player {
    /** @param {Shelf} shelf @param {ClockApi} api */
    constructor(shelf: Shelf, api: ClockApi);
    /** @returns {string | undefined} */
    get token(): string | undefined;
    get(name: string): any;
    set(name: string, value: unknown): Promise<unknown>;
    stateOf(token?: string): TokenSlot["state"] | undefined;
    mark(token: string, state: TokenSlot["state"]): Promise<void>;
    /** Leave every token behind, but for the one given. @param {string} [token] */
    switchTo(token?: string): Promise<void>;
    ifKnown<T>(call: (token: string) => Promise<T>): Promise<T | undefined>;
    asPlayer<T>(call: (token: string) => Promise<T>): Promise<T>;
    #private;
}
import type { Slots } from "./types.js";
import type { TokenSlot } from "./types.js";
import type { Shelf } from "./shelf.js";
import type { ClockApi } from "../api.js";
