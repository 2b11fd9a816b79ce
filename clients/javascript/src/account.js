// Changing who plays on this device: another code, a merge, a deletion and signing out.
// This file is loaded when one of those is first asked for. public.ts describes each method.

import { ApiError } from "./api.js";
import { hasCode } from "./connection.js";
import { dealOf, isFinished, needsDelivery, undealt } from "./state.js";
import { keysOrNone } from "./storage.js";
import { UserPlayer } from "./user.js";

/**
 * @import {SavedGames} from "./games.js"
 * @import {Client, KeyValueStorage} from "./public.js"
 * @import {DailySlot, Parts, State} from "./types.js"
 * @typedef {{plays: State[], dailies: DailySlot[]}} Belongings What goes with a merged record.
 */

const OLD_PAGES_KEYS = /^clock:(token|record|today|game|play:|outbox:)/;

export class Account {
  #client;
  #parts;
  #games;
  #storage;

  /** @param {Pick<Client, "close" | "refresh">} client @param {Parts} parts @param {SavedGames} games @param {KeyValueStorage | null} storage */
  constructor(client, parts, games, storage) {
    this.#client = client;
    this.#parts = parts;
    this.#games = games;
    this.#storage = storage;
  }

  /** @param {string} token */
  async checkToken(token) {
    await this.#parts.api.listPlayerGames({ token: encodeURIComponent(token) || "?" });
  }

  /** @param {string} token @param {{merge?: boolean}} [options] */
  async useToken(token, { merge = false } = {}) {
    const { api, player } = this.#parts;
    if (player instanceof UserPlayer) throw new TypeError("A signed-in user takes no other token.");
    await this.checkToken(token);
    if (token === player.current) return;
    await this.#deliver();
    const belongings = merge
      ? await this.#mergeInto((guest) => api.mergePlayer(guest, { token }), token)
      : undefined;
    await this.#erase();
    await player.mark(token, "kept");
    if (belongings) await this.#receive(belongings);
  }

  /** @param {Account} guest */
  async mergeGuest(guest) {
    const { api, player } = this.#parts;
    try {
      if (!(player instanceof UserPlayer && guest.#parts.player.owner)) return false;
      await player.signUpIfNew();
      await guest.#deliver();
      const belongings = await guest.#mergeInto((guestsToken) =>
        player.as(player.owner, (token) => api.mergePlayer(guestsToken, { token })),
      );
      if (!belongings) return false;
      await this.#receive(belongings);
      await guest.#erase();
      return true;
    } finally {
      await guest.#client.close();
    }
  }

  /** @param {{discard?: boolean}} [options] */
  async signOut({ discard = false } = {}) {
    const cause = await this.#deliver().catch((error) => error);
    if (!discard && this.#parts.shared.plays().some(needsDelivery)) {
      const detail = "Some games have not reached the service. Pass {discard: true} to lose them.";
      throw new ApiError({ status: 409, code: "undelivered", detail }, { cause });
    }
    await this.#erase();
  }

  async deletePlayer() {
    const { api, shared, player } = this.#parts;
    await shared.sync();
    if (!player.owner && !(player instanceof UserPlayer)) return;
    await player.signUpIfNew();
    /** @param {string} [token] */
    const deleteIfKnown = async (token) => {
      // Checked first, since a 401 on the deletion itself means that an earlier attempt succeeded.
      await api.listPlayerGames({ token });
      await api.deletePlayer({ token }).catch(ignoring("unauthorized"));
      return true;
    };
    const deleted = [];
    for (const owner of player.owners) {
      deleted.push(await player.as(owner, deleteIfKnown).catch(ignoring("unauthorized")));
    }
    if (!deleted.includes(true)) {
      const detail = "The service does not know this player, so nothing was deleted.";
      throw new ApiError({ status: 401, code: "unauthorized", detail });
    }
    await this.#erase();
    if (player instanceof UserPlayer) player.isSignedOut = false;
  }

  /** Rejects if the service is out of reach. Results of a refused token go on waiting. */
  async #deliver() {
    const { shared, player } = this.#parts;
    await shared.sync({ thoroughly: true });
    player.forgetRefusals();
    this.#games.outbox.send();
    await this.#games.outbox.deliver(() => shared.plays());
  }

  /**
   * Merges each of this device's players that the service knows. Resolves to nothing if it knows none.
   * @type {(merge: (token: string) => Promise<unknown>, except?: string) => Promise<Belongings | undefined>}
   */
  async #mergeInto(merge, except) {
    const { shared, player } = this.#parts;
    this.#games.prune();
    // Once the guest is deleted, the service can no longer say how a game was dealt.
    const deals = new Map(await Promise.all(shared.plays().map((state) => this.#withDeal(state))));
    /** @type {(string | undefined)[]} */
    const merged = [];
    for (const owner of player.owners.filter((each) => each !== except)) {
      if (await merge(owner).catch(ignoring("invalid_request"))) merged.push(owner);
    }
    if (merged.length === 0) return undefined;
    const plays = this.#games.all().flatMap((state) => {
      const setup = deals.get(state.id) ?? state.setup;
      return merged.includes(setup.owner) && setup.deal && goesOn(state) ? { ...state, setup } : [];
    });
    return { plays, dailies: player.dailies().filter(({ owner }) => merged.includes(owner)) };
  }

  /** @type {(state: State) => Promise<[string, State["setup"]]>} */
  async #withDeal({ id, setup, served }) {
    const isByChance = setup.isByChance ?? !setup.title;
    if (setup.deal || served.reached === setup.cards.length) return [id, { ...setup, isByChance }];
    const game = await this.#parts.api
      .getGame(served.game.id, { upcoming: true })
      .catch(ignoring("game_not_found"));
    const deal = game && dealOf(game, setup.cards);
    return [id, { ...setup, deal, isByChance: isByChance && Boolean(deal?.mode) }];
  }

  /** The guest's games were deleted with the guest, so they are delivered again. @param {Belongings} belongings */
  async #receive({ plays, dailies }) {
    const { shared, player } = this.#parts;
    const owner = String(player.owner);
    for (const daily of dailies) player.noteDaily({ ...daily, owner });
    const states = plays.map((state) => ({
      ...state,
      setup: { ...state.setup, owner },
      served: undealt(state),
      requests: [],
    }));
    for (const state of states) await shared.put(state.id, state);
    if (states[0]?.tappedAt) await this.#games.open(states[0]);
    await this.#deliver().catch(() => {}); // they are saved, and will be delivered later
    await this.#client.refresh();
  }

  /** Every other tab notices that the storage's marker has gone, and forgets what it holds. */
  async #erase() {
    const { api, shared, player } = this.#parts;
    const storage = this.#storage;
    /** @returns {Promise<readonly string[]>} */
    const listKeys = async () => (storage ? keysOrNone(storage) : []);
    const oldToken = (await listKeys()).includes("clock:token")
      ? await storage?.getItem("clock:token")
      : "";
    const ownsOldPagesKeys = player.owners.some((token) => oldToken?.includes(`"${token}"`));
    /** @param {string} key */
    const isOurs = (key) =>
      key.startsWith(shared.prefix) ||
      (!(player instanceof UserPlayer) && key.startsWith(`clock-3 ${api.url} `)) ||
      (ownsOldPagesKeys && OLD_PAGES_KEYS.test(key));
    const removeOurs = async () => {
      for (const key of (await listKeys()).filter(isOurs)) await storage?.removeItem(key);
    };
    await removeOurs();
    shared.reset();
    await shared.sync();
    await removeOurs(); // a write may have been under way
    if (player instanceof UserPlayer) await player.revoking;
  }
}

/** @type {(state: State) => boolean} A game that may have counted for the guest must not count again. */
function goesOn(state) {
  const { served, setup, requests } = state;
  if (served.game.date) return !served.gone || isFinished(state);
  const end = setup.cards.length;
  return !served.gone && served.reached < end && requests.every(({ to }) => to < end);
}

/** @type {(code: string) => (error: unknown) => undefined} */
const ignoring = (code) => (error) => {
  if (!hasCode(error, code)) throw error;
};
