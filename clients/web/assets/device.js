// The page's client, the player's settings, and word of each change to either.

import { openClient } from "../../javascript/src/client.js";
import { sha256 } from "../../javascript/src/sha256.js";

/** @type {(() => void)[]} */
const watchers = [];
/** @type {Map<string, unknown>} Settings that the storage would not take. */
const unsaved = new Map();
const storage = reachStorage();

// Never taken from the page's URL, where a link could send the token to another host.
const address = document.querySelector("meta[name=clock-api]")?.getAttribute("content");

/** The id of a user whom the parent frame has signed in. Only a parent can give the user's token. */
export const userId =
  (parent !== window && new URLSearchParams(location.search).get("user")) || undefined;

/** @type {Awaited<ReturnType<typeof openClient>>} It is there once `opened` has resolved. */
export let client;
export const opened = open();

// Not a top-level await, which Safari gets wrong in a module that several others import.
async function open() {
  migrateBestTimes();
  const user = userId ? { id: userId, getToken: askParentForToken } : undefined;
  client = await openClient({
    url: new URL(address || "/", location.href).href,
    fetch: send,
    user,
  });
  client.subscribe(changed);
  addEventListener("storage", changed);
}

/** @returns {Promise<string>} */
function askParentForToken() {
  return new Promise((resolve) => {
    addEventListener("message", function onMessage({ source, data }) {
      if (source !== parent || data?.type !== "clock-token") return;
      removeEventListener("message", onMessage);
      resolve(data.token);
    });
    parent.postMessage({ type: "clock-token-request" }, "*");
  });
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

/** A guest whose browser saves nothing is a new player after each reload. */
export const canKeepRecord = () => Boolean(userId) || client.storageTrouble !== "unsaved";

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

/** The best time is kept under a name that is the player's own, and that holds no secret. */
function bestTimeName(owner = userId ? `user ${userId}` : client.token) {
  return `best-time:${sha256(String(owner)).slice(0, 16)}`;
}

/** @returns {number | undefined} */
export const bestTime = () => setting(bestTimeName());

/** @param {number} ms */
export function noteTime(ms) {
  choose(bestTimeName(), Math.min(ms, bestTime() ?? Infinity));
}

/** Does something that erases the player, and then forgets the page's own notes of them. @param {() => Promise<unknown>} erase */
export async function leaving(erase) {
  const name = bestTimeName();
  await erase();
  for (const each of [name, "advised"]) choose(each, undefined);
}

/** Earlier releases named a best time after its token, or had only one token. */
function migrateBestTimes() {
  for (const key of Object.keys(storage ?? {})) {
    const [name, token = setting("token")] =
      key.match(/^clock:(best(?::\w+)?)$/)?.[1].split(":") ?? [];
    if (!name) continue;
    const oldName = key.slice("clock:".length);
    if (setting(oldName) > 0) choose(bestTimeName(String(token)), setting(oldName));
    choose(oldName, undefined);
  }
}

/** In a frame on another site, even looking at it can throw. */
function reachStorage() {
  try {
    return localStorage ?? undefined;
  } catch {
    return undefined;
  }
}
