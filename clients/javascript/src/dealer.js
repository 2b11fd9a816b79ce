// Getting a game to play: from the service if it answers in time, and otherwise from the device.

import { closedError } from "./api.js";
import { hasCode, unlessOutage, within } from "./connection.js";
import { dateIn, inZone } from "./player.js";
import { dailyDeal, requireOpen } from "./rules.js";
import { isFinished, needsDelivery, undealt } from "./state.js";

/**
 * @import {CallOptions, Day, Deal, Game, Summary} from "./api.js"
 * @import {SavedGames} from "./games.js"
 * @import {Parts} from "./types.js"
 */

const DEAL_WAIT_MS = 2000;
const DAY_MS = 24 * 60 * 60 * 1000;
const UPCOMING = { upcoming: true };

export class Dealer {
  #parts;
  #games;

  /** @param {Parts} parts @param {SavedGames} games */
  constructor(parts, games) {
    this.#parts = parts;
    this.#games = games;
  }

  /** @param {Deal} deal @param {string} [title] */
  async newGame(deal, title) {
    const { api } = this.#parts;
    const dealt = await this.#askToDeal((options) => api.createGame(deal, UPCOMING, options));
    if (dealt) return this.#games.keep(dealt.answer, dealt.owner, deal, title);
    return this.#games.dealHere(deal, undefined, title);
  }

  /** @param {Day} day */
  async daily(day) {
    const { api, shared, player } = this.#parts;
    const games = this.#games;
    /** @type {(options: CallOptions) => Promise<Game>} */
    const deal = (options) =>
      inZone((tz) => api.createDailyGame({ ...day, tz }, UPCOMING, options), day.tz);
    await shared.sync();
    const isSaved = day.date && player.current && games.findDaily(day.date);
    const dealt = isSaved ? undefined : await this.#askToDeal(deal);

    const date = dealt?.answer.date ?? day.date ?? dateIn(player.now(), day.tz);
    const begun = day.resume && games.findDaily(dateIn(Date.parse(date) - DAY_MS, "+00"));
    // The service's answer stands, unless the service has yet to hear of yesterday's game.
    const isResumed = begun && !isFinished(begun) && (!dealt || needsDelivery(begun));
    if (dealt && !isResumed) return games.keep(dealt.answer, dealt.owner, {});
    const saved = isResumed ? begun : games.findDaily(date);
    if (!saved) {
      requireOpen(date, player.now());
      return games.dealHere(dailyDeal(date), date);
    }
    if (saved.served.gone) return games.open({ ...saved, served: undealt(saved) });
    games.refresh(saved);
    return games.open(saved);
  }

  /** @param {string} [id] */
  async resume(id) {
    const { api, shared, player } = this.#parts;
    await shared.sync();
    const saved = this.#games.find(id);
    if (saved && !saved.served.gone) {
      this.#games.refresh(saved);
      return id ? this.#games.open(saved) : this.#games.playOf(saved);
    }
    if (!id) return undefined;
    try {
      const game = await api.getGame(saved?.served.game.id ?? id, UPCOMING);
      return await this.#games.keep(game, player.owner);
    } catch (error) {
      if (!hasCode(error, "game_not_found")) throw error;
    }
  }

  /** @returns {Promise<Summary[]>} The service's list, after the saved games that it cannot know. */
  async list() {
    const { api, status, player } = this.#parts;
    const ask = () => player.ifKnown((token) => api.listPlayerGames({ token }));
    const listed = status.isOutOfReach ? undefined : await ask().catch(unlessOutage);
    const saved = this.#games
      .ofPlayer()
      .filter(({ served }) => (listed ? served.source === "device" : !served.gone));
    return [
      ...saved.map((state) => this.#games.playOf(state).game),
      ...(listed?.answer.games ?? []),
    ];
  }

  /**
   * Resolves to nothing if the device must deal the game itself.
   * @type {(deal: (options: CallOptions) => Promise<Game>) => Promise<{answer: Game, owner: string} | undefined>}
   */
  async #askToDeal(deal) {
    const { status, player } = this.#parts;
    if (status.isClosed) throw closedError();
    await player.signUpIfNew();
    if (status.isOutOfReach) return undefined;
    let isLate = false;
    const asking = player.asPlayer((token) => deal({ token, isCancelled: () => isLate }));
    const dealt = await within(DEAL_WAIT_MS, asking).catch(unlessOutage);
    isLate = true;
    return dealt;
  }
}
