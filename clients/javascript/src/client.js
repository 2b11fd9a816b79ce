// The Clock Solitaire client: instant, offline and exactly once. public.ts describes each member.

import { ApiError } from "./api.js";
import { ConnectionStatus, Listeners, within } from "./connection.js";
import { Dealer } from "./dealer.js";
import { SavedGames } from "./games.js";
import { mergeSlots, Player } from "./player.js";
import { fileNameOf } from "./rules.js";
import { merge, needsDelivery } from "./state.js";
import { defaultStorage, keysOrNone, PLAYER, SharedStorage } from "./storage.js";

/**
 * @import {Day, Deal} from "./api.js"
 * @import {Client as PublicClient, ClientOptions, ClientState, KeyValueStorage} from "./public.js"
 * @import {Identity} from "./types.js"
 */

export { ApiError };

const LAST_TAPS_MS = 3000;
const LOOK_MS = 2000; // for other tabs' writes, where no event tells of them
const RETRY_MS = 30_000; // for a refused token, a stale record or a lost connection
const OLD_FORMATS = /^clock(-3 |:token|:game|:play:)/;
/** @type {Identity} */
const GUEST = { name: "guest", makePlayer: (shared, status) => new Player(shared, status) };

/** @type {(options: ClientOptions) => Promise<PublicClient>} */
export async function openClient({ url, storage = defaultStorage(), fetch, user }) {
  if (typeof url !== "string") throw new TypeError("url must be the service's address.");
  const identity = user ? (await import("./user.js")).identityOf(user, fetch) : GUEST;
  return new Client({ url, storage, fetch }, identity).open();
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
  #options;
  #status;
  #shared;
  #player;
  #parts;
  #games;
  #dealer;

  /** @param {ClientOptions & {storage: KeyValueStorage | null}} options @param {Identity} identity */
  constructor(options, identity) {
    const status = new ConnectionStatus(options.url, options.fetch, () => this.#onChange());
    this.url = status.api.url;
    const shared = new SharedStorage(
      options.storage,
      `clock-4 ${this.url} ${identity.name} `,
      (name, a, b) => (name === PLAYER ? mergeSlots(a, b) : merge(a, b)),
      (name) => this.#onChange(name),
    );
    this.#options = { ...options, identity };
    this.#status = status;
    this.#shared = shared;
    this.#player = identity.makePlayer(shared, status);
    this.#parts = { api: status.api, status, shared, player: this.#player };
    this.#games = new SavedGames(this.#parts);
    this.#dealer = new Dealer(this.#parts, this.#games);
    /** @type {ClientState} */
    this.state = this.#snapshot();
  }

  async open() {
    const { storage, identity } = this.#options;
    const keys = storage ? await keysOrNone(storage) : [];
    await this.#look();
    if (storage && identity === GUEST && keys.some((key) => OLD_FORMATS.test(key))) {
      const { migrate } = await import("./migration.js");
      await migrate(storage, this.#shared, this.#player, this.#status);
    }
    this.#timers = [setInterval(this.#look, LOOK_MS), setInterval(this.#retry, RETRY_MS)];
    for (const timer of this.#timers) Object(timer).unref?.(); // so that a script in Node can end
    globalThis.addEventListener?.("storage", this.#onStorageEvent);
    return Object.assign(this, this.state);
  }

  /** Vue wraps a plain object in a Proxy, which cannot read private fields. A tag prevents that. */
  get [Symbol.toStringTag]() {
    return "Client";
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

  plays() {
    return this.#games.ofPlayer().map((state) => this.#games.playOf(state));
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

  /** @type {PublicClient["checkToken"]} */
  checkToken = async (token) => (await this.#account()).checkToken(token);
  /** @type {PublicClient["useToken"]} */
  useToken = async (token, options) => (await this.#account()).useToken(token, options);
  /** @type {PublicClient["signOut"]} */
  signOut = async (options) => (await this.#account()).signOut(options);
  deletePlayer = async () => (await this.#account()).deletePlayer();

  async mergeGuest() {
    const guest = await new Client(this.#options, GUEST).open();
    return (await this.#account()).mergeGuest(await guest.#account());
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

  /** @returns {Promise<import("./account.js").Account>} */
  async #account() {
    const { Account } = await import("./account.js");
    return new Account(this, this.#parts, this.#games, this.#options.storage);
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
    if (!this.state.today || this.#status.isOutOfReach) this.refresh();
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
    if (names.some((each) => next[each] !== before[each]))
      Object.assign(this, next, { state: next });
    if (next.undelivered < before.undelivered && this.#player.owner) {
      this.#deliveries.made++;
      if (next.undelivered === 0) this.refresh();
    }
    if (name || this.state !== before) this.#listeners.call(this.state);
  }

  /** @returns {ClientState} */
  #snapshot() {
    const { token, record, today } = this.#player;
    const { connection, error } = this.#status;
    const { undelivered } = this.#games;
    return {
      token,
      record,
      today,
      connection,
      error,
      storageTrouble: this.#shared.trouble,
      undelivered,
    };
  }
}
