// The streak, from the record, the device's dailies and the time. openapi/streaks.json has its cases.

import { onTimeUntil } from "./rules.js";
import { DAY_MS, shifted, timeOf } from "./time.js";

/**
 * @import {Player, Stake} from "./api.js"
 * @import {Streak} from "./public.js"
 * @typedef {{date: string, isOnTime: boolean, isFinished: boolean}} SavedDaily
 */

const MOST_LISTED = 366;

/** @type {(record: Player["daily"] | undefined, saved: SavedDaily[], today: string, now: number) => Streak} */
export function streakOf(record, saved, today, now) {
  const onTime = new Set(record ? streakDates(record) : []);
  const finished = new Set(record?.finished_dates);
  const begun = new Set(record?.at_stake && !record.at_stake.deal_by ? [record.at_stake.date] : []);
  for (const { date, isOnTime, isFinished } of saved) {
    if (isOnTime) begun.add(date);
    if (isFinished) finished.add(date);
  }
  for (const date of begun) if (finished.has(date)) onTime.add(date);

  let current = 0;
  let best = record?.best_streak ?? 0;
  let run = 0;
  let previous = 0;
  const yesterday = shifted(today, -1);
  for (const date of [...onTime].sort()) {
    run = Date.parse(date) - previous === DAY_MS ? run + 1 : 1;
    previous = Date.parse(date);
    best = Math.max(best, run);
    if (date >= yesterday) current = Math.max(current, run);
  }

  /** @type {(date: string) => boolean} */
  const canCount = (date) => !finished.has(date) && (begun.has(date) || now < onTimeUntil(date));
  let first = shifted(today, 1);
  while (onTime.has(shifted(first, -1)) || canCount(shifted(first, -1))) first = shifted(first, -1);
  /** @type {Stake[]} */
  const stakes = [];
  for (let date = first, streak = 0; date <= today; date = shifted(date, 1)) {
    if (onTime.has(date)) streak++;
    else if (streak && begun.has(date)) stakes.push({ streak, date });
    else if (streak) stakes.push({ streak, date, deal_by: timeOf(onTimeUntil(date)) });
  }
  const withDeadline = stakes.filter((stake) => stake.deal_by);
  const withNone = stakes.filter((stake) => !stake.deal_by);
  return { current, best, atStake: [...withDeadline, ...withNone] };
}

/** A streak may reach further back than the record's list does. @param {Player["daily"]} record */
function streakDates({ streak_dates, finished_dates, current_streak, at_stake }) {
  if (finished_dates.length < MOST_LISTED) return streak_dates;
  const last = at_stake ? shifted(at_stake.date, -1) : streak_dates[0];
  const length = at_stake?.streak ?? current_streak;
  return [...streak_dates, ...Array.from({ length }, (_, days) => shifted(last, -days))];
}
