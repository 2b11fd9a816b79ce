// The calls that wait for the loop. None of them starts a delivery: each wakes the loop, and looks
// at its condition after each pass.

import { closedError } from "./api.js";
import { ignoring, within } from "./connection.js";

/**
 * @import {SyncLoop} from "./sync.js"
 * @import {Parts} from "./types.js"
 */

const GIVE_UP_MS = 3000; // about as long as the six attempts of any other call

export class Waiting {
  #parts;
  #loop;

  /**
   * @param {Parts} parts
   * @param {SyncLoop} loop
   */
  constructor(parts, loop) {
    this.#parts = parts;
    this.#loop = loop;
  }

  /** How many things a sign-out would lose. A merge that has had no answer counts as one. */
  get count() {
    const { games, identity } = this.#parts;
    return games.waiting().length + identity.unansweredMerges.length;
  }

  /** Resolves once a repair has been tried, whether or not it worked. */
  forRepair() {
    return this.#until(this.#loop.requestRepair()).catch(ignoring("closed"));
  }

  /** Resolves once the service has been asked for its time, whether or not it answered. */
  forClock() {
    return this.#until(this.#loop.requestClock()).catch(ignoring("closed"));
  }

  /** Resolves once the loop has fetched the record after the results that it has delivered. */
  forRecord() {
    return this.#until(() => !this.#loop.isChecking).catch(ignoring("closed"));
  }

  /** Resolves once nothing is left that can be sent, and the record has been fetched since. */
  async forEverything() {
    const loop = this.#loop;
    const { status } = this.#parts;
    const isIdle = () => loop.sendable().length === 0 && (status.isClosed || !loop.isChecking);
    await this.#until(isIdle);
    if (!loop.isRepairDue) return;
    await this.forRepair();
    await this.#until(isIdle);
  }

  /** Resolves once nothing is left that can be sent, or else after 3 seconds. */
  async forLastTaps() {
    const sending = this.#until(() => this.#loop.sendable().length === 0);
    await within(GIVE_UP_MS, sending).catch(ignoring("closed"));
  }

  /** Repairs the record for up to 3 seconds, and then waits as `forDelivery` does. */
  async forRepairAndDelivery() {
    await this.#parts.store.sync({ thoroughly: true });
    await within(GIVE_UP_MS, this.forRepair());
    await this.forDelivery();
  }

  /**
   * Resolves once that play, or every play, is delivered. Rejects if the service refuses what is
   * left, or is still out of reach after 3 seconds.
   * @param {string} [id]
   */
  forDelivery(id = undefined) {
    const { status } = this.#parts;
    const giveUp = Date.now() + GIVE_UP_MS;
    let earlyFailure = status.failure;
    return this.#until(() => {
      const left = this.#loop.open().filter((state) => !id || state.id === id);
      if (left.length === 0) return true;
      const refusals = left.map((state) => this.#loop.refusalOf(state));
      if (refusals.every(Boolean)) throw refusals[0];
      // The link may have come back since an early failure, so only a later one ends the wait.
      if (Date.now() < giveUp) earlyFailure = status.failure;
      if (status.failure && status.failure !== earlyFailure) throw status.failure;
      return false;
    });
  }

  /**
   * Resolves once the condition holds. Rejects if it throws, or if the client is closed first.
   * @param {() => boolean} condition
   */
  async #until(condition) {
    const { status } = this.#parts;
    /** @type {Promise<void>} */
    const holding = new Promise((resolve, reject) => {
      const look = () => {
        try {
          if (condition()) resolve();
          else if (status.isClosed) throw closedError();
          else return;
        } catch (error) {
          reject(error);
        }
        stopLooking();
      };
      const stopLooking = this.#loop.passes.add(look);
      if (status.isClosed) look();
    });
    this.#loop.wake();
    await holding;
  }
}
