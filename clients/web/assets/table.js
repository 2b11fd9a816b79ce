// The game on the screen: dealing it, playing it, and keeping the page in step with it.

import { ApiError } from "./api.js";
import { Clock } from "./clock.js";
import { byId, write } from "./dom.js";
import { connectionIsBack, dismiss, explain, notify, notifyOfRetry } from "./notice.js";
import { Play } from "./play.js";
import { api, asPlayer, inZone } from "./player.js";
import { showTally } from "./record.js";
import { inTab, onDevice } from "./saved.js";
import { say, tell } from "./story.js";
import { gameName, nextDaily, stopwatch } from "./words.js";

/**
 * @import {Deal, Game, Odds} from "./api.js"
 * @import {Latest} from "./story.js"
 */

const clock = new Clock(byId("clock"), (pile) => turn(guessing() ? pile : undefined));
/** @type {Play | undefined} */
let play;
/** @type {Latest & {hinted?: boolean, odds?: Odds}} Replaced at each move, which outdates it. */
let latest = {};
/** @type {string | undefined} */
let nextDailyAt;
let dealsAsked = 0;
let failuresInARow = 0;

api.onRetry = (error) => {
  // One failure that the first retry mends is not worth a word.
  if (++failuresInARow > 1) notifyOfRetry(error, Boolean(play));
};
api.onAnswer = () => {
  failuresInARow = 0;
  connectionIsBack();
};

export const guessing = () => byId("guessing").checked;

/** @param {Deal} deal */
export function newGame(deal = { mode: byId("classic").checked ? "random" : "winnable" }) {
  return open(() => asPlayer(() => api.createGame(deal)));
}

/** @param {string} [date] */
export function playDaily(date) {
  return open(() => asPlayer(() => inZone((tz) => api.createDailyGame({ date, tz }))));
}

/** @param {string} id */
export function resume(id) {
  return open(() => api.getGame(id));
}

/** @param {number} [guess] */
export function turn(guess) {
  if (!play?.next || (guess && latest.odds?.next_card[guess - 1].probability === 0)) return;
  play.turn(guess);
  latest = { guess };
  show();
}

export function undo() {
  play?.undo();
  latest = { undone: true };
  show();
}

export function hint() {
  latest.hinted = true;
  refresh();
}

/** Clear the table, and offer a way on. @type {(why: string, retry?: () => void) => void} */
export function abandon(why, retry) {
  play = undefined;
  show();
  say("No game on the table");
  notify(why, retry ? "Try again" : "New game", retry ?? (() => newGame()));
}

/** Show the game, and then whatever the service has to add about this position. */
export async function refresh() {
  show();
  if (!play?.settled) return;
  const [{ id, status }, asked] = [play.game, latest];
  try {
    if (status !== "playing") return await showTally();
    if (asked.hinted) asked.hint ??= (await api.getHint(id)).message;
    if (guessing()) asked.odds ??= await api.getOdds(id);
    show();
  } catch (error) {
    // Play goes on without these, and the next move will meet any real trouble.
    if (!(error instanceof ApiError)) throw error;
  }
}

export function showTime() {
  write("time", stopwatch(play?.elapsedMs ?? 0));
  const next = play?.game.date && nextDailyAt ? ` · ${nextDaily(nextDailyAt)}` : "";
  write("kind", play ? gameName(play.game) + next : "");
}

/** @param {() => Promise<Game>} fetchGame */
async function open(fetchGame) {
  const asked = ++dealsAsked;
  play = undefined;
  dismiss();
  show();
  say("Dealing…");
  try {
    const game = await fetchGame();
    const [opened, daily] = await Promise.all([
      Play.open(api, game),
      game.date ? inZone(api.getDaily) : undefined,
    ]);
    if (asked !== dealsAsked) return;
    nextDailyAt = daily?.ends_at;
    for (const shelf of [inTab, onDevice]) shelf.set("game", game.id);
    adopt(opened);
  } catch (error) {
    const passing = error instanceof ApiError && error.passing;
    if (asked === dealsAsked) abandon(explain(error), passing ? () => open(fetchGame) : undefined);
  }
}

/** @param {Play} opened */
function adopt(opened) {
  play = opened;
  latest = {};
  let overtaken = false;
  // A game that has been left still sends its last taps, but has no more to say.
  opened.onSettled = () => {
    if (opened.game.status === "won" && !overtaken) {
      onDevice.set("best", Math.min(opened.elapsedMs, onDevice.get("best") ?? Infinity));
    }
    if (opened === play) refresh();
  };
  opened.onOvertaken = () => {
    if (opened !== play) return;
    overtaken = true;
    latest = {};
    notify("This game moved on in another tab or on another device. You are now up to date.");
  };
  opened.onError = (error) => {
    if (opened === play && !(error instanceof ApiError && error.passing)) abandon(explain(error));
  };
  opened.send();
  refresh();
}

function show() {
  const moves = play?.moves ?? [];
  clock.show(moves, {
    current: play?.next?.from_pile,
    hinted: latest.hinted,
    odds: play && guessing() ? latest.odds : undefined,
    deck: play?.settled ? play.game.deck : undefined,
  });
  write("moves", moves.length);
  write("kings", `${moves.filter((move) => move.card.startsWith("K")).length}/4`);
  showTime();
  byId("clock").ariaBusy = String(!play);
  // Not `disabled`, which would drop the keyboard's focus.
  byId("turn").ariaDisabled = byId("hint").ariaDisabled = String(!play?.next);
  byId("undo").ariaDisabled = String(moves.length === 0);
  byId("sharing").hidden = true;
  if (play) tell(play, latest, guessing());
}
