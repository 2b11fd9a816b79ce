// Dates, time zones, and the service's clock.

import { ApiError } from "./api.js";

/**
 * @import {ClockApi, Daily} from "./api.js"
 * @import {SharedStorage} from "./storage.js"
 */

export const DAY_MS = 86_400_000;
const SLACK_MS = 60_000; // more than a request takes, or than a clock is corrected to keep good time
const OFFSET = /^(?:(?:utc|gmt)(?=.{3}:))?([+-])(\d\d)(?::?([0-5]\d))?$/i;
const SEND_A_ZONE =
  "Send an IANA time zone, such as Europe/London, or an offset from -12:00 to +14:00, like +05:30.";

/**
 * Formats a time as the API does, in whole seconds.
 * @type {(ms: number) => string}
 */
export const timeOf = (ms) => new Date(ms).toISOString().replace(/\.\d+/, "");

/** @type {(date: string, days: number) => string} */
export const shifted = (date, days) => timeOf(Date.parse(date) + days * DAY_MS).slice(0, 10);

export class ServiceTime {
  #store;
  #api;

  /**
   * @param {SharedStorage} store
   * @param {ClockApi} api
   */
  constructor(store, api) {
    this.#store = store;
    this.#api = api;
  }

  /** @returns {Daily | undefined} */
  get today() {
    return this.#store.get("today")?.daily;
  }

  now() {
    const { aheadMs = 0 } = this.#store.get("today") ?? {};
    return this.#wasClockPutBack ? Date.now() : Date.now() + aheadMs;
  }

  /** The offset must go for good, or it would come back once the clock had caught up. */
  dropStaleOffset() {
    if (this.#wasClockPutBack) this.#store.set("today", { daily: this.today });
  }

  /** Whether the device's clock is earlier than when the offset from the service's was measured. */
  get #wasClockPutBack() {
    const { askedAt = 0 } = this.#store.get("today") ?? {};
    return Date.now() <= askedAt - SLACK_MS;
  }

  async fetch() {
    let today = await this.#ask();
    // If the device slept while it asked, the answer says nothing of its clock.
    if (Date.now() - today.askedAt > SLACK_MS) today = await this.#ask();
    await this.#store.set("today", today);
  }

  async #ask() {
    let askedAt = 0;
    const onSend = () => {
      askedAt = Date.now();
    };
    const daily = await inZone((tz) => this.#api.getDaily(tz, { onSend }));
    const serviceTime = Date.parse(daily.now);
    const aheadMs = Number.isNaN(serviceTime) ? 0 : serviceTime - askedAt;
    return { daily, askedAt, aheadMs };
  }
}

/**
 * Calls with the chosen time zone, or else with the device's zone or, failing that, its offset.
 * @type {<T>(call: (tz: string) => Promise<T>, chosen?: string) => Promise<T>}
 */
export async function inZone(call, chosen = undefined) {
  if (chosen != null) return call(chosen);
  const name = globalThis.Intl?.DateTimeFormat().resolvedOptions().timeZone;
  const offset = new Date().toTimeString().slice(12, 17); // "09:30:00 GMT+0530"
  return call(name || offset).catch((error) => {
    if (error.field === "tz") return call(offset);
    throw error;
  });
}

/**
 * The date in that zone, or else on the device.
 * @type {(ms: number, tz?: string) => string}
 */
export function dateIn(ms, tz = undefined) {
  if (tz == null) return timeOf(ms - new Date(ms).getTimezoneOffset() * 60_000).slice(0, 10);
  const [, sign, hours, minutes = 0] = String(tz).match(OFFSET) ?? [];
  if (!sign) return dateInNamedZone(ms, tz);
  const hoursFromUtc = Number(hours) + Number(minutes) / 60;
  const hoursAhead = sign === "-" ? -hoursFromUtc : hoursFromUtc;
  if (hoursAhead < -12 || hoursAhead > 14) throw ApiError.invalid("tz", SEND_A_ZONE);
  return timeOf(ms + hoursAhead * 3_600_000).slice(0, 10);
}

/** @type {(ms: number, timeZone: string) => string} */
function dateInNamedZone(ms, timeZone) {
  try {
    const written = new Date(ms).toLocaleDateString("en-US", { timeZone });
    const [month, day, year] = written.split("/").map(Number);
    return timeOf(Date.UTC(year, month - 1, day)).slice(0, 10);
  } catch {
    throw ApiError.invalid("tz", SEND_A_ZONE);
  }
}
