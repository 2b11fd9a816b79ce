// Migrates what earlier releases saved. This file is loaded only if the storage has such data.
//
// Those releases kept no seeds, so a result that one of them may have delivered is never sent again.

import { hasCode } from "./connection.js";
import {
  fromDailySlot,
  fromFormat1,
  fromFormat2,
  fromFormat3,
  fromFormat4,
  mergeFormat3,
  mergeFormat4,
} from "./old-plays.js";
import { isFinished, isWaiting } from "./state.js";
import { SharedStorage } from "./storage.js";
import { keysOrNone } from "./storage-kinds.js";

/**
 * @import {KeyValueStorage} from "./public.js"
 * @import {Parts, State} from "./types.js"
 * @typedef {Record<string, {at: number, value: any}>} Slots The player's data, in formats 3 and 4.
 */

const WAIT_MS = 2000;
const RETRY_MS = 3000;
const PLAYERS_KEYS = /^clock:(token|record|today|game|play:|outbox:)/;
const ONCE = { attempts: 1 };

/**
 * If some of the work needs the service's answer, this resolves to a function that does the rest.
 * @type {(storage: KeyValueStorage, parts: Parts) => Promise<(() => Promise<void>) | undefined>}
 */
export async function migrate(storage, parts) {
  const { api, status, store, identity } = parts;
  await migrateEntries(storage, parts, store.prefix.replace("clock-5", "clock-4"), 4);
  if (!store.prefix.endsWith(" guest ")) return undefined;
  await migrateEntries(storage, parts, `clock-3 ${api.url} `, 3);

  // What is damaged past reading is left where it is.
  const tryFormats1And2 = () => migrateFormats1And2(storage, parts).catch(() => true);
  // Once there is a player, what is left is most likely another service's, and is not waited for.
  const isFirstOpening = !identity.token;
  if (isFirstOpening && (await tryFormats1And2())) return undefined;
  return async () => {
    while (!status.isClosed && !(await tryFormats1And2())) await api.sleep(RETRY_MS);
  };
}

/** @type {(storage: KeyValueStorage, parts: Parts, prefix: string, format: 3 | 4) => Promise<void>} */
async function migrateEntries(storage, parts, prefix, format) {
  const { store, games } = parts;
  const old = new SharedStorage(storage, prefix, mergeOldValues, () => {});
  await old.sync({ thoroughly: true });
  if (old.values.size === 0 || old.trouble === "unsaved") return;
  if (old.trouble) store.trouble = old.trouble;

  /** @type {Slots} */
  const slots = old.values.get("player") ?? {};
  const plays = [...old.values].filter(([name]) => name !== "player");
  const states = plays.map(([, play]) => (format === 4 ? fromFormat4(play) : fromFormat3(play)));
  for (const [, daily] of slotsNamed(slots, "daily")) {
    const isSame = (/** @type {State} */ { owner, served }) =>
      owner === daily.owner && served.game.date === daily.date;
    if (!states.filter(isFinished).some(isSame)) states.push(fromDailySlot(daily));
  }
  // These were on the device before its user was deleted.
  const deletedDates = slotsNamed(slots, "before").flatMap(([, dates]) => dates);
  await migratePlayer(slots, parts);
  for (const state of states) {
    const hasLeft = slots[`token ${state.owner}`]?.value.state === "left";
    const wasDeleted = deletedDates.includes(state.served.game.date) && !isWaiting(state);
    const counts = state.counts && !wasDeleted;
    if (!hasLeft) await games.put({ ...state, counts });
  }
  if (store.isSaved) await old.erase();
  else store.oldKeys.push(...(await keysOrNone(storage)).filter((key) => key.startsWith(prefix)));
}

/** @type {(slots: Slots, parts: Parts) => Promise<void>} */
async function migratePlayer(slots, { store, identity }) {
  const tokens = slotsNamed(slots, "token").filter(([, { state }]) => state !== "left");
  const hasWorkingToken = tokens.some(([, { state }]) => state === "kept");
  for (const [token, { state, rank }] of tokens) {
    if (token === "user" || store.get(`token-${token}`)) continue;
    if (state === "aside" && hasWorkingToken) await identity.saveToken(token, "merged");
    else await identity.saveToken(token, "migrated", rank);
  }
  if (slots["token user"] && !store.get("user")) {
    const tokenStarts = slotsNamed(slots, "before").map(([start]) => start);
    await store.set("user", tokenStarts.length > 0 ? { tokenStarts } : {});
  }
  const { token, owner = token, player } = slots.record?.value ?? {};
  if (owner === identity.owner && !identity.record) await store.set("record", { owner, player });
  if (slots.today && !store.get("today")) await store.set("today", slots.today.value);
}

/**
 * Returns the slots of one kind, each with the rest of its name.
 * @type {(slots: Slots, kind: string) => [string, any][]}
 */
function slotsNamed(slots, kind) {
  const named = Object.entries(slots).filter(([name]) => name.startsWith(`${kind} `));
  return named.map(([name, slot]) => [name.slice(kind.length + 1), slot.value]);
}

/** @type {(a: any, b: any) => unknown} */
function mergeOldValues(a, b) {
  if (a.setup) return mergeFormat4(a, b);
  if (a.base) return mergeFormat3(a, b);
  return mergeSlots(a, b);
}

/** @type {(a: Slots, b: Slots) => Slots} */
function mergeSlots(a, b) {
  const later = Object.entries(b).filter(([name, slot]) => slot.at > (a[name]?.at ?? 0));
  return { ...a, ...Object.fromEntries(later) };
}

/**
 * These formats do not say which service they belong to, so the service is asked about each item.
 * What the service knows is moved, and the rest is left. While it is out of reach, items are copied.
 * Resolves to whether the service has answered about every item.
 * @type {(storage: KeyValueStorage, parts: Parts) => Promise<boolean>}
 */
async function migrateFormats1And2(storage, { api, store, identity, games }) {
  /** @type {(name: string) => Promise<any>} */
  const read = async (name) =>
    parse(await storage.getItem(`clock:${name}`)) ?? parse(inTab()?.getItem(`clock:${name}`));

  /** A scenario shares its games with the service that it is under, and must leave them for it. */
  async function remove(/** @type {string[]} */ ...names) {
    if (!store.isSaved || api.url.includes("/test/scenarios/")) return;
    for (const name of names) {
      await storage.removeItem(`clock:${name}`);
      inTab()?.removeItem(`clock:${name}`);
    }
  }

  /** @type {<T>(asking: Promise<T>, refusal: string) => Promise<T | "not ours" | undefined>} */
  function ask(asking, refusal) {
    const answer = asking.catch((error) => (hasCode(error, refusal) ? "not ours" : undefined));
    return Promise.race([answer, api.sleep(WAIT_MS).then(() => undefined)]);
  }

  /** Resolves to whether the service has answered, as the next function does. */
  async function migrateToken() {
    const token = await read("token");
    if (typeof token !== "string") return true;
    const answer = await ask(api.listPlayerGames({ ...ONCE, token }), "unauthorized");
    if (answer === "not ours") return true;
    store.oldKeys.push(...(await keysOrNone(storage)).filter((key) => PLAYERS_KEYS.test(key)));
    if (!store.get(`token-${token}`)) {
      await identity.saveToken(token, "migrated");
      await store.set("record", { owner: token, player: (await read("record"))?.player });
      await store.set("today", { daily: await read("today") });
    }
    if (answer) await remove("token", "record", "today");
    return Boolean(answer);
  }

  /** @type {(id: string, migratingToken: Promise<unknown>, latest?: string, token?: string) => Promise<boolean>} */
  async function migrateGame(id, migratingToken, latest, token) {
    const answer = await ask(api.getGame(id, { upcoming: true }, ONCE), "game_not_found");
    await migratingToken;
    const names = [`play:${id}`, `outbox:${id}`, ...(id === latest ? ["game"] : [])];
    const inFormat2 = await read(`play:${id}`);
    if (answer === "not ours") {
      const hasExpired = store.get(`token-${inFormat2?.owner ?? token}`) && !(await read("token"));
      if (hasExpired) await remove(...names);
      return true;
    }
    const outbox = await read(`outbox:${id}`);
    const isWhole = inFormat2?.game?.piles && inFormat2.script && inFormat2.steps;
    let saved;
    if (isWhole && !outbox) saved = inFormat2;
    else if (answer) saved = fromFormat1(answer, outbox, token);
    if (saved && !games.get(id)) {
      await games.put({ ...fromFormat2(saved), ...(id === latest && { playedAt: Date.now() }) });
    }
    if (answer) await remove(...names);
    return Boolean(answer);
  }

  const token = await read("token");
  const latest = await read("game");
  const keys = [...(await keysOrNone(storage)), ...Object.keys(inTab() ?? {})];
  const ids = keys.map((key) => key.match(/^clock:(?:play|outbox):(\w+)$/)?.[1]);
  const named = [...new Set([...ids, latest])].filter((id) => typeof id === "string");
  const migratingToken = migrateToken();
  const migratingGames = named.map((id) => migrateGame(id, migratingToken, latest, token));
  const wereAnswered = await Promise.all([migratingToken, ...migratingGames]);
  return wereAnswered.every(Boolean);
}

/** @param {string | null | undefined} text */
function parse(text) {
  try {
    return JSON.parse(text ?? "null") ?? undefined;
  } catch {
    return undefined;
  }
}

/** Even reading `sessionStorage` can throw. */
function inTab() {
  try {
    return globalThis.sessionStorage;
  } catch {
    return undefined;
  }
}
