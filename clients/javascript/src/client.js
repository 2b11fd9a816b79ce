// The Clock Solitaire client: instant, offline and exactly once. public.ts describes each member.

import { ApiError } from "./api.js";
import { ConnectionStatus, hasCode, Listeners, within } from "./connection.js";
import { Dealer } from "./dealer.js";
import { SavedGames } from "./games.js";
import { mergeSlots, Player } from "./player.js";
import { fileNameOf } from "./rules.js";
import { merge, needsDelivery } from "./state.js";
import { defaultStorage, keysOrNone, PLAYER, SharedStorage } from "./storage.js";

/**
 * @import {Day, Deal} from "./api.js"
 * @import {Client as PublicClient, ClientOptions, ClientState, KeyValueStorage} from "./public.js"
 */

export { ApiError };

const LAST_TAPS_MS = 3000;
const LOOK_MS = 2000; // for other tabs' writes, where no event tells of them
const RETRY_MS = 30_000; // for a refused token, a stale record or a lost connection

/** @type {(options: ClientOptions) => Promise<PublicClient>} */
export async function openClient({ url, storage = defaultStorage(), fetch }) {
  if (typeof url !== "string") throw new TypeError("url must be the service's address.");
  const keys = storage ? await keysOrNone(storage) : [];
  const client = new Client(url, storage, fetch);
  await client.open(storage, keys);
  return client;
}

class Client {
  /** @type {Listeners<[ClientState]>} */
  #listeners = new Listeners();
  /** @type {ReturnType<typeof setInterval>[]} */
  #timers = [];
  #refreshing = Promise.resolve();
  /** @type {Promise<void> | undefined} */
  #nextRefresh;
  /** The record is stale while it has been fetched after fewer deliveries than there have been. */
  #deliveries = { made: 0, inRecord: 0 };
  #status;
  #shared;
  #player;
  #games;
  #dealer;

  /** @param {string} url @param {KeyValueStorage | null} storage @param {typeof globalThis.fetch} [fetch] */
  constructor(url, storage, fetch) {
    this.#status = new ConnectionStatus(url, fetch, () => this.#onChange());
    this.url = this.#status.api.url;
    this.#shared = new SharedStorage(
      storage,
      `clock-4 ${this.url} guest `,
      (name, a, b) => (name === PLAYER ? mergeSlots(a, b) : merge(a, b)),
      (name) => this.#onChange(name),
    );
    this.#player = new Player(this.#shared, this.#status.api);
    const parts = {
      api: this.#status.api,
      status: this.#status,
      shared: this.#shared,
      player: this.#player,
    };
    this.#games = new SavedGames(parts);
    this.#dealer = new Dealer(parts, this.#games);
    /** @type {ClientState} */
    this.state = this.#snapshot();
  }

  /** @type {(storage: KeyValueStorage | null, keys: readonly string[]) => Promise<void>} */
  async open(storage, keys) {
    await this.#look();
    if (
      storage &&
      keys.some(
        (key) => /^clock:(token|game|play:)/.test(key) || key.startsWith(`clock-3 ${this.url} `),
      )
    ) {
      const { migrate } = await import("./migration.js");
      await migrate(storage, this.#shared, this.#player, this.#status);
    }
    this.#timers = [setInterval(this.#look, LOOK_MS), setInterval(this.#retry, RETRY_MS)];
    for (const timer of this.#timers) Object(timer).unref?.(); // so that a script in Node can end
    globalThis.addEventListener?.("storage", this.#onStorageEvent);
  }

  /** Vue wraps a plain object in a Proxy, which cannot read private fields. A tag prevents that. */
  get [Symbol.toStringTag]() {
    return "Client";
  }

  get token() {
    return this.#player.token;
  }

  get record() {
    return this.#player.record;
  }

  get today() {
    return this.#player.today;
  }

  get connection() {
    return this.#status.connection;
  }

  get error() {
    return this.#status.error;
  }

  get storageTrouble() {
    return this.#shared.trouble;
  }

  get undelivered() {
    return this.#games.undelivered;
  }

  now() {
    return this.#player.now();
  }

  /** @type {(listener: (state: ClientState) => void) => () => void} */
  subscribe = (listener) => this.#listeners.add(listener, this.state);

  /** @type {(card: string, format?: "svg" | "png") => string} */
  cardImage(card, format = "svg") {
    return `${this.url}/pictures/cards/${fileNameOf(card)}.${format}`;
  }

  /** @param {Deal} [deal] @param {string} [title] */
  newGame(deal = {}, title = undefined) {
    return this.#dealer.newGame(deal, title).then(this.#afterDeal);
  }

  /** @param {Day} [day] */
  daily(day = {}) {
    return this.#dealer.daily(day).then(this.#afterDeal);
  }

  /** @param {string} [id] */
  resume(id) {
    return this.#dealer.resume(id);
  }

  /** @param {string} [id] */
  saved(id) {
    const state = this.#games.find(id);
    return state && this.#games.playOf(state);
  }

  games() {
    return this.#dealer.list();
  }

  refresh() {
    // One at a time, so that an old answer cannot replace a newer one.
    this.#nextRefresh ??= this.#refreshing.then(() => {
      this.#nextRefresh = undefined;
      return this.#fetchRecord();
    });
    this.#refreshing = this.#nextRefresh;
    return this.#refreshing;
  }

  /** @param {string} token */
  async checkToken(token) {
    await this.#status.api.listPlayerGames({ token: encodeURIComponent(token) || "?" });
  }

  /** @param {string} token */
  async useToken(token) {
    await this.checkToken(token);
    await this.#player.switchTo(token);
  }

  async deletePlayer() {
    const { token } = this;
    if (!token) return;
    await this.#status.api.deletePlayer({ token }).catch((error) => {
      if (!hasCode(error, "unauthorized")) throw error; // a retry finds the player deleted
    });
    await this.#player.switchTo(undefined);
    await this.#player.set("record", undefined);
  }

  async flush() {
    await this.#sendAll();
    if (this.#isRecordStale) await this.#refreshing;
    if (this.#isRecordStale) await this.refresh();
  }

  async close() {
    await this.#shared.sync();
    if (!this.#shared.isSaved) await within(LAST_TAPS_MS, this.#sendAll()).catch(() => {});
    for (const timer of this.#timers) clearInterval(timer);
    globalThis.removeEventListener?.("storage", this.#onStorageEvent);
    this.#status.close();
    await this.#shared.sync();
    return this.#shared.isSaved || !this.#shared.plays().some(needsDelivery);
  }

  get #isRecordStale() {
    return this.#deliveries.inRecord < this.#deliveries.made;
  }

  async #sendAll() {
    const { outbox } = this.#games;
    await this.#shared.sync();
    await outbox.until(() => !this.#shared.plays().some((state) => outbox.hasWork(state)));
  }

  /** @type {<T>(play: T) => T} Learns the service's clock, or finds that the service is back. */
  #afterDeal = (play) => {
    if (!this.today || this.#status.isOutOfReach) this.refresh();
    return play;
  };

  async #fetchRecord() {
    const { made } = this.#deliveries;
    const [record] = await Promise.allSettled([
      this.#games.fetchRecord(),
      this.#player.fetchToday(),
    ]);
    if (record.status === "fulfilled") this.#deliveries.inRecord = made;
  }

  #look = async () => {
    await this.#shared.sync({ thoroughly: true });
    this.#games.prune();
  };

  #onStorageEvent = () => this.#shared.sync();

  #retry = () => {
    this.#player.forgetRefusals();
    this.#onChange();
    if (this.#isRecordStale || this.#status.isOutOfReach) this.refresh();
  };

  /** @param {string} [name] The saved value that has changed, if one has. */
  #onChange(name) {
    if (name && name !== PLAYER) this.#games.update(name);
    this.#games.outbox.send();
    const before = this.state;
    const next = this.#snapshot();
    const names = /** @type {(keyof ClientState)[]} */ (Object.keys(next));
    if (names.some((each) => next[each] !== before[each])) this.state = next;
    if (next.undelivered < before.undelivered) {
      this.#deliveries.made++;
      if (next.undelivered === 0) this.refresh();
    }
    if (name || this.state !== before) this.#listeners.call(this.state);
  }

  /** @returns {ClientState} */
  #snapshot() {
    const { token, record, today, connection, error, storageTrouble, undelivered } = this;
    return { token, record, today, connection, error, storageTrouble, undelivered };
  }
}
