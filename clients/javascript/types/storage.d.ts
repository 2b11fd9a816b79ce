/** A server's `localStorage` is no default, since all of the server's users would share it. */
export function defaultStorage(): Storage | null;
/** Any other failure of a storage is only reported, and play goes on. @param {Storage} storage */
export function requireListable(storage: Storage): Promise<void>;
export function keysIn(storage: Storage): Promise<readonly string[]>;
export class SharedStorage {
    /**
     * @param {Storage | undefined} storage
     * @param {string} address
     * @param {(name: string, a: any, b: any) => any} merge
     * @param {(name?: string) => void} onChange
     */
    constructor(storage: Storage | undefined, address: string, merge: (name: string, a: any, b: any) => any, onChange: (name?: string) => void);
    tab: string;
    /** @type {Map<string, any>} */
    values: Map<string, any>;
    /** @type {StorageTrouble | undefined} */
    trouble: StorageTrouble | undefined;
    put(name: string, value: unknown): Promise<boolean>;
    /** Whether every value would outlast this client. */
    get isSaved(): boolean;
    /** Read what other tabs have saved, and save what is new here. */
    sync(): Promise<void>;
    /** @param {string} name */
    forget(name: string): Promise<void>;
    #private;
}
import type { KeyValueStorage as Storage } from "./public.js";
import type { StorageTrouble } from "./public.js";
