// Changing who plays on this device: another code, a merge, a deletion and signing out.
// public.ts describes each method.

import { ApiError } from "./api.js";
import { hasCode, isOutage } from "./connection.js";
import { signedOutError } from "./identity.js";
import { applyMergeAnswer, askToMerge, repeatMerges } from "./merges.js";
import { withOwner } from "./state.js";

/**
 * @import {Parts, SavedToken} from "./types.js"
 * @import {Waiting} from "./waiting.js"
 * @typedef {{guest: SavedToken, isAccepted: boolean | undefined}} Merge
 *   `isAccepted` is undefined if no answer came. The loop then finishes the merge.
 */

export class Account {
  #parts;
  #waiting;

  /**
   * @param {Parts} parts
   * @param {Waiting} waiting
   */
  constructor(parts, waiting) {
    this.#parts = parts;
    this.#waiting = waiting;
  }

  /** @param {string} token */
  async checkToken(token) {
    // An empty token would be left out of the request, and one with other letters cannot be sent.
    const sendable = token ? encodeURIComponent(token) : "?";
    await this.#parts.api.listPlayerGames({ token: sendable });
  }

  /** @type {(token: string, merge: boolean) => Promise<void>} */
  async useToken(token, merge) {
    const { api, identity } = this.#parts;
    await this.checkToken(token);
    if (token === identity.token) return;
    /** @type {Merge | undefined} */
    let asked;
    if (merge) asked = await this.#offerGuest((guest) => askToMerge(api, guest, { token }));
    else await this.signOut(false);
    const changes = asked ? this.#takeGuest(this.#parts, asked) : [];
    changes.push(identity.saveToken(token, "own"));
    await this.#finishMerge(asked, changes);
  }

  /** @param {Account} guestsAccount */
  async mergeGuest(guestsAccount) {
    const { api, identity } = this.#parts;
    const guestsParts = guestsAccount.#parts;
    if (!guestsParts.identity.token) return false;
    // Nothing changes unless the service accepts the user.
    await identity.call((credentials) => api.listPlayerGames(credentials));
    const asked = await guestsAccount.#offerGuest((guest) =>
      identity.call((credentials) => askToMerge(api, guest, credentials)),
    );
    if (!asked) return false;
    if (!identity.owner) throw signedOutError();
    const changes = this.#takeGuest(guestsParts, asked);
    // The guest is erased only once the user's part of the storage has the games.
    changes.push(Promise.all(changes).then(() => guestsParts.identity.signOut()));
    await this.#finishMerge(asked, changes);
    return true;
  }

  /** @param {boolean} discard */
  async signOut(discard) {
    const { identity, store } = this.#parts;
    const cause = await this.#waiting.forRepairAndDelivery().catch((error) => error);
    await store.sync({ thoroughly: true });
    if (!discard && this.#waiting.count > 0) {
      const detail = "Some games have not reached the service, so nothing was erased.";
      throw new ApiError({ status: 409, code: "undelivered", detail }, { cause });
    }
    await identity.signOut();
  }

  async deletePlayer() {
    const { api, store, identity } = this.#parts;
    await identity.load();
    try {
      if (identity.owner) {
        await repeatMerges(this.#parts);
        await identity.call((credentials) => api.deletePlayer(credentials));
      }
    } catch (error) {
      const hasLearnedOfDeletion =
        hasCode(error, "signed_out") && !identity.isSignedOut && !identity.token;
      if (!hasLearnedOfDeletion) throw error;
      // That may be this deletion, whose reply was lost, or one that a user has played on from.
      await this.deletePlayer();
    }
    await store.erase();
  }

  /**
   * Delivers what it can for this account's guest, and then asks for the merge. Resolves to nothing
   * if there is no guest.
   * @type {(ask: (guest: SavedToken) => Promise<boolean>) => Promise<Merge | undefined>}
   */
  async #offerGuest(ask) {
    const { identity, store } = this.#parts;
    await this.#waiting.forRepairAndDelivery().catch(() => {}); // the new player gets what waits
    const guest = identity.savedToken;
    if (!guest) return undefined;
    const isAccepted = await ask(guest).catch((error) => {
      if (!isOutage(error)) throw error;
      return undefined;
    });
    await store.sync({ thoroughly: true });
    if (identity.token !== guest.token) throw signedOutError();
    return { guest, isAccepted };
  }

  /**
   * Saves a guest's tokens and games in this account, as a merge that awaits its answer.
   * @type {(from: Parts, merge: Merge) => Promise<unknown>[]}
   */
  #takeGuest(from, { guest, isAccepted }) {
    const { identity, games } = this.#parts;
    const states = from.games.ofPlayer();
    const changes = [];
    for (const { token, role } of from.identity.tokens) {
      // The guests who were merged into this guest earlier have gone wherever this guest went.
      if (role === "merged" && isAccepted === false) changes.push(identity.forgetToken(token));
      else changes.push(identity.saveToken(token, roleInMerge(role)));
    }
    for (const state of states) {
      // The player may have a daily of the same date, which must stay apart until the answer.
      const isIdTaken = from.games !== games && games.get(state.id);
      const id = isIdTaken ? `${state.id}-${state.dealtAt}-guest` : state.id;
      changes.push(games.put({ ...withOwner(state, state.owner ?? guest.token), id }));
    }
    return changes;
  }

  /** @type {(merge: Merge | undefined, changes: Promise<unknown>[]) => Promise<void>} */
  async #finishMerge(merge, changes) {
    if (merge?.isAccepted !== undefined) {
      changes.push(applyMergeAnswer(this.#parts, merge.guest, merge.isAccepted));
    }
    await Promise.all(changes);
    // Whatever fails from here on is saved, and the loop tries it again later.
    await this.#waiting.forRepair();
    await this.#waiting.forDelivery().catch(() => {});
    await this.#waiting.forRecord();
  }
}

/**
 * A token of an earlier release may be a deleted player's, so it must not be restored for a merge.
 * @type {(role: SavedToken["role"]) => SavedToken["role"]}
 */
function roleInMerge(role) {
  return role === "own" || role === "merging" ? "merging" : "merged";
}
