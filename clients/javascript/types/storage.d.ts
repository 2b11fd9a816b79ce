export function keysIn(storage: Storage): Promise<readonly string[]>;
/** @import {Storage, StorageTrouble} from "./types.js" */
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
    /** Read what other tabs have saved, and save what is new here. */
    sync(): Promise<void>;
    /** @param {string} name */
    forget(name: string): Promise<void>;
    #private;
}
import type { Storage } from "./types.js";
import type { StorageTrouble } from "./types.js";
