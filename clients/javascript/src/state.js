// What a device knows of one game, and the next request. These functions change nothing.

/**
 * @import {Game} from "./api.js"
 * @import {Base, Done, Leg, Request, State} from "./types.js"
 */

/** @type {(numbers: number[]) => number} */
export const sum = (numbers) => numbers.reduce((total, each) => total + each, 0);

/** @type {(answer: Game, owner?: string) => State} The answer lists the game's moves. */
export function firstState({ moves = [], upcoming = [], ...game }, owner) {
  const guesses = [...moves, ...upcoming].filter((move) => move.guess);
  const guessed = Object.fromEntries(guesses.map((move) => [move.number, move.guess ?? 0]));
  const reached = Math.max(game.move_count, ...guesses.map((move) => move.number));
  const base = { game, epoch: 0, done: {}, position: game.move_count, reached, guessed };
  const cards = [...moves, ...upcoming].map((move) => move.card);
  return { base, cards, taps: [], requests: [], n: 0, owner, playedAt: 0, tappedAt: 0 };
}

/** @type {(a: State, b: State) => State} All that either knows. */
export function merge(a, b) {
  const base = progress(b.base, a.base) > 0 ? b.base : a.base;
  const taps = unique([...a.taps, ...b.taps], (tap) => tap.tab + tap.n)
    .filter((tap) => tap.n > (base.done[tap.tab] ?? 0))
    .sort((one, other) => one.n - other.n || (one.tab < other.tab ? -1 : 1));
  const requests = unique([...a.requests, ...b.requests], (request) => request.key);
  return {
    ...a,
    base,
    taps,
    requests: requests.filter((request) => isFor(request, base)),
    n: Math.max(a.n, b.n),
    hold: (b.hold?.n ?? 0) > (a.hold?.n ?? 0) ? b.hold : a.hold,
    playedAt: Math.max(a.playedAt, b.playedAt),
    tappedAt: Math.max(a.tappedAt, b.tappedAt),
  };
}

/** @type {(request: Request, base: Base) => boolean} */
export function isFor({ epoch, version }, base) {
  return epoch === base.epoch && version === base.game.version;
}

/** @type {(state: State) => Leg[]} From the service's position to this device's. */
export function legsOf({ base, cards, taps }) {
  const legs = [];
  let from = base.game.move_count;
  let to = base.position;
  let passed = [];
  for (const [index, tap] of taps.entries()) {
    to = Math.max(0, Math.min(to + tap.step, cards.length));
    passed.push({ ...tap, to });
    if (taps[index + 1]?.step === tap.step || to === from) continue;
    // A turn that another device has made already has its time.
    const timed = passed.filter((each) => each.step < 0 || each.to > from);
    legs.push({ from, to, taps: passed, ms: sum(timed.map((each) => each.ms)) });
    from = to;
    passed = [];
  }
  return legs;
}

/** @type {(state: State) => number} The furthest that this device has ever been. */
export function furthestOf(state) {
  return Math.max(state.base.reached, ...legsOf(state).map((leg) => leg.to));
}

/** @type {(state: State) => Record<number, number>} The waiting guesses that will be scored. */
export function guessesOf(state) {
  const furthest = furthestOf(state);
  const scored = state.taps.filter(
    ({ guess, move }) => guess && move > state.base.reached && move <= furthest,
  );
  return Object.fromEntries(scored.reverse().map((tap) => [tap.move, tap.guess]));
}

/** @type {(state: State, key: string) => Request} There must be a leg. */
export function nextRequest(state, key) {
  const [{ from, to, taps, ms }] = legsOf(state);
  const { epoch, game } = state.base;
  const request = { key, epoch, version: game.version, done: doneWith(state.base, taps) };
  const body = { count: Math.abs(to - from), took_ms: ms };
  if (to < from) return { ...request, verb: "undo", body };
  const guesses = guessesOf(state);
  const guess_each = Array.from({ length: to - from }, (_, n) => guesses[from + n + 1] ?? 0);
  return { ...request, verb: "turn", body: { ...body, guess_each } };
}

/** @type {(base: Base, request: Request, game: Game) => Base} The request has been applied. */
export function confirmed(base, { body, done }, game) {
  const guessed = { ...base.guessed };
  for (const [n, guess] of (body.guess_each ?? [body.guess]).entries()) {
    if (guess) guessed[base.game.move_count + n + 1] = guess;
  }
  return { ...at(base, game), done, guessed };
}

/** @type {(state: State, game: Game) => Base} Another device has moved. */
export function rebased(state, game) {
  const base = at(state.base, game);
  const isWaiting = legsOf(state).length > 0;
  const isFurther = game.move_count > furthestOf(state);
  if (isWaiting && !isFurther) return { ...base, position: state.base.position };
  return { ...base, done: doneWith(base, state.taps), overtaken: isWaiting };
}

/** @type {(state: State) => Base} */
export function gone({ base, taps }) {
  const done = doneWith(base, taps);
  return { ...at(base, base.game), epoch: base.epoch + 1, done, gone: true };
}

/** @type {(base: Base, game: Game) => Base} */
function at({ epoch, done, reached, guessed }, { moves, upcoming, ...game }) {
  const position = game.move_count;
  return { game, epoch, done, position, reached: Math.max(reached, position), guessed };
}

/** @type {(base: Base, taps: State["taps"]) => Done} */
function doneWith({ done }, taps) {
  return { ...done, ...Object.fromEntries(taps.map((tap) => [tap.tab, tap.n])) };
}

/** @type {(a: Base, b: Base) => number} Above 0 if the first is the later. */
function progress(a, b) {
  const moreDone = sum(Object.values(a.done)) - sum(Object.values(b.done));
  return a.epoch - b.epoch || a.game.version - b.game.version || moreDone;
}

/** @type {<T>(items: T[], name: (item: T) => string) => T[]} */
function unique(items, name) {
  return [...new Map(items.map((item) => [name(item), item])).values()];
}
