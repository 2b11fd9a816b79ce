// The Clock Solitaire client: instant, offline and exactly once.

import { ApiError, closedError, newKey } from "./api.js";
import { ConnectionStatus, hasCode, Listeners } from "./connection.js";
import { Outbox } from "./outbox.js";
import { Play } from "./play.js";
import { inZone, mergeSlots, PLAYER, Player } from "./player.js";
import { firstState, merge } from "./state.js";
import { defaultStorage, keysIn, requireListable, SharedStorage } from "./storage.js";

import { fileNameOf } from "./view.js";

/**
 * @import {ChangeOptions, Daily, Day, Deal, Game, Player as PlayerRecord, Summary} from "./api.js"
 * @import {Client as PublicClient, ClientOptions, ClientState, KeyValueStorage} from "./public.js"
 * @import {State} from "./types.js"
 */

export { ApiError };

const MOST_KEPT = 20;
const LOOK_MS = 2000; // for what other tabs have left, where no event tells of it
const LAST_TAPS_MS = 3000;
const UPCOMING = { upcoming: true };

/** @type {(options: ClientOptions) => Promise<PublicClient>} */
export async function openClient({ url, storage = defaultStorage(), fetch }) {
  if (typeof url !== "string") throw new TypeError("url must be the service's address.");
  if (storage) await requireListable(storage);
  const client = new Client(url, storage ?? undefined, fetch);
  await client.opened;
  return client;
}

class Client {
  /** @type {Map<string, {play: Play, outbox: Outbox}>} */
  #games = new Map();
  /** @type {Map<string, string>} The key of each deal that has had no final answer. */
  #dealKeys = new Map();
  /** @type {Listeners<[ClientState]>} */
  #listeners = new Listeners();
  #refreshing = Promise.resolve();
  /** @type {Promise<void> | undefined} */
  #nextRefresh;
  #status;
  #shared;
  #player;
  #timer;

  /** @param {string} url @param {KeyValueStorage} [storage] @param {typeof globalThis.fetch} [fetch] */
  constructor(url, storage, fetch) {
    this.#status = new ConnectionStatus(url, fetch, () => this.#publish());
    this.url = this.#status.api.url;
    this.#shared = new SharedStorage(
      storage,
      this.url,
      (name, a, b) => (name === PLAYER ? mergeSlots(a, b) : merge(a, b)),
      (name) => this.#onChange(name),
    );
    this.#player = new Player(this.#shared, this.#status.api);
    this.#timer = setInterval(this.#look, LOOK_MS);
    Object(this.#timer).unref?.(); // so that a script in Node can end
    globalThis.addEventListener?.("storage", this.#look);
    /** @type {ClientState} */
    this.state = this.#snapshot();
    this.opened = this.#open(storage);
  }

  /** Vue wraps a plain object in a Proxy, which cannot read private fields. A tag prevents that. */
  get [Symbol.toStringTag]() {
    return "Client";
  }

  get error() {
    return this.#status.error;
  }

  /** @type {(card: string, format?: "svg" | "png") => string} */
  cardImage(card, format = "svg") {
    return `${this.url}/pictures/cards/${fileNameOf(card)}.${format}`;
  }

  /** The secret that stands for the player. */
  get token() {
    return this.#player.token;
  }

  /** @returns {PlayerRecord | undefined} As of the last `refresh`. */
  get record() {
    const saved = this.#player.get("record");
    return saved?.token === this.token ? saved?.player : undefined;
  }

  /** @returns {Daily | undefined} As of the last `refresh`, so its `ends_at` may have passed. */
  get today() {
    return this.#player.get("today")?.daily;
  }

  get connection() {
    return this.#status.connection;
  }

  get storageTrouble() {
    return this.#shared.trouble;
  }

  /** The service's time in ms since 1970, whatever the device's clock says. */
  now() {
    return Date.now() + (this.#player.get("today")?.aheadMs ?? 0);
  }

  /** @type {(listener: (state: ClientState) => void) => () => void} Calls it now, and after any change. */
  subscribe = (listener) => this.#listeners.add(listener, this.state);

  /** @param {Deal} [deal] @param {string} [title] It is saved with the game, on this device. */
  newGame(deal = {}, title = undefined) {
    const { api } = this.#status;
    return this.#deal(["game", deal], (guard) => api.createGame(deal, UPCOMING, guard), title);
  }

  /** @param {Day} [day] */
  daily(day = {}) {
    /** @param {string} tz */
    const dealIn = (tz) =>
      this.#deal(["daily", day, tz], (guard) =>
        this.#status.api.createDailyGame({ ...day, tz }, UPCOMING, guard),
      );
    return day.tz ? dealIn(day.tz) : inZone(dealIn);
  }

  /** @type {(id?: string) => Promise<Play | undefined>} */
  async resume(id) {
    await this.#shared.sync();
    const play = this.saved(id);
    if (play && !play.gone) {
      play.refresh();
      return play;
    }
    if (!id) return undefined;
    try {
      return await this.#keep(await this.#status.api.getGame(id, UPCOMING), { owner: this.token });
    } catch (error) {
      if (!hasCode(error, "game_not_found")) throw error;
    }
  }

  /** As `resume`, but at once, from this device alone, and even if it is gone. @param {string} [id] */
  saved(id = undefined) {
    const ours = this.#states().filter(({ owner }) => this.#player.stateOf(owner) !== "left");
    const state = ours.find(({ base }) => !id || base.game.id === id);
    return state && this.#games.get(state.base.game.id)?.play;
  }

  /** Fetch `today` and `record`. Out of reach, it leaves them as they were. */
  refresh() {
    // One at a time, so that an old answer cannot replace a newer.
    this.#nextRefresh ??= this.#refreshing.then(() => {
      this.#nextRefresh = undefined;
      return this.#fetchRecord();
    });
    this.#refreshing = this.#nextRefresh;
    return this.#refreshing;
  }

  /** @returns {Promise<Summary[]>} The player's latest games, from every device. */
  async games() {
    const listed = await this.#player.ifKnown((token) =>
      this.#status.api.listPlayerGames({ token }),
    );
    return listed?.games ?? [];
  }

  /** Rejects with the code `unauthorized` unless it is a player's. @param {string} token */
  async checkToken(token) {
    await this.#status.api.listPlayerGames({ token: encodeURIComponent(token) || "?" });
  }

  /** Become that player, and leave this device's own behind. @param {string} token */
  async useToken(token) {
    await this.checkToken(token);
    await this.#player.switchTo(token);
  }

  async deletePlayer() {
    const { token } = this;
    if (!token) return;
    await this.#status.api.deletePlayer({ token }).catch((error) => {
      if (!hasCode(error, "unauthorized")) throw error; // which is how a retry finds it gone
    });
    await this.#player.switchTo(undefined);
    await this.#player.set("record", undefined);
  }

  /** Rejects with the code `closed` if the client is closed first. */
  async flush() {
    await this.#shared.sync();
    const outboxes = [...this.#games.values()].map(({ outbox }) => outbox);
    await Promise.all(outboxes.map((outbox) => outbox.send()));
    if (outboxes.every((outbox) => outbox.isEmpty) || !this.#status.isClosed) return;
    throw closedError();
  }

  async close() {
    clearInterval(this.#timer);
    globalThis.removeEventListener?.("storage", this.#look);
    await this.#shared.sync();
    const lastTaps = () =>
      Promise.race([this.flush().catch(() => {}), this.#status.api.sleep(LAST_TAPS_MS)]);
    if (!this.#shared.isSaved) await lastTaps();
    this.#status.close();
    await this.#shared.sync();
    return this.#shared.isSaved || [...this.#games.values()].every(({ outbox }) => outbox.isEmpty);
  }

  #look = () => this.#shared.sync();

  /** @param {KeyValueStorage} [storage] */
  async #open(storage) {
    await this.#shared.sync();
    for (const { base } of this.#states().slice(MOST_KEPT)) {
      if (!this.#games.get(base.game.id)?.outbox.isEmpty) continue;
      this.#games.delete(base.game.id);
      this.#shared.forget(base.game.id);
    }
    const keys = storage ? await keysIn(storage).catch(() => []) : [];
    if (storage && keys.some((key) => /^clock:(token|game|play:)/.test(key))) {
      const { migrate } = await import("./migration.js");
      const isFirstOpening = !this.#shared.values.has(PLAYER);
      const taking = migrate(storage, this.#shared, this.#player, this.#status);
      if (isFirstOpening) await taking; // after that, what is left is most likely another service's
    }
  }

  async #fetchRecord() {
    const { api } = this.#status;
    // Not once the answer is read: a device that slept meanwhile would stay in yesterday.
    const askedAt = Date.now();
    await Promise.allSettled([
      inZone(api.getDaily).then((daily) => {
        const aheadMs = Date.parse(daily.now) - askedAt || 0;
        return this.#player.set("today", { daily, aheadMs });
      }),
      this.#player.ifKnown(async (token) => {
        const player = await inZone((tz) => api.getPlayer(tz, { token }));
        return this.#player.set("record", { token, player });
      }),
    ]);
  }

  /** @type {(what: unknown, deal: (guard: ChangeOptions) => Promise<Game>, title?: string) => Promise<Play>} */
  async #deal(what, deal, title) {
    // Asking again after a failure uses the same key, since that deal may have been made.
    const name = JSON.stringify(what);
    const key = this.#dealKeys.get(name) ?? newKey();
    this.#dealKeys.delete(name);
    try {
      const { game, token } = await this.#player.asPlayer(async (token) => {
        return { game: await deal({ key, token }), token };
      });
      return await this.#keep(game, { owner: token, title }, this.#nextPlayedAt());
    } catch (error) {
      if (error instanceof ApiError && error.retryable) this.#dealKeys.set(name, key);
      throw error;
    }
  }

  /** @type {(game: Game, about: Partial<State>, playedAt?: number) => Promise<Play>} */
  async #keep(game, about, playedAt = 0) {
    await this.#shared.sync();
    const known = this.#games.get(game.id)?.outbox;
    const state = known?.state ?? { ...firstState(game), ...about };
    await this.#shared.put(game.id, { ...state, playedAt });
    await known?.hear(game);
    return /** @type {Play} */ (this.#games.get(game.id)?.play);
  }

  /** @param {string} [name] */
  #onChange(name) {
    if (name && name !== PLAYER) {
      if (!this.#games.has(name)) {
        const outbox = new Outbox(name, this.#shared, this.#status);
        const play = new Play(outbox, this.#status.api, () => this.#nextPlayedAt());
        this.#games.set(name, { play, outbox });
      }
      this.#games.get(name)?.play.update();
      this.#games.get(name)?.outbox.send();
    }
    this.#publish();
  }

  #publish() {
    const next = this.#snapshot();
    const names = /** @type {(keyof ClientState)[]} */ (Object.keys(next));
    if (names.some((name) => next[name] !== this.state[name])) this.state = next;
    this.#listeners.call(this.state);
  }

  /** @returns {ClientState} */
  #snapshot() {
    const { token, record, today, connection, error, storageTrouble } = this;
    return { token, record, today, connection, error, storageTrouble };
  }

  /** @returns {State[]} The one last played is first. */
  #states() {
    const states = [...this.#games.values()].map(({ outbox }) => outbox.state);
    return states.sort((a, b) => b.playedAt - a.playedAt);
  }

  #nextPlayedAt() {
    return Math.max(Date.now(), (this.#states()[0]?.playedAt ?? 0) + 1);
  }
}
