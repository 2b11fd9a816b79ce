// Draws the page from the saved state. Nothing else writes to the table, its figures or its words.

import { Clock } from "./clock.js";
import { byId, write } from "./dom.js";
import { drawNotice } from "./notice.js";
import { record, today } from "./player.js";
import { onDevice } from "./saved.js";
import { busy, current, latestIn, turn } from "./table.js";
import {
  capitalised,
  cardName,
  counted,
  gameName,
  nextDaily,
  pileName,
  stopwatch,
} from "./words.js";

/**
 * @import {Game} from "./api.js"
 * @import {Play} from "./play.js"
 * @import {Latest} from "./table.js"
 */

export const guessing = () => Boolean(onDevice.get("guessing"));
const clock = new Clock(byId("clock"), (pile) => turn(guessing() ? pile : undefined));

export function draw() {
  const play = current();
  const latest = latestIn(play);
  const moves = play?.moves ?? [];
  clock.show(moves, {
    current: play?.next?.from_pile,
    hinted: latest.hinted,
    chances: play?.next && guessing() ? play.chances : undefined,
    deck: latest.revealed ? play?.game.deck : undefined,
  });
  write("moves", moves.length);
  write("kings", `${moves.filter((move) => move.card.startsWith("K")).length}/4`);
  drawTimes();
  drawNotice(Boolean(play));
  drawEnding(busy() ? undefined : play, latest);
  drawTally();

  const idle = busy() ? ["Dealing…"] : play ? undefined : ["No game on the table"];
  const [headline, ...details] = idle ?? story(/** @type {Play} */ (play), latest);
  write("headline", headline);
  write("detail", details.filter(Boolean).join(" "));
  byId("clock").ariaBusy = String(Boolean(idle));
  // Not `disabled`, which would drop the keyboard's focus.
  for (const id of ["turn", "hint"]) byId(id).ariaDisabled = String(!play?.next);
  byId("undo").ariaDisabled = String(moves.length === 0);
  byId("share").ariaDisabled = String(!play);
  for (const id of ["classic", "guessing"]) byId(id).checked = Boolean(onDevice.get(id));
}

/** What changes with nothing but the passing of time. */
export function drawTimes() {
  const play = current();
  const daily = today();
  write("time", stopwatch(play?.elapsedMs ?? 0));
  const facts = play ? [play.state.title ?? gameName(play.game)] : [];
  if (play?.game.date && play.game.date === daily?.date) facts.push(nextDaily(daily.ends_at));
  else if (play?.game.date) facts.push(play.game.on_time ? "on time" : "late");
  write("kind", facts.filter(Boolean).join(" · "));
}

/** The link that deals the same cards to a friend. @param {Game} game */
export function linkTo(game) {
  const deal = game.date ? { daily: game.date } : dealOf(game);
  const pairs = Object.entries(deal).map(([name, value]) => [name, String(value)]);
  return `${location.origin}${location.pathname}?${new URLSearchParams(pairs)}`;
}

/** @param {Game} game One that is over, and so shows its seed. */
export function dealOf({ mode, seed, move_count }) {
  if (mode === "scripted") return { ends_on_move: move_count, seed };
  return { mode: mode === "random" ? mode : "winnable", seed };
}

/** @type {(play: Play, latest: Latest) => string[]} A headline, and then any details. */
function story(play, { guess, unscored, undone, hinted }) {
  const { next } = play;
  const last = play.moves.at(-1);
  if (!next) return ending(play);
  if (hinted) {
    const pile = next.from_pile === 13 ? "the centre" : `hour ${next.from_pile}`;
    return [`Turn the top card of ${pile}`, guessing() ? "Tapping that pile now is no guess." : ""];
  }
  if (!last) return opening(play);
  const move = `${capitalised(cardName(last.card))} to ${pileName(last.to_pile)}`;
  const lines = [undone ? `Back to move ${last.number}` : move];
  if (!guessing()) return [...lines, `The next card comes from ${pileName(next.from_pile)}.`];
  if (guess) lines.push(guess === last.to_pile ? "Right!" : "Not this time.");
  lines.push(scoreOf(play));
  if (play.nextWasSeen) lines.push("You have seen the next card, so it scores nothing.");
  else if (guess && unscored) lines.push("You had seen that card.");
  return lines;
}

/** @param {Play} play */
function opening({ game, chances }) {
  const lines = [guessing() ? "Where will the first card go?" : "Tap any pile to begin"];
  if (game.date && game.date !== today()?.date) {
    lines.push(`This daily ${game.on_time ? "still counts for" : "is too late for"} your streak.`);
  }
  if (guessing() && chances[12] < chances[0]) {
    lines.push("One king is sure to come last, so the centre is less likely.");
  }
  return lines;
}

/** @param {Play} play */
function ending(play) {
  const lines =
    play.status === "won"
      ? ["All 52 cards are face up", `You won in ${stopwatch(play.elapsedMs)}.`]
      : ["The fourth king came up", `${counted(52 - play.position, "card")} stayed face down.`];
  if (play.score.made > 0) lines.push(scoreOf(play));
  if (play.game.date) {
    lines.push(
      play.game.on_time ? "It counts for your streak." : "It was too late for your streak.",
    );
  }
  return lines;
}

/** @param {Play} play */
function scoreOf({ score }) {
  return `Score: ${score.correct} of ${score.made}.`;
}

/** @type {(play: Play | undefined, latest: Latest) => void} */
function drawEnding(play, { revealed }) {
  const ended = play?.next ? undefined : play?.game;
  const date = today()?.date ?? "";
  const todayIsDone = ended?.date === date || record()?.daily.finished_dates.includes(date);
  byId("play-today").hidden = !ended?.date || Boolean(todayIsDone);
  // The seed and the buried cards come with the service's word that the game is over.
  for (const id of ["replay", "copy-link"]) byId(id).hidden = !ended?.seed;
  byId("buried").hidden = !ended?.deck || play?.status !== "lost";
  write("buried", revealed ? "Hide them" : "Show them");
}

function drawTally() {
  const { played = 0, won = 0 } = record()?.random ?? {};
  const best = onDevice.get("best");
  const facts = [];
  if (played) facts.push(`You have won ${won} of ${counted(played, "classic game")}`);
  if (best) facts.push(`Best time ${stopwatch(best)}`);
  write("tally", facts.join(" · "));
}
