// Who is playing, and the service's latest word on their record and on today's date.

import { ApiError, closedError } from "./api.js";
import { hasCode } from "./connection.js";
import { timeOf } from "./state.js";
import { PLAYER } from "./storage.js";

/**
 * @import {Daily} from "./api.js"
 * @import {ConnectionStatus} from "./connection.js"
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

  /** @param {SharedStorage} shared @param {ConnectionStatus} status */
  constructor(shared, status) {
    this.#shared = shared;
    this.#api = status.api;
  }

  /** Everyone whom this device's games may count for, oldest first. For a guest, each is a token. */
  get owners() {
    const names = Object.keys(this.#slots).filter((name) => name.startsWith("token "));
    names.sort().sort((a, b) => this.get(a).rank - this.get(b).rank);
    return names.map((name) => name.slice("token ".length));
  }

  /** The oldest owner whom the service has not refused. */
  get current() {
    return this.owners.find((owner) => this.stateOf(owner) === "kept");
  }

  /** Whom a game that is dealt on the device counts for. A refused token may yet work again. */
  get owner() {
    return this.current ?? this.owners[0];
  }

  get token() {
    return this.current;
  }

  get record() {
    /** @type {RecordSlot | undefined} */
    const saved = this.get("record");
    return saved?.owner === this.current ? saved?.player : undefined;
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

  /** Whether the current record should have this daily. @param {DailySlot} daily */
  owes(daily) {
    return daily.owner === this.current;
  }

  /** Whether that owner's data has been erased from this device. @param {string} [owner] */
  hasLeft(owner) {
    return Boolean(owner) && !this.stateOf(owner);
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

  /** @type {<T>(owner: string | undefined, call: (token?: string) => Promise<T>) => Promise<T>} */
  authorize(owner, call) {
    return call(owner);
  }

  /**
   * Calls with that owner's token, and notes whether the service knows the token.
   * @type {<T>(owner: string | undefined, call: (token?: string) => Promise<T>) => Promise<T>}
   */
  async as(owner, call) {
    try {
      const answer = await this.authorize(owner, call);
      await this.#noteAnswer(owner, "kept");
      return answer;
    } catch (error) {
      if (hasCode(error, "unauthorized")) await this.#noteAnswer(owner, "aside");
      throw error;
    }
  }

  /**
   * Calls with the oldest token that works. Resolves to nothing if no token works.
   * @type {<T>(call: (token?: string) => Promise<T>) => Promise<{answer: T, owner: string} | undefined>}
   */
  async ifKnown(call) {
    await this.#shared.sync();
    const owners = this.owners.sort(
      (a, b) => Number(this.isRefused(a)) - Number(this.isRefused(b)),
    );
    for (const owner of owners) {
      try {
        return { answer: await this.as(owner, call), owner };
      } catch (error) {
        if (!hasCode(error, "unauthorized")) throw error;
      }
    }
  }

  /**
   * As `ifKnown`, but it makes a new player if no token works.
   * @type {<T>(call: (token?: string) => Promise<T>) => Promise<{answer: T, owner: string}>}
   */
  async asPlayer(call) {
    const known = await this.ifKnown(call);
    if (known) return known;
    await this.#signUpOnce();
    const { owner } = this;
    return { answer: await this.as(owner, call), owner };
  }

  async signUpIfNew() {
    await this.#shared.sync();
    if (!this.owner) await this.#signUpOnce();
  }

  /** Resolves to the new owner. */
  async signUp() {
    return (await this.#api.createPlayer()).token;
  }

  #signUpOnce() {
    this.#signingUp ??= this.#signUpUnlessKnown().finally(() => {
      this.#signingUp = undefined;
    });
    return this.#signingUp;
  }

  async #signUpUnlessKnown() {
    if (this.current) return;
    const owner = await this.signUp();
    await this.#shared.sync({ thoroughly: true });
    if (!this.current) await this.mark(owner, "kept"); // another tab may have been quicker
  }

  /** @type {(owner: string | undefined, state: TokenSlot["state"]) => Promise<void>} */
  async #noteAnswer(owner, state) {
    await this.#shared.sync();
    if (this.hasLeft(owner)) throw closedError(); // a late answer must not be saved after a sign-out
    if (state === "kept") this.#refused.delete(owner);
    else this.#refused.add(owner);
    if (owner) await this.mark(owner, state);
  }

  /** @returns {Slots} */
  get #slots() {
    return this.#shared.values.get(PLAYER) ?? {};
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
