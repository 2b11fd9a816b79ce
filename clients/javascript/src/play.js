// One game, as a front end holds it. public.ts describes each member.

import { Listeners } from "./connection.js";
import { hintOf, movesOf, oddsOf } from "./rules.js";
import { dealOf, furthestOf, gameOf, LONGEST_PAUSE_MS, tapped, total } from "./state.js";

/**
 * @import {Share} from "./api.js"
 * @import {LiveGame} from "./public.js"
 * @import {State} from "./types.js"
 */

/**
 * @typedef {object} Host What a play needs from outside itself.
 * @property {string} tab
 * @property {(play: Play, state: State) => Promise<boolean>} saveTap It must call `update` at once.
 * @property {(state: State) => Promise<void>} refresh
 * @property {(state: State) => Promise<Share>} share
 */

export class Play {
  /** @type {Listeners<[LiveGame]>} */
  #listeners = new Listeners();
  #shown = "";
  #state;
  #host;

  /** @param {State} state @param {Host} host */
  constructor(state, host) {
    this.#state = state;
    this.#host = host;
    this.id = state.id;
    this.owner = state.setup.owner;
    this.title = state.setup.title;
    this.game = gameOf(state);
    this.update(state);
  }

  /** Vue wraps a plain object in a Proxy, which cannot read private fields. A tag prevents that. */
  get [Symbol.toStringTag]() {
    return "Play";
  }

  get gone() {
    return Boolean(this.#state.served.gone);
  }

  get overtaken() {
    return this.#state.served.overtakenAt === total(this.#state, "taps");
  }

  get deal() {
    const { setup, served } = this.#state;
    return setup.deal ?? dealOf(served.game, setup.cards);
  }

  get moves() {
    return this.#allMoves.slice(0, this.game.move_count);
  }

  get upcoming() {
    return this.#allMoves.slice(this.game.move_count);
  }

  get hint() {
    return hintOf(this.game);
  }

  get odds() {
    return oddsOf(this.game);
  }

  get nextWasSeen() {
    return this.game.move_count < furthestOf(this.#state);
  }

  get elapsedMs() {
    return this.game.elapsed_ms + this.#pauseMs;
  }

  /** @type {(listener: (game: LiveGame) => void) => () => void} */
  subscribe = (listener) => this.#listeners.add(listener, this.game);

  /** @type {(options?: {guess?: number}) => Promise<boolean>} */
  turn = async (options) => {
    const guess = options?.guess ?? 0;
    if (!(Number.isInteger(guess) && guess >= 0 && guess <= 13)) {
      throw new RangeError("A guess is a pile, from 1 to 13.");
    }
    return this.game.status === "playing" && this.#tap(1, this.nextWasSeen ? 0 : guess);
  };

  undo = async () => this.game.can_undo && this.#tap(-1, 0);

  refresh() {
    return this.#host.refresh(this.#state);
  }

  share() {
    return this.#host.share(this.#state);
  }

  /** The host calls this when the play's state has changed. @param {State} state */
  update(state) {
    this.#state = state;
    const game = gameOf(state);
    const shown = JSON.stringify([game, this.gone, this.overtaken]);
    if (shown === this.#shown) return;
    this.#shown = shown;
    this.game = game;
    this.#listeners.call(game);
  }

  /** The host calls this when the play's owner has signed out. */
  end() {
    this.update({ ...this.#state, served: { ...this.#state.served, gone: true } });
  }

  get #allMoves() {
    return movesOf(this.#state.setup.cards, this.#state.guesses);
  }

  get #pauseMs() {
    const { tappedAt } = this.#state;
    if (!tappedAt || this.game.status !== "playing") return 0;
    return Math.max(0, Math.min(Date.now() - tappedAt, LONGEST_PAUSE_MS));
  }

  /** @type {(step: number, guess: number) => Promise<boolean> | boolean} */
  #tap(step, guess) {
    if (this.gone) return false;
    const state = tapped(this.#state, { tab: this.#host.tab, step, guess, ms: this.#pauseMs });
    return this.#host.saveTap(this, { ...state, tappedAt: Date.now() });
  }
}
