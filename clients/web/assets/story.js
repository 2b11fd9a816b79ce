// The words beside the clock: what just happened, and how the game ended.

import { byId, write } from "./dom.js";
import { capitalised, cardName, counted, pileName, stopwatch } from "./words.js";

/**
 * @import {Game} from "./api.js"
 * @import {Play} from "./play.js"
 * @typedef {{guess?: number, undone?: boolean, hint?: string}} Latest What the player last did.
 */

/** @type {(headline: string, detail?: string) => void} */
export function say(headline, detail = "") {
  write("headline", headline);
  write("detail", detail);
}

/** @type {(play: Play, latest: Latest, guessing: boolean) => void} */
export function tell(play, { guess, undone, hint }, guessing) {
  const { game, moves, next } = play;
  const last = moves.at(-1);
  const over = play.settled && game.message;
  const { made, correct } = game.guesses;
  const score = guessing || (over && made) ? `Score: ${correct} of ${made}.` : "";

  byId("sharing").hidden = !(over && game.seed);
  if (over) {
    byId("replay").setAttribute("href", linkTo(game));
    const ending =
      game.status === "won"
        ? `You won in ${stopwatch(play.elapsedMs)}.`
        : `${counted(52 - game.move_count, "card")} (grey) stayed face down.`;
    say(over, `${ending} ${score}`);
  } else if (hint) {
    say(hint, score);
  } else if (!last) {
    say(guessing ? "Where will the first card go?" : "Tap any pile to begin", score);
  } else {
    const verdict = guess && (guess === last.to_pile ? "Right! " : "Not this time. ");
    const onward = next ? `The next card comes from ${pileName(next.from_pile)}.` : "Finishing…";
    const move = `${capitalised(cardName(last.card))} to ${pileName(last.to_pile)}`;
    say(
      undone ? `Back to move ${last.number}` : move,
      guessing ? `${verdict ?? ""}${score}` : onward,
    );
  }
}

/** @param {Game} game One that is over, and so shows its seed. */
function linkTo({ mode, date, seed = "", move_count }) {
  /** @type {Record<string, string>} */
  const deal = mode === "scripted" ? { ends_on_move: String(move_count), seed } : { mode, seed };
  return `${location.origin}${location.pathname}?${new URLSearchParams(date ? { daily: date } : deal)}`;
}
