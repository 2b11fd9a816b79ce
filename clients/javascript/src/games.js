// The device's saved plays: finding them, changing them, and pruning them.

import { gone, isFinished, isResult, needsDelivery, undealt } from "./state.js";
import { DAY_MS } from "./time.js";

/** @import {Parts, State} from "./types.js" */

export const REPAIR_MS = 60 * DAY_MS; // the service believes no deal that is older
const MOST_RESULTS = 200;
const MOST_OTHERS = 20;

export class SavedGames {
  #store;
  #identity;
  #time;

  /** @param {Omit<Parts, "games">} parts */
  constructor({ store, identity, time }) {
    this.#store = store;
    this.#identity = identity;
    this.#time = time;
  }

  /** @returns {State[]} Every owner's. The play that was played last comes first. */
  all() {
    const states = [...this.#store.values.values()].filter((value) => value.copy);
    return states.sort((a, b) => b.playedAt - a.playedAt);
  }

  ofPlayer() {
    const { owner } = this.#identity;
    return this.all().filter((state) => state.owner === owner);
  }

  /** @type {(id: string) => State | undefined} */
  get(id) {
    return this.#store.values.get(id);
  }

  /** @param {string} [id] A play's id, or the service's id for its game. */
  find(id) {
    if (!id) return this.ofPlayer().at(0);
    return this.all().find((state) => state.id === id || state.served.game.id === id);
  }

  /** @param {string} date */
  findDaily(date) {
    return this.ofPlayer().find((state) => state.counts && state.served.game.date === date);
  }

  /** The results that the device repairs, oldest first. */
  results() {
    // By the service's last answer, so that a clock that jumps ahead prunes nothing.
    const oldest = Date.parse(this.#time.today?.now ?? "") - REPAIR_MS || 0;
    const recent = this.ofPlayer().filter((state) => isResult(state) && state.dealtAt >= oldest);
    recent.sort((a, b) => a.endedAt - b.endedAt);
    const dailies = recent.filter((state) => state.served.game.date);
    const others = recent.filter((state) => !state.served.game.date);
    return { dailies, others: others.slice(-MOST_RESULTS) };
  }

  /** @param {State} state */
  put(state) {
    return this.#store.put(state.id, state);
  }

  /** Makes it the play that was played last, even if the clock has been put back. @param {State} state */
  putAsLatest(state, endsTheGame = false) {
    const playedAt = Math.max(Date.now(), (this.all()[0]?.playedAt ?? 0) + 1);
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

  /** Gives a merged guest's plays to the player. The merge deletes the service's copies. @param {State[]} states */
  async adopt(states) {
    const { owner } = this.#identity;
    const adopted = states.map((state) => {
      const { served } = state;
      const isDelivered = isFinished(state) && served.game.furthest === state.cards.length;
      if (isDelivered) return { ...state, served: { ...served, at: served.at + 1 } };
      const mayHaveCounted = isFinished(state) && state.counts && !isResult(state);
      return served.status === "gone" || mayHaveCounted ? gone(state) : undealt(state);
    });
    await Promise.all(adopted.map((state) => this.put({ ...state, owner })));
  }

  prune() {
    const { dailies, others } = this.results();
    const kept = new Set([...dailies, ...others]);
    const rest = this.all().filter((state) => !kept.has(state) && !needsDelivery(state));
    for (const state of rest.slice(MOST_OTHERS)) this.#store.forget(state.id);
  }
}
