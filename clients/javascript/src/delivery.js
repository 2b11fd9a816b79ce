// Sends each saved game that is ahead of the service's copy. Every request is safe to repeat, so
// nothing is saved before a request, and no tab waits for another.

import { closedError, retryWaitMs } from "./api.js";
import { hasCode, ignoring } from "./connection.js";
import { isOpen } from "./rules.js";
import { gone, heard, isFinished, isResult, needsDelivery, undealt } from "./state.js";

/**
 * @import {ApiError, CallOptions, Game, Share} from "./api.js"
 * @import {Repair} from "./repair.js"
 * @import {Parts, State} from "./types.js"
 */

const AFTER_REFUSAL_MS = 10_000;
const GIVE_UP_MS = 3000; // about as long as the six attempts of any other call
const ONCE = { attempts: 1 };

export class Delivery {
  /** @type {Map<string, {error: ApiError, isPaused: boolean}>} For each play, its latest refusal. */
  #refusals = new Map();
  /** @type {(() => void)[]} */
  #waiters = [];
  #isSending = false;
  #failures = 0;
  #parts;
  #repair;

  /** @param {Parts} parts @param {Repair} repair */
  constructor(parts, repair) {
    this.#parts = parts;
    this.#repair = repair;
  }

  /** Results come first and in order, since a losing run depends on their order. */
  waiting() {
    const { games, time } = this.#parts;
    const isDue = (/** @type {State} */ { served: { game } }) =>
      !game.date || isOpen(game.date, time.now());
    const states = games.ofPlayer().filter(needsDelivery).filter(isDue);
    return states.sort((a, b) => (a.endedAt || Infinity) - (b.endedAt || Infinity) || 0);
  }

  /** Whether there is nothing to send, or nothing can be sent until the token works again. */
  get isIdle() {
    return Boolean(this.#parts.identity.refusal) || this.waiting().length === 0;
  }

  get refusal() {
    const refused = this.waiting().find((state) => this.#refusals.has(state.id));
    return this.#parts.identity.refusal ?? (refused && this.#refusals.get(refused.id)?.error);
  }

  /** Starts sending, if there is anything to send. */
  send() {
    if (!this.#isSending && this.#next()) this.#sendAll();
  }

  /** Call this after each change. */
  wake() {
    for (const wake of this.#waiters.splice(0)) wake();
  }

  /** Resolves once the condition holds. @param {() => unknown} condition */
  async until(condition) {
    await this.#parts.store.sync();
    this.send();
    while (!condition()) {
      if (this.#parts.status.isClosed) throw closedError();
      await new Promise((wake) => this.#waiters.push(() => wake(undefined)));
    }
  }

  /** Resolves once that play, or every play, is delivered. Rejects as soon as another call would. @param {string} [id] */
  finish(id = undefined) {
    const { identity, status } = this.#parts;
    const giveUp = Date.now() + GIVE_UP_MS;
    let earlyFailure = status.failure;
    return this.until(() => {
      const state = this.waiting().find((each) => !id || each.id === id);
      if (!state) return true;
      const refusal = identity.refusal ?? this.#refusals.get(state.id)?.error;
      if (refusal) throw refusal;
      // The link may have come back since an early failure, so only a later one ends the wait.
      if (Date.now() < giveUp) earlyFailure = status.failure;
      if (status.failure && status.failure !== earlyFailure) throw status.failure;
    });
  }

  /** Compares a play with the service's copy. @param {State} state */
  async check(state) {
    if (state.served.status === "undealt") return;
    await this.#hear(state, this.#parts.api.getGame(state.served.game.id, { upcoming: true }));
  }

  /** @type {(state: State) => Promise<Share>} */
  async share(state) {
    const { api, games } = this.#parts;
    const latest = () => games.get(state.id) ?? state;
    const ask = async () => {
      await this.finish(state.id);
      if (latest().served.status === "undealt") await this.#deal(latest());
      return api.share(latest().served.game.id);
    };
    const first = await ask().catch(ignoring("game_not_found"));
    if (!first) await this.check(latest()); // a result or a daily is then dealt again
    const shared = first ?? (await ask());
    // Not `new URL`, which older React Native resolves wrongly.
    const origin = api.url.match(/^(\w+:)?\/\/[^/]*/)?.[0] ?? "";
    const picture = origin + shared.picture;
    return { ...shared, picture, ...(shared.replay && { replay: origin + shared.replay }) };
  }

  /** Has the service deal the game, or find it. @param {State} state @param {CallOptions} [options] */
  async #deal(state, options = undefined) {
    const { api, identity, games } = this.#parts;
    const { date } = state.served.game;
    const dealt_at = new Date(state.dealtAt).toISOString();
    await this.#repair.repeatMerges();
    const game = await identity.call((credentials) => {
      const how = { ...credentials, ...options };
      if (state.counts && date) return api.createDailyGame({ date, dealt_at }, {}, how);
      if (state.counts) return api.createGame({ ...state.deal, dealt_at }, {}, how);
      // The service cannot find a deal that the player chose, so its retries share a key.
      return api.createGame(state.deal, {}, { ...how, key: `${state.id}-${state.served.at}` });
    });
    await games.amend(state, (latest) => heard(latest, game));
  }

  #next() {
    if (this.#parts.status.isClosed || this.#parts.identity.refusal) return undefined;
    return this.waiting().find((state) => !this.#refusals.get(state.id)?.isPaused);
  }

  async #sendAll() {
    this.#isSending = true;
    await this.#parts.store.sync();
    for (let state = this.#next(); state; state = this.#next()) {
      const { id, served } = state;
      const sending = served.status === "undealt" ? this.#deal(state, ONCE) : this.#put(state);
      await sending.then(
        () => this.#refusals.delete(id),
        (error) => this.#recover(id, error),
      );
      await this.#parts.store.sync();
      this.#parts.status.onChange();
    }
    this.#isSending = false;
  }

  /** @param {State} state */
  async #put(state) {
    const { api } = this.#parts;
    const game = await this.#hear(state, api.putProgress(state.served.game.id, state.copy, ONCE));
    if (game) this.#failures = 0;
    else await api.sleep(retryWaitMs(++this.#failures)); // a game may go missing again and again
  }

  /** @type {(asked: State, asking: Promise<Game>) => Promise<Game | undefined>} */
  async #hear(asked, asking) {
    const { games, store } = this.#parts;
    const game = await asking.catch(ignoring("game_not_found"));
    // The record shows whether the player was deleted, or the service has lost data.
    if (!game) await this.#repair.run();
    await games.amend(asked, (state) => {
      if (game) return heard(state, game);
      const isLost = !isFinished(state) && state.served.at <= store.get("lostAt");
      const isDaily = state.counts && state.served.game.date;
      return isDaily || isResult(state) || isLost ? undealt(state) : gone(state);
    });
    this.send();
    return game;
  }

  /** @type {(id: string, error: ApiError) => Promise<void>} */
  async #recover(id, error) {
    const { api, status, time } = this.#parts;
    if (status.isClosed || hasCode(error, "unauthorized") || hasCode(error, "signed_out")) return;
    // A 500 may be about one game, and must not hold up the others.
    if (error.retryable && error.status !== 500) {
      return api.sleep(retryWaitMs(++this.#failures, error));
    }
    if (hasCode(error, "daily_not_open")) await time.fetch().catch(() => {});
    const refusal = { error, isPaused: true };
    this.#refusals.set(id, refusal);
    api.sleep(error.retryable ? retryWaitMs(++this.#failures) : AFTER_REFUSAL_MS).then(() => {
      refusal.isPaused = false;
      this.send();
    });
  }
}
