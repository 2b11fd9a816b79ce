// The device's saved plays: finding them, adding to them, pruning them and repairing a lost record.

import { newKey } from "./api.js";
import { Outbox } from "./outbox.js";
import { Play } from "./play.js";
import { inZone } from "./player.js";
import { dailyDeal, onTimeUntil, readDeal } from "./rules.js";
import {
  dealtByService,
  dealtHere,
  isFinished,
  isUndelivered,
  needsDelivery,
  undealt,
} from "./state.js";

/**
 * @import {Deal, Game, Player as PlayerRecord, Share} from "./api.js"
 * @import {DailySlot, Parts, State} from "./types.js"
 */

const MOST_KEPT = 20;
const MOST_REPAIRS = 3; // the service may never take a daily as on time, if it is 60 days old

export class SavedGames {
  /** @type {Map<string, Play>} */
  #plays = new Map();
  /** @type {Map<string, number>} For each date that the record lacks, the tries at repairing it. */
  #repairs = new Map();
  #shared;
  #status;
  #player;

  /** @param {Parts} parts */
  constructor(parts) {
    const { shared, status, player } = parts;
    this.#shared = shared;
    this.#status = status;
    this.#player = player;
    this.outbox = new Outbox(parts);
    this.tab = shared.tab;
  }

  /** The number of the player's finished games that the service has yet to count. */
  get undelivered() {
    return this.ofPlayer().filter((state) => isUndelivered(state) && !state.served.gone).length;
  }

  ofPlayer() {
    const { owner } = this.#player;
    return this.all().filter((state) => state.setup.owner === owner);
  }

  /** @returns {State[]} The play that was played last comes first. */
  all() {
    return this.#shared.plays().sort((a, b) => b.playedAt - a.playedAt);
  }

  /** @param {string} [id] A play's id, or the service's id for its game. */
  find(id) {
    return this.all().find((state) => !id || state.id === id || state.served.game.id === id);
  }

  /** @param {string} date */
  findDaily(date) {
    return this.ofPlayer().find((state) => state.served.game.date === date);
  }

  /** @type {(state: State) => Play} */
  playOf(state) {
    const play = this.#plays.get(state.id) ?? new Play(state, this);
    this.#plays.set(state.id, play);
    return play;
  }

  /** The storage calls this when a play's state has changed, or has been removed. @param {string} id */
  update(id) {
    const state = this.#shared.values.get(id);
    const play = this.#plays.get(id);
    if (state) play?.update(state);
    else this.#plays.delete(id);
    if (play && this.#player.hasLeft(play.owner)) play.end();
    if (!state || !needsDelivery(state)) this.#status.noteRefusal(id);
  }

  /** @type {(asked: Deal, date: string | undefined, title?: string) => Promise<Play>} */
  dealHere(asked, date, title) {
    const deal = readDeal(asked, newKey());
    const about = {
      order: this.#nextTime(),
      owner: this.#player.owner,
      title,
      isByChance: isByChance(asked),
    };
    return this.open(dealtHere(`local-${newKey()}`, deal, date, this.#player.now(), about));
  }

  /** @type {(game: Game, owner: string | undefined, asked?: Deal, title?: string) => Promise<Play>} */
  async keep(game, owner, asked, title) {
    await this.#shared.sync();
    const known = this.find(game.id);
    if (known) {
      // An older version may be a late answer, or a service that has gone back. Asking shows which.
      if (game.version < known.served.game.version) this.refresh(known);
      await this.outbox.hear(known.id, {
        asked: { epoch: known.served.epoch, version: game.version },
        game,
      });
      return this.open(known);
    }
    const sameDate = asked && game.date && this.findDaily(game.date);
    if (sameDate) return this.open({ ...sameDate, served: undealt(sameDate) });
    const about = { order: this.#nextTime(), owner, title, isByChance: asked && isByChance(asked) };
    return this.open(
      dealtByService(game, about, asked?.deck?.length ? readDeal(asked, "") : undefined),
    );
  }

  /** @type {(state: State) => Promise<Play>} Makes it the play that was played last. */
  async open(state) {
    const play = this.playOf(state);
    await this.#put({ ...state, playedAt: this.#nextTime() });
    this.prune();
    return play;
  }

  /** @type {(play: Play, state: State) => Promise<boolean>} */
  saveTap(play, state) {
    this.#plays.set(play.id, play); // a front end may hold on to a play that has been pruned
    const hold = this.outbox.heldMs(state) ? state.hold : this.outbox.claim(state);
    return this.#put({ ...state, hold, playedAt: this.#nextTime() });
  }

  /** @param {State} state */
  refresh(state) {
    return this.outbox.check(state).catch(() => {}); // `connection` reports the failure
  }

  /** @type {(state: State) => Promise<Share>} */
  async share(state) {
    const { api } = this.#status;
    const latest = () => /** @type {State} */ (this.#shared.values.get(state.id) ?? state);
    this.outbox.wanted.add(state.id);
    if (latest().served.source === "device") await this.#put(state);
    await this.outbox.deliver(() => [latest()]);
    const shared = await api.share(latest().served.game.id).catch(async (error) => {
      if (error.code === "game_not_found") await this.refresh(latest());
      throw error;
    });
    // Not `new URL`, which older React Native resolves wrongly.
    const origin = api.url.match(/^(\w+:)?\/\/[^/]*/)?.[0] ?? "";
    const picture = origin + shared.picture;
    return { ...shared, picture, ...(shared.replay && { replay: origin + shared.replay }) };
  }

  /** Notes each delivered daily, and then removes the oldest plays that have nothing to deliver. */
  prune() {
    // If the player's own entry was damaged, a play still has the token.
    for (const { setup } of this.#shared.plays()) {
      if (this.#player.hasLeft(setup.owner)) this.#player.mark(String(setup.owner), "kept");
    }
    const delivered = this.#shared.plays().filter((state) => !needsDelivery(state));
    for (const { served, setup, guesses, tappedAt } of delivered) {
      const { date, elapsed_ms: ms } = served.game;
      if (!(date && setup.owner && tappedAt && served.reached === 52)) continue;
      const each = setup.cards.map((_, index) => guesses[index + 1] ?? 0);
      this.#player.noteDaily({
        owner: setup.owner,
        date,
        dealtAt: setup.dealtAt,
        ms,
        guesses: each,
      });
    }
    delivered.sort((a, b) => b.playedAt - a.playedAt);
    for (const { id } of delivered.slice(MOST_KEPT)) this.#shared.forget(id);
  }

  /** Fetches the record, and delivers again what a restore or a failover has taken from it. */
  async fetchRecord() {
    this.prune();
    const player = this.#player;
    const before = player.record;
    const dailies = player.dailies(); // a daily that is delivered after this may not be in the answer
    const fetched = await player.ifKnown((token) =>
      inZone((tz) => this.#status.api.getPlayer(tz, { token })),
    );
    if (!fetched) return;
    const { owner, answer: record } = fetched;
    for (const daily of dailies.filter((each) => player.owes(each))) {
      if (hasDaily(record, daily)) this.#repairs.delete(daily.date);
      else this.#deliverAgain(daily);
    }
    const hasShrunk = before && gamesPlayed(record) < gamesPlayed(before);
    for (const state of this.ofPlayer().filter(isFinished)) {
      // A result that was given up as gone may have met an empty service only briefly.
      if (state.served.gone ? isUndelivered(state) : hasShrunk) this.refresh(state);
    }
    await player.set("record", { owner, player: record });
  }

  /** @param {DailySlot} daily */
  #deliverAgain({ owner, date, dealtAt, ms, guesses }) {
    const saved = this.findDaily(date);
    const tries = this.#repairs.get(date) ?? 0;
    if (tries >= MOST_REPAIRS || (saved && isUndelivered(saved))) return;
    this.#repairs.set(date, tries + 1);
    if (saved && isFinished(saved)) return this.#put({ ...saved, served: undealt(saved) });
    const state = dealtHere(`local-${newKey()}`, dailyDeal(date), date, dealtAt, {
      order: 0,
      owner,
    });
    const tabs = { [this.tab]: { taps: 52, steps: 52, ms } };
    const byMove = Object.fromEntries(guesses.map((pile, index) => [index + 1, pile]));
    return this.#put({ ...state, tabs, guesses: byMove });
  }

  /** Nothing is saved for a player who has signed out. @param {State} state */
  async #put(state) {
    return !this.#player.hasLeft(state.setup.owner) && this.#shared.put(state.id, state);
  }

  /** The time, or later than every saved play if the clock has been put back. */
  #nextTime() {
    return this.#shared
      .plays()
      .reduce((time, { playedAt }) => Math.max(time, playedAt + 1), Date.now());
  }
}

/** @type {(deal: Deal) => boolean} */
const isByChance = ({ seed, ends_on_move, deck }) => !(seed || ends_on_move || deck?.length);

/** @type {(record: PlayerRecord) => number} */
const gamesPlayed = ({ random, winnable }) => random.played + winnable.played;

/** @type {(record: PlayerRecord, daily: DailySlot) => boolean} */
function hasDaily({ daily }, { date, dealtAt }) {
  const dates = dealtAt < onTimeUntil(date) ? daily.streak_dates : daily.finished_dates;
  return dates.includes(date) || date < daily.finished_dates[365]; // it lists only 366 dates
}
