// A calm word when something goes wrong. It can always be closed, and goes when it stops being true.

import { ApiError } from "./api.js";
import { byId, write } from "./dom.js";
import { api } from "./player.js";
import { changed } from "./saved.js";

/** @typedef {{text: string, holds?: () => unknown, label?: string, action?: () => void}} Notice */

/** @type {Notice | undefined} */
let notice;
/** @type {string | undefined} What is wrong with the connection. */
let trouble;
let troubleClosed = false;
let failuresInARow = 0;

export const troubled = () => trouble;

api.onRetry = (error) => {
  failuresInARow++;
  // One failure that the first retry mends is not worth a word.
  if (failuresInARow > 1 || error.retryAfterSeconds > 1) {
    report(error.status ? "The service is busy." : "The connection is lost.");
  }
};
api.onSlow = () => report(trouble ?? "The service is slow to answer.");
api.onAnswer = (error) => {
  if (error?.code === "http_error") return report("The service cannot be reached."); // a proxy's
  failuresInARow = 0;
  troubleClosed = false;
  if (trouble) report(undefined);
};

/** @param {string | undefined} text */
function report(text) {
  trouble = text;
  changed();
}

/** @param {Notice} [next] With none, it takes the last one away. */
export function notify(next) {
  notice = next;
  changed();
}

/** @param {boolean} canPlay */
export function drawNotice(canPlay) {
  if (notice?.holds && !notice.holds()) notice = undefined;
  const advice = canPlay ? "Play on: your moves will catch up." : "Trying again…";
  const ofTrouble = trouble && !troubleClosed ? { text: `${trouble} ${advice}` } : undefined;
  /** @type {Notice | undefined} */
  const shown = notice ?? ofTrouble;
  byId("notice").hidden = !shown;
  write("notice-text", shown?.text ?? "");
  write("notice-action", shown?.label ?? "");
  byId("notice-action").hidden = !shown?.action;
  byId("notice-action").onclick = () => shown?.action?.();
  byId("notice-close").onclick = () => {
    troubleClosed = Boolean(trouble);
    notify();
  };
}

/** @type {Record<string, string>} */
const EXPLANATIONS = {
  game_not_found: "This game has expired or was deleted.",
  daily_not_open: "That daily is not open.",
  invalid_request: "That link does not lead to a deal.",
  unauthorized: "This service deals only through its own apps.",
  rate_limited: "The service is busy just now.",
};

/** In a player's words, and never in the developer's that the error carries. @param {unknown} error */
export function explain(error) {
  if (!(error instanceof ApiError)) throw error;
  return EXPLANATIONS[error.code] ?? "The service cannot be reached just now.";
}
