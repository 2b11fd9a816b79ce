// The Clock Solitaire client: instant, offline and exactly once. public.ts describes each member.

import { Account } from "./account.js";
import { ApiError } from "./api.js";
import { ConnectionStatus, Listeners, within } from "./connection.js";
import * as dealer from "./dealer.js";
import { Delivery } from "./delivery.js";
import { SavedGames } from "./games.js";
import { Identity } from "./identity.js";
import { defaultStorage, keysOrNone } from "./keys.js";
import { Play } from "./play.js";
import { Repair } from "./repair.js";
import { fileNameOf } from "./rules.js";
import { snapshot } from "./snapshot.js";
import { merge } from "./state.js";
import { SharedStorage } from "./storage.js";
import { ServiceTime } from "./time.js";
import { nameOf, UserIdentity } from "./user.js";

/**
 * @import {Day, Deal} from "./api.js"
 * @import {Client as PublicClient, ClientOptions, ClientState} from "./public.js"
 * @import {State} from "./types.js"
 */

export { ApiError };

const LAST_TAPS_MS = 3000;
const DATE_MS = 1000; // for midnight, and the streak's deadlines
const LOOK_MS = 2000; // for other tabs' writes, where no event tells of them
const RETRY_MS = 30_000; // for a refused token, a stale record or a lost connection
const OLD_FORMATS = /^clock(-[34] |:token|:game|:play:)/;

/** @type {(options: ClientOptions) => Promise<PublicClient>} */
export async function openClient({ url, storage = defaultStorage(), fetch, user }) {
  if (typeof url !== "string") throw new TypeError("url must be the service's address.");
  const client = await new Client({ url, storage, fetch, user }).load();
  return client.start();
}

class Client {
  /** @type {Listeners<[ClientState]>} */
  #listeners = new Listeners();
  /** @type {Map<string, Play>} */
  #plays = new Map();
  /** @type {ReturnType<typeof setInterval>[]} */
  #timers = [];
  #wasInTrouble = false;
  #options;
  #parts;
  #repair;
  #delivery;
  #account;

  /** @param {ClientOptions & Required<Pick<ClientOptions, "storage">>} options */
  constructor(options) {
    const { url, storage, fetch, user } = options;
    const status = new ConnectionStatus(url, fetch, () => this.#onChange());
    const { api } = status;
    const store = new SharedStorage(
      storage,
      `clock-5 ${api.url} ${user ? nameOf(user) : "guest"} `,
      (a, b) => (a.copy ? merge(a, b) : b.at > a.at ? b : a),
      (names) => this.#onChange(names),
    );
    const time = new ServiceTime(store, api);
    const identity = user ? new UserIdentity(store, status, user) : new Identity(store, status);
    const parts = { api, status, store, time, identity };
    identity.onRecover = () => this.refresh();
    this.url = api.url;
    this.#options = options;
    this.#parts = { ...parts, games: new SavedGames(parts) };
    this.#repair = new Repair(this.#parts);
    this.#delivery = new Delivery(this.#parts, this.#repair);
    this.#account = new Account(this.#parts, this.#delivery, this.#repair);
    this.state = snapshot(this.#parts, this.#delivery);
  }

  async load() {
    const { storage } = this.#options;
    const { store, identity, games } = this.#parts;
    const keys = await keysOrNone(storage);
    await store.sync({ thoroughly: true });
    if (storage && keys.some((key) => OLD_FORMATS.test(key))) {
      const { migrate } = await import("./migration.js");
      await migrate(storage, this.#parts);
    }
    // If the token's own entry was damaged, a play still has the token.
    const owner = games.all()[0]?.owner;
    const isTokenLost = store.trouble === "damaged" && !this.#options.user && !identity.token;
    if (isTokenLost && owner) await identity.saveToken(owner, "migrated");
    return this;
  }

  start() {
    this.#timers = [
      setInterval(() => this.#onChange(), DATE_MS),
      setInterval(this.#look, LOOK_MS),
      setInterval(this.#retry, RETRY_MS),
    ];
    for (const timer of this.#timers) Object(timer).unref?.(); // so that a script in Node can end
    globalThis.addEventListener?.("storage", this.#onStorageEvent);
    if (this.#parts.identity.owner) this.refresh();
    this.#delivery.send();
    return Object.assign(this, this.state);
  }

  /** Vue wraps a plain object in a Proxy, which cannot read private fields. A tag prevents that. */
  get [Symbol.toStringTag]() {
    return "Client";
  }

  now() {
    return this.#parts.time.now();
  }

  /** @type {(listener: (state: ClientState) => void) => () => void} */
  subscribe = (listener) => this.#listeners.add(listener, this.state);

  /** @type {(card: string, format?: "svg" | "png") => string} */
  cardImage(card, format = "svg") {
    return `${this.url}/pictures/cards/${fileNameOf(card)}.${format}`;
  }

  /** @param {Deal} [deal] @param {string} [title] */
  newGame(deal = {}, title = undefined) {
    return dealer.newGame(this.#parts, deal, title).then(this.#open);
  }

  /** @param {Day} [day] */
  daily(day = {}) {
    return dealer.daily(this.#parts, day).then(this.#open);
  }

  /** @param {string} [id] */
  async resume(id) {
    await this.#parts.store.sync();
    const saved = this.#parts.games.find(id);
    if (saved && saved.served.status !== "gone") {
      this.#playOf(saved).refresh();
      return id ? this.#open(saved) : this.#playOf(saved);
    }
    const fetched = id ? await dealer.fetchGame(this.#parts, id) : undefined;
    return fetched && this.#open(fetched);
  }

  /** @param {string} [id] */
  saved(id) {
    const state = this.#parts.games.find(id);
    return state && this.#playOf(state);
  }

  plays() {
    return this.#parts.games.ofPlayer().map(this.#playOf);
  }

  async games() {
    const listed = await dealer.listGames(this.#parts);
    const unlisted = this.#parts.games.ofPlayer().filter(({ served: { status, game } }) => {
      if (!listed) return status !== "gone";
      return status === "undealt" && !listed.some(({ date }) => date && date === game.date);
    });
    return [...unlisted.map((state) => this.#playOf(state).game), ...(listed ?? [])];
  }

  async refresh() {
    await Promise.allSettled([this.#repair.run(), this.#parts.time.fetch()]);
    this.#delivery.send();
  }

  /** @type {PublicClient["checkToken"]} */
  checkToken = (token) => this.#account.checkToken(token);
  /** @type {PublicClient["signOut"]} */
  signOut = ({ discard = false } = {}) => this.#account.signOut(discard);

  /** @type {PublicClient["useToken"]} */
  useToken = async (token, { merge = false } = {}) => {
    if (this.#options.user) throw new TypeError("A signed-in user takes no other token.");
    await this.#account.useToken(token, merge);
  };

  deletePlayer = () => this.#account.deletePlayer();

  hasGuest() {
    return this.#withGuest(async (guest) => {
      const { identity, games } = guest.#parts;
      const { random, winnable, daily } = identity.record ?? {};
      const hasTapped = games.ofPlayer().some(({ copy }) => copy.furthest > 0);
      return Boolean(
        identity.token && (hasTapped || random?.played || winnable?.played || daily?.played),
      );
    });
  }

  async mergeGuest() {
    if (!this.#options.user) return false;
    return this.#withGuest((guest) => this.#account.mergeGuest(guest.#account));
  }

  async flush() {
    const delivery = this.#delivery;
    do {
      await delivery.until(() => delivery.isIdle);
      await this.#repair.latest;
      if (this.#repair.isStale) await this.refresh();
    } while (!delivery.isIdle);
  }

  async close() {
    const { store, status } = this.#parts;
    const delivery = this.#delivery;
    await store.sync();
    const sendAll = () => delivery.until(() => delivery.isIdle);
    if (!store.isSaved) await within(LAST_TAPS_MS, sendAll()).catch(() => {});
    for (const timer of this.#timers) clearInterval(timer);
    globalThis.removeEventListener?.("storage", this.#onStorageEvent);
    status.close();
    await store.sync();
    return store.isSaved || delivery.waiting().length === 0;
  }

  /** @type {<T>(act: (guest: Client) => Promise<T>) => Promise<T>} */
  async #withGuest(act) {
    const guest = await new Client({ ...this.#options, user: undefined }).load();
    return act(guest).finally(() => guest.close());
  }

  /** @type {(state: State) => Promise<Play>} */
  #open = async (state) => {
    const { games, status, time } = this.#parts;
    const saving = games.putAsLatest(state);
    const play = this.#playOf(games.get(state.id) ?? state);
    await saving;
    this.#delivery.send();
    // This learns the service's clock, or finds that the service is back.
    if (!time.today || status.isOutOfReach) this.refresh();
    return play;
  };

  /** @type {(state: State) => Play} */
  #playOf = (state) => {
    const play = this.#plays.get(state.id) ?? new Play(state, this.#host());
    this.#plays.set(state.id, play);
    return play;
  };

  /** @returns {import("./play.js").Host} */
  #host() {
    const { store, games } = this.#parts;
    const { erasures } = store;
    return {
      hasPlayerLeft: () => erasures !== store.erasures,
      saveTap: (play, state, endsTheGame) => {
        this.#plays.set(play.id, play); // a front end may hold on to a play that has been pruned
        const saving = games.putAsLatest(state, endsTheGame);
        this.#delivery.send();
        return saving;
      },
      refresh: (state) => this.#delivery.check(state).catch(() => {}), // `connection` reports it
      share: (state) => this.#delivery.share(state),
    };
  }

  #look = async () => {
    await this.#parts.store.sync({ thoroughly: true });
    this.#parts.games.prune();
    // This sends what another tab has left. A tab that is in use sends its own taps.
    const isInUse = Math.abs(Date.now() - (this.#parts.games.find()?.tappedAt ?? 0)) < LOOK_MS;
    if (!isInUse) this.#delivery.send();
  };

  #onStorageEvent = () => this.#parts.store.sync();

  #retry = () => {
    if (this.#repair.isStale || this.state.connection === "lost") this.refresh();
  };

  /** @param {string[]} [names] The saved values that have changed. */
  #onChange(names = []) {
    const { games, status } = this.#parts;
    for (const name of names) {
      this.#plays.get(name)?.update(games.get(name));
      if (!games.get(name)) this.#plays.delete(name);
    }

    const before = this.state;
    const next = snapshot(this.#parts, this.#delivery, before);
    Object.assign(this, next, { state: next });
    // An outage may have been a failover or a restore.
    const hasRecovered = this.#wasInTrouble && !status.failure;
    this.#wasInTrouble = Boolean(status.failure) && status.connection !== "ok";
    if (hasRecovered) this.#repair.isStale = true;
    if (hasRecovered && !this.#repair.isFetching) this.refresh();
    const hasDelivered = before.undelivered > 0 && next.undelivered === 0;
    if (hasDelivered) this.#repair.fetchRecord().catch(() => {});
    this.#delivery.wake();
    if (names.length > 0 || this.state !== before) this.#listeners.call(this.state);
  }
}
