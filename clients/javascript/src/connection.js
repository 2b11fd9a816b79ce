// How the connection to the service is doing, and the listeners that are told of changes.

import { ApiError, ClockApi } from "./api.js";

/** @import {Connection} from "./public.js" */

export class ConnectionStatus {
  isClosed = false;
  /** @type {Connection} */
  connection = "ok";
  /** @type {ApiError | undefined} The latest outage, until the service answers. */
  failure;
  #failuresInARow = 0;

  /** @param {string} url @param {typeof globalThis.fetch | undefined} fetch @param {() => void} onChange */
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
    if (error && isOutage(error)) {
      this.failure = error;
      this.#failuresInARow++;
      // A single failure is not worth telling the player, since the first retry usually succeeds.
      const isBrief = error.retryable && this.#failuresInARow < 2 && error.retryAfterSeconds <= 1;
      if (!isBrief) this.connection = error.retryable && error.status > 0 ? "busy" : "lost";
    } else {
      this.failure = undefined;
      this.#failuresInARow = 0;
      this.connection = "ok";
    }
    this.onChange();
  }
}

/** @type {(error: unknown, code: string) => boolean} */
export function hasCode(error, code) {
  return error instanceof ApiError && error.code === code;
}

/** @type {(code: string) => (error: unknown) => undefined} For `catch`. It throws any other error. */
export const ignoring = (code) => (error) => {
  if (!hasCode(error, code)) throw error;
};

/** Whether the service is out of reach or in trouble, and has not refused. @param {unknown} error */
export function isOutage(error) {
  return error instanceof ApiError && (error.retryable || error.code === "http_error");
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

/** @type {<T>(ms: number, promise: Promise<T>) => Promise<T | undefined>} Undefined if it is late. */
export function within(ms, promise) {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => resolve(undefined), ms);
    promise.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}
