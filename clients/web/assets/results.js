// The player's results as the page shows them: the record, and the results that it still lacks.

import { client } from "./device.js";
import { streakDatesOf } from "./library.js";

/**
 * @import {Player} from "../../javascript/src/api.js"
 * @import {Play} from "../../javascript/src/public.js"
 */

/**
 * Each result, with the last record that is known to lack it.
 * @type {Map<Play, Player | undefined>}
 */
const uncounted = new Map();

/** How many classic games the player has finished, and how many of those they have won. */
export function classicTally() {
  const plays = client.plays();
  for (const play of plays) {
    // The page gives a title only to a deal that the player chose, and those do not count.
    const isClassic = play.game.mode === "random" && !play.title;
    if (isClassic && play.undelivered) uncounted.set(play, client.record);
  }
  // A result stays here from its delivery until the next record comes, so the tally never dips.
  for (const [play, record] of uncounted) {
    if (record !== client.record || !plays.includes(play)) uncounted.delete(play);
  }
  const { played = 0, won = 0 } = client.record?.random ?? {};
  const wins = [...uncounted.keys()].filter(isWon);
  return { played: played + uncounted.size, won: won + wins.length };
}

/** The dates whose daily the player has won: all of them, and those that were on time. */
export function wonDates() {
  const daily = client.record?.daily;
  const onTime = daily ? [...streakDatesOf(daily)] : [];
  const finished = [...onTime, ...(daily?.finished_dates ?? [])];
  for (const { game } of client.plays().filter(isWon)) {
    if (!game.date) continue;
    finished.push(game.date);
    if (game.on_time) onTime.push(game.date);
  }
  return { onTime, finished };
}

/** @param {string} date */
export const hasWonDaily = (date) => wonDates().finished.includes(date);

/**
 * A daily that has expired is dealt afresh and late, though its date may have counted.
 * @param {{date?: string, on_time?: boolean}} game
 */
export function isOnTime({ date = "", on_time }) {
  return Boolean(on_time) || wonDates().onTime.includes(date);
}

/** @param {Play} play */
const isWon = ({ game }) => game.furthest === 52;
