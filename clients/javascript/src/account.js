// Changing who plays on this device: another code, a merge, a deletion and signing out.
// public.ts describes each method.

import { ApiError } from "./api.js";
import { hasCode, ignoring, isOutage, within } from "./connection.js";

/**
 * @import {Delivery} from "./delivery.js"
 * @import {Repair} from "./repair.js"
 * @import {Parts} from "./types.js"
 */

const REPAIR_WAIT_MS = 3000;

export class Account {
  #parts;
  #delivery;
  #repair;

  /** @param {Parts} parts @param {Delivery} delivery @param {Repair} repair */
  constructor(parts, delivery, repair) {
    this.#parts = parts;
    this.#delivery = delivery;
    this.#repair = repair;
  }

  /** @param {string} token */
  async checkToken(token) {
    await this.#parts.api.listPlayerGames({ token: encodeURIComponent(token) || "?" });
  }

  /** @param {string} token @param {boolean} merge */
  async useToken(token, merge) {
    const { api, identity, games } = this.#parts;
    await this.checkToken(token);
    if (token === identity.token) return;
    if (!merge) await this.signOut(false);
    const mergeIt = (/** @type {string} */ its) => api.mergePlayer(its, { token });
    const guest = merge ? await this.#mergeWith(mergeIt) : undefined;
    for (const each of guest?.tokens ?? []) identity.saveToken(each.token, "merging");
    identity.saveToken(token, "own");
    await games.adopt(guest?.states ?? []);
    await this.#catchUp();
  }

  /** @param {Account} other The guest's. */
  async mergeGuest(other) {
    const { api, identity, games } = this.#parts;
    if (!other.#parts.identity.token) return false;
    await this.#repair.fetchRecord(); // nothing changes unless the service accepts the user
    const guest = await other.#mergeWith((its) =>
      identity.call((them) => api.mergePlayer(its, them)),
    );
    if (!guest) return false;
    for (const each of guest.tokens) identity.saveToken(each.token, "merging");
    await games.adopt(guest.states);
    await other.#parts.identity.leave();
    await this.#catchUp();
    return true;
  }

  /** @param {boolean} discard */
  async signOut(discard) {
    const { identity } = this.#parts;
    const cause = await this.#deliver().catch((error) => error);
    const isMerging = identity.tokens.some(({ role }) => role === "merging");
    if (!discard && (isMerging || this.#delivery.waiting().length > 0)) {
      const detail = "Some games have not reached the service, so nothing was erased.";
      throw new ApiError({ status: 409, code: "undelivered", detail }, { cause });
    }
    await identity.leave();
  }

  async deletePlayer() {
    const { api, store, identity } = this.#parts;
    await identity.load();
    if (!identity.owner) return;
    await this.#repair.repeatMerges();
    // If the first attempt's reply is lost, the retry learns of the deletion, and erases the player.
    await identity.call((them) => api.deletePlayer(them)).catch(ignoring("signed_out"));
    await store.erase();
  }

  /** The device is about to forget this player, so the service must have all that it holds. */
  async #deliver() {
    await this.#parts.store.sync({ thoroughly: true });
    await within(REPAIR_WAIT_MS, this.#repair.run()).catch(() => {});
    await this.#delivery.finish();
  }

  /**
   * Has the service merge this guest. Resolves to what the device holds of them, if there is a guest.
   * @param {(token: string) => Promise<unknown>} merge
   */
  async #mergeWith(merge) {
    const { identity, games } = this.#parts;
    await this.#deliver().catch(() => {}); // whatever still waits goes to the new player
    const { token } = identity;
    if (!token) return undefined;
    await merge(token).catch((error) => {
      // A merge that got no answer is repeated later. A guest who is gone still has games to give.
      const isGone = hasCode(error, "invalid_request") && identity.refusal;
      if (!isOutage(error) && !isGone) throw error;
    });
    return { tokens: identity.tokens, states: games.ofPlayer() };
  }

  /** Whatever fails here is saved, and is tried again later. */
  async #catchUp() {
    await this.#deliver().catch(() => {});
    await this.#repair.latest;
  }
}
