// The end of a game: its words, its celebration, and the next step.

import { canKeepRecord, client, streakDays } from "./device.js";
import { byId, cardName, counted, dateName, stopwatch, write } from "./dom.js";
import { current, isStillTapping, newGame, playDaily, turn } from "./table.js";

/**
 * @import {Game} from "../../javascript/src/api.js"
 * @import {Play} from "../../javascript/src/public.js"
 * @import {Latest} from "./table.js"
 */

/** A daily that has expired is dealt afresh and late, though its date may have counted. @param {Game} game */
export const isOnTime = ({ date = "", on_time }) =>
  on_time || client.record?.daily.streak_dates.includes(date);

/** @type {(game: Game) => string[]} */
export function endingOf(game) {
  if (game.status === "won") {
    const streak = streakOf(game);
    return [`You won in ${stopwatch(game.elapsed_ms)}.`, ...(streak ? [`${streak}.`] : [])];
  }
  const left = counted(game.face_down_count, "card");
  return [game.face_down_count <= 5 ? `So close! Only ${left} to go.` : `${left} to go.`, luck()];
}

/** @param {Game} game */
function streakOf(game) {
  if (!game.date || !canKeepRecord()) return "";
  if (!isOnTime(game)) return "Too late for your streak";
  const days = client.streak.current || streakDays();
  return days ? `${days}-day streak` : "";
}

function luck() {
  const { played = 0, won = 0 } = client.record?.random ?? {};
  if (!played || client.undelivered) return "Only 1 shuffle in 13 is won.";
  let standing = "on course for";
  if (won > played / 13) standing = "ahead of";
  if (won < Math.floor(played / 13)) standing = "behind";
  return `You have won ${won} of ${played}, ${standing} 1 in 13.`;
}

/** After a daily, the next step is any other daily that the player needs. @param {Game} [game] */
function nextDate(game) {
  if (!game?.date) return undefined;
  const [needed] = client.streak.atStake;
  const isDone = (/** @type {Play} */ { game }) =>
    game.date === client.date && game.furthest === 52;
  const hasPlayedToday =
    client.record?.daily.finished_dates.includes(client.date) || client.plays().some(isDone);
  return needed?.date ?? (hasPlayedToday ? undefined : client.date);
}

export function playNext() {
  if (isStillTapping()) return turn();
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
  const date = nextDate(ended);
  const day =
    date === client.date ? "Today" : date && dateName(date, { day: "numeric", month: "short" });
  write("next", day ? `${day}’s daily` : "Play again");

  const won = ended?.status === "won" ? ended : undefined;
  byId("win").hidden = !won;
  write("win-time", won ? stopwatch(won.elapsed_ms) : "");
  write("win-streak", won && isOnTime(won) ? streakOf(won) : "");

  for (const id of ["replay", "copy-link"]) byId(id).hidden = !ended?.seed;
  byId("buried").hidden = !ended?.deck || ended.status !== "lost";
  write("buried", revealed ? "Hide them" : "Show them");
  const faceUp = ended?.piles.flatMap((pile) => pile.face_up) ?? [];
  const buried = ended?.deck?.filter((card) => !faceUp.includes(card)) ?? [];
  write("buried-cards", revealed ? `They were: ${buried.map(cardName).join(", ")}.` : "");
}
