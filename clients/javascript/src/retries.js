// Which games the loop passes over after a delivery has failed, and for how long.

import { retryWaitMs } from "./api.js";
import { hasCode } from "./connection.js";

/**
 * @import {ApiError, ClockApi} from "./api.js"
 * @import {State} from "./types.js"
 * @typedef {(state: State) => boolean} Pause Says whether it applies to a game.
 */

const AFTER_REFUSAL_MS = 10_000;

export class Retries {
  /** @type {Set<Pause>} */
  #pauses = new Set();
  /**
   * For each play, its latest refusal.
   * @type {Map<string, ApiError>}
   */
  #refusals = new Map();
  #failuresInARow = 0;
  #api;
  #wakeLoop;

  /**
   * @param {ClockApi} api
   * @param {() => void} wakeLoop
   */
  constructor(api, wakeLoop) {
    this.#api = api;
    this.#wakeLoop = wakeLoop;
  }

  /** @param {State} state */
  isPaused(state) {
    return [...this.#pauses].some((appliesTo) => appliesTo(state));
  }

  /** @param {string} id */
  refusalOf(id) {
    return this.#refusals.get(id);
  }

  /** @param {string} id */
  noteSuccess(id) {
    this.#failuresInARow = 0;
    this.#refusals.delete(id);
  }

  /** @type {(id: string, error: ApiError) => void} */
  noteFailure(id, error) {
    const backoffMs = retryWaitMs(++this.#failuresInARow, error);
    const mayWorkSoon = error.retryable || isMendedByNextAttempt(error);
    const pauseMs = mayWorkSoon ? backoffMs : AFTER_REFUSAL_MS;
    if (hasCode(error, "no_token")) {
      this.#pause((state) => state.served.status === "undealt", pauseMs);
    } else if (isAboutOneGame(error)) {
      this.#refusals.set(id, error);
      this.#pause((state) => state.id === id, pauseMs);
    } else {
      this.#pause(() => true, pauseMs); // so that the results stay in order
    }
  }

  /** @type {(pause: Pause, ms: number) => Promise<void>} */
  async #pause(pause, ms) {
    this.#pauses.add(pause);
    await this.#api.sleep(ms);
    this.#pauses.delete(pause);
    this.#wakeLoop();
  }
}

/** @param {ApiError} error */
function isMendedByNextAttempt(error) {
  return hasCode(error, "game_not_found") || hasCode(error, "signed_out");
}

/**
 * A refusal or a 500 may be about one game, and must not hold up the others.
 * @param {ApiError} error
 */
function isAboutOneGame(error) {
  if (isMendedByNextAttempt(error)) return false;
  const isRefusal = !error.retryable && !hasCode(error, "redirected");
  return isRefusal || error.status === 500;
}
