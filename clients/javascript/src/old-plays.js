// Reads a play as each earlier release saved it.

import { dailyDeal } from "./rules.js";
import { applyServerGame, applyTap, dealtByService, dealtHere, gameOf, markGone } from "./state.js";

/**
 * @import {Deal, Game, Move, Turn} from "./api.js"
 * @import {State} from "./types.js"
 * @typedef {{verb: "turn" | "undo", body: Turn & {count: number}}} Step
 * @typedef {{game: Game, script: Move[], steps: Step[], seen?: number, owner?: string,
 *   title?: string, savedAt?: number, tappedAt?: number}} Format2
 * @typedef {{tab: string, n: number, step: number, move: number, guess: number, ms: number}} Tap
 * @typedef {{base: {game: Game, epoch: number, done: Record<string, number>, position: number,
 *   reached: number, guessed: Record<number, number>, gone?: boolean}, cards: string[], taps: Tap[],
 *   owner?: string, title?: string, playedAt: number, tappedAt: number}} Format3
 * @typedef {{id: string, tabs: Record<string, {taps: number, steps: number, ms: number}>,
 *   setup: {cards: string[], deal?: Deal, isByChance?: boolean, dealtAt: number, order: number,
 *   owner?: string, title?: string}, served: {game: Game, source: string, epoch: number,
 *   reached: number, positionOffset: number, msOffset: number, confirmedTaps: number,
 *   gone?: boolean}, furthest: number, guesses: Record<number, number>, requests: {to: number}[],
 *   playedAt: number, tappedAt: number}} Format4
 */

/** @type {(numbers: number[]) => number} */
const sum = (numbers) => numbers.reduce((all, each) => all + each, 0);

/** @type {(old: Format4) => State} */
export function fromFormat4({ id, setup, served, tabs, guesses, requests, ...old }) {
  const { cards, deal, dealtAt, owner, title } = setup;
  const total = (/** @type {"taps" | "steps" | "ms"} */ name) =>
    sum(Object.values(tabs).map((tab) => tab[name]));
  const move_count = Math.max(0, Math.min(served.positionOffset + total("steps"), cards.length));
  const furthest = Math.max(old.furthest, served.reached, move_count);
  const hasMoved = move_count !== served.game.move_count;
  const waitingTaps = Math.max(total("taps") - served.confirmedTaps, hasMoved ? 1 : 0);
  const copy = {
    move_count,
    furthest,
    version: served.game.version + waitingTaps,
    elapsed_ms: Math.max(served.msOffset + total("ms"), served.game.elapsed_ms),
    guess_each: Array.from({ length: furthest }, (_, index) => guesses[index + 1] ?? 0),
  };
  const wasSent = served.reached === furthest || requests.some(({ to }) => to === cards.length);
  const isWaitingResult = furthest === cards.length && !wasSent && !served.gone;
  return {
    id,
    owner,
    title,
    cards,
    deal,
    dealtAt,
    copy,
    counts: Boolean(served.game.date || (setup.isByChance && deal?.mode)),
    playedAt: old.playedAt,
    tappedAt: old.tappedAt,
    endedAt: isWaitingResult ? setup.order : 0,
    served: { status: statusOf(served), game: { ...served.game, furthest: served.reached }, at: 0 },
  };
}

/** @type {(served: Format4["served"]) => State["served"]["status"]} */
function statusOf({ gone, source }) {
  if (gone) return "gone";
  return source === "device" ? "undealt" : "dealt";
}

/**
 * Returns the first difference that is not zero, so that each breaks a tie in the one before.
 * @param {number[]} differences
 */
const firstDifference = (...differences) => differences.find(Boolean) ?? 0;

/** @type {(a: Format4, b: Format4) => Format4} */
export function mergeFormat4(a, b) {
  const lead = firstDifference(
    b.served.epoch - a.served.epoch,
    b.served.game.version - a.served.game.version,
  );
  const isLater = lead === 0 ? b.served.source === "own" : lead > 0;
  const newer = Object.entries(b.tabs).filter(([tab, { taps }]) => taps > (a.tabs[tab]?.taps ?? 0));
  return {
    ...(isLater ? b : a),
    tabs: { ...a.tabs, ...Object.fromEntries(newer) },
    furthest: Math.max(a.furthest, b.furthest),
    guesses: { ...b.guesses, ...a.guesses },
    requests: [...a.requests, ...b.requests],
  };
}

/**
 * Format 4 kept this much of a delivered daily.
 * @type {(daily: {owner: string, date: string, dealtAt: number, ms: number, guesses: number[]}) => State}
 */
export function fromDailySlot({ owner, date, dealtAt, ms, guesses }) {
  const about = { id: `daily-${date}-${dealtAt}`, owner, counts: true };
  const state = dealtHere(about, dailyDeal(date), date, dealtAt);
  const copy = { move_count: 52, furthest: 52, version: 52, elapsed_ms: ms, guess_each: guesses };
  const { waiting, ...game } = gameOf({ ...state, copy });
  return applyServerGame({ ...state, copy }, { ...game, version: 52 });
}

/** @type {(old: Format3) => State} */
export function fromFormat3({ base, cards, taps, owner, title, playedAt, tappedAt }) {
  const moves = cards.map(
    (card, at) => /** @type {Move} */ ({ card, guess: base.guessed[at + 1] }),
  );
  const game = { ...base.game, furthest: base.reached, moves, deal_seed: base.game.seed };
  let state = dealtByService({ id: game.id, owner, title, counts: Boolean(game.date) }, game);
  if (base.position !== game.move_count)
    state = applyTap(state, base.position - game.move_count, 0, 0);
  for (const { step, guess, ms } of taps) {
    const position = state.copy.move_count + step;
    if (position >= 0 && position <= cards.length) state = applyTap(state, step, guess, ms);
  }
  return { ...(base.gone ? markGone(state) : state), playedAt, tappedAt };
}

/** @type {(a: Format3, b: Format3) => Format3} */
export function mergeFormat3(a, b) {
  const moreDone = sum(Object.values(b.base.done)) - sum(Object.values(a.base.done));
  const lead = firstDifference(
    b.base.epoch - a.base.epoch,
    b.base.game.version - a.base.game.version,
    moreDone,
  );
  const later = lead > 0 ? b : a;
  const taps = new Map([...a.taps, ...b.taps].map((tap) => [tap.tab + tap.n, tap]));
  const waiting = [...taps.values()].filter((tap) => tap.n > (later.base.done[tap.tab] ?? 0));
  return { ...later, taps: waiting.sort((one, other) => one.n - other.n) };
}

/** @type {(old: Format2) => State} */
export function fromFormat2({ game, script, steps, seen = 0, owner, title, ...times }) {
  const guessed = script.filter((move) => move.guess).map((move) => move.number);
  const furthest = Math.max(game.move_count, ...guessed);
  const about = { id: game.id, owner, title, counts: Boolean(game.date) };
  let state = dealtByService(about, { ...game, furthest, moves: script, deal_seed: game.seed });
  for (const step of steps) {
    const { count, took_ms = 0, guess, guess_each = [guess] } = step.body;
    for (let index = 0; index < count; index++) {
      const ms = Math.floor((took_ms + index) / count); // shares that add up to the whole
      state = applyTap(state, signOf(step), guess_each[index] ?? 0, ms);
    }
  }
  const copy = { ...state.copy, furthest: Math.max(state.copy.furthest, seen) };
  copy.guess_each = Array.from({ length: copy.furthest }, (_, at) => copy.guess_each[at] ?? 0);
  return { ...state, copy, playedAt: times.savedAt ?? 0, tappedAt: times.tappedAt ?? 0 };
}

/**
 * Format 1 kept only the waiting taps.
 * @type {(answer: Game, outbox: any, owner?: string) => Format2}
 */
export function fromFormat1({ moves = [], upcoming = [], ...game }, outbox, owner) {
  const script = [...moves, ...upcoming];
  if (!outbox?.steps) return { game, script, steps: [], owner };
  /** @type {Step[]} */
  const steps = outbox.steps.map((/** @type {any} */ { verb, key, ...body }) => ({ verb, body }));
  const move_count = outbox.shown - sum(steps.map((step) => signOf(step) * step.body.count));
  return { game: { ...game, move_count }, script, steps, owner };
}

/** @param {{verb: string}} step */
const signOf = ({ verb }) => (verb === "turn" ? 1 : -1);
