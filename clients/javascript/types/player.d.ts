export function mergeSlots(a: Slots, b: Slots): Slots;
export function inZone<T>(call: (tz: string) => Promise<T>, chosen?: string): Promise<T>;
export function dateIn(ms: number, tz?: string): string;
export class Player {
    /** @param {SharedStorage} shared @param {ClockApi} api */
    constructor(shared: SharedStorage, api: ClockApi);
    /** @returns {string | undefined} */
    get token(): string | undefined;
    /** Whom a game that is dealt on the device counts for. A refused token may yet work again. */
    get owner(): string;
    get record(): import("./api.js").Player | undefined;
    /** @returns {Daily | undefined} */
    get today(): Daily | undefined;
    now(): any;
    fetchToday(): Promise<void>;
    /** @returns {DailySlot[]} */
    dailies(): DailySlot[];
    /** @param {DailySlot} daily */
    noteDaily(daily: DailySlot): void;
    /** @param {string} [owner] */
    hasLeft(owner?: string): boolean;
    /** @param {string} [owner] */
    isRefused(owner?: string): boolean;
    /** Lets each refused token be tried again, in case the service's data has been restored. */
    forgetRefusals(): void;
    get(name: string): any;
    set(name: string, value: unknown): Promise<unknown>;
    stateOf(token?: string): TokenSlot["state"] | undefined;
    mark(token: string, state: TokenSlot["state"]): Promise<void>;
    /** Leaves every token except the one given. @param {string} [token] */
    switchTo(token?: string): Promise<void>;
    as<T>(owner: string | undefined, call: (token?: string) => Promise<T>): Promise<T>;
    ifKnown<T>(call: (token: string, owner: string) => Promise<T>): Promise<T | undefined>;
    asPlayer<T>(call: (token: string, owner: string) => Promise<T>): Promise<T>;
    signUpIfNew(): Promise<void>;
    #private;
}
import type { Slots } from "./types.js";
import type { Daily } from "./api.js";
import type { DailySlot } from "./types.js";
import type { TokenSlot } from "./types.js";
import type { SharedStorage } from "./storage.js";
import type { ClockApi } from "./api.js";
