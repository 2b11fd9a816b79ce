// Who is playing: the device's tokens, and the last that the service said of its record and today.

import { ApiError } from "./api.js";
import { hasCode } from "./connection.js";

/**
 * @import {ClockApi} from "./api.js"
 * @import {SharedStorage} from "./storage.js"
 * @import {Slots, TokenSlot} from "./types.js"
 */

export const PLAYER = "player";

/** @type {(a: Slots, b: Slots) => Slots} */
export function mergeSlots(a, b) {
  const later = Object.entries(b).filter(([name, slot]) => slot.at > (a[name]?.at ?? 0));
  return { ...a, ...Object.fromEntries(later) };
}

export class Player {
  /** @type {Set<string>} Tokens that have had a 401 since this client opened. */
  #refused = new Set();
  /** @type {Promise<void> | undefined} */
  #signingUp;
  #shared;
  #api;

  /** @param {SharedStorage} shared @param {ClockApi} api */
  constructor(shared, api) {
    this.#shared = shared;
    this.#api = api;
  }

  /** @returns {string | undefined} */
  get token() {
    return this.#tokens("kept")[0];
  }

  /** @type {(name: string) => any} */
  get(name) {
    return this.#slots[name]?.value;
  }

  /** @type {(name: string, value: unknown) => Promise<unknown>} */
  set(name, value) {
    const at = Math.max(Date.now(), (this.#slots[name]?.at ?? 0) + 1);
    return this.#shared.put(PLAYER, { [name]: { at, value } });
  }

  /** @type {(token?: string) => TokenSlot["state"] | undefined} */
  stateOf(token) {
    return this.get(`token ${token}`)?.state;
  }

  /** @type {(token: string, state: TokenSlot["state"]) => Promise<void>} */
  async mark(token, state) {
    const rank = this.get(`token ${token}`)?.rank ?? Date.now();
    if (state !== this.stateOf(token)) await this.set(`token ${token}`, { rank, state });
  }

  /** Leave every token behind, but for the one given. @param {string} [token] */
  async switchTo(token) {
    const others = this.#tokens("kept", "aside").filter((each) => each !== token);
    if (token) await this.mark(token, "kept");
    await Promise.all(others.map((each) => this.mark(each, "left")));
  }

  /**
   * Call with the eldest token that works. Resolves to nothing if none does.
   * @type {<T>(call: (token: string) => Promise<T>) => Promise<T | undefined>}
   */
  async ifKnown(call) {
    await this.#shared.sync();
    // One that was put aside is tried once more at each opening, and whenever the rest fail.
    const tokens = this.#tokens("kept", "aside");
    const lastResort = tokens.filter((token) => this.#refused.has(token));
    for (const token of [...tokens.filter((each) => !lastResort.includes(each)), ...lastResort]) {
      try {
        const answer = await call(token);
        this.#refused.delete(token);
        await this.#markUnlessLeft(token, "kept");
        return answer;
      } catch (error) {
        if (!hasCode(error, "unauthorized")) throw error;
        this.#refused.add(token);
        await this.#markUnlessLeft(token, "aside");
      }
    }
  }

  /** @type {<T>(call: (token: string) => Promise<T>) => Promise<T>} It makes a player if need be. */
  async asPlayer(call) {
    const answer = await this.ifKnown(call);
    if (answer) return answer;
    this.#signingUp ??= this.#signUp().finally(() => {
      this.#signingUp = undefined;
    });
    await this.#signingUp;
    return call(String(this.token));
  }

  async #signUp() {
    if (this.token) return;
    const { token } = await this.#api.createPlayer();
    await this.#shared.sync();
    if (!this.token) await this.mark(token, "kept"); // another tab may have been quicker
  }

  /** @type {(token: string, state: TokenSlot["state"]) => Promise<void>} */
  async #markUnlessLeft(token, state) {
    if (this.stateOf(token) !== "left") await this.mark(token, state);
  }

  /** @returns {Slots} */
  get #slots() {
    return this.#shared.values.get(PLAYER) ?? {};
  }

  /** @type {(...states: string[]) => string[]} */
  #tokens(...states) {
    const names = Object.keys(this.#slots).filter((name) => states.includes(this.get(name)?.state));
    names.sort().sort((a, b) => this.get(a).rank - this.get(b).rank);
    return names.map((name) => name.slice("token ".length));
  }
}

/**
 * Call in the device's time zone, or at its offset if the engine or the service lacks the name.
 * @type {<T>(call: (tz: string) => Promise<T>) => Promise<T>}
 */
export async function inZone(call) {
  const name = globalThis.Intl?.DateTimeFormat().resolvedOptions().timeZone;
  const offset = new Date().toTimeString().slice(12, 17); // "09:30:00 GMT+0530"
  return call(name || offset).catch((error) => {
    if (error instanceof ApiError && error.message.startsWith("tz:")) return call(offset);
    throw error;
  });
}
