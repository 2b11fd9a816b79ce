// The client that a front end calls. public.ts describes each member, and sync.js has the loop that
// delivers the games.

import { Account } from "./account.js";
import { ApiError } from "./api.js";
import { ConnectionStatus, Listeners } from "./connection.js";
import * as dealer from "./dealer.js";
import { SavedGames } from "./games.js";
import { Identity } from "./identity.js";
import { Play } from "./play.js";
import { countResults } from "./record.js";
import { fileNameOf } from "./rules.js";
import { share } from "./sharing.js";
import { snapshot } from "./snapshot.js";
import { combine } from "./state.js";
import { SharedStorage } from "./storage.js";
import { defaultStorage, keysOrNone } from "./storage-kinds.js";
import { SyncLoop } from "./sync.js";
import { ServiceTime } from "./time.js";
import { nameOf, UserIdentity } from "./user.js";
import { Waiting } from "./waiting.js";

/**
 * @import {Day, Deal} from "./api.js"
 * @import {Client as PublicClient, ClientOptions, ClientState} from "./public.js"
 * @import {Parts, State} from "./types.js"
 * @typedef {ClientOptions & Required<Pick<ClientOptions, "storage">>} Options
 */

export { ApiError };

const TICK_MS = 1000; // for midnight, and the streak's deadlines
const OTHER_TABS_MS = 2000; // for other tabs' writes, where no event tells of them
const RETRY_MS = 30_000; // for a refused token, a failed repair or a lost connection
const OLD_FORMATS = /^clock(-[34] |:token|:game|:play:)/;

/** @type {(options: ClientOptions) => Promise<PublicClient>} */
export async function openClient({ url, storage = defaultStorage(), fetch, user }) {
  if (typeof url !== "string") throw new TypeError("url must be the service's address.");
  const client = await new Client({ url, storage, fetch, user }).load();
  return client.start();
}

/** @type {(options: Options, onChange: (names?: string[]) => void) => Parts} */
function makeParts({ url, storage, fetch, user }, onChange) {
  const status = new ConnectionStatus(url, fetch, onChange);
  const { api } = status;
  const prefix = `clock-5 ${api.url} ${user ? nameOf(user) : "guest"} `;
  const store = new SharedStorage(storage, prefix, combineValues, onChange);
  const time = new ServiceTime(store, api);
  const listOwners = () => [identity.owner, ...identity.guests.map((guest) => guest.token)];
  const games = new SavedGames(store, time, listOwners);
  const parts = { api, status, store, time, games };
  /** @type {Identity} */
  const identity = user ? new UserIdentity(parts, user) : new Identity(parts);
  return { ...parts, identity };
}

/**
 * Two tabs' copies of a play are combined. Of any other value, the later copy stands.
 * @type {(a: any, b: any) => unknown}
 */
function combineValues(a, b) {
  if (a.copy) return combine(a, b);
  return b.at > a.at ? b : a;
}

class Client {
  /** @type {Listeners<[ClientState]>} */
  #listeners = new Listeners();
  /** @type {Map<string, Play>} */
  #plays = new Map();
  /** @type {ReturnType<typeof setInterval>[]} */
  #timers = [];
  #options;
  #parts;
  #loop;
  #waiting;
  #account;

  /** @param {Options} options */
  constructor(options) {
    const parts = makeParts(options, (names) => this.#tellListeners(names));
    const loop = new SyncLoop(parts);
    parts.identity.onRecover = () => loop.requestRepair();
    parts.status.onEndOfOutage = () => loop.noteEndOfOutage();
    this.url = parts.api.url;
    this.#options = options;
    this.#parts = parts;
    this.#loop = loop;
    this.#waiting = new Waiting(parts, loop);
    this.#account = new Account(parts, this.#waiting);
    this.state = snapshot(parts, loop, this.#waiting);
  }

  /** Reads the saved data. */
  async load() {
    const { storage, user } = this.#options;
    const { store, identity, games, time } = this.#parts;
    const keys = await keysOrNone(storage);
    await store.sync({ thoroughly: true });
    if (storage && keys.some((key) => OLD_FORMATS.test(key))) {
      const { migrate } = await import("./migration.js");
      this.#loop.finishMigration = await migrate(storage, this.#parts);
    }
    // If the token's own entry was damaged, a play still has the token.
    const owner = games.all()[0]?.owner;
    const isTokenLost = store.trouble === "damaged" && !user && !identity.token;
    if (isTokenLost && owner) await identity.saveToken(owner, "migrated");
    time.dropStaleOffset();
    return this;
  }

  start() {
    this.#timers = [
      setInterval(this.#tick, TICK_MS),
      setInterval(this.#lookAtOtherTabs, OTHER_TABS_MS),
      setInterval(this.#retry, RETRY_MS),
    ];
    for (const timer of this.#timers) Object(timer).unref?.(); // so that a script in Node can end
    globalThis.addEventListener?.("storage", this.#onStorageEvent);
    if (this.#parts.identity.owner) this.refresh();
    this.#loop.run();
    return Object.assign(this, this.state);
  }

  /** Vue wraps a plain object in a Proxy, which cannot read private fields. A tag prevents that. */
  get [Symbol.toStringTag]() {
    return "Client";
  }

  now() {
    return this.#parts.time.now();
  }

  /** @type {PublicClient["subscribe"]} */
  subscribe = (listener) => {
    listener(this.state);
    return this.#listeners.add(listener);
  };

  /** @type {PublicClient["cardImage"]} */
  cardImage(card, format = "svg") {
    return `${this.url}/pictures/cards/${fileNameOf(card)}.${format}`;
  }

  /**
   * @param {Deal} [deal]
   * @param {string} [title]
   */
  newGame(deal = {}, title = undefined) {
    this.#parts.identity.lastGuestsError = undefined;
    return dealer.newGame(this.#parts, this.#loop, deal, title).then(this.#open);
  }

  /** @param {Day} [day] */
  daily(day = {}) {
    this.#parts.identity.lastGuestsError = undefined;
    return dealer.daily(this.#parts, day).then(this.#open);
  }

  /** @param {string} [id] */
  async resume(id) {
    await this.#parts.store.sync();
    const saved = this.#parts.games.find(id);
    if (saved && saved.served.status !== "gone") {
      this.#loop.requestComparison(saved.id);
      return id ? this.#open(saved) : this.#playOf(saved);
    }
    if (!id) return undefined;
    const fetched = await dealer.fetchGame(this.#parts, id);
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
      const isDateListed = listed.some(({ date }) => date && date === game.date);
      return status === "undealt" && !isDateListed;
    });
    return [...unlisted.map((state) => this.#playOf(state).game), ...(listed ?? [])];
  }

  async refresh() {
    await Promise.all([this.#waiting.forRepair(), this.#waiting.forClock()]);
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
      if (!identity.token) return false;
      if (identity.record && countResults(identity.record) > 0) return true;
      return games.ofPlayer().some(({ copy }) => copy.furthest > 0);
    });
  }

  async mergeGuest() {
    if (!this.#options.user) return false;
    return this.#withGuest((guest) => {
      guest.#loop.run();
      return this.#account.mergeGuest(guest.#account);
    });
  }

  flush() {
    return this.#waiting.forEverything();
  }

  async close() {
    const { store, status, games } = this.#parts;
    await store.sync();
    if (!store.isSaved) await this.#waiting.forLastTaps();
    for (const timer of this.#timers) clearInterval(timer);
    globalThis.removeEventListener?.("storage", this.#onStorageEvent);
    status.close();
    this.#loop.wake();
    await store.sync();
    return store.isSaved || games.waiting().length === 0;
  }

  /** @type {<T>(act: (guest: Client) => Promise<T>) => Promise<T>} */
  async #withGuest(act) {
    const guest = await new Client({ ...this.#options, user: undefined }).load();
    return act(guest).finally(() => guest.close());
  }

  /**
   * Saves a game as the one that was played last.
   * @type {(state: State) => Promise<Play>}
   */
  #open = async (state) => {
    const { games, status, time } = this.#parts;
    const saving = games.putAsLatest(state);
    const play = this.#playOf(games.get(state.id) ?? state);
    await saving;
    this.#loop.wake();
    // This learns the service's clock, or finds that the service is back.
    if (!time.today || status.isOutOfReach) this.refresh();
    return play;
  };

  /** @type {(state: State) => Play} */
  #playOf = (state) => {
    const play = this.#plays.get(state.id) ?? new Play(state, this.#newHost());
    this.#plays.set(state.id, play);
    return play;
  };

  /** @returns {import("./play.js").Host} */
  #newHost() {
    const { store, games } = this.#parts;
    const { erasures } = store;
    return {
      hasPlayerLeft: () => erasures !== store.erasures,
      saveTap: (play, state, endsTheGame) => {
        this.#plays.set(play.id, play); // a front end may hold on to a play that has been pruned
        const saving = games.putAsLatest(state, endsTheGame);
        this.#loop.wake();
        return saving;
      },
      refresh: (state) => this.#loop.compare(state.id),
      share: (state) => share(this.#parts, this.#loop, this.#waiting, state),
    };
  }

  #tick = () => {
    this.#parts.time.dropStaleOffset();
    this.#tellListeners();
  };

  #lookAtOtherTabs = async () => {
    const { store, games } = this.#parts;
    await store.sync({ thoroughly: true });
    games.prune();
    // The loop sends what another tab has left. A tab that is in use sends its own taps.
    const lastTapAt = games.find()?.tappedAt ?? 0;
    const isInUse = Math.abs(Date.now() - lastTapAt) < OTHER_TABS_MS;
    if (!isInUse) this.#loop.wake();
  };

  #onStorageEvent = () => this.#parts.store.sync();

  #retry = () => {
    if (this.#loop.isRepairDue || this.state.connection === "lost") this.refresh();
  };

  /** @param {string[]} [names] The saved values that have changed. */
  #tellListeners(names = []) {
    const { games } = this.#parts;
    for (const name of names) {
      this.#plays.get(name)?.update(games.get(name));
      if (!games.get(name)) this.#plays.delete(name);
    }
    const before = this.state;
    const next = snapshot(this.#parts, this.#loop, this.#waiting, before);
    Object.assign(this, next, { state: next });
    if (names.length > 0 || next !== before) this.#listeners.call(next);
  }
}
