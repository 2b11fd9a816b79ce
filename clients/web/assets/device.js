// The page's client, the player's settings, and word of each change to either.

import { openClient, sha256 } from "./library.js";

/** @import {Client, ClientOptions} from "../../javascript/src/public.js" */

/** @type {(() => void)[]} */
const watchers = [];
/**
 * Settings that the storage would not take.
 * @type {Map<string, unknown>}
 */
const unsaved = new Map();
const storage = reachStorage();
/**
 * Where storage is blocked, a guest's games wait here for a login.
 * @type {Map<string, string>}
 */
const memory = new Map();
const IN_MEMORY = {
  keys: () => memory.keys(),
  getItem: memory.get.bind(memory),
  setItem: memory.set.bind(memory),
  removeItem: memory.delete.bind(memory),
};

// Never taken from the page's URL, where a link could send the token to another host.
const address = document.querySelector("meta[name=clock-api]")?.getAttribute("content");
export const link = new URLSearchParams(location.search);
export const isFramed = parent !== window;
export const hasLogins = isFramed && (link.has("user") || link.has("login"));

/**
 * The current player's client. It is set once `opened` has resolved.
 * @type {Client}
 */
export let client;
/**
 * The user whom the parent frame has signed in.
 * @type {string | undefined}
 */
export let userId;
/**
 * While nobody may play, a headline and details that say why.
 * @type {string[] | undefined}
 */
export let lockout;
// Not a top-level await, which Safari gets wrong in a module that several others import.
export const opened = hasLogins ? lockOut("Signing in…") : open().then(switchTo);

migrateBestTimes();
addEventListener("storage", changed);

/** @param {Partial<ClientOptions>} [options] */
export function open(options) {
  const url = new URL(address || "/", location.href).href;
  return openClient({ url, fetch: send, storage: storage ? undefined : IN_MEMORY, ...options });
}

/** @type {(next: Client, user?: string, reason?: string[]) => void} */
export function switchTo(next, user, reason) {
  const previous = client;
  client = next;
  userId = user;
  lockout = reason;
  next.subscribe(changed);
  // The last moves of a game need no token, so they are still sent after a logout.
  previous?.flush().then(() => previous.close());
}

/**
 * Shows nobody's games.
 * @param {string[]} reason
 */
export async function lockOut(...reason) {
  switchTo(await open({ storage: null }), undefined, reason);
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

/** The streak that the player has, or can still keep. */
export function streakDays() {
  const { current, atStake } = client.streak;
  return Math.max(current, ...atStake.map((stake) => stake.streak));
}

export const isUnsaved = () => !storage || client.storageTrouble === "unsaved";

/** A guest whose browser saves nothing is a new player after each reload. */
export const canKeepRecord = () => Boolean(userId) || !isUnsaved();

/** @type {(name: string) => any} */
export function setting(name) {
  try {
    if (unsaved.has(name)) return unsaved.get(name);
    const text = storage?.getItem(`clock:${name}`);
    return text ? JSON.parse(text) : undefined;
  } catch {
    return undefined;
  }
}

/**
 * An undefined value is forgotten.
 * @type {(name: string, value: unknown) => void}
 */
export function choose(name, value) {
  unsaved.set(name, value);
  try {
    if (value === undefined) storage?.removeItem(`clock:${name}`);
    else storage?.setItem(`clock:${name}`, JSON.stringify(value));
    if (storage) unsaved.delete(name);
  } catch {
    // The setting stays in `unsaved`, for as long as the page is open.
  }
  changed();
}

/**
 * Names a setting that is one player's own, and that holds no secret.
 * @param {string} [token]
 */
export function playersName(token = userId ? `user ${userId}` : client.token) {
  return sha256(String(token)).slice(0, 16);
}

/** @returns {number | undefined} */
export const bestTime = () => setting(`best-time:${playersName()}`);

/** @param {number} ms */
export function noteTime(ms) {
  choose(`best-time:${playersName()}`, Math.min(ms, bestTime() ?? Infinity));
}

/**
 * A merged player's best time is kept.
 * @type {(name: string, isMerged?: boolean) => void}
 */
export function forgetPlayer(name, isMerged) {
  const best = setting(`best-time:${name}`);
  if (isMerged && best) noteTime(best);
  for (const each of [`best-time:${name}`, "advised"]) choose(each, undefined);
}

/** Earlier releases named a best time after its token, or had only one token. */
function migrateBestTimes() {
  for (const key of Object.keys(storage ?? {})) {
    const match = key.match(/^clock:(best(?::(\w+))?)$/);
    if (!match) continue;
    const [, oldName, token = setting("token")] = match;
    if (setting(oldName) > 0) choose(`best-time:${playersName(String(token))}`, setting(oldName));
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
