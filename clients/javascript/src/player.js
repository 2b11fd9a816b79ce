// Who is playing, and the service's latest word on their record and on today's date.

import { ApiError } from "./api.js";
import { hasCode } from "./connection.js";
import { timeOf } from "./state.js";
import { PLAYER } from "./storage.js";

/**
 * @import {ClockApi, Daily} from "./api.js"
 * @import {SharedStorage} from "./storage.js"
 * @import {DailySlot, RecordSlot, Slots, TokenSlot} from "./types.js"
 */

const MOST_DAILIES = 60; // the service believes no deal that is older than 60 days

/** @type {(a: Slots, b: Slots) => Slots} */
export function mergeSlots(a, b) {
  const later = Object.entries(b).filter(([name, slot]) => slot.at > (a[name]?.at ?? 0));
  const merged = { ...a, ...Object.fromEntries(later) };
  const dailies = Object.keys(merged).filter((name) => name.startsWith("daily "));
  for (const name of dailies.sort().slice(0, -MOST_DAILIES)) delete merged[name];
  return merged;
}

export class Player {
  /** @type {Set<string | undefined>} Tokens that have had a 401 lately. */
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

  /** Whom a game that is dealt on the device counts for. A refused token may yet work again. */
  get owner() {
    return this.token ?? this.#tokens("aside")[0];
  }

  get record() {
    /** @type {RecordSlot | undefined} */
    const saved = this.get("record");
    return saved?.owner === this.token ? saved?.player : undefined;
  }

  /** @returns {Daily | undefined} */
  get today() {
    return this.get("today")?.daily;
  }

  now() {
    return Date.now() + (this.get("today")?.aheadMs ?? 0);
  }

  async fetchToday() {
    // Not the time when the answer is read: a device that slept meanwhile would stay in yesterday.
    const askedAt = Date.now();
    const daily = await inZone(this.#api.getDaily);
    await this.set("today", { daily, aheadMs: Date.parse(daily.now) - askedAt || 0 });
  }

  /** @returns {DailySlot[]} */
  dailies() {
    const names = Object.keys(this.#slots).filter((name) => name.startsWith("daily "));
    return names.map((name) => this.get(name));
  }

  /** @param {DailySlot} daily */
  noteDaily(daily) {
    const name = `daily ${daily.date} ${daily.owner}`;
    const wouldBeKept = name in mergeSlots(this.#slots, { [name]: { at: 1, value: daily } });
    if (wouldBeKept && !this.get(name)) this.set(name, daily);
  }

  /** @param {string} [owner] */
  hasLeft(owner) {
    return this.stateOf(owner) === "left";
  }

  /** @param {string} [owner] */
  isRefused(owner) {
    return this.#refused.has(owner);
  }

  /** Lets each refused token be tried again, in case the service's data has been restored. */
  forgetRefusals() {
    this.#refused.clear();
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

  /** Leaves every token except the one given. @param {string} [token] */
  async switchTo(token) {
    const others = this.#tokens("kept", "aside").filter((each) => each !== token);
    if (token) await this.mark(token, "kept");
    await Promise.all(others.map((each) => this.mark(each, "left")));
  }

  /**
   * Calls with that owner's token, and notes whether the service knows the token.
   * @type {<T>(owner: string | undefined, call: (token?: string) => Promise<T>) => Promise<T>}
   */
  async as(owner, call) {
    try {
      const answer = await call(owner);
      this.#refused.delete(owner);
      await this.#markUnlessLeft(owner, "kept");
      return answer;
    } catch (error) {
      if (hasCode(error, "unauthorized")) {
        this.#refused.add(owner);
        await this.#markUnlessLeft(owner, "aside");
      }
      throw error;
    }
  }

  /**
   * Calls with the oldest token that works. Resolves to nothing if no token works.
   * @type {<T>(call: (token: string, owner: string) => Promise<T>) => Promise<T | undefined>}
   */
  async ifKnown(call) {
    await this.#shared.sync();
    const tokens = this.#tokens("kept", "aside");
    tokens.sort((a, b) => Number(this.isRefused(a)) - Number(this.isRefused(b)));
    for (const token of tokens) {
      try {
        return await this.as(token, () => call(token, token));
      } catch (error) {
        if (!hasCode(error, "unauthorized")) throw error;
      }
    }
  }

  /** @type {<T>(call: (token: string, owner: string) => Promise<T>) => Promise<T>} It makes a player if need be. */
  async asPlayer(call) {
    const answer = await this.ifKnown(call);
    if (answer) return answer;
    await this.#signUpOnce();
    const token = String(this.token);
    return call(token, token);
  }

  async signUpIfNew() {
    await this.#shared.sync();
    if (!this.owner) await this.#signUpOnce();
  }

  #signUpOnce() {
    this.#signingUp ??= this.#signUp().finally(() => {
      this.#signingUp = undefined;
    });
    return this.#signingUp;
  }

  async #signUp() {
    if (this.token) return;
    const { token } = await this.#api.createPlayer();
    await this.#shared.sync({ thoroughly: true });
    if (!this.token) await this.mark(token, "kept"); // another tab may have been quicker
  }

  /** @type {(token: string | undefined, state: TokenSlot["state"]) => Promise<void>} */
  async #markUnlessLeft(token, state) {
    if (token && !this.hasLeft(token)) await this.mark(token, state);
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
 * Calls with the chosen time zone, or else with the device's zone or, failing that, its offset.
 * @type {<T>(call: (tz: string) => Promise<T>, chosen?: string) => Promise<T>}
 */
export async function inZone(call, chosen = undefined) {
  if (chosen) return call(chosen);
  const name = globalThis.Intl?.DateTimeFormat().resolvedOptions().timeZone;
  const offset = new Date().toTimeString().slice(12, 17); // "09:30:00 GMT+0530"
  return call(name || offset).catch((error) => {
    if (error instanceof ApiError && error.message.startsWith("tz:")) return call(offset);
    throw error;
  });
}

/** @type {(ms: number, tz?: string) => string} The date in that zone, or else on the device. */
export function dateIn(ms, tz = undefined) {
  const [, sign, hours, minutes = 0] = tz?.match(/^(?:utc|gmt)?([+-])(\d\d):?(\d\d)?$/i) ?? [];
  if (tz && !sign) return dateInNamedZone(ms, tz);
  const ahead = sign
    ? Number(`${sign}1`) * (Number(hours) * 60 + Number(minutes))
    : -new Date(ms).getTimezoneOffset();
  return timeOf(ms + ahead * 60_000).slice(0, 10);
}

/** @type {(ms: number, timeZone: string) => string} */
function dateInNamedZone(ms, timeZone) {
  const [month, day, year] = new Date(ms)
    .toLocaleDateString("en-US", { timeZone })
    .split("/")
    .map(Number);
  return timeOf(Date.UTC(year, month - 1, day)).slice(0, 10);
}
