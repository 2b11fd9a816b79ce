// Values in a storage that other tabs write to as well, with no lock.
//
// An entry never changes. To save a value, a tab writes a new entry with all that it knows, and
// only then removes the entries that it had merged into that. So no race can lose a write.

import { newKey } from "./api.js";

/** @import {KeyValueStorage as Storage, StorageTrouble} from "./public.js" */

const CANNOT_LIST = new TypeError(
  "The storage cannot list its keys. Give it a getAllKeys method, or pass storage: null.",
);

/** A server's `localStorage` is no default, since all of the server's users would share it. */
export function defaultStorage() {
  return globalThis.document ? BROWSER_STORAGE : null;
}

/** Any other failure of a storage is only reported, and play goes on. @param {Storage} storage */
export async function requireListable(storage) {
  const failure = await keysIn(storage).catch((error) => error);
  if (failure === CANNOT_LIST) throw failure;
}

/** @type {Storage} In a frame on another site, even reading `localStorage` can throw. */
const BROWSER_STORAGE = {
  getAllKeys: () => Object.keys(localStorage),
  getItem: (key) => localStorage.getItem(key),
  setItem: (key, value) => localStorage.setItem(key, value),
  removeItem: (key) => localStorage.removeItem(key),
};

export class SharedStorage {
  tab = newKey().slice(0, 12);
  /** @type {Map<string, any>} */
  values = new Map();
  /** @type {StorageTrouble | undefined} */
  trouble;
  /** @type {Map<string, string>} The name of each entry that has been merged. */
  #merged = new Map();
  /** @type {Set<string>} */
  #unsaved = new Set();
  #written = 0;
  #queue = Promise.resolve();
  #storage;
  #prefix;
  #merge;
  #onChange;

  /**
   * @param {Storage | undefined} storage
   * @param {string} address
   * @param {(name: string, a: any, b: any) => any} merge
   * @param {(name?: string) => void} onChange
   */
  constructor(storage, address, merge, onChange) {
    this.#storage = storage;
    this.#prefix = `clock-3 ${address} `;
    this.#merge = merge;
    this.#onChange = onChange;
  }

  /** @type {(name: string, value: unknown) => Promise<boolean>} Resolves to whether it was saved. */
  async put(name, value) {
    this.#unsaved.add(name);
    this.#take(name, value);
    await this.sync();
    return !this.#unsaved.has(name) || this.trouble !== "unsaved";
  }

  /** Whether every value would outlast this client. */
  get isSaved() {
    return Boolean(this.#storage) && this.#unsaved.size === 0;
  }

  /** Read what other tabs have saved, and save what is new here. */
  sync() {
    return this.#inTurn(async (storage) => {
      await this.#read(storage);
      for (const name of [...this.#unsaved]) await this.#write(storage, name);
      if (this.trouble === "unsaved") this.#report(undefined);
    });
  }

  /** @param {string} name */
  forget(name) {
    this.values.delete(name);
    const keys = this.#keysOf(name);
    return this.#inTurn((storage) => this.#remove(storage, keys));
  }

  /** @param {(storage: Storage) => Promise<void>} work */
  #inTurn(work) {
    const storage = this.#storage;
    if (!storage) return this.#queue;
    this.#queue = this.#queue.then(() => work(storage)).catch(() => this.#report("unsaved"));
    return this.#queue;
  }

  /** @type {(storage: Storage) => Promise<void>} */
  async #read(storage) {
    for (const key of await keysIn(storage)) {
      if (!key.startsWith(this.#prefix) || this.#merged.has(key)) continue;
      const text = await storage.getItem(key);
      // It has just been merged into a newer entry.
      if (text == null && !(await keysIn(storage)).includes(key)) return this.#read(storage);
      const [name] = key.slice(this.#prefix.length).split(" ");
      const json = String(text).replace(/^\S* /, "");
      this.#merged.set(key, name);
      if (text === withChecksum(json)) {
        this.#take(name, JSON.parse(json));
      } else {
        this.#report("damaged");
        await storage.removeItem(key);
      }
    }
  }

  /** @type {(storage: Storage, name: string) => Promise<void>} */
  async #write(storage, name) {
    const value = this.values.get(name);
    const outdated = this.#keysOf(name);
    const key = `${this.#prefix}${name} ${this.tab}-${this.#written++}`;
    if (value) await storage.setItem(key, withChecksum(JSON.stringify(value)));
    if (this.values.get(name) === value) this.#unsaved.delete(name);
    this.#merged.set(key, name);
    await this.#remove(storage, outdated);
  }

  /** @type {(storage: Storage, keys: string[]) => Promise<void>} */
  async #remove(storage, keys) {
    for (const key of keys) {
      await storage.removeItem(key);
      this.#merged.delete(key);
    }
  }

  /** @param {string} name */
  #keysOf(name) {
    return [...this.#merged.keys()].filter((key) => this.#merged.get(key) === name);
  }

  /** @type {(name: string, value: unknown) => void} */
  #take(name, value) {
    this.values.set(name, this.#merge(name, this.values.get(name) ?? value, value));
    this.#onChange(name);
  }

  /** @param {StorageTrouble | undefined} trouble */
  #report(trouble) {
    if (trouble === this.trouble) return;
    this.trouble = trouble;
    this.#onChange();
  }
}

/** @type {(storage: Storage) => Promise<readonly string[]>} */
export async function keysIn(storage) {
  // An item in localStorage can have either of these names too.
  if (typeof storage.getAllKeys === "function") return storage.getAllKeys();
  if (typeof storage.keys === "function") return [...(await storage.keys())];
  if (!storage.key || storage.length === undefined) throw CANNOT_LIST;
  // With no wait between them, so that no other tab's change can shift the list meanwhile.
  const count = typeof storage.length === "function" ? storage.length() : storage.length;
  const length = typeof count === "number" ? count : await count;
  const keys = Array.from({ length }, (_, index) => storage.key?.(index));
  return (await Promise.all(keys)).map(String);
}

/** After a checksum, which shows any damage. @param {string} json */
function withChecksum(json) {
  let hash = 0;
  for (let at = 0; at < json.length; at++) hash = (Math.imul(hash, 31) + json.charCodeAt(at)) | 0;
  return `${hash} ${json}`;
}
