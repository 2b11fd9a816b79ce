// Sends one game's waiting taps, whichever tab made them. Tabs may race to do so: If-Match lets
// only one request through, and sending the others again shows which it was.

import { ApiError, newKey, retryWaitMs } from "./api.js";
import { confirmed, gone, isFor, legsOf, nextRequest, rebased } from "./state.js";

/**
 * @import {Game} from "./api.js"
 * @import {ConnectionStatus} from "./connection.js"
 * @import {SharedStorage} from "./storage.js"
 * @import {Hold, Request, State} from "./types.js"
 */

const HOLD_MS = 1000;
/** The longest that a tab's write is taken to need to reach the other tabs. */
const LAG_MS = 500;
const AFTER_REFUSAL_MS = 10_000;
const MISMATCHED = ["game_over", "nothing_to_undo", "idempotency_key_reused"];

export class Outbox {
  /** @type {Set<string>} The keys of requests that can never be applied. */
  #refused = new Set();
  /** @type {{game: Game, refusing?: Request} | undefined} A copy of the game that is not yet taken in. */
  #news;
  /** @type {Promise<void> | undefined} */
  #sending;
  #failures = 0;
  #lastHoldServed = 0;
  #id;
  #shared;
  #status;

  /** @param {string} id @param {SharedStorage} shared @param {ConnectionStatus} status */
  constructor(id, shared, status) {
    this.#id = id;
    this.#shared = shared;
    this.#status = status;
  }

  /** @returns {State} */
  get state() {
    return this.#shared.values.get(this.#id);
  }

  get isEmpty() {
    const { base, requests } = this.state;
    return base.gone || (requests.length === 0 && legsOf(this.state).length === 0);
  }

  /** @param {Partial<State>} change */
  save(change) {
    return this.#shared.put(this.#id, { ...this.state, ...change });
  }

  /** Asks the other tabs to leave the sending to this one. @returns {{n: number, hold: Hold}} */
  claim(ms = HOLD_MS) {
    const n = this.state.n + 1;
    return { n, hold: { tab: this.#shared.tab, n, at: Date.now(), ms } };
  }

  /** How much longer another tab has asked to be left alone. */
  get heldMs() {
    const { hold } = this.state;
    if (!hold || hold.tab === this.#shared.tab || hold.n <= this.#lastHoldServed) return 0;
    return Math.max(0, Math.min(hold.at + hold.ms - Date.now(), hold.ms));
  }

  /** Resolves once nothing is waiting, or the client is closed. */
  send() {
    if (this.#hasWork) this.#sending ??= this.#drain();
    return this.#sending;
  }

  /** @param {Game} game The service's copy, which may have another device's moves. */
  async hear(game) {
    const { base } = this.state;
    if (base.gone) {
      await this.save({ base: { ...rebased(this.state, game), epoch: base.epoch + 1 } });
    } else if (game.version > base.game.version) {
      await this.#status.api.sleep(LAG_MS); // in case the moves were another tab's
      this.#news ??= { game };
      const sent = this.send();
      if (this.isEmpty) await sent;
    }
  }

  /** Only the service's own word that a game has gone drops its taps. @param {unknown} error */
  async noteIfGone(error) {
    const isGone = error instanceof ApiError && error.code === "game_not_found";
    if (isGone && !this.state.base.gone) await this.save({ base: gone(this.state) });
    return isGone;
  }

  get #hasWork() {
    return !this.#status.isClosed && Boolean(this.#news || !this.isEmpty);
  }

  async #drain() {
    await this.#shared.sync();
    while (this.#hasWork) {
      await this.#takeAStep();
      await this.#shared.sync();
    }
    this.#sending = undefined;
    this.#status.noteRefusal(this.#id);
  }

  async #takeAStep() {
    const unsettled = this.state.requests.find(({ key }) => !this.#refused.has(key));
    if (this.#news && !unsettled) return this.#takeIn(this.#news);
    const heldMs = this.heldMs;
    if (heldMs > 0) {
      this.#lastHoldServed = this.state.hold?.n ?? 0; // so that a clock that stands still cannot stop it
      return this.#status.api.sleep(heldMs);
    }
    const request = unsettled ?? nextRequest(this.state, newKey());
    await this.save({ requests: [request], ...this.claim() });
    if (!isFor(request, this.state.base)) return;
    await this.#deliver(request).catch((error) => this.#rest(error));
  }

  /** @param {{game: Game, refusing?: Request}} news */
  async #takeIn({ game, refusing }) {
    const { base } = this.state;
    this.#news = undefined;
    if (base.gone) return;
    if (game.version > base.game.version) {
      await this.save({ base: rebased(this.state, game) });
    } else if (refusing && isFor(refusing, base)) {
      await this.save({ base: { ...rebased(this.state, game), epoch: base.epoch + 1 } });
    }
  }

  /** @param {Request} request */
  async #deliver(request) {
    const { api } = this.#status;
    const { verb, body, key, version } = request;
    try {
      const game = await api[verb](this.#id, body, { key, version, attempts: 1 });
      if (game.id !== this.#id) throw new Error("The answer is for another game.");
      const { base } = this.state;
      if (isFor(request, base)) await this.save({ base: confirmed(base, request, game) });
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      const game = MISMATCHED.includes(error.code) ? await api.getGame(this.#id) : error.game;
      if (game?.id !== this.#id) throw error;
      this.#refused.add(key);
      await api.sleep(LAG_MS); // in case another tab's request went through
      this.#news = { game, refusing: request };
    }
    this.#failures = 0;
    this.#status.noteRefusal(this.#id);
  }

  /** @param {unknown} error */
  async #rest(error) {
    if (this.#status.isClosed || (await this.noteIfGone(error))) return;
    if (!(error instanceof ApiError && error.retryable)) {
      this.#status.noteRefusal(this.#id, /** @type {ApiError} */ (error));
      return this.#status.api.sleep(AFTER_REFUSAL_MS);
    }
    if (error.retryAfterSeconds)
      await this.save(this.claim(error.retryAfterSeconds * 1000 + HOLD_MS));
    this.#failures++;
    await this.#status.api.sleep(retryWaitMs(error, this.#failures));
  }
}
