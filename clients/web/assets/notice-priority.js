// Everything that the player may need to be told, in order. The most pressing notice is shown.

import {
  canKeepRecord,
  changed,
  choose,
  client,
  isFramed,
  isUnsaved,
  lockout,
  setting,
  streakDays,
} from "./device.js";
import { dailyName, timeOfDay } from "./dom.js";
import { noticeOn, troubled, wasMerged } from "./notice-events.js";
import { answer, current, isDealing, NEW_GAME, onTable, playDaily, wasOvertaken } from "./table.js";

/** @import {Notice} from "./notice-events.js" */

/** @type {(() => Notice | undefined)[]} */
const IN_ORDER = [
  () => noticeOn("answer"), // it lasts only until the table or the connection changes
  unsaved,
  () => noticeOn("record"),
  merged,
  gone,
  connection,
  overtaken,
  () => noticeOn("merge"),
  damaged,
  stake,
  haveCode,
  safekeeping,
];

/**
 * The texts that were closed. Each stays closed while it is true.
 * @type {Set<string>}
 */
const closed = new Set();

/** @returns {Notice | undefined} */
export function advice() {
  const notices = lockout ? [] : IN_ORDER.flatMap((advise) => advise() ?? []);
  for (const text of closed) if (!notices.some((each) => each.text === text)) closed.delete(text);
  const notice = notices.find(({ text }) => !closed.has(text));
  if (!notice) return undefined;
  const close = () => {
    closed.add(notice.text);
    changed();
  };
  return { onClose: close, ...notice };
}

/** For when the player asks for something that a closed notice would explain. */
export function adviseAgain() {
  closed.clear();
  changed();
}

/** @param {string} [field] The id of a field to bring into view. */
export function showRecord(field) {
  if (lockout) return;
  return import("./record.js").then((loaded) => loaded.openRecord(field), offerReload);
}

/** A browser may never ask again for a script that it failed to get. */
export function offerReload() {
  const text = "That part of the page did not load. Reload once you are online.";
  answer({ text, label: "Reload", action: () => location.reload() });
}

function unsaved() {
  if (!isUnsaved()) return;
  const text = "This browser is not saving your game.";
  if (troubled()) return { text: `${text} ${troubled()} Keep this page open.` };
  if (!canKeepRecord()) return { text: `${text} It lasts only while this page is open.` };
}

/** @returns {Notice | undefined} */
function merged() {
  if (!wasMerged()) return;
  const text = "Your record has moved to a new code.";
  return { text, label: "Enter code", action: () => showRecord("other-code") };
}

/** @returns {Notice | undefined} */
function gone() {
  if (!onTable()?.gone || isDealing()) return;
  return { text: "This game has expired.", ...NEW_GAME };
}

function connection() {
  if (!troubled() || isUnsaved()) return;
  return { text: `${troubled()} ${current() ? "Play on: your moves will catch up." : ""}` };
}

function overtaken() {
  if (!wasOvertaken()) return;
  return { text: "This game had gone further on another device. You are now up to date." };
}

function damaged() {
  if (client.storageTrouble !== "damaged") return;
  return { text: "Something that this browser had saved was damaged, and is lost." };
}

/**
 * Of the dailies that the streak needs, this names the most urgent. It says nothing while one of
 * them is on the table, since it would lead the player away from that one.
 * @returns {Notice | undefined}
 */
function stake() {
  const { atStake } = client.streak;
  const isPlayingOne = atStake.some(({ date }) => date === current()?.game.date);
  const [needed] = atStake;
  if (!needed || isPlayingOne || isDealing()) return;
  const { date, deal_by } = needed;
  const isUrgent = deal_by && date !== client.date;
  const when = isUrgent ? ` by ${timeOfDay(Date.parse(deal_by), client.now())}` : "";
  const what = `${deal_by ? "Play" : "Finish"} ${dailyName(date, client.date)}${when}`;
  const text = `${what} to keep your ${streakDays()}-day streak.`;
  return { text, label: "Play it", action: () => playDaily(date) };
}

const isInstalled = () => matchMedia("(display-mode: standalone)").matches;

/**
 * Safari gives an installed page a storage of its own.
 * @returns {Notice | undefined}
 */
function haveCode() {
  if (!isInstalled() || isFramed) return;
  const { random, winnable, daily } = client.record ?? {};
  const hasPlayed = [random, winnable, daily].some((mode) => mode?.played);
  if (hasPlayed) return;
  const text = "Have you played before? Bring your record here.";
  return { text, label: "I have a code", action: () => showRecord("other-code") };
}

/**
 * Safari deletes a site's storage after a week with no visit.
 * @returns {Notice | undefined}
 */
function safekeeping() {
  if (setting("advised") || isInstalled() || isFramed) return;
  if (!canKeepRecord() || !client.token || wasMerged() || !streakDays()) return;
  const onClose = () => choose("advised", true);
  const action = () => {
    onClose();
    showRecord("code");
  };
  const text = "Copy your code to keep your streak safe.";
  return { text, label: "My code", action, onClose };
}
