// Which game is on this tab's table, and what the player can do with it.

import { ApiError } from "./api.js";
import { explain, notify, troubled } from "./notice.js";
import { follow, outbox, send } from "./outbox.js";
import { Play } from "./play.js";
import { api, asPlayer, hasCode, inZone, refreshRecord, token } from "./player.js";
import { changed, inTab, onDevice } from "./saved.js";

/**
 * @import {Deal, Game} from "./api.js"
 * @typedef {{guess?: number, unscored?: boolean, undone?: boolean, hinted?: boolean,
 *   revealed?: boolean}} Latest What the player last did in this tab.
 */

const REDEAL_MS = 3000;
const UPCOMING = { upcoming: true };

/** @type {object | undefined} Stands for the deal that is on its way. */
let dealing;
/** @type {Latest & {at?: string}} */
let latest = {};

/** A game that counts for another code is never on the table. */
export function current() {
  const own = Play.load(inTab.get("game"));
  if (!own) return undefined;
  return [own, Play.load(onDevice.get("game"))].find(
    (play) => play && play.state.owner === token(),
  );
}

/** While a deal is on its way the old game is held still, unless the deal is in trouble. */
export const busy = () => Boolean(dealing) && !(troubled() && current());

/** @type {(play?: Play) => string} */
const placeOf = (play) => `${play?.game.id} ${play?.position}`;

/** @type {(play?: Play) => Latest} It is forgotten once the game has moved, here or elsewhere. */
export const latestIn = (play) => (latest.at === placeOf(play) ? latest : {});

/** @type {(play: Play, what: Latest) => void} */
function note(play, what) {
  latest = { ...what, at: placeOf(play) };
  changed();
}

/** @type {(deal?: Deal, title?: string) => Promise<void>} */
export function newGame(deal = { mode: onDevice.get("classic") ? "random" : "winnable" }, title) {
  return open(() => asPlayer(() => api.createGame(deal, UPCOMING)), title);
}

/** @param {string} [date] */
export function playDaily(date) {
  return open(() => asPlayer(() => inZone((tz) => api.createDailyGame({ date, tz }, UPCOMING))));
}

/** @param {string} id */
export async function resume(id) {
  if (!Play.load(id)) return open(() => api.getGame(id, UPCOMING));
  putOnTable(id);
  await follow(id);
}

/** @param {number} [guess] */
export function turn(guess) {
  const play = busy() ? undefined : current();
  if (!play?.next) return;
  if (latestIn(play).hinted && guess === play.next.from_pile) guess = undefined; // as the hint said
  if (guess && play.chances[guess - 1] === 0) return;
  const unscored = play.nextWasSeen;
  tap(play, "turn", { guess, unscored });
  if (!play.next && !unscored) finish(play);
}

export function undo() {
  const play = busy() ? undefined : current();
  if (play?.position) tap(play, "undo", { undone: true });
}

export function hint() {
  const play = current();
  if (!play?.next) return;
  note(play, { hinted: true });
  if (!play.waiting) follow(play.game.id);
}

export function toggleBuried() {
  const play = current();
  if (play) note(play, { revealed: !latestIn(play).revealed });
}

/** An ordinary deal that has not been touched can be dealt over. Any other is kept. */
export function switchShuffle() {
  const play = current();
  const classic = onDevice.get("classic");
  const chosen = play?.game.date || play?.state.title;
  if (!play || !(chosen || play.waiting || play.game.version)) return newGame();
  notify({
    text: `Your next game will be ${classic ? "a classic shuffle" : "winnable"}.`,
    holds: () => onDevice.get("classic") === classic && current()?.game.id === play.game.id,
    label: "Deal now",
    action: () => newGame(),
  });
}

/** @type {(text: string) => void} */
export function offerNewGame(text) {
  notify({ text, holds: () => !current(), label: "New game", action: () => newGame() });
}

outbox.onOvertaken = (id) => {
  const place = placeOf(current());
  const text = "This game had gone further on another device. You are now up to date.";
  if (current()?.game.id === id) notify({ text, holds: () => placeOf(current()) === place });
};

outbox.onGone = (id) => {
  if (inTab.get("game") !== id) return;
  Play.load(id)?.forget();
  if (!dealing) offerNewGame("This game has expired or was deleted.");
};

/** @type {(play: Play, verb: "turn" | "undo", what: Latest) => void} */
function tap(play, verb, what) {
  dealing = undefined; // the player has given up on it
  play.tap(verb, what.guess);
  note(play, what);
  send(play.game.id);
}

/** @param {Play} play One that has just ended for the first time. */
function finish({ game: { mode, date }, status, position, elapsedMs, score }) {
  if (status === "won" && elapsedMs > 0) {
    onDevice.set("best", Math.min(elapsedMs, onDevice.get("best") || Infinity));
  }
  // Any site that may frame the page may read this, since it holds no id or token.
  const result = {
    mode,
    date,
    status,
    move_count: position,
    elapsed_ms: elapsedMs,
    guesses: score,
  };
  if (parent !== window) parent.postMessage({ type: "clock-finished", ...result }, "*");
}

/** @param {string} id */
function putOnTable(id) {
  dealing = undefined;
  latest = {};
  for (const shelf of [onDevice, inTab]) shelf.set("game", id);
}

/**
 * The game on the table stays there until the new one has come.
 * @type {(fetchGame: () => Promise<Game>, title?: string) => Promise<void>}
 */
async function open(fetchGame, title) {
  const asked = {};
  dealing = asked;
  notify();
  try {
    const game = await fetchGame();
    Play.keep(game, title);
    if (dealing === asked) putOnTable(game.id);
    send(game.id);
    refreshRecord();
  } catch (error) {
    const passing = error instanceof ApiError && (error.passing || hasCode(error, "http_error"));
    if (passing && !current()) await new Promise((wake) => setTimeout(wake, REDEAL_MS));
    if (dealing !== asked) return;
    if (passing && !current()) return open(fetchGame, title);
    dealing = undefined;
    const text = explain(error);
    const action = () => open(fetchGame, title);
    if (passing)
      notify({ text: `Nothing was dealt. ${text}`, holds: troubled, label: "Try again", action });
    else if (hasCode(error, "unauthorized")) notify({ text });
    else notify({ text, label: "New game", action: () => newGame() });
  }
}
