// What a device knows of one game. These functions change nothing.

import { dailyDeal, deckOf, home, movesOf, onTimeUntil, playOut, tableOf } from "./rules.js";
import { DAY_MS, timeOf } from "./time.js";

/**
 * @import {Deal, Game, Progress} from "./api.js"
 * @import {LiveGame} from "./public.js"
 * @import {Copy, Served, State} from "./types.js"
 * @typedef {Pick<State, "id" | "owner" | "title" | "counts" | "isUnsafeToDeal">} About
 */

const USUAL_TTL_MS = 30 * DAY_MS;
const UNTOUCHED = { playedAt: 0, tappedAt: 0, endedAt: 0 };
const START = { move_count: 0, furthest: 0, version: 0, elapsed_ms: 0 };

/**
 * Tabs, devices and the service all compare two copies of a game in this way.
 * @type {(a: Progress, b: Progress) => boolean}
 */
export function isAhead(a, b) {
  if (a.furthest !== b.furthest) return a.furthest > b.furthest;
  if (a.version !== b.version) return a.version > b.version;
  return a.move_count > b.move_count;
}

/**
 * Whether the game has ever reached its end, even if its last move was then undone.
 * @param {State} state
 */
export const isFinished = ({ copy, cards }) => copy.furthest === cards.length;

/**
 * Whether the service's last answer had the game's end.
 * @param {State} state
 */
export const isEndServed = ({ served, cards }) => served.game.furthest === cards.length;

/**
 * Whether any answer has had the game's end. Such a result stays with the record that it counted in.
 * @param {State} state
 */
export const wasDelivered = (state) => isEndServed(state) || Boolean(state.wasEndServed);

/**
 * Whether the device has a tap or a daily that the service lacks.
 * @param {State} state
 */
export function isWaiting({ copy, served }) {
  if (served.status === "gone") return false;
  // The service must hear even of an untouched daily, to know that it was dealt on time.
  if (served.status === "undealt" && served.game.date) return true;
  return isAhead(copy, served.game);
}

/**
 * Whether the game is finished, and the service has yet to get its end.
 * @param {State} state
 */
export const isUndelivered = (state) =>
  isWaiting(state) && isFinished(state) && !isEndServed(state);

/**
 * Whether the service can be asked to deal the game again, with no risk that it counts twice.
 * @param {State} state
 */
export function canDealAgain(state) {
  if (!state.deal || state.isUnsafeToDeal) return false;
  const countsBySeed = state.counts && !state.served.game.date;
  // Release 2.0 remembered no seeds. It may have counted any game that this client did not end.
  const endedElsewhere = isFinished(state) && !state.endedAt;
  return !(countsBySeed && endedElsewhere);
}

/**
 * Whether the game is a result that the device sends again if the record has lost it.
 * @param {State} state
 */
export const isRepairable = (state) => state.counts && isFinished(state) && canDealAgain(state);

/** @type {(about: About, deal: Deal, date: string | undefined, dealtAt: number) => State} */
export function dealtHere(about, deal, date, dealtAt) {
  const cards = playOut(deckOf(deal));
  const game = unplayed(cards, {
    id: about.id,
    mode: date ? "daily" : modeOf(deal),
    ...(date && { date, on_time: dealtAt < onTimeUntil(date) }),
    created_at: timeOf(dealtAt),
    updated_at: timeOf(dealtAt),
    expires_at: timeOf(dealtAt + USUAL_TTL_MS),
  });
  const served = /** @type {Served} */ ({ status: "undealt", game, at: 0 });
  return { ...about, ...UNTOUCHED, cards, deal, dealtAt, copy: copyOf(game), served };
}

/**
 * The game must list its moves, as it does with `upcoming=true`.
 * @type {(about: About, game: Game, deal?: Deal) => State}
 */
export function dealtByService(about, game, deal = dealOf(game)) {
  const cards = listedMoves(game).map((move) => move.card);
  const dealtAt = Date.parse(game.created_at);
  const served = /** @type {Served} */ ({ status: "dealt", game: toSave(game), at: Date.now() });
  return { ...about, ...UNTOUCHED, cards, deal, dealtAt, copy: copyOf(game), served };
}

/**
 * The step is 1 for a turn, and -1 for an undo.
 * @type {(state: State, step: number, guess: number, ms: number) => State}
 */
export function applyTap(state, step, guess, ms) {
  const move_count = state.copy.move_count + step;
  const guess_each = [...state.copy.guess_each];
  if (move_count > state.copy.furthest) guess_each[move_count - 1] = guess;
  const furthest = Math.max(state.copy.furthest, move_count);
  const version = state.copy.version + 1;
  const elapsed_ms = state.copy.elapsed_ms + ms;
  return { ...state, copy: { move_count, furthest, version, elapsed_ms, guess_each } };
}

/**
 * Saves the service's answer, and takes its position if that is ahead of the device's.
 * @type {(state: State, game: Game) => State}
 */
export function applyServerGame(state, game) {
  const copy = unite(state.copy, copyOf(game));
  const hadUnsentTaps = isWaiting(state) && state.copy.version > 0;
  const isOvertaken = hadUnsentTaps && copy.move_count !== state.copy.move_count;
  return {
    ...withServed(state, "dealt", toSave(game)),
    copy,
    deal: state.deal ?? dealOf(game),
    ...(isOvertaken && { overtakenAt: copy.version }),
  };
}

/**
 * The service has no copy of the game. Its delivery starts again from the deal, if that is safe.
 * @param {State} state
 */
export function markMissing(state) {
  if (!canDealAgain(state)) return markGone(state);
  return withServed(state, "undealt", unplayed(state.cards, state.served.game));
}

/** @param {State} state */
export const markGone = (state) => withServed(state, "gone", state.served.game);

/**
 * The record in which release 2.0 may have counted the game is lost, so the game is safe to deal
 * again. The game must be one that was never delivered.
 * @param {State} state
 */
export function markUncounted(state) {
  if (!state.counts || !isFinished(state) || state.endedAt) return state;
  return markMissing({ ...state, endedAt: state.playedAt });
}

/** @type {(state: State, owner: string | undefined) => State} */
export function withOwner(state, owner) {
  return { ...withServed(state, state.served.status, state.served.game), owner };
}

/**
 * Gives a guest's game to another player. A merge deletes the guest's games on the service, so
 * each is dealt again, unless its result has been delivered already.
 * @type {(state: State, owner: string | undefined) => State}
 */
export function handOver(state, owner) {
  const needsNewDeal = !wasDelivered(state) && canDealAgain(state);
  return withOwner(needsNewDeal ? markMissing(state) : state, owner);
}

/**
 * Returns everything that either of two tabs knows of one game.
 * @type {(a: State, b: State) => State}
 */
export function combine(a, b) {
  const later = b.served.at > a.served.at ? b : a;
  return {
    ...later,
    ...((wasDelivered(a) || wasDelivered(b)) && { wasEndServed: true }),
    copy: unite(a.copy, b.copy),
    dealtAt: Math.min(a.dealtAt, b.dealtAt),
    playedAt: Math.max(a.playedAt, b.playedAt),
    tappedAt: Math.max(a.tappedAt, b.tappedAt),
    endedAt: Math.max(a.endedAt, b.endedAt),
  };
}

/**
 * Returns the game as the service will show it, once it has every tap.
 * @type {(state: State) => LiveGame}
 */
export function gameOf({ cards, copy, deal, served }) {
  const { elapsed_ms, furthest, move_count } = copy;
  const table = tableOf(cards, move_count);
  if (!isAhead(copy, served.game)) return { ...served.game, ...table, elapsed_ms, waiting: 0 };

  const { next_pile, last_move, message, deck, seed, ...game } = served.game;
  const moves = movesOf(cards, copy.guess_each);
  const unscored = moves.slice(game.furthest).filter((move) => move.guess);
  const correct = unscored.filter((move) => move.guess === home(move.card));
  const isOver = table.status !== "playing";
  return {
    ...game,
    ...table,
    ...(move_count > 0 && { last_move: moves[move_count - 1] }),
    ...(isOver && deal && { deck: deckOf(deal) }),
    ...(isOver && deal?.seed && { seed: deal.seed }),
    guesses: {
      made: game.guesses.made + unscored.length,
      correct: game.guesses.correct + correct.length,
    },
    furthest,
    elapsed_ms,
    waiting: served.status === "gone" ? 0 : Math.max(1, copy.version - game.version),
  };
}

/**
 * Returns the copy that is ahead, with the guesses and the time of both.
 * @type {(a: Copy, b: Copy) => Copy}
 */
function unite(a, b) {
  const [ahead, behind] = isAhead(b, a) ? [b, a] : [a, b];
  const guess_each = ahead.guess_each.map((pile, index) => pile || (behind.guess_each[index] ?? 0));
  return { ...ahead, guess_each, elapsed_ms: Math.max(a.elapsed_ms, b.elapsed_ms) };
}

/** @type {(game: Served["game"]) => Copy} */
function copyOf(game) {
  const { move_count, furthest, version, elapsed_ms } = game;
  const moves = listedMoves(game);
  const guess_each = Array.from({ length: furthest }, (_, index) => moves[index]?.guess ?? 0);
  return { move_count, furthest, version, elapsed_ms, guess_each };
}

/**
 * Returns the deal that gives the game's cards, if the answer shows it.
 * @type {(game: Served["game"]) => Deal | undefined}
 */
function dealOf({ mode, date, deal_seed: seed, ends_on_move, deck }) {
  if (date) return dailyDeal(date);
  if (mode === "custom" && deck) return { deck };
  if (!seed) return undefined;
  if (ends_on_move) return { ends_on_move, seed };
  return { mode: mode === "winnable" ? mode : "random", seed };
}

/** @param {Deal} deal */
function modeOf({ mode, deck }) {
  if (mode) return mode;
  return deck ? "custom" : "scripted";
}

/** @type {(state: State, status: Served["status"], game: Served["game"]) => State} */
function withServed(state, status, game) {
  const at = Math.max(Date.now(), state.served.at + 1);
  return {
    ...state,
    ...(isEndServed(state) && { wasEndServed: true }),
    served: { status, game, at },
  };
}

/** @type {(cards: string[], game: Partial<Game>) => Served["game"]} */
function unplayed(cards, { last_move, message, deck, seed, ...game }) {
  const start = { ...START, guesses: { made: 0, correct: 0 }, ...tableOf(cards, 0) };
  return toSave(/** @type {Game} */ ({ ...game, ...start }));
}

/** @param {Served["game"]} game */
const listedMoves = ({ moves = [], upcoming = [] }) => [...moves, ...upcoming];

/**
 * Leaves out the fields that the rest of the state already holds.
 * @type {(game: Served["game"] & Partial<Game>) => Served["game"]}
 */
function toSave({ piles, moves, upcoming, deal_seed, ends_on_move, counts, ...game }) {
  return game;
}
