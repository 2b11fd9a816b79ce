// One game, as a front end holds it. public.ts describes each member.

import { Listeners } from "./connection.js";
import { hintOf, movesOf, oddsOf } from "./rules.js";
import { applyTap, gameOf, isFinished, isUndelivered } from "./state.js";

/**
 * @import {Share} from "./api.js"
 * @import {LiveGame} from "./public.js"
 * @import {State} from "./types.js"
 */

/**
 * @typedef {object} Host What a play needs from outside itself.
 * @property {() => boolean} hasPlayerLeft
 * @property {(play: Play, state: State, endsTheGame: boolean) => Promise<boolean>} saveTap
 *   It must call `update` at once.
 * @property {(state: State) => Promise<void>} refresh
 * @property {(state: State) => Promise<Share>} share
 */

const LONGEST_PAUSE_MS = 60_000; // the service counts no more than this for one move

export class Play {
  /** @type {Listeners<[LiveGame]>} */
  #listeners = new Listeners();
  #shown = "";
  #state;
  #host;

  /**
   * @param {State} state
   * @param {Host} host
   */
  constructor(state, host) {
    this.#state = state;
    this.#host = host;
    this.id = state.id;
    this.title = state.title;
    this.game = gameOf(state);
    this.update(state);
  }

  /** Vue wraps a plain object in a Proxy, which cannot read private fields. A tag prevents that. */
  get [Symbol.toStringTag]() {
    return "Play";
  }

  get owner() {
    return this.#state.owner;
  }

  get gone() {
    return this.#state.served.status === "gone" || this.#host.hasPlayerLeft();
  }

  get overtaken() {
    return this.#state.overtakenAt === this.#state.copy.version;
  }

  get undelivered() {
    return isUndelivered(this.#state);
  }

  get deal() {
    return this.#state.deal;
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
    return this.game.move_count < this.game.furthest;
  }

  get elapsedMs() {
    return this.game.elapsed_ms + this.#pauseMs;
  }

  /** @type {(listener: (game: LiveGame) => void) => () => void} */
  subscribe = (listener) => {
    listener(this.game);
    return this.#listeners.add(listener);
  };

  /** @type {(options?: {guess?: number}) => Promise<boolean>} */
  turn = async (options) => {
    const guess = options?.guess ?? 0;
    const isPileOrNone = Number.isInteger(guess) && guess >= 0 && guess <= 13;
    if (!isPileOrNone) throw new RangeError("A guess is a pile, from 1 to 13.");
    if (this.game.status !== "playing") return false;
    return this.#tap(1, guess);
  };

  undo = async () => {
    if (!this.game.can_undo) return false;
    return this.#tap(-1, 0);
  };

  refresh() {
    return this.#host.refresh(this.#state);
  }

  share() {
    return this.#host.share(this.#state);
  }

  /**
   * The host calls this when the play's state has changed, or was removed.
   * @param {State} [state]
   */
  update(state = this.#state) {
    this.#state = state;
    const game = gameOf(state);
    const shown = JSON.stringify([game, this.gone, this.overtaken]);
    if (shown === this.#shown) return;
    this.#shown = shown;
    this.game = game;
    this.#listeners.call(game);
  }

  get #allMoves() {
    return movesOf(this.#state.cards, this.#state.copy.guess_each);
  }

  get #pauseMs() {
    const { tappedAt } = this.#state;
    if (!tappedAt || this.game.status !== "playing") return 0;
    return Math.max(0, Math.min(Date.now() - tappedAt, LONGEST_PAUSE_MS));
  }

  /** @type {(step: number, guess: number) => Promise<boolean> | boolean} */
  #tap(step, guess) {
    if (this.gone) return false;
    const state = { ...applyTap(this.#state, step, guess, this.#pauseMs), tappedAt: Date.now() };
    const endsTheGame = isFinished(state) && !isFinished(this.#state);
    return this.#host.saveTap(this, state, endsTheGame);
  }
}
