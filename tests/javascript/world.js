// A seeded world for clients to live in: time, storage that lags, and a network that fails.

import { readFileSync } from "node:fs";
import { setImmediate as settled } from "node:timers/promises";
import { openClient } from "../../clients/javascript/src/client.js";
import { Model, problem } from "./model.js";

export const DEALS = JSON.parse(readFileSync(new URL("../../openapi/deals.json", import.meta.url)));
export const WINNABLE = DEALS[4].turned.split(" ");
export const SERVICE = "http://service.test";
const FAULTS = ["refused", "busy", "gateway", "portal", "dropped", "cut", "empty", "hung", "late"];
const never = new Promise(() => {});

export function seeded(seed) {
  let state = seed;
  return () => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
}

/** Making one takes over this process's timers, clock and chance, and removes what engines lack. */
export class World {
  now = 1_800_000_000_000;
  timers = new Set();
  faultRate = 0;
  isOffline = false;
  /** How far every device's clock is ahead of the service's. */
  clockAheadMs = 0;
  /** Each request's method and last path segment, as in "PUT progress". */
  requests = [];

  constructor(seed, turned = WINNABLE) {
    process.env.TZ = "UTC";
    this.random = seeded(seed);
    this.model = new Model(turned, () => this.now);
    Math.random = this.random;
    Date.now = () => this.now + this.clockAheadMs;
    globalThis.setTimeout = (act, ms) => this.#schedule({ act, at: this.now + ms });
    globalThis.setInterval = (act, every) => this.#schedule({ act, every, at: this.now + every });
    globalThis.clearTimeout = (timer) => this.timers.delete(timer);
    globalThis.clearInterval = globalThis.clearTimeout;
    const lacking = "crypto structuredClone AbortSignal AbortController Headers URLSearchParams";
    for (const name of lacking.split(" ")) delete globalThis[name];
  }

  below(limit) {
    return Math.floor(this.random() * limit);
  }

  pick(items) {
    return items[this.below(items.length)];
  }

  wait(ms) {
    return new Promise((wake) => setTimeout(wake, ms));
  }

  /** Let time pass until the promise settles. */
  async run(promise, patienceMs = 600_000) {
    let isPending = true;
    const result = promise.finally(() => {
      isPending = false;
    });
    result.catch(() => {});
    const giveUp = this.now + patienceMs;
    await settled();
    while (isPending) {
      let next;
      for (const timer of this.timers) if (!next || timer.at < next.at) next = timer;
      if (!next || next.at > giveUp) throw new Error("It never finished.");
      this.now = Math.max(this.now, Math.ceil(next.at));
      if (next.every) next.at += next.every;
      else this.timers.delete(next);
      next.act();
      await settled();
    }
    return result;
  }

  /** Time passes while the device sleeps, so none of its timers fires. */
  sleep(ms) {
    this.now += ms;
    for (const timer of this.timers) timer.at += ms;
  }

  pass(ms) {
    return this.run(this.wait(ms), ms + 1);
  }

  async fetch(url, { method, headers, body, onAnswer }) {
    const fault = this.random() < this.faultRate ? this.pick(FAULTS) : undefined;
    await this.wait(this.below(fault === "late" ? 15_000 : 60));
    if (this.isOffline || fault === "refused") throw new TypeError("Failed to fetch");
    if (fault === "busy")
      return response(503, JSON.stringify(problem(503, "store_unavailable").body), {
        "Retry-After": "1",
      });
    if (fault === "gateway") return response(this.pick([401, 404, 412, 502]), "<html>");
    if (fault === "portal")
      return response(200, this.pick(["<html>", "{}", '{"id": "a"}', "null"]));
    this.requests.push(`${method} ${url.match(/(\w+)(\?|$)/)[1]}`);
    const player = this.model.playerOf(headers);
    const answer = this.model.answer(method, url, headers, body);
    onAnswer?.({ method, url, player, body: JSON.parse(body ?? "{}") }, answer);
    const text = JSON.stringify(answer.body) ?? "";
    await this.wait(this.below(60));
    if (fault === "dropped") throw new TypeError("Failed to fetch");
    if (fault === "hung") return never;
    if (fault === "cut") return response(answer.status, text.slice(0, text.length / 2));
    return response(answer.status, fault === "empty" ? "" : text);
  }

  /** Has `answer` take each request whose address ends so. Returns a function that ends that. */
  intercept(ending, answer) {
    const { fetch } = this;
    this.fetch = (url, request) => {
      const send = () => fetch.call(this, url, request);
      return url.split("?")[0].endsWith(ending) ? answer(send, request) : send();
    };
    return () => Object.assign(this, { fetch });
  }

  #schedule(timer) {
    this.timers.add(timer);
    return timer;
  }
}

export function response(status, text, headers = {}) {
  const json = async () => JSON.parse(text);
  return { status, ok: status < 300, headers: { get: (name) => headers[name] ?? null }, json };
}

/** Its tabs share a storage, which is slow to answer, or else slow to show one tab another's write. */
export class Device {
  stored = new Map();
  tabs = [];
  /** If it is set, it is called with each of the device's requests, and the service's answer. */
  onAnswer;

  constructor(world, { slowMs = 0, lagMs = 0 } = {}) {
    Object.assign(this, { world, slowMs, lagMs });
  }

  /** `user` is an id. The site gives the token of whoever is `loggedIn`, and otherwise that user's. */
  async open({ url = SERVICE, user } = {}) {
    const { world } = this;
    const tab = new Tab(this);
    this.tabs.push(tab);
    const { onAnswer } = this;
    const fetch = (address, request) =>
      tab.unlessDead(() => world.fetch(address, { ...request, onAnswer }));
    const getToken = ({ id }) => {
      if (world.isOffline) throw new TypeError("Failed to fetch");
      return world.model.userToken(this.loggedIn ?? id);
    };
    const options = { url, storage: tab.storage, fetch, user: user && { id: user, getToken } };
    tab.client = await openClient(options);
    return tab;
  }

  async client(options) {
    return (await this.world.run(this.open(options))).client;
  }
}

class Tab {
  isDead = false;
  /** Each read, write and request is a step. */
  stepsToLive = Infinity;
  #inbox = [];

  constructor(device) {
    this.device = device;
    this.seen = new Map(device.stored);
    const step = (act) => this.unlessDead(act, device.slowMs);
    this.storage = {
      getAllKeys: () => step(() => [...this.#caughtUp().keys()]),
      getItem: (key) => step(() => (!device.isUnreadable && this.#caughtUp().get(key)) || null),
      setItem: (key, value) => step(() => this.#write(key, value)),
      removeItem: (key) => step(() => this.#write(key, undefined)),
    };
  }

  async unlessDead(act, slowMs = 0) {
    const { world } = this.device;
    if (slowMs) await world.wait(world.below(slowMs));
    this.#age();
    if (this.isDead) return never;
    try {
      return await act();
    } finally {
      this.#age();
      if (this.isDead) await never;
    }
  }

  #age() {
    this.stepsToLive--;
    if (this.stepsToLive < 0) this.isDead = true;
  }

  #write(key, value) {
    const { world, lagMs, stored, tabs } = this.device;
    if (this.device.isFull && value) throw new Error("QuotaExceededError");
    for (const map of [stored, this.seen]) change(map, key, value);
    for (const tab of tabs) {
      if (tab !== this) tab.#inbox.push({ key, value, at: world.now + world.below(lagMs) });
    }
  }

  #caughtUp() {
    while (this.#inbox[0]?.at <= this.device.world.now) {
      const { key, value } = this.#inbox.shift();
      change(this.seen, key, value);
    }
    return this.seen;
  }
}

function change(map, key, value) {
  if (value === undefined) map.delete(key);
  else map.set(key, value);
}

/** A world with one device, whose client has dealt one game. */
export async function begin() {
  const world = new World(1);
  const device = new Device(world);
  const { client } = await world.run(device.open());
  const play = await world.run(client.newGame());
  await world.pass(1000); // for the first refresh
  return { world, device, client, play, served: world.model.games.get(play.game.id) };
}
