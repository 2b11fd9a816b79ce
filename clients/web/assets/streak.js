// The player's dailies and streak, from the record, this device's games and the time.
// The record alone is not enough: it is as old as the last connection.

import { onTimeUntil } from "../../javascript/src/rules.js";
import { client, today } from "./device.js";

/**
 * @import {Player} from "../../javascript/src/api.js"
 * @import {Play} from "../../javascript/src/public.js"
 * @typedef {{onTime: Set<string>, finished: Set<string>, begun: Set<string>}} Dates
 *   `begun` has the unfinished dailies that were dealt on time.
 * @typedef {{date: string, streak: number, isBegun: boolean}} Stake A daily that a streak needs.
 * @typedef {Dates & {streak: number, best: number, stake?: Stake, label: string}} Standing
 */

const DAY_MS = 86_400_000;
const MOST_LISTED = 366;

/** @type {WeakSet<Play>} Delivered or not, since the record is fetched only some time afterwards. */
const seenWaiting = new WeakSet();

/** @returns {Standing} */
export function standing() {
  const dates = knownDates();
  const date = today()?.date;
  const current = date ? currentRun(date, dates.onTime) : 0;
  const stake = date ? findStake(date, dates) : undefined;
  const streak = Math.max(current, stake?.streak ?? 0);
  const best = Math.max(streak, client.record?.daily.best_streak ?? 0);
  const label = streak > current ? `${streak}, at stake` : String(streak);
  return { ...dates, streak, best, stake, label };
}

/**
 * A daily that has expired is dealt afresh and late, though its date may have counted already.
 * @type {(game: {date?: string, on_time?: boolean}) => boolean | undefined}
 *   Undefined for a date that is older than any that the record lists.
 */
export function isOnTime({ date = "", on_time }) {
  if (on_time || knownDates().onTime.has(date)) return true;
  const listed = client.record?.daily.streak_dates ?? [];
  return date < listed[MOST_LISTED - 1] ? undefined : false;
}

/** @returns {Dates} */
function knownDates() {
  const daily = client.record?.daily;
  const onTime = new Set(daily ? streakDates(daily) : []);
  const finished = new Set([...onTime, ...(daily?.finished_dates ?? [])]);
  const begun = new Set(daily?.at_stake && !daily.at_stake.deal_by ? [daily.at_stake.date] : []);
  for (const play of daily || client.token ? client.plays() : []) {
    const { date, status, on_time, waiting } = play.game;
    if (!date || play.gone) continue;
    if (waiting) seenWaiting.add(play);
    if (status === "playing" && on_time) begun.add(date);
    if (status !== "won" || !seenWaiting.has(play)) continue;
    finished.add(date);
    if (on_time) onTime.add(date);
  }
  return { onTime, finished, begun };
}

/** With the dates of a streak that is longer than the record's list. @param {Player["daily"]} daily */
function streakDates({ streak_dates: listed, current_streak, at_stake }) {
  const length = Math.max(current_streak, at_stake?.streak ?? 0) - listed.length;
  const oldest = String(listed.at(-1));
  return [...listed, ...Array.from({ length }, (_, index) => shifted(oldest, -1 - index))];
}

/** A run is current if it ends yesterday or later. @type {(date: string, onTime: Set<string>) => number} */
function currentRun(date, onTime) {
  return Math.max(...[-1, 0, 1].map((days) => runEnding(shifted(date, days), onTime)));
}

/**
 * Goes back from today for as long as each date has counted or still can.
 * @type {(todays: string, dates: Dates) => Stake | undefined} The stake with the longest streak.
 */
function findStake(todays, { onTime, begun }) {
  /** @type {Stake | undefined} */
  let stake;
  for (let date = todays; ; date = shifted(date, -1)) {
    if (onTime.has(date)) continue;
    const isBegun = begun.has(date);
    if (!isBegun && onTimeUntil(date) <= client.now()) return stake;
    const streak = runEnding(shifted(date, -1), onTime);
    if (streak > (stake?.streak ?? 0)) stake = { date, streak, isBegun };
  }
}

/** @type {(last: string, onTime: Set<string>) => number} */
function runEnding(last, onTime) {
  let length = 0;
  while (onTime.has(shifted(last, -length))) length++;
  return length;
}

/** @type {(date: string, days: number) => string} */
export function shifted(date, days) {
  return new Date(Date.parse(date) + days * DAY_MS).toISOString().slice(0, 10);
}
