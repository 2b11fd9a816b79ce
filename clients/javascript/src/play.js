// One game, as a front end holds it.

import { Listeners } from "./connection.js";
import { furthestOf } from "./state.js";
import { gameOf, hintOf, movesOf, oddsOf } from "./view.js";

/**
 * @import {ClockApi} from "./api.js"
 * @import {Outbox} from "./outbox.js"
 * @import {LiveGame} from "./public.js"
 */

const LONGEST_PAUSE_MS = 60_000; // as the service counts it

export class Play {
  /** @type {Listeners<[LiveGame]>} */
  #listeners = new Listeners();
  #shown = "";
  #outbox;
  #api;
  #onTap;

  /** @param {Outbox} outbox @param {ClockApi} api @param {() => number} onTap Gives `playedAt`. */
  constructor(outbox, api, onTap) {
    this.#outbox = outbox;
    this.#api = api;
    this.#onTap = onTap;
    /** @type {LiveGame} A new object after each change, and otherwise the same one. */
    this.game = gameOf(outbox.state);
    this.update();
  }

  /** Vue wraps a plain object in a Proxy, which cannot read private fields. A tag prevents that. */
  get [Symbol.toStringTag]() {
    return "Play";
  }

  get hint() {
    return hintOf(this.game);
  }

  /** Whether the service has said that the game is gone. */
  get gone() {
    return Boolean(this.#outbox.state.base.gone);
  }

  /** Whether another device's further position has just replaced this one's. */
  get overtaken() {
    return Boolean(this.#outbox.state.base.overtaken) && this.game.waiting === 0;
  }

  /** The token of the player for whom this device dealt or fetched it. */
  get owner() {
    return this.#outbox.state.owner;
  }

  /** The front end's own name for it, if it gave one. */
  get title() {
    return this.#outbox.state.title;
  }

  get moves() {
    return movesOf(this.#outbox.state).slice(0, this.game.move_count);
  }

  get upcoming() {
    return movesOf(this.#outbox.state).slice(this.game.move_count);
  }

  /** Nothing once the game is over. */
  get odds() {
    return this.game.status === "playing" ? oddsOf(this.game) : undefined;
  }

  /** Whether the next card has been turned before, so that a guess at it scores nothing. */
  get nextWasSeen() {
    return this.game.move_count < furthestOf(this.#outbox.state);
  }

  /** For a stopwatch: `elapsed_ms`, and the time since the last tap. */
  get elapsedMs() {
    return this.game.elapsed_ms + this.#pauseMs;
  }

  /** @type {(listener: (game: LiveGame) => void) => () => void} */
  subscribe = (listener) => this.#listeners.add(listener, this.game);

  /** @type {(options?: {guess?: number}) => Promise<boolean>} Resolves to whether it was saved. */
  turn = async (options) => {
    const guess = options?.guess ?? 0;
    if (!(Number.isInteger(guess) && guess >= 0 && guess <= 13)) {
      throw new RangeError("A guess is a pile, from 1 to 13.");
    }
    return this.game.status === "playing" && this.#tap(1, this.nextWasSeen ? 0 : guess);
  };

  undo = async () => this.game.can_undo && this.#tap(-1, 0);

  /** Pick up another device's moves. Out of reach, it does nothing. */
  async refresh() {
    try {
      await this.#outbox.hear(await this.#api.getGame(this.game.id));
    } catch (error) {
      await this.#outbox.noteIfGone(error);
    }
  }

  /** Words and a picture to post, once the waiting taps have been sent. */
  async share() {
    await this.#outbox.send();
    const shared = await this.#api.share(this.game.id).catch(async (error) => {
      await this.#outbox.noteIfGone(error);
      throw error;
    });
    // Not `new URL`, which older React Native resolves wrongly.
    const origin = this.#api.url.match(/^(\w+:)?\/\/[^/]*/)?.[0] ?? "";
    const picture = origin + shared.picture;
    return { ...shared, picture, ...(shared.replay && { replay: origin + shared.replay }) };
  }

  /** The client calls this when what is saved has changed. */
  update() {
    const game = gameOf(this.#outbox.state);
    const { gone, overtaken } = this.#outbox.state.base;
    const shown = JSON.stringify([game, gone, overtaken]);
    if (shown === this.#shown) return;
    this.#shown = shown;
    this.game = game;
    this.#listeners.call(game);
  }

  get #pauseMs() {
    const { tappedAt } = this.#outbox.state;
    if (!tappedAt || this.game.status !== "playing") return 0;
    return Math.max(0, Math.min(Date.now() - tappedAt, LONGEST_PAUSE_MS));
  }

  /** @type {(step: number, guess: number) => Promise<boolean> | boolean} */
  #tap(step, guess) {
    if (this.gone) return false;
    const outbox = this.#outbox;
    const { n, hold } = outbox.claim();
    const move = this.game.move_count + 1;
    return outbox.save({
      taps: [{ tab: hold.tab, n, step, move, guess, ms: this.#pauseMs }],
      n,
      hold: outbox.heldMs ? undefined : hold,
      tappedAt: Date.now(),
      playedAt: this.#onTap(),
    });
  }
}
