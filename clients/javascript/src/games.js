// The device's saved plays: finding them, changing them, and pruning them.

import {
  combine,
  handOver,
  isRepairable,
  isWaiting,
  markGone,
  markMissing,
  markUncounted,
  wasDelivered,
  withOwner,
} from "./state.js";
import { DAY_MS } from "./time.js";

/**
 * @import {SharedStorage} from "./storage.js"
 * @import {ServiceTime} from "./time.js"
 * @import {State} from "./types.js"
 */

export const REPAIR_MS = 60 * DAY_MS; // the service believes no deal that is older
const MOST_RESULTS = 200;
const MOST_OTHERS = 20;

export class SavedGames {
  #store;
  #time;
  #listOwners;

  /**
   * @param {SharedStorage} store
   * @param {ServiceTime} time
   * @param {() => (string | undefined)[]} listOwners
   *   Lists the player, and the guests who are merged into that player.
   */
  constructor(store, time, listOwners) {
    this.#store = store;
    this.#time = time;
    this.#listOwners = listOwners;
  }

  /**
   * The play that was played last comes first. An early release may have left other people's plays.
   * @returns {State[]}
   */
  all() {
    const states = [...this.#store.values.values()].filter((value) => value.copy);
    return states.sort((a, b) => b.playedAt - a.playedAt);
  }

  /** A play that was saved while there was no player belongs to the next player. */
  ofPlayer() {
    const owners = this.#listOwners();
    return this.all().filter(({ owner }) => !owner || owners.includes(owner));
  }

  /** @param {string | undefined} owner */
  ownedBy(owner) {
    return this.all().filter((state) => state.owner === owner);
  }

  /** Results come first, in the order in which they ended, since a losing run depends on that. */
  waiting() {
    const waiting = this.ofPlayer().filter(isWaiting);
    const ended = waiting.filter((state) => state.endedAt).sort(byEnd);
    const others = waiting.filter((state) => !state.endedAt);
    return [...ended, ...others];
  }

  /** @type {(id: string) => State | undefined} */
  get(id) {
    return this.#store.values.get(id);
  }

  /** @param {string} [id] A play's id, or the service's id for its game. */
  find(id) {
    const states = this.ofPlayer();
    if (!id) return states.at(0);
    return states.find((state) => state.id === id || state.served.game.id === id);
  }

  /** @param {string} date */
  findDaily(date) {
    return this.ofPlayer().find((state) => isDailyOf(state, date));
  }

  /** The results that the device repairs, oldest first. */
  results() {
    // The age goes by the service's last answer, so that a clock that jumps ahead prunes nothing.
    const { today } = this.#time;
    const oldest = today?.now ? Date.parse(today.now) - REPAIR_MS : 0;
    const results = this.ofPlayer().filter(isRepairable);
    const recent = results.filter((state) => state.dealtAt >= oldest).sort(byEnd);
    const dailies = recent.filter((state) => state.served.game.date);
    const others = recent.filter((state) => !state.served.game.date);
    return [...dailies, ...others.slice(-MOST_RESULTS)];
  }

  /** @param {State} state */
  put(state) {
    return this.#store.put(state.id, state);
  }

  /**
   * Makes it the play that was played last, even if the clock has been put back.
   * @param {State} state
   */
  putAsLatest(state, endsTheGame = false) {
    const latestPlayedAt = this.all()[0]?.playedAt ?? 0;
    const playedAt = Math.max(Date.now(), latestPlayedAt + 1);
    return this.put({ ...state, playedAt, ...(endsTheGame && { endedAt: playedAt }) });
  }

  /**
   * Changes a play after an answer, unless the device has learned something newer since it asked.
   * @type {(asked: State, change: (state: State) => State) => Promise<void>}
   */
  async amend(asked, change) {
    await this.#store.sync();
    const state = this.get(asked.id);
    if (state?.served.at === asked.served.at) await this.put(change(state));
  }

  /** @type {(from: string | undefined, to: string) => Promise<unknown>} */
  changeOwner(from, to) {
    return Promise.all(this.ownedBy(from).map((state) => this.put(withOwner(state, to))));
  }

  /**
   * Gives a guest's plays to a player.
   * @type {(guest: string, player: string | undefined) => Promise<unknown>}
   */
  handOver(guest, player) {
    const saving = this.ownedBy(guest).map((state) => {
      const handedOver = handOver(state, player);
      const { date } = state.served.game;
      const twin = state.counts && this.ownedBy(player).find((each) => isDailyOf(each, date));
      if (!twin) return this.put(handedOver);
      // A player has one game for each date, so the two become one.
      const united = markMissing({ ...combine(twin, handedOver), id: twin.id });
      return this.put(united).then(() => this.#erase(state));
    });
    return Promise.all(saving);
  }

  /**
   * Erases the results that may have counted in a record which is not the player's.
   * @param {string} owner
   */
  eraseDelivered(owner) {
    const delivered = this.ownedBy(owner).filter(wasDelivered);
    return Promise.all(delivered.map((state) => this.#erase(state)));
  }

  /**
   * The service no longer has a player from release 2.0, who may be deleted or may be lost. So the
   * delivered results must not come back, and every other result must count.
   * @param {string} owner
   */
  keepOnlyUndelivered(owner) {
    const erasing = this.eraseDelivered(owner);
    const saving = this.ownedBy(owner).map((state) => this.put(markUncounted(state)));
    return Promise.all([erasing, ...saving]);
  }

  prune() {
    const results = new Set(this.results());
    const rest = this.all().filter((state) => !results.has(state) && !isWaiting(state));
    for (const state of rest.slice(MOST_OTHERS)) this.#store.forget(state.id);
  }

  /**
   * A front end may still hold the play, so the play is told first that it is gone.
   * @param {State} state
   */
  #erase(state) {
    this.put(markGone(this.get(state.id) ?? state));
    return this.#store.forget(state.id);
  }
}

/** @type {(a: State, b: State) => number} */
const byEnd = (a, b) => a.endedAt - b.endedAt;

/** @type {(state: State, date: string | undefined) => boolean} */
const isDailyOf = (state, date) => Boolean(date) && state.counts && state.served.game.date === date;
