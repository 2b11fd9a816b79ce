// Values in a storage that other tabs write to as well, with no lock.
//
// An entry never changes. To save a value, a tab writes a new entry with all that it knows, and
// only then removes the entries that it has merged into the new one. So no race can lose a write.
//
// Listing the keys is slow if other programs have many. So each write also changes one `latest` key,
// and a tab lists the keys only when another tab has changed that key, or when asked to be thorough.
//
// An entry counts only while the marker key that it names exists. So once the storage is cleared, as
// at a logout, every tab forgets what it holds, and a write that was already under way is void.

import { newKey } from "./api.js";

/**
 * @import {KeyValueStorage, StorageTrouble} from "./public.js"
 * @import {State} from "./types.js"
 */

/** The name of the player's value. Every other value is a play, under the play's id. */
export const PLAYER = "player";
const LATEST = "latest";
const MARKER = "marker-";

const CANNOT_LIST = new TypeError(
  "The storage cannot list its keys. Give it a getAllKeys method, or pass storage: null.",
);

/** @type {KeyValueStorage} In a frame on another site, even reading `localStorage` can throw. */
const BROWSER_STORAGE = {
  getAllKeys: () => Object.keys(localStorage),
  getItem: (key) => localStorage.getItem(key),
  setItem: (key, value) => localStorage.setItem(key, value),
  removeItem: (key) => localStorage.removeItem(key),
};

/** A server's `localStorage` is no default, since all of the server's users would share it. */
export const defaultStorage = () => (globalThis.document ? BROWSER_STORAGE : null);

export class SharedStorage {
  tab = newKey().slice(0, 12);
  /** @type {Map<string, any>} */
  values = new Map();
  /** @type {StorageTrouble | undefined} */
  trouble;
  onErase = () => {};
  /** @type {Map<string, string>} For the key of each entry that has been merged, its value's name. */
  #merged = new Map();
  /** @type {Set<string>} */
  #unsaved = new Set();
  /** @type {string | null | undefined} */
  #latestSeen;
  /** @type {string | undefined} */
  #marker;
  #written = 0;
  #queue = Promise.resolve();
  #storage;
  #merge;
  #onChange;

  /**
   * @param {KeyValueStorage | null} storage
   * @param {string} prefix
   * @param {(name: string, a: any, b: any) => unknown} merge
   * @param {(name?: string) => void} onChange
   */
  constructor(storage, prefix, merge, onChange) {
    this.#storage = storage;
    this.prefix = prefix;
    this.#merge = merge;
    this.#onChange = onChange;
  }

  /** Whether every value would outlast this client. */
  get isSaved() {
    return Boolean(this.#storage) && this.#unsaved.size === 0;
  }

  /** @returns {State[]} */
  plays() {
    return [...this.values.values()].filter((value) => value !== this.values.get(PLAYER));
  }

  /** @type {(name: string, value: unknown) => Promise<boolean>} Resolves to whether it was saved. */
  async put(name, value) {
    if (this.#storage) this.#unsaved.add(name);
    this.#take(name, value);
    await this.sync();
    return !this.#unsaved.has(name) || this.trouble !== "unsaved";
  }

  /** Reads what other tabs have saved, and saves what is new in this tab. */
  sync({ thoroughly = false } = {}) {
    return this.#inTurn(async (storage) => {
      const latest = await storage.getItem(this.prefix + LATEST);
      if (thoroughly || latest !== this.#latestSeen) await this.#read(storage);
      this.#latestSeen = latest;
      for (const name of [...this.#unsaved]) await this.#write(storage, name);
      if (this.trouble === "unsaved") this.#report(undefined);
    });
  }

  /** Forgets every value, because the storage has been cleared. */
  reset() {
    const names = [...this.values.keys()];
    this.#marker = undefined;
    for (const each of [this.values, this.#merged, this.#unsaved]) each.clear();
    this.onErase();
    for (const name of names) this.#onChange(name);
  }

  /** @param {string} name */
  forget(name) {
    this.#unsaved.delete(name);
    this.#drop(name);
    return this.#inTurn(async (storage) => {
      if (!this.values.has(name)) await this.#remove(storage, this.#keysOf(name));
    });
  }

  /** @param {(storage: KeyValueStorage) => Promise<void>} work */
  #inTurn(work) {
    const storage = this.#storage;
    if (!storage) return this.#queue;
    this.#queue = this.#queue.then(() => work(storage)).catch(() => this.#report("unsaved"));
    return this.#queue;
  }

  /** @type {(storage: KeyValueStorage) => Promise<void>} */
  async #read(storage) {
    const keys = new Set((await keysIn(storage)).filter((key) => key.startsWith(this.prefix)));
    /** @param {string} [marker] Format 3 has none. */
    const isVoid = async (marker) => marker && !(await storage.getItem(this.prefix + marker));
    if (await isVoid(this.#marker)) {
      this.reset();
      await storage.removeItem(this.prefix + LATEST); // this tab may have written it meanwhile
    }
    for (const key of keys) {
      const [name, entry, marker] = key.slice(this.prefix.length).split(" ");
      if (name.startsWith(MARKER)) this.#marker ??= name;
      if (!entry || this.#merged.has(key)) continue;
      if (await isVoid(marker)) {
        await storage.removeItem(key);
        continue;
      }
      const text = await storage.getItem(key);
      // Another tab has just merged this entry into a newer one.
      if (text == null && !(await keysIn(storage)).includes(key)) return this.#read(storage);
      const json = String(text).replace(/^\S* /, "");
      if (text === withChecksum(json)) {
        this.#merged.set(key, name);
        this.#take(name, JSON.parse(json));
      } else {
        this.#report("damaged");
        await storage.removeItem(key);
      }
    }
    // Another tab may have delivered and pruned a play. A stale copy of it must not be sent again.
    for (const [key, name] of this.#merged) {
      if (keys.has(key)) continue;
      this.#merged.delete(key);
      if (!this.#unsaved.has(name) && this.#keysOf(name).length === 0) this.#drop(name);
    }
  }

  /** @type {(storage: KeyValueStorage, name: string) => Promise<void>} */
  async #write(storage, name) {
    const value = this.values.get(name);
    if (!value) return;
    const outdated = this.#keysOf(name);
    const entry = `${this.tab}-${this.#written++}`;
    if (!this.#marker) await storage.setItem(this.prefix + MARKER + entry, "1");
    this.#marker ??= MARKER + entry;
    const key = `${this.prefix}${name} ${entry} ${this.#marker}`;
    await storage.setItem(key, withChecksum(JSON.stringify(value)));
    if (this.values.get(name) === value) this.#unsaved.delete(name);
    this.#merged.set(key, name);
    await this.#remove(storage, outdated);
    await storage.setItem(this.prefix + LATEST, entry);
    this.#latestSeen = entry;
  }

  /** @type {(storage: KeyValueStorage, keys: string[]) => Promise<void>} */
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

  /** @param {string} name */
  #drop(name) {
    if (this.values.delete(name)) this.#onChange(name);
  }

  /** @param {StorageTrouble | undefined} trouble */
  #report(trouble) {
    if (trouble === this.trouble) return;
    this.trouble = trouble;
    this.#onChange();
  }
}

/** @type {(storage: KeyValueStorage) => Promise<readonly string[]>} A blocked storage has none. */
export function keysOrNone(storage) {
  return keysIn(storage).catch((error) => (error === CANNOT_LIST ? Promise.reject(error) : []));
}

/** @type {(storage: KeyValueStorage) => Promise<readonly string[]>} */
async function keysIn(storage) {
  // An item in localStorage can have either of these names too.
  if (typeof storage.getAllKeys === "function") return storage.getAllKeys();
  if (typeof storage.keys === "function") return [...(await storage.keys())];
  if (!storage.key || storage.length === undefined) throw CANNOT_LIST;
  // There is no wait between the calls, so another tab's change cannot shift the list meanwhile.
  const length = typeof storage.length === "number" ? storage.length : Number(await storage.length);
  const keys = Array.from({ length }, (_, index) => storage.key?.(index));
  return (await Promise.all(keys)).map(String);
}

/** The checksum shows any damage. @param {string} json */
function withChecksum(json) {
  let hash = 0;
  for (let at = 0; at < json.length; at++) hash = (Math.imul(hash, 31) + json.charCodeAt(at)) | 0;
  return `${hash} ${json}`;
}
