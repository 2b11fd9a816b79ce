export function mergeSlots(a: Slots, b: Slots): Slots;
export function inZone<T>(call: (tz: string) => Promise<T>): Promise<T>;
/**
 * @import {ClockApi} from "./api.js"
 * @import {SharedStorage} from "./storage.js"
 * @import {Slots, TokenSlot} from "./types.js"
 */
export const PLAYER: "player";
export class Player {
    /** @param {SharedStorage} shared @param {ClockApi} api */
    constructor(shared: SharedStorage, api: ClockApi);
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
import type { SharedStorage } from "./storage.js";
import type { ClockApi } from "./api.js";
