// A game that is played ahead of the service. Each tap shows at once, from the list of upcoming
// moves; an outbox then sends the taps in order, each exactly once, even across a reload.

import { ApiError, newKey } from "./api.js";
import { inTab } from "./saved.js";

/**
 * @import {ClockApi, Game, Move} from "./api.js"
 * @typedef {{verb: "turn" | "undo", count: number, guess?: number, key?: string}} Step
 * @typedef {{version: number, shown: number, steps: Step[]}} Outbox
 */

const LONGEST_PAUSE_MS = 60_000; // as the service counts it
const RESEND_MS = 3000;

export class Play {
  /** Called when the service has every tap. */
  onSettled = () => {};
  /** Called when another tab or device moved first, and its game has replaced this one's taps. */
  onOvertaken = () => {};
  /** @type {(error: unknown) => void} */
  onError = () => {};

  #api;
  /** @type {Outbox} */
  #outbox;
  #sending = false;
  #elapsedMs;
  /** @type {number | undefined} */
  #lastTapAt;

  /** @type {(api: ClockApi, game: Game) => Promise<Play>} */
  static async open(api, game) {
    const { moves, upcoming } = await api.listAllMoves(game.id);
    return new Play(api, game, [...moves, ...upcoming]);
  }

  /**
   * @param {ClockApi} api
   * @param {Game} game The latest that the service has confirmed.
   * @param {Move[]} script Every move of the game, made or not.
   */
  constructor(api, game, script) {
    this.#api = api;
    this.game = game;
    this.script = script;
    this.#outbox = inTab.get(`outbox:${game.id}`) ?? emptyOutbox(game);
    this.#elapsedMs = game.elapsed_ms;
  }

  /** The moves on the screen, which the service may not have yet. */
  get moves() {
    return this.script.slice(0, this.#outbox.shown);
  }

  /** @returns {Move | undefined} */
  get next() {
    return this.script[this.#outbox.shown];
  }

  get settled() {
    return this.#outbox.steps.length === 0;
  }

  /** Timed here, since the service sees taps in batches. */
  get elapsedMs() {
    if (this.#lastTapAt === undefined || !this.next) return this.#elapsedMs;
    return this.#elapsedMs + Math.min(performance.now() - this.#lastTapAt, LONGEST_PAUSE_MS);
  }

  /** @param {number} [guess] */
  turn(guess) {
    if (this.next) this.#tap({ verb: "turn", count: 1, guess });
  }

  undo() {
    if (this.#outbox.shown > 0) this.#tap({ verb: "undo", count: 1 });
  }

  /** Send what is waiting, one request at a time. */
  async send() {
    if (this.#sending || this.settled) return;
    this.#sending = true;
    try {
      while (!this.settled) await this.#sendFirstStep();
      this.onSettled();
    } catch (error) {
      if (error instanceof ApiError && error.passing) setTimeout(() => this.send(), RESEND_MS);
      this.onError(error);
    } finally {
      this.#sending = false;
    }
  }

  /** @param {Step} step */
  #tap(step) {
    this.#elapsedMs = this.elapsedMs;
    this.#lastTapAt = performance.now();
    this.#outbox.shown += step.verb === "turn" ? 1 : -1;
    // A step that has a key may have reached the service, so it must never change.
    const last = this.#outbox.steps.at(-1);
    if (last?.verb === step.verb && !last.key && !last.guess && !step.guess) last.count++;
    else this.#outbox.steps.push(step);
    this.#save();
    this.send();
  }

  async #sendFirstStep() {
    const { steps, version } = this.#outbox;
    steps[0].key ??= newKey();
    this.#save();
    const { verb, key, ...move } = steps[0];
    try {
      const answer = await this.#api[verb](this.game.id, move, { key, version });
      // A replay can be older than the game that was loaded since.
      if (answer.version >= this.game.version) this.game = answer;
      this.#outbox.version = answer.version;
      steps.shift();
      if (this.settled) this.#outbox = emptyOutbox(this.game);
    } catch (error) {
      if (!(error instanceof ApiError && error.game)) throw error;
      this.game = error.game;
      this.#outbox = emptyOutbox(this.game);
      this.onOvertaken();
    }
    this.#save();
  }

  #save() {
    inTab.set(`outbox:${this.game.id}`, this.settled ? undefined : this.#outbox);
  }
}

/** @type {(game: Game) => Outbox} */
function emptyOutbox(game) {
  return { version: game.version, shown: game.move_count, steps: [] };
}
