// The way to the service, and word of how it is.

import { ApiError, ClockApi } from "./api.js";

/** @import {Connection} from "./types.js" */

export class ConnectionStatus {
  /** @type {Connection} */
  connection = "ok";
  isClosed = false;
  #failures = 0;
  #onChange;

  /** @param {string} url @param {typeof globalThis.fetch | undefined} fetch @param {() => void} onChange */
  constructor(url, fetch, onChange) {
    this.#onChange = onChange;
    this.api = new ClockApi(url, { fetch });
    this.api.onRetry = (error) => this.noteFailure(error);
    this.api.onSlow = () => this.#report(this.connection === "ok" ? "slow" : this.connection);
    this.api.onAnswer = (refusal) => {
      if (refusal?.code === "http_error") return this.#report("lost"); // it is a proxy's
      this.#failures = 0;
      this.#report("ok");
    };
  }

  /** One failure that the first retry mends is not worth a word. @param {unknown} error */
  noteFailure(error) {
    const isBusy = error instanceof ApiError && error.retryable && error.status > 0;
    this.#failures++;
    if (this.#failures > 1 || (isBusy && error.retryAfterSeconds > 1)) {
      this.#report(isBusy ? "busy" : "lost");
    }
  }

  close() {
    this.isClosed = true;
    this.api.close();
  }

  /** @param {Connection} connection */
  #report(connection) {
    if (connection === this.connection || this.isClosed) return;
    this.connection = connection;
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
