// How the connection to the service is doing, and the listeners that are told of changes.

import { ApiError, ClockApi } from "./api.js";

/** @import {Connection} from "./public.js" */

export class ConnectionStatus {
  isClosed = false;
  /** @type {Connection} */
  connection = "ok";
  /**
   * The latest outage, until the service answers.
   * @type {ApiError | undefined}
   */
  failure;
  /** Called when the service answers after `connection` has shown an outage. */
  onEndOfOutage = () => {};
  #failuresInARow = 0;

  /**
   * @param {string} url
   * @param {typeof globalThis.fetch | undefined} fetch
   * @param {() => void} onChange
   */
  constructor(url, fetch, onChange) {
    this.fetch = fetch;
    this.onChange = onChange;
    this.api = new ClockApi(url, { fetch });
    this.api.onAttempt = (error) => this.#noteAttempt(error);
    this.api.onSlow = () => {
      if (this.connection === "ok") this.connection = "slow";
      if (!this.isClosed) onChange();
    };
  }

  get isOutOfReach() {
    return this.connection === "lost";
  }

  close() {
    this.isClosed = true;
    this.api.close();
    this.onChange();
  }

  /** @param {ApiError} [error] */
  #noteAttempt(error) {
    if (error && isOutage(error)) this.#noteOutage(error);
    else this.#noteAnswer();
    this.onChange();
  }

  /** @param {ApiError} error */
  #noteOutage(error) {
    this.failure = error;
    this.#failuresInARow++;
    // A single failure is not worth telling the player, since the first retry usually succeeds.
    const isBrief = error.retryable && this.#failuresInARow < 2 && error.retryAfterSeconds <= 1;
    if (isBrief) return;
    const isOverloaded = error.retryable && error.status > 0;
    this.connection = isOverloaded ? "busy" : "lost";
  }

  #noteAnswer() {
    const wasInOutage = Boolean(this.failure) && this.connection !== "ok";
    this.failure = undefined;
    this.#failuresInARow = 0;
    this.connection = "ok";
    if (wasInOutage) this.onEndOfOutage();
  }
}

/** @type {(error: unknown, code: string) => boolean} */
export function hasCode(error, code) {
  return error instanceof ApiError && error.code === code;
}

/**
 * Returns a handler for `catch`, which throws any error but the one with that code.
 * @type {(code: string) => (error: unknown) => undefined}
 */
export const ignoring = (code) => (error) => {
  if (!hasCode(error, code)) throw error;
};

/**
 * Whether the service is out of reach or in trouble. An answer from a gateway is no refusal.
 * @param {unknown} error
 */
export function isOutage(error) {
  if (!(error instanceof ApiError)) return false;
  return error.retryable || error.code === "http_error" || error.code === "redirected";
}

/** @template {unknown[]} T */
export class Listeners {
  /** @type {Set<(...args: T) => void>} */
  #all = new Set();

  /**
   * Returns a function that removes the listener.
   * @type {(listener: (...args: T) => void) => () => void}
   */
  add(listener) {
    this.#all.add(listener);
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

/**
 * Resolves to undefined if the promise has not settled in that time.
 * @type {<T>(ms: number, promise: Promise<T>) => Promise<T | undefined>}
 */
export function within(ms, promise) {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => resolve(undefined), ms);
    promise.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}
