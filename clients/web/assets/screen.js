// Draws the page from what the client says. Nothing else writes to the table or its words.

import { advice } from "./advice.js";
import { Clock } from "./clock.js";
import { bestTime, canKeepRecord, client, setting, today } from "./device.js";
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
} from "./dom.js";
import { isOnTime, standing } from "./streak.js";
import { current, isDealing, latestIn, turn } from "./table.js";

/**
 * @import {Game} from "../../javascript/src/api.js"
 * @import {Play} from "../../javascript/src/public.js"
 * @import {Standing} from "./streak.js"
 * @import {Latest} from "./table.js"
 */

const guessing = () => Boolean(setting("guessing"));
const clock = new Clock(byId("clock"), (pile) => turn(guessing() ? pile : undefined));

export function draw() {
  const play = current();
  const latest = latestIn(play);
  const dailies = standing();
  keepingFocus(() => {
    drawTable(play, latest);
    drawStory(isDealing() ? undefined : play, latest);
    drawEnding(isDealing() ? undefined : play, latest, dailies);
    drawControls(play?.game, dailies);
    drawTimes();
    drawNotice(dailies);
    drawTally();
  });
}

/** What changes with nothing but the passing of time. */
export function drawTimes() {
  const play = current();
  const daily = today();
  write("time", stopwatch(play?.elapsedMs ?? 0));
  const facts = play ? [play.title ?? gameName(play.game, client.now())] : [];
  if (daily && play?.game.date === daily.date) facts.push(nextDaily(daily.ends_at, client.now()));
  else if (play?.game.date) facts.push(...byTiming(play.game, "on time", "late"));
  write("kind", facts.join(" · "));
}

/** @type {(daily: Game, ifOnTime: string, ifLate: string) => string[]} Empty if it is not known. */
function byTiming(daily, ifOnTime, ifLate) {
  const onTime = isOnTime(daily);
  if (onTime === undefined) return [];
  return [onTime ? ifOnTime : ifLate];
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
  const idle = isDealing() ? "Dealing…" : "No game on the table";
  const [headline, ...details] = play ? story(play, latest) : [idle];
  write("headline", headline);
  write("detail", details.join(" "));
  byId("clock").setAttribute("aria-busy", String(!play));
}

/** @type {(play: Play, latest: Latest) => string[]} A headline, and then any details. */
function story(play, { guess, unscored, undone, hinted }) {
  const { next_pile, last_move } = play.game;
  const verdict = guess ? [guess === last_move?.to_pile ? "Right!" : "Not this time."] : [];
  if (!next_pile) return ending(play.game, verdict);
  if (hinted) {
    const hint = String(play.hint?.message);
    return guessing() ? [hint, "Tapping that pile now is no guess."] : [hint];
  }
  if (!last_move) return opening(play.game);
  const move = `${capitalised(cardName(last_move.card))} to ${pileName(last_move.to_pile)}`;
  const lines = [undone ? `Back to move ${last_move.number}` : move];
  if (!guessing()) return [...lines, `The next card comes from ${pileName(next_pile)}.`];
  lines.push(...verdict, scoreOf(play.game));
  if (play.nextWasSeen) lines.push("You have seen the next card, so it scores nothing.");
  else if (guess && unscored) lines.push("You had seen that card.");
  return lines;
}

/** @param {Game} game */
function opening(game) {
  const lines = [guessing() ? "Where will the first card go?" : "Tap any pile to begin"];
  if (game.date && game.date !== today()?.date && canKeepRecord()) {
    const ifLate = "This daily is too late for your streak.";
    lines.push(...byTiming(game, "This daily still counts for your streak.", ifLate));
  }
  if (guessing() && ["winnable", "daily"].includes(game.mode)) {
    lines.push("One king is sure to come last, so the centre is less likely.");
  }
  return lines;
}

/** @type {(game: Game, verdict: string[]) => string[]} The verdict is that of the last guess. */
function ending(game, verdict) {
  const lines = [String(game.message), ...verdict];
  if (game.status === "won") lines.push(`You won in ${stopwatch(game.elapsed_ms)}.`);
  else lines.push(`${counted(game.face_down_count, "card")} stayed face down.`);
  if (game.guesses.made > 0) lines.push(scoreOf(game));
  if (game.date && canKeepRecord()) {
    lines.push(...byTiming(game, "It counts for your streak.", "It was too late for your streak."));
  }
  return lines;
}

/** @param {Game} game */
function scoreOf({ guesses }) {
  return `Score: ${guesses.correct} of ${guesses.made}.`;
}

/** @type {(play: Play | undefined, latest: Latest, dailies: Standing) => void} */
function drawEnding(play, { revealed }, { finished }) {
  const ended = play?.game.message ? play.game : undefined;
  const date = today()?.date ?? "";
  const todayIsDone = ended?.date === date || finished.has(date);
  byId("play-today").hidden = !ended?.date || todayIsDone;
  for (const id of ["replay", "copy-link"]) byId(id).hidden = !ended?.seed;
  byId("buried").hidden = !ended?.deck || ended.status !== "lost";
  write("buried", revealed ? "Hide them" : "Show them");
  const faceUp = ended?.piles.flatMap((pile) => pile.face_up) ?? [];
  const buried = ended?.deck?.filter((card) => !faceUp.includes(card)) ?? [];
  write("buried-cards", revealed ? `They were: ${buried.map(cardName).join(", ")}.` : "");
}

/** @type {(game: Game | undefined, dailies: Standing) => void} */
function drawControls(game, { streak, label }) {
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
  write("daily-streak", streak ? label : "");
  byId("daily").title = streak ? `Your streak: ${label}` : "";
}

/** @param {Standing} dailies */
function drawNotice(dailies) {
  const notice = advice(dailies);
  byId("notice").hidden = !notice;
  byId("tally").hidden = Boolean(notice); // they take turns in one place
  write("notice-text", notice?.text ?? "");
  write("notice-action", notice?.label ?? "");
  byId("notice-action").hidden = !notice?.action;
  byId("notice-action").onclick = () => notice?.action?.();
  byId("notice-close").hidden = false;
  byId("notice-close").onclick = () => notice?.onClose?.();
}

function drawTally() {
  const { played = 0, won = 0 } = client.record?.random ?? {};
  const best = bestTime();
  const facts = [];
  if (played) facts.push(`You have won ${won} of ${counted(played, "classic game")}`);
  if (best) facts.push(`Best time on this device: ${stopwatch(best)}`);
  write("tally", facts.join(" · "));
}
