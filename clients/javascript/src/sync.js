// The client's one loop, which starts every request that no person is waiting for.
//
// The saved games are the only queue. A game is waiting while the device has a tap or a daily that
// the service lacks, and the loop's job is to leave nothing waiting. It keeps two rules:
//
// 1. The device never gives up a tap or a daily that the service lacks. A game stops waiting only
//    through an answer that has its taps, or through `markMissing` if it cannot be dealt again.
// 2. A delivered result stays with the record that it counted in. A game is dealt only for its
//    owner, and gets a new owner only from the service's answer to a merge.
//
// A tap, a timer, another tab and the end of a task only wake the loop. The loop waits for no
// request itself, so a slow task holds up no other task.

import { hasCode, Listeners } from "./connection.js";
import { repeatMerges } from "./merges.js";
import { ExpectedResults, findLostResults } from "./record.js";
import { Retries } from "./retries.js";
import { isOpen } from "./rules.js";
import { applyServerGame, canDealAgain, isFinished, isWaiting, markMissing } from "./state.js";
import { Task } from "./task.js";
import { inZone } from "./time.js";

/**
 * @import {ApiError, CallOptions} from "./api.js"
 * @import {Parts, State} from "./types.js"
 */

const ONCE = { attempts: 1 }; // the loop makes the next attempt itself, with the latest taps

export class SyncLoop {
  /**
   * Called after each pass of the loop, and when the loop ends.
   * @type {Listeners<[]>}
   */
  passes = new Listeners();
  /**
   * The part of a migration that is left.
   * @type {(() => Promise<void>) | undefined}
   */
  finishMigration;
  #wake = () => this.wake();
  #clock = new Task(this.#wake);
  #record = new Task(this.#wake);
  #delivery = new Task(this.#wake);
  #migration = new Task(this.#wake);
  #expected = new ExpectedResults();
  /**
   * The plays that another device may have moved.
   * @type {Set<string>}
   */
  #toCompare = new Set();
  /**
   * The games that the service dealt after the device had dealt its own. Nobody has seen them.
   * @type {Set<string>}
   */
  #toDelete = new Set();
  #isRepairDue = false;
  #endSleep = () => {};
  #retries;
  #parts;

  /** @param {Parts} parts */
  constructor(parts) {
    this.#parts = parts;
    this.#retries = new Retries(parts.api, this.#wake);
  }

  /** Runs until the client is closed. */
  async run() {
    const { status, store } = this.#parts;
    while (!status.isClosed) {
      const woken = new Promise((resolve) => {
        this.#endSleep = () => resolve(undefined);
      });
      await store.sync();
      this.#startTasks();
      status.onChange();
      this.passes.call();
      await woken;
    }
    this.passes.call();
  }

  /** Everything that the loop does, in order. */
  #startTasks() {
    const { api, games, identity, time } = this.#parts;
    const sendable = this.sendable();

    const next = sendable.find((state) => !this.#retries.isPaused(state));
    if (next) this.#delivery.start(() => this.#deliver(next));

    // A run of results is followed by one request for the record, after the last of them.
    if (this.#expected.noteDelivered(games.ofPlayer())) this.#record.isRequested = true;
    const hasNewMerge = identity.owner && identity.unansweredMerges.length > 0;
    if (hasNewMerge && !this.#isRepairDue && !this.#record.isRunning) this.requestRepair();
    const hasMoreResults = next && isFinished(next);
    if (this.#isRepairDue || !hasMoreResults) this.#record.startIfRequested(() => this.#check());

    this.#clock.startIfRequested(() => time.fetch());

    if (this.finishMigration) this.#migration.start(this.finishMigration);
    this.finishMigration = undefined;

    for (const id of this.#toCompare) this.compare(id);
    this.#toCompare.clear();

    // A failure needs no retry, since the game expires by itself.
    for (const id of this.#toDelete) api.deleteGame(id).catch(() => {});
    this.#toDelete.clear();
  }

  /**
   * Deals the game if the service has no copy, and then sends the device's copy. Both requests are
   * safe to repeat, so nothing is saved before them, and no tab waits for another.
   * @param {State} state
   */
  async #deliver({ id, served }) {
    const { api, games, identity } = this.#parts;
    try {
      if (served.status === "undealt") await this.deal(id, ONCE);
      const state = games.get(id);
      if (state?.served.status === "dealt" && isWaiting(state)) {
        // Progress needs no token, so it goes on while the token is refused.
        const sending = api.putProgress(state.served.game.id, state.copy, ONCE);
        const game = await sending.catch((error) => this.noteIfMissing(state, error));
        await games.amend(state, (latest) => applyServerGame(latest, game));
      }
      this.#retries.noteSuccess(id);
    } catch (error) {
      if (hasCode(error, "daily_not_open")) this.requestClock();
      // A refused token has no pause of its own. `sendable` leaves out deals until it works again.
      const isTokenRefused = hasCode(error, "unauthorized") && identity.refusal;
      if (!isTokenRefused) this.#retries.noteFailure(id, /** @type {ApiError} */ (error));
    }
  }

  /**
   * Has the service deal a saved game for the player, or find the game if it has it already.
   * @type {(id: string, options?: CallOptions) => Promise<void>}
   */
  async deal(id, options) {
    const { api, games, identity } = this.#parts;
    await identity.signUpIfNew();
    // A merge adds counts blindly, so a result that was dealt again before it would count twice.
    await repeatMerges(this.#parts, options);
    const state = games.get(id);
    if (state?.served.status !== "undealt") return;
    if (state.owner && state.owner !== identity.owner) return; // its merge has only just begun
    const { date } = state.served.game;
    const dealt_at = new Date(state.dealtAt).toISOString();
    const game = await identity.call((credentials) => {
      const how = { ...credentials, ...options };
      if (state.counts && date) return api.createDailyGame({ date, dealt_at }, {}, how);
      if (state.counts) return api.createGame({ ...state.deal, dealt_at }, {}, how);
      // The service cannot find a deal that the player chose, so its retries share a key.
      return api.createGame(state.deal, {}, { ...how, key: `${state.id}-${state.served.at}` });
    });
    await games.amend(state, (latest) => applyServerGame(latest, game));
  }

  /**
   * After `game_not_found`, the game is dealt again, whether it was lost, deleted or has expired.
   * The service may have lost more than this game, so a repair is due. The error is thrown again.
   * @type {(state: State, error: unknown) => Promise<never>}
   */
  async noteIfMissing(state, error) {
    if (hasCode(error, "game_not_found")) {
      await this.#parts.games.amend(state, markMissing);
      this.requestRepair();
    }
    throw error;
  }

  /**
   * Takes another device's moves in a game. It never rejects, since `connection` reports a failure.
   * @param {string} id
   */
  async compare(id) {
    const { api, games } = this.#parts;
    const state = games.get(id);
    if (!state || state.served.status === "undealt") return;
    try {
      const game = await api.getGame(state.served.game.id, { upcoming: true });
      await games.amend(state, (latest) => applyServerGame(latest, game));
      this.wake();
    } catch (error) {
      if (!hasCode(error, "game_not_found")) return;
      // Any other game is dealt again when it next has a tap to deliver.
      if (!canDealAgain(state)) await games.amend(state, markMissing);
      this.requestRepair();
    }
  }

  /** Fetches the record, and repairs it if a repair is due or the record has too few results. */
  async #check() {
    const isRepairDue = this.#isRepairDue;
    this.#isRepairDue = false;
    try {
      await this.#parts.identity.load();
      if (!this.#parts.identity.owner) return;
      if (isRepairDue) return await this.#repair();
      const expectedCount = this.#expected.count;
      await this.#fetchRecord();
      if (this.#expected.count < expectedCount) await this.#repair();
    } catch {
      this.#isRepairDue = true; // `error` says why, and the next request for a repair tries again
    }
  }

  /** Marks the results that a restore or a failover has taken from the record as waiting. */
  async #repair() {
    const { games } = this.#parts;
    await repeatMerges(this.#parts);
    // These are listed first, since a result that is delivered later may not be in the answers.
    const results = games.results();
    const record = await this.#fetchRecord();
    const lost = await findLostResults(this.#parts, record, results);
    if (lost.length > 0) this.#expected.forgetCount();
    await Promise.all(lost.map((state) => games.amend(state, markMissing)));
  }

  async #fetchRecord() {
    const { api, identity, store } = this.#parts;
    const player = await identity.call((credentials) =>
      inZone((tz) => api.getPlayer(tz, credentials)),
    );
    this.#expected.noteRecord(player);
    await store.set("record", { owner: identity.owner, player });
    return player;
  }

  /** The waiting games, apart from any daily whose date has not yet begun. */
  open() {
    const { games, time } = this.#parts;
    return games.waiting().filter(({ served: { game } }) => {
      return !game.date || isOpen(game.date, time.now());
    });
  }

  /** The open games, apart from those that need a deal while the service refuses the token. */
  sendable() {
    const canDeal = !this.#parts.identity.refusal;
    return this.open().filter((state) => canDeal || state.served.status === "dealt");
  }

  /**
   * Why the service is not taking a waiting game, if it has said why.
   * @param {State} state
   */
  refusalOf(state) {
    const needsToken = state.served.status === "undealt";
    const tokenRefusal = needsToken ? this.#parts.identity.refusal : undefined;
    return tokenRefusal ?? this.#retries.refusalOf(state.id);
  }

  /** Whether the record is being fetched or repaired, or soon will be. */
  get isChecking() {
    return this.#record.isRunning || this.#record.isRequested;
  }

  /** Whether the record may lack a result that the device could send again. */
  get isRepairDue() {
    return this.#isRepairDue;
  }

  wake() {
    this.#endSleep();
  }

  /** Returns a function that says whether the repair has been tried. */
  requestRepair() {
    this.#isRepairDue = true;
    return this.#record.request();
  }

  /** Returns a function that says whether the service has been asked for its time. */
  requestClock() {
    return this.#clock.request();
  }

  /** @param {string} id */
  requestComparison(id) {
    this.#toCompare.add(id);
    this.wake();
  }

  /** @param {string} id */
  requestDeletion(id) {
    this.#toDelete.add(id);
    this.wake();
  }

  /** An outage may have been a failover or a restore. */
  noteEndOfOutage() {
    this.#isRepairDue = true;
    // On a bad link each repair ends an outage of its own, and must not request the next at once.
    if (this.#record.isRunning) return;
    this.requestRepair();
    this.requestClock();
  }
}
