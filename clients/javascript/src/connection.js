// How the connection to the service is doing, and the listeners that are told of changes.

import { ApiError, ClockApi } from "./api.js";

/** @import {Connection} from "./public.js" */

export class ConnectionStatus {
  isClosed = false;
  /** @type {Connection} */
  #network = "ok";
  /** @type {ApiError | undefined} */
  #latestFailure;
  /** @type {Map<string, ApiError>} For each play whose taps are being refused, the refusal. */
  #refusals = new Map();
  #failuresInARow = 0;
  #onChange;

  /** @param {string} url @param {typeof globalThis.fetch | undefined} fetch @param {() => void} onChange */
  constructor(url, fetch, onChange) {
    this.#onChange = onChange;
    this.api = new ClockApi(url, { fetch });
    this.api.onAttempt = (error) => this.#noteAttempt(error);
    this.api.onSlow = () => {
      if (this.#network === "ok") this.#network = "slow";
      if (!this.isClosed) onChange();
    };
  }

  /** @returns {Connection} */
  get connection() {
    return this.#refusals.size > 0 ? "lost" : this.#network;
  }

  get error() {
    return this.#latestFailure ?? [...this.#refusals.values()].pop();
  }

  /** @type {(playId: string, refusal?: ApiError) => void} With no refusal, that play has recovered. */
  noteRefusal(playId, refusal) {
    this.#refusals.delete(playId);
    if (refusal) this.#refusals.set(playId, refusal);
    this.#onChange();
  }

  close() {
    this.isClosed = true;
    this.api.close();
  }

  /** @param {ApiError} [error] */
  #noteAttempt(error) {
    if (error && (error.retryable || error.code === "http_error")) {
      this.#latestFailure = error;
      this.#failuresInARow++;
      // A single failure is not worth telling the player, since the first retry usually succeeds.
      const isBrief = error.retryable && this.#failuresInARow < 2 && error.retryAfterSeconds <= 1;
      if (!isBrief) this.#network = error.retryable && error.status > 0 ? "busy" : "lost";
    } else {
      this.#latestFailure = undefined;
      this.#failuresInARow = 0;
      this.#network = "ok";
    }
    this.#onChange();
  }
}

/** @type {(error: unknown, code: string) => boolean} */
export function hasCode(error, code) {
  return error instanceof ApiError && error.code === code;
}

/** @template {unknown[]} T */
export class Listeners {
  /** @type {Set<(...args: T) => void>} */
  #all = new Set();

  /** @type {(listener: (...args: T) => void, ...now: T) => () => void} */
  add(listener, ...now) {
    this.#all.add(listener);
    listener(...now);
    return () => void this.#all.delete(listener);
  }

  /** @type {(...args: T) => void} */
  call(...args) {
    for (const listener of this.#all) {
      try {
        listener(...args);
      } catch (error) {
        console.error(error); // a fault in drawing must not cost a tap
      }
    }
  }
}
