// Comparing the player's record with the results that the device has delivered.

import { isEndServed } from "./state.js";

/**
 * @import {Player} from "./api.js"
 * @import {Parts, State} from "./types.js"
 */

/** A record lists only this many of the latest dates. */
const MOST_LISTED_DATES = 366;

/** How many results the record should have: those that it last had, and those delivered since. */
export class ExpectedResults {
  /** @type {Set<string>} */
  #deliveredIds = new Set();
  /** @type {number | undefined} */
  #count;

  get count() {
    return this.#count ?? 0;
  }

  /** @param {Player} record */
  noteRecord(record) {
    this.#count = countResults(record);
  }

  /** A result that is sent again may never count, and must not start one repair after another. */
  forgetCount() {
    this.#count = undefined;
  }

  /**
   * Returns whether any tab has delivered a result since the last call.
   * @param {State[]} states
   */
  noteDelivered(states) {
    const delivered = states.filter(isEndServed);
    const added = delivered.filter((state) => !this.#deliveredIds.has(state.id));
    this.#deliveredIds = new Set(delivered.map((state) => state.id));
    if (this.#count !== undefined) this.#count += added.filter((state) => state.counts).length;
    return added.length > 0;
  }
}

/** @param {Player} record */
export function countResults({ random, winnable, daily }) {
  return random.played + winnable.played + daily.played;
}

/**
 * Resolves to the results that the service has confirmed, and that the record lacks.
 * @type {(parts: Parts, record: Player, results: State[]) => Promise<State[]>}
 */
export async function findLostResults({ api, identity }, record, results) {
  const delivered = results.filter(isEndServed);
  const dailies = delivered.filter((state) => state.served.game.date);
  const others = delivered.filter((state) => !state.served.game.date);
  const lostDailies = dailies.filter((state) => !hasDaily(record, state));
  if (others.length === 0) return lostDailies;

  const seeds = others.map(seedOf);
  const missing = await identity.call((credentials) => api.findMissingResults(seeds, credentials));
  return [...lostDailies, ...others.filter((state) => missing.seeds.includes(seedOf(state)))];
}

/** @param {State} state */
const seedOf = ({ deal }) => String(deal?.seed);

/** @type {(record: Player, state: State) => boolean} */
function hasDaily({ daily }, { served }) {
  const { date = "", on_time } = served.game;
  const isListFull = daily.finished_dates.length >= MOST_LISTED_DATES;
  const isOlderThanList = isListFull && date < daily.finished_dates[MOST_LISTED_DATES - 1];
  if (isOlderThanList) return true;
  const dates = on_time ? daily.streak_dates : daily.finished_dates;
  return dates.includes(date);
}
