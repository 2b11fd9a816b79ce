// The end of a game: its words, its celebration, and the next step.

import { canKeepRecord, client, streakDays } from "./device.js";
import { byId, cardName, counted, dateName, stopwatch, write } from "./dom.js";
import { isStillTapping } from "./pace.js";
import { classicTally, hasWonDaily, isOnTime } from "./results.js";
import { current, newGame, playDaily } from "./table.js";

/**
 * @import {Game} from "../../javascript/src/api.js"
 * @import {Play} from "../../javascript/src/public.js"
 * @import {Latest} from "./table.js"
 */

/**
 * The words for the latest loss, which are kept so that they do not change as they are read.
 * @type {{play: Play, sentences: string[]} | undefined}
 */
let shownLoss;

/** @type {(play: Play) => string[]} */
export function endingOf(play) {
  const { game } = play;
  if (game.status === "lost") {
    if (shownLoss?.play !== play) shownLoss = { play, sentences: describeLoss(game) };
    return shownLoss.sentences;
  }
  const sentences = [`You won in ${stopwatch(game.elapsed_ms)}.`];
  const streak = describeStreak(game);
  if (streak) sentences.push(`${streak}.`);
  return sentences;
}

/** @param {Game} game */
function describeLoss({ face_down_count: count }) {
  const sentences = [`${counted(count, "card")} ${count === 1 ? "was" : "were"} still face down.`];
  const { played, won } = classicTally();
  if (played > 0) sentences.push(`You have won ${won} of ${played}.`);
  sentences.push("The odds are 1 in 13.");
  return sentences;
}

/** @param {Game} game */
function describeStreak(game) {
  if (!game.date || !canKeepRecord()) return "";
  if (!isOnTime(game)) return "Too late for your streak";
  const days = client.streak.current > 0 ? client.streak.current : streakDays();
  return days > 0 ? `${days}-day streak` : "";
}

/**
 * After a daily, the next step is any other daily that the player needs.
 * @param {Game} [game]
 */
function nextDate(game) {
  if (!game?.date) return undefined;
  const [needed] = client.streak.atStake;
  if (needed) return needed.date;
  return hasWonDaily(client.date) ? undefined : client.date;
}

/** @param {string | undefined} date */
function nextStepLabel(date) {
  if (!date) return "Play again";
  if (date === client.date) return "Today’s daily";
  return `${dateName(date, { day: "numeric", month: "short" })}’s daily`;
}

export function playNext() {
  const date = nextDate(current()?.game);
  return date ? playDaily(date) : newGame();
}

/** @type {(play: Play | undefined, latest: Latest) => void} */
export function drawEnding(play, { revealed }) {
  const ended = play?.game.message ? play.game : undefined;
  for (const id of ["turn", "hint", "share"]) byId(id).hidden = Boolean(ended);
  for (const id of ["next", "share-result"]) {
    byId(id).hidden = !ended;
    byId(id).setAttribute("aria-disabled", String(isStillTapping()));
  }
  write("next", nextStepLabel(nextDate(ended)));

  const won = ended?.status === "won" ? ended : undefined;
  byId("win").hidden = !won;
  write("win-time", won ? stopwatch(won.elapsed_ms) : "");
  write("win-streak", won && isOnTime(won) ? describeStreak(won) : "");

  for (const id of ["replay", "copy-link"]) byId(id).hidden = !ended?.seed;
  byId("buried").hidden = !ended?.deck || ended.status !== "lost";
  write("buried", revealed ? "Hide them" : "Show them");
  const faceUp = ended?.piles.flatMap((pile) => pile.face_up) ?? [];
  const buried = ended?.deck?.filter((card) => !faceUp.includes(card)) ?? [];
  write("buried-cards", revealed ? `They were: ${buried.map(cardName).join(", ")}.` : "");
}
