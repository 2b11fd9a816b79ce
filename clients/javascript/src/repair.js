// Fetches the record, and delivers again what a restore or a failover has taken from it.

import { ignoring } from "./connection.js";
import { REPAIR_MS } from "./games.js";
import { undealt } from "./state.js";
import { inZone } from "./time.js";

/**
 * @import {Player} from "./api.js"
 * @import {Parts, State} from "./types.js"
 */

export class Repair {
  /** Whether the record must be fetched and repaired again. */
  isStale = false;
  isFetching = false;
  /** The latest fetch. It never rejects. */
  latest = Promise.resolve();
  #isRepairDue = false;
  /** @type {Promise<void> | undefined} */
  #next;
  #parts;

  /** @param {Parts} parts */
  constructor(parts) {
    this.#parts = parts;
  }

  run() {
    this.#isRepairDue = true;
    return this.fetchRecord();
  }

  /** One at a time, so that an old answer cannot replace a newer one. */
  fetchRecord() {
    this.#next ??= this.latest.then(async () => {
      const isRepairDue = this.#isRepairDue || this.isStale;
      this.#next = undefined;
      this.#isRepairDue = false;
      this.isStale = false;
      this.isFetching = true;
      try {
        await this.#fetch(isRepairDue);
      } catch (error) {
        this.isStale = true;
        throw error;
      } finally {
        this.isFetching = false;
      }
    });
    this.latest = this.#next.catch(() => {});
    return this.#next;
  }

  /** A restore may have brought a merged guest back, whose results would otherwise count twice. */
  async repeatMerges() {
    const { api, store, identity, games } = this.#parts;
    const guests = identity.tokens.filter(({ token }) => token !== identity.token);
    for (const { token, role, since } of guests) {
      const merging = identity.call((credentials) => api.mergePlayer(token, credentials));
      const isMerged = await merging.catch(ignoring("invalid_request"));
      if (isMerged) await games.adopt(games.all().filter(({ owner }) => owner === token));
      if (role !== "merged") await identity.saveToken(token, "merged");
      else if (Date.now() - since > REPAIR_MS) await store.forget(`token-${token}`);
    }
  }

  /** @param {boolean} isRepairDue */
  async #fetch(isRepairDue) {
    const { api, store, identity, games } = this.#parts;
    await identity.load();
    if (!identity.owner) return;
    if (isRepairDue) await this.repeatMerges();
    // Taken before the questions, since a result that is delivered later may not be in the answers.
    const { dailies, others } = games.results();
    const player = await identity.call((them) => inZone((tz) => api.getPlayer(tz, them)));
    await store.set("record", { owner: identity.owner, player });
    if (!isRepairDue) return;

    const lost = dailies.filter(isDelivered).filter((state) => !hasDaily(player, state));
    const delivered = others.filter(isDelivered);
    if (delivered.length > 0) {
      const asked = delivered.map(seedOf);
      const { seeds } = await identity.call((them) => api.findMissingResults(asked, them));
      lost.push(...delivered.filter((state) => seeds.includes(seedOf(state))));
    }
    if (lost.length > 0) await store.set("lostAt", Date.now());
    await Promise.all(lost.map((state) => games.amend(state, undealt)));
  }
}

/** @type {(state: State) => boolean} */
const isDelivered = ({ served, cards }) => served.game.furthest === cards.length;

/** @type {(state: State) => string} */
const seedOf = ({ deal }) => String(deal?.seed);

/** @type {(player: Player, state: State) => boolean} */
function hasDaily({ daily }, { served }) {
  const { date = "", on_time } = served.game;
  const dates = on_time ? daily.streak_dates : daily.finished_dates;
  return dates.includes(date) || date < daily.finished_dates[365]; // it lists only 366 dates
}
