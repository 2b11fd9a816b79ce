// The streak, from the record, the device's dailies and the time. openapi/streaks.json has its cases.

import { onTimeUntil } from "./rules.js";
import { DAY_MS, shifted, timeOf } from "./time.js";

/**
 * @import {Player, Stake} from "./api.js"
 * @import {Streak} from "./public.js"
 * @typedef {{date: string, isOnTime: boolean, isFinished: boolean}} SavedDaily
 * @typedef {{begun: Set<string>, finished: Set<string>, won: Set<string>}} Dates
 *   `begun` has the dates that were dealt on time, and `won` those of them that are finished.
 */

/** @type {(record: Player["daily"] | undefined, saved: SavedDaily[], today: string, now: number) => Streak} */
export function streakOf(record, saved, today, now) {
  const dates = datesOf(record, saved);
  const yesterday = shifted(today, -1);
  let current = 0;
  let best = record?.best_streak ?? 0;
  let run = 0;
  let previous = 0;
  for (const date of [...dates.won].sort()) {
    const followsPrevious = Date.parse(date) - previous === DAY_MS;
    run = followsPrevious ? run + 1 : 1;
    previous = Date.parse(date);
    best = Math.max(best, run);
    if (date >= yesterday) current = Math.max(current, run);
  }
  return { current, best, atStake: stakesOf(dates, today, now) };
}

/**
 * Returns the dates that a record shows to be won on time. The record lists only its latest 366
 * dates, so a longer streak adds the dates that come before the oldest of those.
 * @param {Player["daily"]} record
 */
export function streakDatesOf({ streak_dates, current_streak = 0, at_stake }) {
  const oldest = streak_dates.at(-1);
  if (!oldest) return [];
  const listed = new Set(streak_dates);
  let oldestRun = 0;
  while (listed.has(shifted(oldest, oldestRun))) oldestRun++;
  const streak = Math.max(current_streak, at_stake?.streak ?? 0);
  const fitsInLaterDates = streak <= listed.size - oldestRun;
  if (fitsInLaterDates) return streak_dates;
  const unlisted = Array.from({ length: streak - oldestRun }, (_, n) => shifted(oldest, -1 - n));
  return [...streak_dates, ...unlisted];
}

/** @type {(record: Player["daily"] | undefined, saved: SavedDaily[]) => Dates} */
function datesOf(record, saved) {
  const won = new Set(record ? streakDatesOf(record) : []);
  const finished = new Set(record?.finished_dates);
  const begun = new Set();
  // A daily that is at stake has no deadline once it has been dealt.
  if (record?.at_stake && !record.at_stake.deal_by) begun.add(record.at_stake.date);
  for (const { date, isOnTime, isFinished } of saved) {
    if (isOnTime) begun.add(date);
    if (isFinished) finished.add(date);
  }
  for (const date of begun) if (finished.has(date)) won.add(date);
  return { begun, finished, won };
}

/** @type {(dates: Dates, today: string, now: number) => Stake[]} */
function stakesOf({ begun, finished, won }, today, now) {
  /** @param {string} date */
  function keepsStreak(date) {
    if (won.has(date)) return true;
    if (finished.has(date)) return false; // it was late
    return begun.has(date) || now < onTimeUntil(date);
  }

  let first = shifted(today, 1);
  while (keepsStreak(shifted(first, -1))) first = shifted(first, -1);

  const withDeadline = [];
  const withNone = [];
  let streak = 0;
  for (let date = first; date <= today; date = shifted(date, 1)) {
    if (won.has(date)) streak++;
    else if (streak > 0 && begun.has(date)) withNone.push({ streak, date });
    else if (streak > 0) withDeadline.push({ streak, date, deal_by: timeOf(onTimeUntil(date)) });
  }
  return [...withDeadline, ...withNone];
}
