// The kinds of storage that the client takes, and the way that each lists its keys.

/** @import {KeyValueStorage} from "./public.js" */

const CANNOT_LIST = new TypeError(
  "The storage cannot list its keys. Give it a getAllKeys method, or pass storage: null.",
);

/**
 * In a frame on another site, even reading `localStorage` can throw.
 * @type {KeyValueStorage}
 */
const BROWSER_STORAGE = {
  getAllKeys: () => Object.keys(localStorage),
  getItem: (key) => localStorage.getItem(key),
  setItem: (key, value) => localStorage.setItem(key, value),
  removeItem: (key) => localStorage.removeItem(key),
};

/** A server's `localStorage` is no default, since all of the server's users would share it. */
export const defaultStorage = () => (globalThis.document ? BROWSER_STORAGE : null);

/**
 * Resolves to the storage's keys, or to no keys if the storage is blocked.
 * @type {(storage: KeyValueStorage | null) => Promise<readonly string[]>}
 */
export async function keysOrNone(storage) {
  if (!storage) return [];
  try {
    return await keysIn(storage);
  } catch (error) {
    if (error === CANNOT_LIST) throw error;
    return [];
  }
}

/** @type {(storage: KeyValueStorage) => Promise<readonly string[]>} */
export async function keysIn(storage) {
  // An item in localStorage can have either of these names too.
  if (typeof storage.getAllKeys === "function") return storage.getAllKeys();
  if (typeof storage.keys === "function") return [...(await storage.keys())];
  if (!storage.key || storage.length === undefined) throw CANNOT_LIST;
  // There is no wait between the calls, so another tab's change cannot shift the list meanwhile.
  const length = typeof storage.length === "number" ? storage.length : Number(await storage.length);
  const keys = Array.from({ length }, (_, index) => storage.key?.(index));
  return (await Promise.all(keys)).map(String);
}
