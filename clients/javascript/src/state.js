// What a device knows of one game. These functions change nothing.

import { dailyDeal, deckOf, home, movesOf, onTimeUntil, playOut, tableOf } from "./rules.js";
import { DAY_MS, timeOf } from "./time.js";

/**
 * @import {Deal, Game, Progress} from "./api.js"
 * @import {LiveGame} from "./public.js"
 * @import {Copy, Served, State} from "./types.js"
 * @typedef {Pick<State, "id" | "owner" | "title" | "counts">} About
 */

const USUAL_TTL_MS = 30 * DAY_MS;
const UNTOUCHED = { playedAt: 0, tappedAt: 0, endedAt: 0 };
const START = { move_count: 0, furthest: 0, version: 0, elapsed_ms: 0 };

/** @type {(a: Progress, b: Progress) => boolean} The one comparison, for tabs, devices and the service. */
export const isAhead = (a, b) =>
  (a.furthest - b.furthest || a.version - b.version || a.move_count - b.move_count) > 0;

/** @type {(state: State) => boolean} Whether the game has ever reached its end. */
export const isFinished = ({ copy, cards }) => copy.furthest === cards.length;

/** @type {(state: State) => boolean} An untouched daily is delivered, to record that it is on time. */
export const needsDelivery = ({ copy, served: { status, game } }) =>
  status !== "gone" && (isAhead(copy, game) || (status === "undealt" && Boolean(game.date)));

/** @type {(state: State) => boolean} A result that the record must have, and that is safe to repeat. */
export const isResult = (state) =>
  state.counts && isFinished(state) && Boolean(state.served.game.date || state.endedAt);

/** @type {(about: About, deal: Deal, date: string | undefined, dealtAt: number) => State} */
export function dealtHere(about, deal, date, dealtAt) {
  const cards = playOut(deckOf(deal));
  const game = unplayed(cards, {
    id: about.id,
    mode: date ? "daily" : (deal.mode ?? (deal.deck ? "custom" : "scripted")),
    ...(date && { date, on_time: dealtAt < onTimeUntil(date) }),
    created_at: timeOf(dealtAt),
    updated_at: timeOf(dealtAt),
    expires_at: timeOf(dealtAt + USUAL_TTL_MS),
  });
  const served = /** @type {Served} */ ({ status: "undealt", game, at: 0 });
  return { ...about, ...UNTOUCHED, cards, deal, dealtAt, copy: copyOf(game), served };
}

/** @type {(about: About, game: Game, deal?: Deal) => State} The game must list its moves. */
export function dealtByService(about, game, deal = dealOf(game)) {
  const cards = listedMoves(game).map((move) => move.card);
  const dealtAt = Date.parse(game.created_at);
  const served = /** @type {Served} */ ({ status: "dealt", game: toSave(game), at: Date.now() });
  return { ...about, ...UNTOUCHED, cards, deal, dealtAt, copy: copyOf(game), served };
}

/** @type {(state: State, step: number, guess: number, ms: number) => State} */
export function tapped(state, step, guess, ms) {
  const move_count = state.copy.move_count + step;
  const guess_each = [...state.copy.guess_each];
  if (move_count > state.copy.furthest) guess_each[move_count - 1] = guess;
  const furthest = Math.max(state.copy.furthest, move_count);
  const version = state.copy.version + 1;
  const elapsed_ms = state.copy.elapsed_ms + ms;
  return { ...state, copy: { move_count, furthest, version, elapsed_ms, guess_each } };
}

/** @type {(state: State, game: Game) => State} Takes in an answer of the service. */
export function heard(state, game) {
  const theirs = copyOf(game);
  const copy = unite(state.copy, theirs);
  const isOvertaken = needsDelivery(state) && copy.move_count !== state.copy.move_count;
  return {
    ...withServed(state, "dealt", toSave(game)),
    copy,
    deal: state.deal ?? dealOf(game),
    ...(isOvertaken && state.copy.version > 0 && { overtakenAt: copy.version }),
  };
}

/** @type {(state: State) => State} Starts the game's delivery again, from its deal. */
export const undealt = (state) =>
  state.deal ? withServed(state, "undealt", unplayed(state.cards, state.served.game)) : gone(state);

/** @type {(state: State) => State} */
export const gone = (state) => withServed(state, "gone", state.served.game);

/** @type {(a: State, b: State) => State} Everything that either of two tabs knows. */
export function merge(a, b) {
  return {
    ...(b.served.at > a.served.at ? b : a),
    copy: unite(a.copy, b.copy),
    dealtAt: Math.min(a.dealtAt, b.dealtAt),
    playedAt: Math.max(a.playedAt, b.playedAt),
    tappedAt: Math.max(a.tappedAt, b.tappedAt),
    endedAt: Math.max(a.endedAt, b.endedAt),
  };
}

/** @type {(state: State) => LiveGame} The game as the service will show it, once it has every tap. */
export function gameOf({ cards, copy, deal, served }) {
  const { elapsed_ms, furthest, move_count } = copy;
  const table = tableOf(cards, move_count);
  if (!isAhead(copy, served.game)) return { ...served.game, ...table, elapsed_ms, waiting: 0 };

  const { next_pile, last_move, message, deck, seed, ...game } = served.game;
  const moves = movesOf(cards, copy.guess_each);
  const unscored = moves.slice(game.furthest).filter((move) => move.guess);
  const correct = unscored.filter((move) => move.guess === home(move.card));
  return {
    ...game,
    ...table,
    ...(move_count > 0 && { last_move: moves[move_count - 1] }),
    ...(table.message && deal && { deck: deckOf(deal), ...(deal.seed && { seed: deal.seed }) }),
    guesses: {
      made: game.guesses.made + unscored.length,
      correct: game.guesses.correct + correct.length,
    },
    furthest,
    elapsed_ms,
    waiting: served.status === "gone" ? 0 : Math.max(1, copy.version - game.version),
  };
}

/** @type {(a: Copy, b: Copy) => Copy} The copy that is ahead, with the guesses and time of both. */
function unite(a, b) {
  const [ahead, behind] = isAhead(b, a) ? [b, a] : [a, b];
  const guess_each = ahead.guess_each.map((pile, index) => pile || behind.guess_each[index] || 0);
  return { ...ahead, guess_each, elapsed_ms: Math.max(a.elapsed_ms, b.elapsed_ms) };
}

/** @type {(game: Served["game"]) => Copy} */
function copyOf(game) {
  const { move_count, furthest, version, elapsed_ms } = toSave(game);
  const moves = listedMoves(game);
  const guess_each = Array.from({ length: furthest }, (_, index) => moves[index]?.guess ?? 0);
  return { move_count, furthest, version, elapsed_ms, guess_each };
}

/** @type {(game: Served["game"]) => Deal | undefined} The deal that gives the game's cards. */
function dealOf({ mode, date, deal_seed: seed, ends_on_move, deck }) {
  if (date) return dailyDeal(date);
  if (!seed) return mode === "custom" && deck ? { deck } : undefined;
  if (ends_on_move) return { ends_on_move, seed };
  return { mode: mode === "winnable" ? mode : "random", seed };
}

/** @type {(state: State, status: Served["status"], game: Served["game"]) => State} */
function withServed(state, status, game) {
  return { ...state, served: { status, game, at: Math.max(Date.now(), state.served.at + 1) } };
}

/** @type {(cards: string[], game: Partial<Game>) => Served["game"]} */
function unplayed(cards, { last_move, message, deck, seed, ...game }) {
  const start = { ...START, guesses: { made: 0, correct: 0 }, ...tableOf(cards, 0) };
  return toSave(/** @type {Game} */ ({ ...game, ...start }));
}

/** @param {Served["game"]} game */
const listedMoves = ({ moves = [], upcoming = [] }) => [...moves, ...upcoming];

/** @type {(game: Served["game"] & Partial<Game>) => Served["game"]} */
function toSave({ piles, moves, upcoming, deal_seed, ends_on_move, counts, ...game }) {
  // During a rollout, a worker of release 2.0 answers with no `furthest`.
  return { ...game, furthest: game.furthest ?? game.move_count };
}
