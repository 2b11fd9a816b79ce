export function mergeSlots(a: Slots, b: Slots): Slots;
export function inZone<T>(call: (tz: string) => Promise<T>, chosen?: string): Promise<T>;
export function dateIn(ms: number, tz?: string): string;
export class Player {
    /** @param {SharedStorage} shared @param {ConnectionStatus} status */
    constructor(shared: SharedStorage, status: ConnectionStatus);
    /** Everyone whom this device's games may count for, oldest first. For a guest, each is a token. */
    get owners(): string[];
    /** The oldest owner whom the service has not refused. */
    get current(): string | undefined;
    /** Whom a game that is dealt on the device counts for. A refused token may yet work again. */
    get owner(): string;
    get token(): string | undefined;
    get record(): import("./api.js").Player | undefined;
    /** @returns {Daily | undefined} */
    get today(): Daily | undefined;
    now(): any;
    fetchToday(): Promise<void>;
    /** @returns {DailySlot[]} */
    dailies(): DailySlot[];
    /** @param {DailySlot} daily */
    noteDaily(daily: DailySlot): void;
    /** Whether the current record should have this daily. @param {DailySlot} daily */
    owes(daily: DailySlot): boolean;
    /** Whether that owner's data has been erased from this device. @param {string} [owner] */
    hasLeft(owner?: string): boolean;
    /** @param {string} [owner] */
    isRefused(owner?: string): boolean;
    /** Lets each refused token be tried again, in case the service's data has been restored. */
    forgetRefusals(): void;
    get(name: string): any;
    set(name: string, value: unknown): Promise<unknown>;
    stateOf(token?: string): TokenSlot["state"] | undefined;
    mark(token: string, state: TokenSlot["state"]): Promise<void>;
    authorize<T>(owner: string | undefined, call: (token?: string) => Promise<T>): Promise<T>;
    as<T>(owner: string | undefined, call: (token?: string) => Promise<T>): Promise<T>;
    ifKnown<T>(call: (token?: string) => Promise<T>): Promise<{
        answer: T;
        owner: string;
    } | undefined>;
    asPlayer<T>(call: (token?: string) => Promise<T>): Promise<{
        answer: T;
        owner: string;
    }>;
    signUpIfNew(): Promise<void>;
    /** Resolves to the new owner. */
    signUp(): Promise<string>;
    #private;
}
import type { Slots } from "./types.js";
import type { Daily } from "./api.js";
import type { DailySlot } from "./types.js";
import type { TokenSlot } from "./types.js";
import type { SharedStorage } from "./storage.js";
import type { ConnectionStatus } from "./connection.js";
