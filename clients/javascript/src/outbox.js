// Delivers every saved game to the service, oldest first, whichever tab played it.
//
// Tabs may race to deliver one game. A deal has the same key in every tab. Of several moves, If-Match
// lets only one through, and sending the others again shows which move that was.

import { ApiError, closedError, newKey, retryWaitMs } from "./api.js";
import { hasCode } from "./connection.js";
import {
  confirmed,
  heard,
  isFor,
  isUndelivered,
  missing,
  needsDelivery,
  nextRequest,
} from "./state.js";

/**
 * @import {Hold, MoveRequest, News, Served, Parts, State} from "./types.js"
 */

const HOLD_MS = 1000;
/** The longest that a tab's write is assumed to take to reach the other tabs. */
const LAG_MS = 500;
const AFTER_REFUSAL_MS = 10_000;
const GIVE_UP_MS = 3000; // about as long as the six attempts of any other call
const MISMATCHED = ["game_over", "nothing_to_undo", "idempotency_key_reused"];
const ONCE = { attempts: 1 };

export class Outbox {
  /** @type {Set<string>} Untouched games that must be delivered anyway, so that they can be shared. */
  wanted = new Set();
  /** @type {Map<string, News>} */
  #news = new Map();
  /** @type {Set<string>} The keys of requests that can never be applied. */
  #refusedKeys = new Set();
  /** @type {Map<string, "held" | "refused">} Plays that are to be left alone for a while. */
  #paused = new Map();
  /** @type {WeakSet<Hold>} Holds that have been waited out, even if the clock stands still. */
  #servedHolds = new WeakSet();
  /** @type {(() => void)[]} */
  #waiters = [];
  #isSending = false;
  #failures = 0;
  #shared;
  #status;
  #player;

  /** @param {Parts} parts */
  constructor(parts) {
    const { shared, status, player } = parts;
    this.#shared = shared;
    this.#status = status;
    this.#player = player;
  }

  /** Starts sending, if there is anything to send. Call this after each change. */
  send() {
    if (!this.#isSending && this.#next()) this.#sendAll();
    for (const wake of this.#waiters.splice(0)) wake();
  }

  /** @type {(state: State) => boolean} A game cannot be dealt while its player's token is refused. */
  hasWork(state) {
    if (state.served.source !== "device") return this.#news.has(state.id) || needsDelivery(state);
    const isWorthDealing = needsDelivery(state) || this.wanted.has(state.id);
    return isWorthDealing && !this.#player.isRefused(state.setup.owner);
  }

  /** Resolves once the condition holds. It is checked after each change. @param {() => unknown} condition */
  async until(condition) {
    while (!condition()) {
      if (this.#status.isClosed) throw closedError();
      await new Promise((wake) => this.#waiters.push(() => wake(undefined)));
    }
  }

  /** Resolves once those plays are delivered. Rejects as soon as another call would. @param {() => State[]} plays */
  deliver(plays) {
    const giveUp = Date.now() + GIVE_UP_MS;
    return this.until(() => {
      const { error } = this.#status;
      const isWaiting = plays().some((state) => this.hasWork(state));
      if (isWaiting && error && (!error.retryable || Date.now() >= giveUp)) throw error;
      return !isWaiting;
    });
  }

  /** @type {(state: State, ms?: number) => Hold} Asks other tabs to leave the sending to this tab. */
  claim(state, ms = HOLD_MS) {
    return { tab: this.#shared.tab, n: (state.hold?.n ?? 0) + 1, at: Date.now(), ms };
  }

  /** @type {(state: State) => number} How much longer another tab has asked to be left alone. */
  heldMs({ hold }) {
    if (!hold || hold.tab === this.#shared.tab || this.#servedHolds.has(hold)) return 0;
    return Math.max(0, Math.min(hold.at + hold.ms - Date.now(), hold.ms));
  }

  /** @type {(state: State) => Promise<void>} Compares a play with the service's copy. */
  async check({ id, served }) {
    if (served.source === "device") return;
    const game = await this.#status.api.getGame(served.game.id).catch(unlessMissing);
    await this.hear(id, { asked: { epoch: served.epoch, version: served.game.version }, game });
  }

  /** @type {(id: string, news: News) => Promise<void>} */
  async hear(id, news) {
    const state = this.#state(id);
    if (!state || !isChange(state.served, news)) return;
    await this.#status.api.sleep(LAG_MS); // the change may be another tab's, whose write is on its way
    if (!this.#news.get(id)?.refused) this.#news.set(id, news);
    await this.#takeIn(id);
  }

  /** @type {(id: string) => State | undefined} */
  #state(id) {
    return this.#shared.values.get(id);
  }

  /** @type {(id: string, change: Partial<State>) => Promise<unknown> | undefined} */
  #save(id, change) {
    const state = this.#state(id);
    return state && this.#shared.put(id, { ...state, ...change });
  }

  /** Results go strictly in order, since a losing run depends on their order. */
  #next() {
    if (this.#status.isClosed) return undefined;
    const waiting = this.#shared.plays().filter((state) => this.hasWork(state));
    waiting.sort((a, b) => a.setup.order - b.setup.order);
    const oldestResult = waiting.find(
      (state) => isUndelivered(state) && this.#paused.get(state.id) !== "refused",
    );
    return waiting.find(
      (state) => !this.#paused.has(state.id) && (state === oldestResult || !isUndelivered(state)),
    );
  }

  async #sendAll() {
    this.#isSending = true;
    await this.#shared.sync();
    for (let state = this.#next(); state; state = this.#next()) {
      const { id } = state;
      await this.#takeAStep(state).catch((error) => this.#recover(id, error));
      await this.#shared.sync();
      this.send();
    }
    this.#isSending = false;
    this.send();
  }

  /** @param {State} state */
  async #takeAStep(state) {
    const { id, served, setup, hold } = state;
    const unsettled = state.requests.find(({ key }) => !this.#refusedKeys.has(key));
    if (this.#news.has(id) && !unsettled) return this.#takeIn(id);
    const heldMs = this.heldMs(state);
    if (hold && heldMs > 0) {
      this.#servedHolds.add(hold);
      return this.#pause(id, "held", heldMs);
    }
    const request =
      served.source === "device" ? undefined : (unsettled ?? nextRequest(state, newKey()));
    // If a game's last move goes unanswered, the game can never be delivered again. So look first.
    const isRisky = !unsettled && request?.to === setup.cards.length && this.#status.isOutOfReach;
    if (isRisky) await this.#status.api.getGame(served.game.id, {}, ONCE).catch(unlessMissing);
    await this.#save(id, { requests: request ? [request] : [], hold: this.claim(state) });
    if (request) await this.#move(id, request, !unsettled);
    else await this.#deal(state);
    this.#failures = 0;
    this.#status.noteRefusal(id);
  }

  /** @param {State} state */
  async #deal({ id, served, setup }) {
    const { api } = this.#status;
    const { date } = served.game;
    const dealt_at = new Date(setup.dealtAt).toISOString();
    const game = await this.#player.as(setup.owner, (token) => {
      const options = { ...ONCE, token, key: `${id}-${served.epoch}` };
      if (date) return api.createDailyGame({ date, dealt_at }, {}, options);
      return api.createGame({ ...setup.deal, ...(setup.isByChance && { dealt_at }) }, {}, options);
    });
    // A daily may be there already, perhaps with the moves of another tab.
    if (game.version > 0)
      await api.sleep(LAG_MS).then(() => this.#shared.sync({ thoroughly: true }));
    const state = this.#state(id);
    if (state?.served.source !== "device" || state.served.epoch !== served.epoch) return;
    await this.#save(id, { served: heard(state, game, false) });
  }

  /** @type {(id: string, request: MoveRequest, wasSentOnce: boolean) => Promise<void>} */
  async #move(id, request, wasSentOnce) {
    const { api } = this.#status;
    const { verb, body, key, version } = request;
    const before = this.#state(id)?.served;
    if (!before || !isFor(request, before)) return;
    const gameId = before.game.id;
    try {
      const game = await api[verb](gameId, body, { ...ONCE, key, version });
      if (game.id !== gameId)
        throw new ApiError({
          status: 200,
          code: "http_error",
          detail: "The answer is for another game.",
        });
      const served = this.#state(id)?.served;
      if (served && isFor(request, served))
        await this.#save(id, { served: confirmed(served, request, game) });
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      const game = MISMATCHED.includes(error.code) ? await api.getGame(gameId) : error.game;
      if (game?.id !== gameId) unlessMissing(error);
      await api.sleep(LAG_MS); // another tab's request may have been applied instead
      this.#refusedKeys.add(key);
      this.#news.set(id, { asked: request, game, refused: request, wasSentOnce });
    }
  }

  /** The news must wait while any request may yet turn out to have been applied. @param {string} id */
  async #takeIn(id) {
    await this.#shared.sync({ thoroughly: true });
    const state = this.#state(id);
    const news = this.#news.get(id);
    if (!news || state?.requests.some(({ key }) => !this.#refusedKeys.has(key))) return;
    this.#news.delete(id);
    const served = state && servedAfter(state, news);
    if (served) await this.#save(id, { served });
    this.send();
  }

  /** @type {(id: string, error: ApiError) => Promise<unknown>} */
  async #recover(id, error) {
    const state = this.#state(id);
    if (!state || this.#status.isClosed || hasCode(error, "unauthorized")) return;
    // A 429 on a move, or a 500, is about one game, and must not hold up the others.
    const isAboutOneGame = error.status === 500 || (error.status === 429 && state.requests.length);
    this.#failures++;
    if (!error.retryable) {
      this.#status.noteRefusal(id, error);
      return this.#pause(id, "refused", AFTER_REFUSAL_MS);
    }
    const waitMs = retryWaitMs(error, this.#failures);
    if (error.retryAfterSeconds)
      await this.#save(id, { hold: this.claim(state, waitMs + HOLD_MS) });
    if (isAboutOneGame) return this.#pause(id, "refused", waitMs);
    this.send();
    return this.#status.api.sleep(waitMs);
  }

  /** @type {(id: string, reason: "held" | "refused", ms: number) => void} */
  #pause(id, reason, ms) {
    this.#paused.set(id, reason);
    this.#status.api.sleep(ms).then(() => {
      this.#paused.delete(id);
      this.send();
    });
  }
}

/** Only the service's own word shows that a game has gone. @param {unknown} error */
function unlessMissing(error) {
  if (!hasCode(error, "game_not_found")) throw error;
  return undefined;
}

/** @type {(served: Served, news: News) => boolean} */
function isChange(served, { asked, game, refused }) {
  if (asked.epoch !== served.epoch || served.source === "device") return false;
  if (game && game.id !== served.game.id) return false;
  if (!game || served.gone) return Boolean(game) === Boolean(served.gone);
  if (game.version > served.game.version) return true;
  // A lower version is only a late answer, if the device has had a newer answer since it asked.
  const differs = game.version < served.game.version || game.move_count !== served.game.move_count;
  return asked.version === served.game.version && (differs || Boolean(refused));
}

/** @type {(state: State, news: News) => Served | undefined} */
function servedAfter(state, news) {
  const { served, setup, requests } = state;
  const { game, refused, wasSentOnce } = news;
  if (!isChange(served, news)) return undefined;
  if (!game) {
    const inDoubt = requests.filter(({ key }) => !(wasSentOnce && key === refused?.key));
    return missing(
      state,
      inDoubt.some(({ to }) => to === setup.cards.length),
    );
  }
  // A request is refused, although it was applied, if its receipt has expired.
  const applied = requests.find(
    ({ to, body }) =>
      game.version === served.game.version + 1 &&
      game.move_count === to &&
      game.elapsed_ms === served.game.elapsed_ms + (body.took_ms ?? 0),
  );
  if (applied) return confirmed(served, applied, game);
  return heard(state, game, !served.gone && game.version <= served.game.version);
}
