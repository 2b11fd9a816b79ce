// Migrates what earlier releases saved. This file is loaded only if the storage has such data.

import { hasCode } from "./connection.js";
import { mergeSlots } from "./player.js";
import { dealtByService, tapped, total } from "./state.js";
import { keysOrNone, PLAYER, SharedStorage } from "./storage.js";

/**
 * @import {Game, Move, Turn} from "./api.js"
 * @import {ConnectionStatus} from "./connection.js"
 * @import {Player} from "./player.js"
 * @import {KeyValueStorage} from "./public.js"
 * @import {Slots, State} from "./types.js"
 * @typedef {{verb: "turn" | "undo", key?: string, body: Turn & {count: number}}} Step
 * @typedef {{game: Game, script: Move[], steps: Step[], seen?: number, owner?: string,
 *   title?: string, savedAt?: number, tappedAt?: number}} Format2
 * @typedef {{tab: string, n: number, step: number, move: number, guess: number, ms: number}} Tap
 * @typedef {Record<string, number>} Done For each tab, the `n` of its last confirmed tap.
 * @typedef {{key: string, epoch: number, version: number, verb: "turn" | "undo", body: Turn,
 *   done: Done}} Request
 * @typedef {{base: {game: Game, epoch: number, done: Done, position: number, reached: number,
 *   guessed: Record<number, number>, gone?: boolean}, cards: string[], taps: Tap[],
 *   requests: Request[], n: number, owner?: string, title?: string, playedAt: number,
 *   tappedAt: number}} Format3
 * @typedef {(storage: KeyValueStorage, shared: SharedStorage, player: Player,
 *   status: ConnectionStatus) => Promise<void>} Migration
 */

const WAIT_MS = 2000;
const RETRY_MS = 3000;
const ONCE = { attempts: 1 };
const TAB = "migrated";

/** @type {(numbers: number[]) => number} */
const sum = (numbers) => numbers.reduce((all, each) => all + each, 0);

/** @type {Migration} */
export async function migrate(storage, shared, player, status) {
  await migrateFormat3(storage, shared, player, status);
  const isFirstOpening = !shared.values.has(PLAYER);
  const migrating = migrateFormats1And2(storage, shared, player, status);
  if (isFirstOpening) await migrating; // later, what is left is most likely another service's
}

/** @type {Migration} */
async function migrateFormat3(storage, shared, player, status) {
  /** @type {(name: string, a: any, b: any) => unknown} */
  const merge = (name, a, b) => (name === PLAYER ? mergeSlots(a, b) : mergeFormat3(a, b));
  const old = new SharedStorage(storage, `clock-3 ${status.api.url} `, merge, () => {});
  await old.sync({ thoroughly: true });
  /** @type {Slots} */
  const { record, ...slots } = old.values.get(PLAYER) ?? {};
  /** A player who was left behind at their own wish is not migrated. @param {string} slot */
  const hasLeft = (slot) => Object(slots[slot]?.value).state === "left";
  const kept = Object.entries(slots).filter(([slot]) => !hasLeft(slot));
  if (kept.length > 0) await shared.put(PLAYER, Object.fromEntries(kept));
  const saved = recordSlot(Object(record).value);
  if (saved && !player.record && !hasLeft(`token ${saved.owner}`))
    await player.set("record", saved);
  for (const [name, value] of [...old.values]) {
    if (name !== PLAYER && !hasLeft(`token ${value.owner}`)) {
      // An old tab may have played on since an earlier migration. Its copy then acts as another device.
      const id = shared.values.has(name) ? `${name}-${value.n}` : name;
      await shared.put(id, { ...fromFormat3(value), id });
    }
    if (shared.trouble !== "unsaved") await old.forget(name);
  }
}

/** @param {{token: string, player: unknown}} [old] */
const recordSlot = (old) => old && { owner: old.token, player: old.player };

/** @type {(a: Format3, b: Format3) => Format3} */
function mergeFormat3(a, b) {
  const moreDone = sum(Object.values(b.base.done)) - sum(Object.values(a.base.done));
  const lead = b.base.epoch - a.base.epoch || b.base.game.version - a.base.game.version || moreDone;
  const later = lead > 0 ? b : a;
  const taps = new Map([...a.taps, ...b.taps].map((tap) => [tap.tab + tap.n, tap]));
  const waiting = [...taps.values()].filter((tap) => tap.n > (later.base.done[tap.tab] ?? 0));
  return {
    ...later,
    taps: waiting.sort((one, other) => one.n - other.n),
    requests: [...a.requests, ...b.requests],
  };
}

/** @type {(old: Format3) => State} */
function fromFormat3({ base, cards, taps, requests, owner, title, playedAt, tappedAt }) {
  const moves = cards.map((card) => /** @type {Move} */ ({ card }));
  let state = dealtByService({ ...base.game, moves }, { order: playedAt, owner, title });
  const { epoch, reached, position: positionOffset, gone } = base;
  state = {
    ...state,
    served: { ...state.served, epoch, reached, positionOffset, gone },
    guesses: base.guessed,
  };
  for (const { step, ms, guess, move } of taps) {
    const position = positionOffset + total(state, "steps") + step;
    const guesses = guess && move > reached ? { [move]: guess, ...state.guesses } : state.guesses;
    const isPossible = position >= 0 && position <= cards.length;
    state = { ...tapped(state, { tab: TAB, step: isPossible ? step : 0, guess: 0, ms }), guesses };
  }
  const unanswered = requests.map(({ done, ...request }) => {
    const to = base.game.move_count + signOf(request) * Number(request.body.count);
    return { ...request, to, confirmedTaps: taps.filter((tap) => tap.n <= done[tap.tab]).length };
  });
  return { ...state, requests: unanswered, tappedAt };
}

/**
 * These formats do not say which service they belong to, so the service is asked about each item.
 * What the service knows is moved, and the rest is left. While it is out of reach, items are copied.
 * @type {Migration}
 */
async function migrateFormats1And2(storage, shared, player, status) {
  /** @type {(name: string) => Promise<any>} */
  const read = async (name) =>
    parse(await storage.getItem(`clock:${name}`)) ?? parse(inTab()?.getItem(`clock:${name}`));

  /** A scenario shares its games with the service that it is under, and must leave them for it. */
  async function remove(/** @type {string[]} */ ...names) {
    if (shared.trouble === "unsaved" || status.api.url.includes("/test/scenarios/")) return;
    for (const name of names) {
      await storage.removeItem(`clock:${name}`);
      inTab()?.removeItem(`clock:${name}`);
    }
  }

  /** @type {<T>(asking: Promise<T>, refusal: string) => Promise<T | "not ours" | undefined>} */
  function ask(asking, refusal) {
    const answer = asking.catch((error) => (hasCode(error, refusal) ? "not ours" : undefined));
    return Promise.race([answer, status.api.sleep(WAIT_MS).then(() => undefined)]);
  }

  /** Resolves to whether the service has answered, as the next two functions do. */
  async function migrateToken() {
    const token = await read("token");
    if (typeof token !== "string") return true;
    const answer = await ask(status.api.listPlayerGames({ ...ONCE, token }), "unauthorized");
    if (answer === "not ours") return true;
    if (!player.stateOf(token)) {
      await player.mark(token, "kept");
      await player.set("record", recordSlot(await read("record")));
      await player.set("today", { daily: await read("today"), aheadMs: 0 });
    }
    if (answer) await remove("token", "record", "today");
    return Boolean(answer);
  }

  /** @type {(id: string, migratingToken: Promise<unknown>, latest?: string, token?: string) => Promise<boolean>} */
  async function migrateGame(id, migratingToken, latest, token) {
    const answer = await ask(status.api.getGame(id, { upcoming: true }, ONCE), "game_not_found");
    await migratingToken;
    const names = [`play:${id}`, `outbox:${id}`, ...(id === latest ? ["game"] : [])];
    const inFormat2 = await read(`play:${id}`);
    if (answer === "not ours") {
      const hasExpired =
        player.stateOf(inFormat2?.owner ?? token) === "kept" && !(await read("token"));
      if (hasExpired) await remove(...names);
      return true;
    }
    const outbox = await read(`outbox:${id}`);
    const isWhole = inFormat2?.game?.piles && inFormat2.script && inFormat2.steps;
    const saved = isWhole && !outbox ? inFormat2 : answer && fromFormat1(answer, outbox, token);
    if (saved && !shared.values.has(id)) {
      await shared.put(id, {
        ...fromFormat3(fromFormat2(saved)),
        ...(id === latest && { playedAt: Date.now() }),
      });
    }
    if (answer) await remove(...names);
    return Boolean(answer);
  }

  async function migrateAll() {
    const token = await read("token");
    const latest = await read("game");
    const keys = [...(await keysOrNone(storage)), ...Object.keys(inTab() ?? {})];
    const ids = keys.map((key) => key.match(/^clock:(?:play|outbox):(\w+)$/)?.[1]);
    const named = [...new Set([...ids, latest])].filter((id) => typeof id === "string");
    const migratingToken = migrateToken();
    const heard = await Promise.all(
      named.map((id) => migrateGame(id, migratingToken, latest, token)),
    );
    return (await migratingToken) && heard.every(Boolean);
  }

  async function tryAgain() {
    do await status.api.sleep(RETRY_MS);
    while (!status.isClosed && !(await migrateAll().catch(() => true)));
  }

  // What is damaged past reading is left where it is.
  if (!(await migrateAll().catch(() => true))) tryAgain();
}

/** Format 1 kept only the waiting taps. @type {(answer: Game, outbox: any, owner?: string) => Format2} */
function fromFormat1({ moves = [], upcoming = [], ...game }, outbox, owner) {
  const script = [...moves, ...upcoming];
  if (!outbox?.steps) return { game, script, steps: [], owner };
  /** @type {Step[]} */
  const steps = outbox.steps.map((/** @type {any} */ { verb, key, ...body }) => ({
    verb,
    key,
    body,
  }));
  const move_count = outbox.shown - sum(steps.map((step) => signOf(step) * step.body.count));
  return { game: { ...game, version: outbox.version, move_count }, script, steps, owner };
}

/** @type {(old: Format2) => Format3} */
function fromFormat2({ game, script, steps, seen = 0, owner, title, savedAt = 0, tappedAt = 0 }) {
  /** @type {Tap[]} */
  const taps = [];
  let position = game.move_count;
  let peak = position;
  for (const step of steps) {
    const { count, took_ms = 0, guess, guess_each = [guess] } = step.body;
    for (let index = 0; index < count; index++) {
      const ms = Math.floor((took_ms + index) / count); // shares that add up to the whole
      const tap = { step: signOf(step), move: position + 1, guess: guess_each[index] ?? 0, ms };
      taps.push({ tab: TAB, n: taps.length + 1, ...tap });
      position += tap.step;
      peak = Math.max(peak, position);
    }
  }
  // Only the first step can have been sent, and it must go again just as it was.
  const requests = steps.slice(0, 1).flatMap(({ verb, key, body }) => {
    const done = { [TAB]: body.count };
    return key ? { key, epoch: 0, version: game.version, verb, body, done } : [];
  });
  const firstGuess = taps.find((tap) => tap.guess)?.move ?? Infinity;
  const { served, guesses } = dealtByService({ ...game, moves: script }, { order: 0 });
  const reached = Math.max(served.reached, seen > peak ? Math.min(seen, firstGuess - 1) : 0);
  const base = { game, epoch: 0, done: {}, position: game.move_count, reached, guessed: guesses };
  const cards = script.map((move) => move.card);
  return { base, cards, taps, requests, n: taps.length, owner, title, playedAt: savedAt, tappedAt };
}

/** @param {{verb: string}} step */
function signOf({ verb }) {
  return verb === "turn" ? 1 : -1;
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
