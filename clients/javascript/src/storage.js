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
import { keysIn, keysOrNone } from "./storage-kinds.js";

/** @import {KeyValueStorage, StorageTrouble} from "./public.js" */

const LATEST = "latest";
const MARKER = "marker-";

export class SharedStorage {
  /** @type {Map<string, any>} */
  values = new Map();
  /** @type {StorageTrouble | undefined} */
  trouble;
  erasures = 0;
  /** Called when another tab, or the app, has cleared the storage. */
  onCleared = () => {};
  /**
   * Keys of earlier releases that hold this player's data.
   * @type {string[]}
   */
  oldKeys = [];
  /**
   * For the key of each entry that has been merged, its value's name.
   * @type {Map<string, string>}
   */
  #merged = new Map();
  /** @type {Set<string>} */
  #unsaved = new Set();
  /** @type {string | null | undefined} */
  #latestSeen;
  /** @type {string | undefined} */
  #marker;
  #queue = Promise.resolve();
  #storage;
  #merge;
  #onChange;

  /**
   * @param {KeyValueStorage | null} storage
   * @param {string} prefix
   * @param {(a: any, b: any) => unknown} merge
   * @param {(names: string[]) => void} onChange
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

  /**
   * The value of a slot.
   * @type {(name: string) => any}
   */
  get(name) {
    return this.values.get(name)?.value;
  }

  /**
   * Replaces the value of a slot.
   * @type {(name: string, value: unknown) => Promise<boolean>}
   */
  set(name, value) {
    const at = Math.max(Date.now(), (this.values.get(name)?.at ?? 0) + 1);
    return this.put(name, { at, value });
  }

  /**
   * Resolves to whether it was saved.
   * @type {(name: string, value: unknown) => Promise<boolean>}
   */
  async put(name, value) {
    if (this.#storage) this.#unsaved.add(name);
    this.#mergeValue(name, value);
    this.#onChange([name]);
    await this.sync();
    // A value that has changed again meanwhile is unsaved too, though no write has failed.
    const hasFailed = this.trouble === "unsaved" && this.#unsaved.has(name);
    return !hasFailed;
  }

  /** Reads what other tabs have saved, and saves what is new in this tab. */
  sync({ thoroughly = false } = {}) {
    return this.#enqueue(async (storage) => {
      const latest = await storage.getItem(this.prefix + LATEST);
      if (thoroughly || latest !== this.#latestSeen) await this.#read(storage);
      this.#latestSeen = latest;
      for (const name of [...this.#unsaved]) await this.#write(storage, name);
      if (this.trouble === "unsaved") this.#report(undefined);
    });
  }

  /** @param {string} name */
  forget(name) {
    this.#unsaved.delete(name);
    this.values.delete(name);
    this.#onChange([name]);
    return this.#enqueue(async (storage) => {
      if (!this.values.has(name)) await this.#remove(storage, this.#keysOf(name));
    });
  }

  /** Every other tab notices that the marker has gone, and forgets what it holds. */
  async erase() {
    /**
     * A tab of release 2.0 may have written in format 4 since the migration.
     * @param {string} key
     */
    const isOurs = (key) =>
      key.startsWith(this.prefix) ||
      key.startsWith(this.prefix.replace("clock-5", "clock-4")) ||
      this.oldKeys.includes(key);
    this.erasures++; // so that no tap is taken while the keys are being removed
    this.#queue = this.#queue.then(async () => {
      const keys = await keysOrNone(this.#storage);
      await Promise.allSettled(
        keys.filter(isOurs).map(async (key) => this.#storage?.removeItem(key)),
      );
      this.#reset();
    });
    await this.#queue;
  }

  #reset() {
    const names = [...this.values.keys()];
    this.#marker = undefined;
    for (const each of [this.values, this.#merged, this.#unsaved]) each.clear();
    this.erasures++;
    this.#onChange(names);
  }

  /** @param {(storage: KeyValueStorage) => Promise<void>} work */
  #enqueue(work) {
    const storage = this.#storage;
    if (!storage) return this.#queue;
    this.#queue = this.#queue.then(() => work(storage)).catch(() => this.#report("unsaved"));
    return this.#queue;
  }

  /** @type {(storage: KeyValueStorage) => Promise<void>} */
  async #read(storage) {
    const keys = new Set((await keysIn(storage)).filter((key) => key.startsWith(this.prefix)));
    /** @param {string} [marker] */
    const isVoid = async (marker) => {
      if (!marker) return false; // format 3 has no markers
      if (keys.has(this.prefix + marker)) return false;
      // Another tab may have written the marker since the keys were listed.
      return !(await storage.getItem(this.prefix + marker));
    };
    if (await isVoid(this.#marker)) {
      this.onCleared();
      this.#reset();
      await storage.removeItem(this.prefix + LATEST); // this tab may have written it meanwhile
    }
    const found = [];
    for (const key of keys) {
      const [name, entry, marker] = key.slice(this.prefix.length).split(" ");
      if (name.startsWith(MARKER)) this.#marker ??= name;
      if (!entry || this.#merged.has(key)) continue;
      if (await isVoid(marker)) {
        await storage.removeItem(key);
        continue;
      }
      const text = await storage.getItem(key);
      if (text == null) {
        // Either the read has failed, or another tab has just merged this entry into a newer one.
        if ((await keysIn(storage)).includes(key)) throw new Error("An entry cannot be read.");
        return this.#read(storage);
      }
      const json = text.replace(/^\S* /, "");
      if (text === withChecksum(json)) {
        found.push({ key, name, json });
      } else {
        this.#report("damaged");
        await storage.removeItem(key);
      }
    }
    this.#applyEntries(found, keys);
  }

  /** @type {(found: {key: string, name: string, json: string}[], keys: Set<string>) => void} */
  #applyEntries(found, keys) {
    const changed = found.map(({ name }) => name);
    for (const { key, name, json } of found) {
      this.#merged.set(key, name);
      this.#mergeValue(name, JSON.parse(json));
    }
    for (const [key, name] of this.#merged) {
      if (keys.has(key)) continue;
      this.#merged.delete(key);
      const isPruned = !this.#unsaved.has(name) && this.#keysOf(name).length === 0;
      if (!isPruned || !this.values.has(name)) continue;
      this.values.delete(name);
      changed.push(name);
    }
    if (changed.length > 0) this.#onChange(changed);
  }

  /** @type {(storage: KeyValueStorage, name: string) => Promise<void>} */
  async #write(storage, name) {
    const value = this.values.get(name);
    if (!value) return;
    const outdated = this.#keysOf(name);
    const entry = newKey().slice(0, 12);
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
  #mergeValue(name, value) {
    const known = this.values.get(name);
    this.values.set(name, known ? this.#merge(known, value) : value);
  }

  /** @param {StorageTrouble | undefined} trouble */
  #report(trouble) {
    if (trouble === this.trouble) return;
    this.trouble = trouble;
    this.#onChange([]);
  }
}

/**
 * The checksum shows any damage.
 * @param {string} json
 */
function withChecksum(json) {
  let hash = 0;
  for (let at = 0; at < json.length; at++) hash = (Math.imul(hash, 31) + json.charCodeAt(at)) | 0;
  return `${hash} ${json}`;
}
