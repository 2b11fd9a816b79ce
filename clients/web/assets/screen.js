// Draws the page from what the client says. Nothing else writes to the table or its words.

import { Clock } from "./clock.js";
import { bestTime, canKeepRecord, client, lockout, setting, streakDays } from "./device.js";
import {
  byId,
  capitalised,
  cardName,
  counted,
  gameName,
  keepingFocus,
  nextDaily,
  pileName,
  stopwatch,
  write,
  writeAttribute,
} from "./dom.js";
import { drawEnding, endingOf } from "./ending.js";
import { advice } from "./notice-priority.js";
import { noteTapOnPile } from "./pace.js";
import { classicTally, hasWonDaily, isOnTime } from "./results.js";
import { current, isDealing, latestIn, turn } from "./table.js";

/**
 * @import {Game} from "../../javascript/src/api.js"
 * @import {Play} from "../../javascript/src/public.js"
 * @import {Latest} from "./table.js"
 */

const guessing = () => Boolean(setting("guessing"));
const clock = new Clock(byId("clock"), (pile) => {
  noteTapOnPile();
  turn(guessing() ? pile : undefined);
});

export function draw() {
  const play = current();
  const latest = latestIn(play);
  keepingFocus(() => {
    drawTable(play, latest);
    drawStory(isDealing() ? undefined : play, latest);
    drawEnding(isDealing() ? undefined : play, latest);
    drawControls(play?.game);
    drawTimes();
    drawNotice();
    drawTally();
  });
}

/** What changes with nothing but the passing of time. */
export function drawTimes() {
  const play = current();
  write("time", stopwatch(play?.elapsedMs ?? 0));
  const facts = play ? [play.title ?? gameName(play.game, client.now())] : [];
  if (play?.game.date === client.date) facts.push(nextDaily(client.now()));
  else if (play?.game.date) facts.push(isOnTime(play.game) ? "on time" : "late");
  write("kind", facts.join(" · "));
}

/** @type {(play: Play | undefined, latest: Latest) => void} */
function drawTable(play, { hinted, revealed }) {
  const chances = play?.odds?.next_card.map((pile) => pile.probability);
  clock.show(play?.moves ?? [], {
    current: play?.game.next_pile,
    hinted,
    chances: guessing() ? chances : undefined,
    deck: revealed ? play?.game.deck : undefined,
  });
  write("moves", play?.game.move_count ?? 0);
  write("kings", `${play?.game.kings_turned ?? 0}/4`);
}

/** @type {(play: Play | undefined, latest: Latest) => void} */
function drawStory(play, latest) {
  const [headline, ...details] = play ? story(play, latest) : whyNoGame();
  write("headline", headline);
  write("detail", details.join(" "));
  byId("clock").setAttribute("aria-busy", String(!play));
}

function whyNoGame() {
  if (lockout) return lockout;
  return [isDealing() ? "Dealing…" : "No game on the table"];
}

/**
 * Returns a headline, and then any details.
 * @type {(play: Play, latest: Latest) => string[]}
 */
function story(play, { guess, unscored, undone, hinted }) {
  const { next_pile, last_move, guesses, message } = play.game;
  const verdict = [];
  if (guess) verdict.push(guess === last_move?.to_pile ? "Right!" : "Not this time.");
  if (!next_pile) {
    const headline = guesses.made > 0 ? `Final score: ${scoreOf(play.game)}` : String(message);
    return [headline, ...verdict, ...endingOf(play)];
  }
  if (hinted) {
    const hint = String(play.hint?.message);
    return guessing() ? [hint, "Tapping that pile now is no guess."] : [hint];
  }
  if (!last_move) return opening(play.game);
  const move = `${capitalised(cardName(last_move.card))} to ${pileName(last_move.to_pile)}`;
  const lines = [undone ? `Back to move ${last_move.number}` : move];
  if (!guessing()) return [...lines, `The next card comes from ${pileName(next_pile)}.`];
  lines.push(...verdict, `Score: ${scoreOf(play.game)}.`);
  if (play.nextWasSeen) lines.push("You have seen the next card, so it scores nothing.");
  else if (guess && unscored) lines.push("You had seen that card.");
  return lines;
}

/** @param {Game} game */
function opening(game) {
  const lines = [guessing() ? "Where will the first card go?" : "Tap any pile to begin"];
  if (game.date && hasWonDaily(game.date)) {
    lines.push("You have already won this daily.");
  } else if (game.date && game.date !== client.date && canKeepRecord()) {
    lines.push(`This daily ${isOnTime(game) ? "still counts" : "is too late"} for your streak.`);
  }
  if (guessing() && ["winnable", "daily"].includes(game.mode)) {
    lines.push("One king is sure to come last, so the centre is less likely.");
  }
  return lines;
}

/** @param {Game} game */
function scoreOf({ guesses }) {
  return `${guesses.correct} of ${guesses.made}`;
}

/** @param {Game} [game] */
function drawControls(game) {
  const usable = {
    turn: game?.next_pile,
    hint: game?.next_pile,
    undo: game?.can_undo,
    share: game,
  };
  for (const [id, isUsable] of Object.entries(usable)) {
    // Not `disabled`, which would drop the keyboard's focus.
    byId(id).setAttribute("aria-disabled", String(!isUsable));
  }
  for (const id of ["classic", "guessing"]) byId(id).checked = Boolean(setting(id));
  const days = streakDays();
  write("daily-streak", days || "");
  byId("daily-streak").classList.toggle("at-stake", days > client.streak.current);
  writeAttribute("daily", "title", days ? `Your ${days}-day streak` : "");
}

function drawNotice() {
  const notice = advice();
  byId("notice").hidden = !notice;
  write("notice-text", notice?.text ?? "");
  write("notice-action", notice?.label ?? "");
  byId("notice-action").hidden = !notice?.action;
  byId("notice-action").onclick = () => notice?.action?.();
  write("notice-close", notice?.closeLabel ?? "✕");
  writeAttribute("notice-close", "aria-label", notice?.closeLabel ?? "Close this notice");
  byId("notice-close").hidden = false;
  byId("notice-close").onclick = () => notice?.onClose?.();
}

function drawTally() {
  const { played, won } = classicTally();
  const best = bestTime();
  const facts = [];
  if (played) facts.push(`Won ${won} of ${counted(played, "classic game")}`);
  if (best) facts.push(`Best time ${stopwatch(best)}`);
  write("tally", facts.join(" · "));
}
