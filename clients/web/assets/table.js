// Which game is on this tab's table, and what the player can do with it.
// It draws nothing, so it can ask for the first game while the rest of the page is still loading.

import {
  changed,
  client,
  isFramed,
  isUnsaved,
  link,
  lockout,
  noteTime,
  opened,
  setting,
  watch,
} from "./device.js";
import { isOutage } from "./library.js";
import { explain, notify, troubled } from "./notice-events.js";

/**
 * @import {Deal} from "../../javascript/src/api.js"
 * @import {Play} from "../../javascript/src/public.js"
 * @import {Notice} from "./notice-events.js"
 * @typedef {{guess?: number, unscored?: boolean, undone?: boolean, hinted?: boolean,
 *   revealed?: boolean}} Latest What the player last did in this tab.
 * @typedef {{get: () => Promise<Play | undefined>, isOrdinary?: boolean}} Order
 */

const SIGN_UP_AGAIN_MS = 3000;

/**
 * The id of the play on the table. Each entry in the tab's history keeps its own, for Back.
 * @type {string | undefined}
 */
let chosen = history.state?.game;
/**
 * The game that is on its way.
 * @type {Order | undefined}
 */
let dealing;
/** @type {Latest & {at?: string}} */
let latest = {};
/**
 * The plays that another device had overtaken before this page opened.
 * @type {string[]}
 */
let overtakenAtOpening = [];

/** The play on the table, which may be gone. */
export function onTable() {
  if (!chosen) return undefined;
  return client.saved(chosen) ?? client.saved();
}

export const current = () => (onTable()?.gone ? undefined : onTable());
/** While a deal is on its way, the old game takes no taps. */
export const isDealing = () => Boolean(dealing);

/** @type {(play?: Play) => string} */
const placeOf = (play) => `${play?.id} ${play?.game.move_count}`;

/**
 * What the player last did in this tab. It is empty once another tab has moved the game.
 * @type {(play?: Play) => Latest}
 */
export const latestIn = (play) => (latest.at === placeOf(play) ? latest : {});

export const wasOvertaken = () =>
  current()?.overtaken && !overtakenAtOpening.includes(placeOf(current()));

/** Returns a function that says whether the table is still as it is now. */
export function asItIsNow() {
  const place = placeOf(current());
  return () => !isDealing() && place === placeOf(current());
}

/**
 * Answers what the player has just asked for. The answer goes once the table or the connection
 * changes, since it could then be false, or hide a notice that matters more.
 * @param {Notice} notice
 */
export function answer(notice) {
  const isUnchanged = asItIsNow();
  const knownTrouble = troubled();
  notify("answer", { holds: () => isUnchanged() && troubled() === knownTrouble, ...notice });
}

export function newGame() {
  const mode = setting("classic") ? "random" : "winnable";
  return open({ get: () => client.newGame({ mode }), isOrdinary: true });
}

/** A notice's button. */
export const NEW_GAME = { label: "New game", action: newGame };

/** @param {string} [date] */
export function playDaily(date) {
  return open({ get: () => client.daily({ date }) });
}

/** @param {string} id */
export function resume(id) {
  return open({ get: () => client.resume(id) });
}

export function dealAgain() {
  const deal = current()?.deal;
  const title = deal?.seed?.startsWith("daily:") ? "Replayed daily" : "Replayed deal";
  if (deal) return open({ get: () => client.newGame(deal, title) });
}

/** @param {number} [guess] */
export function turn(guess) {
  const play = isDealing() ? undefined : current();
  if (!play?.odds) return; // a game that is over has no odds
  if (latestIn(play).hinted && guess === play.game.next_pile) guess = undefined; // as the hint said
  if (guess && play.odds.next_card[guess - 1].probability === 0) {
    return answer({ text: "That pile is out: the next card cannot go there." });
  }
  const unscored = play.nextWasSeen;
  play.turn({ guess });
  note(play, { guess, unscored });
  if (play.game.status !== "playing" && !unscored) finish(play);
}

export function undo() {
  const play = isDealing() ? undefined : current();
  if (!play?.game.can_undo) return;
  play.undo();
  note(play, { undone: true });
}

export function hint() {
  const play = current();
  if (play?.game.status !== "playing") return;
  note(play, { hinted: true });
  if (!play.game.waiting) play.refresh();
}

export function toggleBuried() {
  const play = current();
  if (play) note(play, { revealed: !latestIn(play).revealed });
}

/** An ordinary deal that has not been touched can be dealt over. Any other is kept. */
export function switchShuffle() {
  const play = current();
  const classic = setting("classic");
  const canDealOver = dealing ? dealing.isOrdinary : !play || isOrdinaryAndUntouched(play);
  if (canDealOver) return newGame();
  const text = `Your next game will be ${classic ? "a classic shuffle" : "winnable"}.`;
  answer({ text, label: "Deal now", action: newGame });
}

/** @param {Play} play */
function isOrdinaryAndUntouched({ game, title }) {
  const isOrdinary = !game.date && !title;
  const isUntouched = game.version === 0 && game.waiting === 0;
  return isOrdinary && isUntouched;
}

/** @type {(play: Play, what: Latest) => void} */
function note(play, what) {
  latest = { ...what, at: placeOf(play) };
  changed();
}

/** @param {Play} play A play that has just ended for the first time. */
function finish({ game }) {
  const { mode, date, status, move_count, elapsed_ms, guesses } = game;
  if (status === "won" && elapsed_ms > 0) noteTime(elapsed_ms);
  // Any site that may frame the page may read this, since it holds no id or token.
  const result = { mode, date, status, move_count, elapsed_ms, guesses };
  if (isFramed) parent.postMessage({ type: "clock-finished", ...result }, "*");
}

/**
 * The game on the table stays there until the new one has come.
 * @param {Order} order
 */
async function open(order) {
  if (lockout) return;
  dealing = order;
  notify("answer");
  /** @type {Notice | undefined} */
  let refusal;
  try {
    const play = await fetchFor(order);
    if (dealing !== order) return;
    if (play) chosen = play.id;
    else refusal = { text: "That game has expired." };
    latest = {};
  } catch (error) {
    if (dealing !== order) return;
    refusal = { text: explain(error), ...(hasPlayer() && NEW_GAME) };
  }
  dealing = undefined;
  history.replaceState({ game: chosen }, "", addressToReload());
  if (refusal) answer(refusal);
  else changed();
}

/** It leaves out a link's deal, so that a reload finds the saved game and does not deal again. */
function addressToReload() {
  const address = new URL(location.href);
  if (isUnsaved()) return address;
  for (const name of ["seed", "mode", "ends_on_move"]) address.searchParams.delete(name);
  if (!isFramed) address.search = "";
  return address;
}

const hasPlayer = () => Boolean(client.token ?? client.record);

/**
 * A device deals only once it has a player, so a first visit waits.
 * @param {Order} order
 */
async function fetchFor(order) {
  while (dealing === order) {
    try {
      return await order.get();
    } catch (error) {
      if (hasPlayer() || !isOutage(error)) throw error;
      await new Promise((wake) => setTimeout(wake, SIGN_UP_AGAIN_MS));
    }
  }
}

function openFirstGame() {
  const { daily, seed, mode, ends_on_move } = Object.fromEntries(link);
  chosen ??= client.saved()?.id; // it stays on the table if a link leads nowhere
  overtakenAtOpening = client
    .plays()
    .filter((play) => play.overtaken)
    .map(placeOf);
  if (daily) return playDaily(daily === "today" ? undefined : daily);
  const deal = /** @type {Deal} */ ({
    seed,
    mode,
    ends_on_move: Number(ends_on_move) || undefined,
  });
  if (seed) return open({ get: () => client.newGame(deal, "Shared deal") });
  const play = onTable();
  if (!play) return newGame();
  history.replaceState({ game: play.id }, "");
  play.refresh();
}

/** Each login brings a client of its own, which begins as if the page had just opened. */
function followTheClient() {
  /** @type {typeof client | undefined} */
  let followed;
  watch(() => {
    if (followed === client) return;
    followed = client;
    dealing = undefined;
    for (const dialog of document.querySelectorAll("dialog")) dialog.close();
    if (!lockout) openFirstGame();
  });
  changed();
}

export const begun = opened.then(followTheClient);
