export function keysOrNone(storage: KeyValueStorage): Promise<readonly string[]>;
/**
 * @import {KeyValueStorage, StorageTrouble} from "./public.js"
 * @import {State} from "./types.js"
 */
/** The name of the player's value. Every other value is a play, under the play's id. */
export const PLAYER: "player";
export function defaultStorage(): KeyValueStorage | null;
export class SharedStorage {
    /**
     * @param {KeyValueStorage | null} storage
     * @param {string} prefix
     * @param {(name: string, a: any, b: any) => unknown} merge
     * @param {(name?: string) => void} onChange
     */
    constructor(storage: KeyValueStorage | null, prefix: string, merge: (name: string, a: any, b: any) => unknown, onChange: (name?: string) => void);
    tab: string;
    /** @type {Map<string, any>} */
    values: Map<string, any>;
    /** @type {StorageTrouble | undefined} */
    trouble: StorageTrouble | undefined;
    onErase: () => void;
    prefix: string;
    /** Whether every value would outlast this client. */
    get isSaved(): boolean;
    /** @returns {State[]} */
    plays(): State[];
    put(name: string, value: unknown): Promise<boolean>;
    /** Reads what other tabs have saved, and saves what is new in this tab. */
    sync({ thoroughly }?: {
        thoroughly?: boolean | undefined;
    }): Promise<void>;
    /** Forgets every value, because the storage has been cleared. */
    reset(): void;
    /** @param {string} name */
    forget(name: string): Promise<void>;
    #private;
}
import type { KeyValueStorage } from "./public.js";
import type { StorageTrouble } from "./public.js";
import type { State } from "./types.js";
