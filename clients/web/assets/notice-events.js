// Notices of events, and the words for errors. notice-priority.js decides which notice is shown.

import { changed, client } from "./device.js";
import { ApiError } from "./library.js";

/**
 * @typedef {{text: string, holds?: () => unknown, label?: string, action?: () => void,
 *   closeLabel?: string, onClose?: () => void}} Notice
 * @typedef {"answer" | "record" | "merge"} Subject
 */

const TROUBLES = {
  ok: undefined,
  slow: "The service is slow to answer.",
  busy: "The service is busy.",
  lost: "The connection is lost.",
};

/** @type {Record<string, string>} */
const EXPLANATIONS = {
  game_not_found: "This game has expired.",
  daily_not_open: "That daily is not open.",
  invalid_request: "That link does not lead to a deal.",
  unauthorized: "This service deals only through its own apps.",
  signed_out: "You have signed out. Reload the page to play again.",
  undelivered: "Some moves have not reached the service. Try again when you are online.",
  rate_limited: "The service is busy just now.",
};

const MERGED_WITH_UNSENT_MOVES = "Some moves here can be sent only once you enter your new code.";

/**
 * The latest notice on each subject.
 * @type {Map<Subject, Notice>}
 */
const notices = new Map();

/** @type {string | undefined} */
let mergedToken;

/** Whether this device's code was merged elsewhere. It stays known while the connection is lost. */
export function wasMerged() {
  const { error, token } = client;
  if (error?.reason === "merged") mergedToken = token;
  else if (!error) mergedToken = undefined;
  return Boolean(token) && token === mergedToken;
}

export const troubled = () => (wasMerged() ? undefined : TROUBLES[client.connection]);

/**
 * Sets the notice on a subject or, with no notice, takes it away.
 * @type {(subject: Subject, notice?: Notice) => void}
 */
export function notify(subject, notice) {
  notices.delete(subject);
  if (notice) notices.set(subject, { onClose: () => notify(subject), ...notice });
  changed();
}

/**
 * A notice goes for good once it stops being true.
 * @param {Subject} subject
 */
export function noticeOn(subject) {
  const notice = notices.get(subject);
  if (notice?.holds && !notice.holds()) notices.delete(subject);
  return notices.get(subject);
}

/**
 * Explains an error in a player's words, since the error's own message is for a developer.
 * @param {unknown} error
 */
export function explain(error) {
  if (!(error instanceof ApiError)) throw error;
  if (wasMerged() && error.code === "undelivered") return MERGED_WITH_UNSENT_MOVES;
  if (wasMerged() && error.code === "unauthorized") return "Your record has moved.";
  return EXPLANATIONS[error.code] ?? "The service cannot be reached just now.";
}
