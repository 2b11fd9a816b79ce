// What a device knows of one game, and the next request. These functions change nothing.
//
// Delivery does not replay taps. It makes the service's copy of the game equal to the device's.

import { dailyDeal, deckOf, home, movesOf, onTimeUntil, playOut, tableOf } from "./rules.js";

/**
 * @import {Deal, Game, Mode} from "./api.js"
 * @import {LiveGame} from "./public.js"
 * @import {MoveRequest, Served, Setup, State, Totals} from "./types.js"
 * @typedef {Pick<Setup, "order" | "owner" | "title" | "isByChance">} About
 */

export const LONGEST_PAUSE_MS = 60_000; // the service counts no more than this for one move
const USUAL_TTL_MS = 30 * 24 * 60 * 60 * 1000;
const SOURCES = ["device", "heard", "own"];

/** @type {(ms: number) => string} As the API writes a time. */
export const timeOf = (ms) => new Date(ms).toISOString().replace(/\.\d+/, "");

/** @type {(id: string, deal: Deal, date: string | undefined, dealtAt: number, about: About) => State} */
export function dealtHere(id, deal, date, dealtAt, about) {
  const setup = { ...about, cards: playOut(deckOf(deal)), deal, dealtAt };
  /** @type {Mode} */
  const mode = date ? "daily" : (deal.mode ?? (deal.deck ? "custom" : "scripted"));
  const game = {
    id,
    mode,
    ...(date && { date, on_time: dealtAt < onTimeUntil(date) }),
    created_at: timeOf(dealtAt),
    updated_at: timeOf(dealtAt),
    expires_at: timeOf(dealtAt + USUAL_TTL_MS),
  };
  return firstState(id, setup, { ...unplayed(game, setup.cards), epoch: 0 });
}

/** @type {(answer: Game, about: About, deal?: Deal) => State} The answer must list its moves. */
export function dealtByService(answer, about, deal = undefined) {
  const moves = [...(answer.moves ?? []), ...(answer.upcoming ?? [])];
  const cards = moves.map((move) => move.card);
  const setup = {
    ...about,
    cards,
    deal: deal ?? dealOf(answer, cards),
    dealtAt: Date.parse(answer.created_at),
  };
  const guessed = moves.filter((move) => move.guess);
  const reached = Math.max(answer.move_count, ...guessed.map((move) => move.number));
  const state = firstState(answer.id, setup, {
    game: toSave(answer),
    source: "heard",
    epoch: 0,
    reached,
  });
  return {
    ...state,
    guesses: Object.fromEntries(guessed.map((move) => [move.number, Number(move.guess)])),
  };
}

/** @type {(game: Served["game"], cards: string[]) => Deal | undefined} The deal of those cards. */
export function dealOf({ mode, date, deal_seed, seed = deal_seed, deck }, cards) {
  if (date) return dailyDeal(date);
  if (!seed) return deck && { deck };
  if (mode === "winnable") return { mode, seed };
  // In test mode, a game that says it is random may have been dealt to a length.
  const isFair = mode === "random" && String(playOut(deckOf({ seed }))) === String(cards);
  return isFair ? { mode, seed } : { ends_on_move: cards.length, seed };
}

/** @type {(id: string, setup: Setup, copy: Pick<Served, "game" | "source" | "epoch" | "reached">) => State} */
function firstState(id, setup, copy) {
  const offsets = { positionOffset: copy.game.move_count, msOffset: copy.game.elapsed_ms };
  const served = { ...copy, ...offsets, confirmedTaps: 0 };
  const times = { playedAt: setup.order, tappedAt: 0 };
  return { id, setup, served, tabs: {}, furthest: 0, guesses: {}, requests: [], ...times };
}

/**
 * What stands for the service's copy while the service has none.
 * @type {(game: Pick<Game, "id" | "mode" | "created_at" | "updated_at" | "expires_at">,
 *   cards: string[]) => Pick<Served, "game" | "source" | "reached">}
 */
function unplayed(game, cards) {
  const start = { version: 0, elapsed_ms: 0, guesses: { made: 0, correct: 0 } };
  return {
    game: toSave({ ...game, ...start, ...tableOf(cards, 0) }),
    source: "device",
    reached: 0,
  };
}

/** @type {(game: Game) => Served["game"]} */
const toSave = ({ piles, moves, upcoming, deal_seed, ...game }) => game;

/** @type {(a: State, b: State) => State} Everything that either copy knows. */
export function merge(a, b) {
  const served = isLater(b.served, a.served) ? b.served : a.served;
  const newer = Object.entries(b.tabs).filter(([tab, { taps }]) => taps > (a.tabs[tab]?.taps ?? 0));
  const requests = new Map([...a.requests, ...b.requests].map((request) => [request.key, request]));
  return {
    ...a,
    served,
    tabs: { ...a.tabs, ...Object.fromEntries(newer) },
    furthest: Math.max(a.furthest, b.furthest),
    guesses: { ...b.guesses, ...a.guesses },
    requests: [...requests.values()].filter((request) => isFor(request, served)),
    hold: (b.hold?.n ?? 0) > (a.hold?.n ?? 0) ? b.hold : a.hold,
    playedAt: Math.max(a.playedAt, b.playedAt),
    tappedAt: Math.max(a.tappedAt, b.tappedAt),
  };
}

/** @type {(a: Served, b: Served) => boolean} Every tab must agree, so ties are broken too. */
function isLater(a, b) {
  const bySource = SOURCES.indexOf(a.source) - SOURCES.indexOf(b.source);
  const byOffset = a.positionOffset - b.positionOffset;
  return (a.epoch - b.epoch || a.game.version - b.game.version || bySource || byOffset) > 0;
}

/** @type {(request: {epoch: number, version: number}, served: Served) => boolean} */
export const isFor = ({ epoch, version }, served) =>
  epoch === served.epoch && version === served.game.version;

/** @type {(state: State, name: keyof Totals) => number} */
export const total = ({ tabs }, name) =>
  Object.values(tabs).reduce((all, tab) => all + tab[name], 0);

/** @type {(state: State) => number} Two tabs that tap at once can overshoot either end. */
function positionOf(state) {
  const position = state.served.positionOffset + total(state, "steps");
  return Math.max(0, Math.min(position, state.setup.cards.length));
}

/** @type {(state: State) => number} */
export const furthestOf = (state) =>
  Math.max(state.furthest, state.served.reached, positionOf(state));

/** @type {(state: State) => number} */
const elapsedOf = (state) =>
  Math.max(state.served.msOffset + total(state, "ms"), state.served.game.elapsed_ms);

/** @type {(state: State) => boolean} Whether the game has ever reached its end. */
export const isFinished = (state) => furthestOf(state) === state.setup.cards.length;

/** @type {(state: State) => boolean} Whether the service has yet to see the game's end. */
export const isUndelivered = (state) =>
  isFinished(state) && state.served.reached < state.setup.cards.length;

/** @type {(state: State) => boolean} Whether the device's copy differs from the service's. */
function hasWaitingTaps(state) {
  return (
    furthestOf(state) > state.served.reached || positionOf(state) !== state.served.game.move_count
  );
}

/** @type {(state: State) => boolean} An untouched daily is delivered, to record that it is on time. */
export function needsDelivery(state) {
  const { gone, source, game } = state.served;
  const isNewDaily = source === "device" && Boolean(game.date);
  return !gone && (isNewDaily || state.requests.length > 0 || hasWaitingTaps(state));
}

/** @type {(state: State, tap: {tab: string, step: number, guess: number, ms: number}) => State} */
export function tapped(state, { tab, step, guess, ms }) {
  const position = positionOf(state) + step;
  const mine = state.tabs[tab] ?? { taps: 0, steps: 0, ms: 0 };
  const steps = mine.steps + position - state.served.positionOffset - total(state, "steps");
  return {
    ...state,
    tabs: { ...state.tabs, [tab]: { taps: mine.taps + 1, steps, ms: mine.ms + ms } },
    furthest: Math.max(furthestOf(state), position),
    guesses: guess ? { ...state.guesses, [position]: guess } : state.guesses,
  };
}

/** @type {(state: State, key: string) => MoveRequest} To the furthest move, and then to the position. */
export function nextRequest(state, key) {
  const { game, epoch, reached } = state.served;
  const position = positionOf(state);
  const to = furthestOf(state) > reached ? furthestOf(state) : position;
  const count = Math.abs(to - game.move_count);
  const took_ms = Math.min(elapsedOf(state) - game.elapsed_ms, count * LONGEST_PAUSE_MS);
  const confirmedTaps = to === position ? total(state, "taps") : state.served.confirmedTaps;
  const request = { key, epoch, version: game.version, to, confirmedTaps };
  if (to < game.move_count) return { ...request, verb: "undo", body: { count, took_ms } };
  const guess_each = Array.from(
    { length: count },
    (_, n) => state.guesses[game.move_count + n + 1] ?? 0,
  );
  return { ...request, verb: "turn", body: { count, took_ms, guess_each } };
}

/** @type {(served: Served, request: MoveRequest, game: Game) => Served} The request was applied. */
export function confirmed(served, { to, confirmedTaps }, game) {
  // Any other move count means that the service's copy was not the copy that this device had seen.
  const reached = game.move_count === to ? Math.max(served.reached, to) : game.move_count;
  return { ...served, game: toSave(game), source: "own", reached, confirmedTaps };
}

/**
 * The service's copy has changed without this device. The further position stands.
 * @type {(state: State, game: Game, hasGoneBack: boolean) => Served}
 */
export function heard(state, game, hasGoneBack) {
  const { gone, ...served } = state.served;
  const position = positionOf(state);
  const taps = total(state, "taps");
  const hasMoved = position !== served.game.move_count;
  // A copy that has gone back shows an old position of this device's own, unless it is a new best.
  const givesWay = hasGoneBack
    ? game.move_count > furthestOf(state)
    : !hasMoved || game.move_count >= position;
  /** @type {Served} */
  const next = {
    ...served,
    game: toSave(game),
    source: "heard",
    epoch: served.epoch + Number(hasGoneBack || Boolean(gone)),
    reached: Math.max(hasGoneBack ? 0 : served.reached, game.move_count),
    msOffset: Math.max(served.msOffset, game.elapsed_ms - total(state, "ms")),
  };
  if (!givesWay) return next;
  const isOvertaken = hasMoved && taps > served.confirmedTaps && game.move_count > position;
  const positionOffset = game.move_count - total(state, "steps");
  return {
    ...next,
    positionOffset,
    confirmedTaps: taps,
    ...(isOvertaken && { overtakenAt: taps }),
  };
}

/** @type {(state: State, mayHaveCounted: boolean) => Served} The service has no such game. */
export function missing(state, mayHaveCounted) {
  const { served, setup } = state;
  // A date counts once, but any other game would count again each time that it was delivered.
  const isSafeToRepeat =
    served.game.date || (setup.isByChance && setup.deal?.mode && !mayHaveCounted);
  if (isUndelivered(state) && isSafeToRepeat) return undealt(state);
  return { ...served, epoch: served.epoch + 1, gone: true };
}

/** @type {(state: State) => Served} Starts the game's delivery again, from its deal. */
export function undealt({ served: { gone, ...served }, setup }) {
  return { ...served, ...unplayed(served.game, setup.cards), epoch: served.epoch + 1 };
}

/** @type {(state: State) => LiveGame} The game as the service will show it, once it has every tap. */
export function gameOf(state) {
  const { served, setup, guesses } = state;
  const position = positionOf(state);
  const table = tableOf(setup.cards, position);
  const isCurrent = served.source !== "device" && !hasWaitingTaps(state);
  // The time of taps that cancel out is shown at once, and is sent with the next move.
  const elapsed_ms = elapsedOf(state);
  if (isCurrent) return { ...served.game, piles: table.piles, elapsed_ms, waiting: 0 };

  const { next_pile, last_move, message, deck, seed, ...game } = served.game;
  const moves = movesOf(setup.cards, guesses);
  const unscored = moves.filter((move) => move.guess && move.number > served.reached);
  const correct = unscored.filter((move) => move.guess === home(move.card));
  const deal = table.message && setup.deal;
  const isWaiting = !served.gone && hasWaitingTaps(state);
  return {
    ...game,
    ...table,
    ...(position > 0 && { last_move: moves[position - 1] }),
    ...(deal && { deck: deckOf(deal), ...(deal.seed && { seed: deal.seed }) }),
    guesses: {
      made: game.guesses.made + unscored.length,
      correct: game.guesses.correct + correct.length,
    },
    elapsed_ms,
    waiting: isWaiting ? Math.max(1, total(state, "taps") - served.confirmedTaps) : 0,
  };
}
