// The page's client, the player's settings, and word of each change to either.

import { openClient } from "../../javascript/src/client.js";

/** @type {(() => void)[]} */
const watchers = [];
/** @type {Map<string, unknown>} Settings that the storage would not take. */
const unsaved = new Map();
const storage = reachStorage();

// Never taken from the page's URL, where a link could send the token to another host.
const address = document.querySelector("meta[name=clock-api]")?.getAttribute("content");

/** @type {Awaited<ReturnType<typeof openClient>>} It is there once `opened` has resolved. */
export let client;
export const opened = open();

// Not a top-level await, which Safari gets wrong in a module that several others import.
async function open() {
  keepOldBestTime();
  client = await openClient({ url: new URL(address || "/", location.href).href, fetch: send });
  client.subscribe(changed);
  addEventListener("storage", changed);
}

/**
 * The first request for a player may have been made already, by first-visit.js.
 * @param {RequestInfo | URL} url
 * @param {RequestInit} [request]
 */
async function send(url, request) {
  const early = /** @type {{signingUp?: Promise<Response | undefined>}} */ (window);
  const signingUp = String(url).endsWith("/players") ? early.signingUp : undefined;
  if (signingUp) early.signingUp = undefined;
  return (await signingUp) ?? fetch(url, request);
}

/** @param {() => void} watcher Called after each change, in this tab or another. */
export function watch(watcher) {
  watchers.push(watcher);
}

export function changed() {
  for (const watcher of watchers) watcher();
}

/** The device's date and when it ends, by the service's clock. Nothing until that clock is known. */
export function today() {
  if (!client.today) return undefined;
  const now = new Date(client.now());
  const [year, month, day] = [now.getFullYear(), now.getMonth(), now.getDate()];
  const date = new Date(Date.UTC(year, month, day)).toISOString().slice(0, 10);
  return { date, ends_at: new Date(year, month, day + 1).toISOString() };
}

/** While it is at stake it can still be saved, though the record may say 0. */
export function streak() {
  const daily = client.record?.daily;
  return Math.max(daily?.current_streak ?? 0, daily?.at_stake?.streak ?? 0);
}

/** @type {(name: string) => any} */
export function setting(name) {
  try {
    if (unsaved.has(name)) return unsaved.get(name);
    return JSON.parse(storage?.getItem(`clock:${name}`) ?? "null") ?? undefined;
  } catch {
    return undefined;
  }
}

/** @type {(name: string, value: unknown) => void} An undefined value is forgotten. */
export function choose(name, value) {
  unsaved.set(name, value);
  try {
    if (value === undefined) storage?.removeItem(`clock:${name}`);
    else storage?.setItem(`clock:${name}`, JSON.stringify(value));
    if (storage) unsaved.delete(name);
  } catch {}
  changed();
}

/** @type {(token?: string) => number | undefined} */
export const bestTime = (token) => setting(`best:${token}`);

/** Formats 1 and 2 had one best time, beside their one token. */
function keepOldBestTime() {
  if (setting("best") === undefined) return;
  if (setting("best") > 0) choose(`best:${setting("token")}`, setting("best"));
  choose("best", undefined);
}

/** In a frame on another site, even looking at it can throw. */
function reachStorage() {
  try {
    return localStorage ?? undefined;
  } catch {
    return undefined;
  }
}
