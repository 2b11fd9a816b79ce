// Everything that the player may need to be told, in order. The most pressing notice is shown.

import { onTimeUntil } from "../../javascript/src/rules.js";
import { canKeepRecord, changed, choose, client, setting, today } from "./device.js";
import { counted, dateName, timeOfDay } from "./dom.js";
import { noticeOn, troubled } from "./notice.js";
import { shifted } from "./streak.js";
import { answer, current, isDealing, newGame, onTable, playDaily } from "./table.js";

/**
 * @import {Notice} from "./notice.js"
 * @import {Standing} from "./streak.js"
 */

/** @type {((standing: Standing) => Notice | undefined)[]} */
const IN_ORDER = [
  () => noticeOn("answer"), // it lasts only until the table changes or the connection fails
  unsaved,
  () => noticeOn("record"),
  gone,
  connection,
  overtaken,
  () => noticeOn("merge"),
  damaged,
  stake,
  haveCode,
  safekeeping,
];

/** @type {Set<string>} The texts that were closed. Each stays closed while it is true. */
const closed = new Set();

/** @type {(standing: Standing) => Notice | undefined} */
export function advice(standing) {
  const notices = IN_ORDER.flatMap((advise) => advise(standing) ?? []);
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
  return import("./record.js").then((it) => it.openRecord(field), offerReload);
}

/** A browser may never ask again for a script that it failed to get. */
export function offerReload() {
  const text = "That part of the page did not load. Reload once you are online.";
  answer({ text, label: "Reload", action: () => location.reload() });
}

function unsaved() {
  if (client.storageTrouble !== "unsaved") return;
  const text = "This browser is not saving your game.";
  if (troubled()) return { text: `${text} ${troubled()} Keep this page open.` };
  if (!canKeepRecord()) return { text: `${text} It lasts only while this page is open.` };
}

/** @returns {Notice | undefined} */
function gone() {
  if (!onTable()?.gone || isDealing()) return;
  return { text: "This game has expired or was deleted.", label: "New game", action: newGame };
}

function connection() {
  if (!troubled() || client.storageTrouble === "unsaved") return;
  return { text: `${troubled()} ${current() ? "Play on: your moves will catch up." : ""}` };
}

function overtaken() {
  if (!current()?.overtaken) return;
  return { text: "This game had gone further on another device. You are now up to date." };
}

function damaged() {
  if (client.storageTrouble !== "damaged") return;
  return { text: "Something that this browser had saved was damaged, and is lost." };
}

/** @type {(standing: Standing) => Notice | undefined} */
function stake({ stake }) {
  const todays = today()?.date;
  if (!stake || !todays || stake.date === current()?.game.date || isDealing()) return;
  const { date, streak, isBegun } = stake;
  const what = `${isBegun ? "Finish" : "Play"} ${dailyName(date, todays)}`;
  const deadline = timeOfDay(onTimeUntil(date), client.now());
  const when = isBegun || date === todays ? "" : ` by ${deadline}`;
  const text = `${what}${when} to keep your ${counted(streak, "day")}.`;
  return { text, label: "Play it", action: () => playDaily(date) };
}

/** @type {(date: string, todays: string) => string} */
function dailyName(date, todays) {
  if (date === todays) return "today’s daily";
  if (date === shifted(todays, -1)) return "yesterday’s daily";
  return `the daily of ${dateName(date, { day: "numeric", month: "short" })}`;
}

const isInstalled = () => matchMedia("(display-mode: standalone)").matches;

/** Safari gives an installed page a storage of its own. @returns {Notice | undefined} */
function haveCode() {
  if (!isInstalled() || parent !== window) return;
  const { random, winnable, daily } = client.record ?? {};
  if (random?.played || winnable?.played || daily?.played) return;
  const text = "Have you played before? Bring your record here.";
  return { text, label: "I have a code", action: () => showRecord("other-code") };
}

/**
 * Safari deletes a site's storage after a week with no visit.
 * @type {(standing: Standing) => Notice | undefined}
 */
function safekeeping({ streak }) {
  if (setting("advised") || isInstalled() || parent !== window) return;
  if (!canKeepRecord() || !client.token || !streak) return;
  const onClose = () => choose("advised", true);
  const action = () => {
    onClose();
    showRecord("code");
  };
  const text = "Copy your code to keep your streak safe. Do it before you install this page.";
  return { text, label: "My code", action, onClose };
}
