// Takes over what the web page saved in formats 1 and 2. It is loaded only if that is there.
//
// Those formats do not say which service they belong to, so the service is asked about each thing.
// What it owns is moved, and what it does not is left. While it is out of reach, things are copied.

import { hasCode } from "./connection.js";
import { firstState, sum } from "./state.js";
import { keysIn } from "./storage.js";

/**
 * @import {Game, Move, Turn} from "./api.js"
 * @import {ConnectionStatus} from "./connection.js"
 * @import {Player} from "./player.js"
 * @import {SharedStorage} from "./storage.js"
 * @import {KeyValueStorage as Storage} from "./public.js"
 * @import {State, Tap} from "./types.js"
 * @typedef {{verb: "turn" | "undo", key?: string, body: Turn & {count: number}}} Step
 * @typedef {{game: Game, script: Move[], steps: Step[], seen?: number, owner?: string,
 *   title?: string, savedAt?: number, tappedAt?: number}} Saved
 */

const WAIT_MS = 2000;
const RETRY_MS = 3000;
const ONCE = { attempts: 1 };
const TAB = "page";

/** @type {(storage: Storage, shared: SharedStorage, player: Player, status: ConnectionStatus) => Promise<void>} */
export async function migrate(storage, shared, player, status) {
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

  /** Each of these resolves to whether the service has had its say. */
  async function migrateToken() {
    const token = await read("token");
    if (typeof token !== "string") return true;
    const answer = await ask(status.api.listPlayerGames({ ...ONCE, token }), "unauthorized");
    if (answer === "not ours") return true;
    if (!player.stateOf(token)) {
      await player.mark(token, "kept");
      await player.set("record", await read("record"));
      await player.set("today", { daily: await read("today"), aheadMs: 0 });
    }
    if (answer) await remove("token", "record", "today");
    return Boolean(answer);
  }

  /** @type {(id: string, latest?: string, token?: string) => Promise<boolean>} */
  async function migrateGame(id, latest, token) {
    const answer = await ask(status.api.getGame(id, { upcoming: true }, ONCE), "game_not_found");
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
      await shared.put(id, { ...toState(saved), ...(id === latest && { playedAt: Date.now() }) });
    }
    if (answer) await remove(...names);
    return Boolean(answer);
  }

  async function migrateAll() {
    const token = await read("token");
    const latest = await read("game");
    const keys = [...(await keysIn(storage)), ...Object.keys(inTab() ?? {})];
    const ids = keys.map((key) => key.match(/^clock:(?:play|outbox):(\w+)$/)?.[1]);
    const named = [...new Set([...ids, latest])].filter((id) => typeof id === "string");
    const heard = await Promise.all([
      migrateToken(),
      ...named.map((id) => migrateGame(id, latest, token)),
    ]);
    return heard.every(Boolean);
  }

  async function tryAgain() {
    do await status.api.sleep(RETRY_MS);
    while (!status.isClosed && !(await migrateAll().catch(() => true)));
  }

  // What is damaged past reading is left where it is.
  if (!(await migrateAll().catch(() => true))) tryAgain();
}

/** Format 1 kept only the waiting taps. @type {(answer: Game, outbox: any, owner?: string) => Saved} */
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

/** @type {(saved: Saved) => State} */
function toState({ game, script, steps, seen = 0, owner, title, savedAt = 0, tappedAt = 0 }) {
  const state = firstState({ ...game, moves: script }, owner);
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
  const reached = Math.max(state.base.reached, seen > peak ? Math.min(seen, firstGuess - 1) : 0);
  const base = { ...state.base, reached };
  return { ...state, base, taps, requests, n: taps.length, title, playedAt: savedAt, tappedAt };
}

/** @param {Step} step */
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

/** Even looking at it can throw. */
function inTab() {
  try {
    return globalThis.sessionStorage;
  } catch {
    return undefined;
  }
}
