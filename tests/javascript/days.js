// A schedule of several days, with deals on the device, expiry, and a service that goes back.
// Its ledger owes nothing to the client: it is what the player saw on the screen.

import assert from "node:assert/strict";
import { Device, World } from "./world.js";

const DAY_MS = 86_400_000;

class Days {
  /** The dates of dailies, and the seeds of other games, that the player saw end and be saved. */
  dailies = new Set();
  results = new Set();
  mayHaveCounted = new Set();
  /** When each tab ended. A tab may end before it has saved an answer. */
  endings = [];

  constructor(seed) {
    this.world = new World(seed, null);
    this.device = new Device(this.world, this.world.pick([{}, { slowMs: 40 }, { lagMs: 400 }]));
  }

  get living() {
    return this.device.tabs.filter((tab) => !tab.isDead);
  }

  get record() {
    return this.world.model.players.get(this.token);
  }

  async begin() {
    const { client } = await this.world.run(this.device.open());
    await this.world.run(client.newGame());
    await this.world.pass(1000);
    this.token = client.token;
    this.restore = this.world.model.backUp();
    this.world.faultRate = this.world.pick([0, 0.2, 0.5]);
    this.watchLastMoves();
  }

  /** A last move that was applied, or got no answer, may have counted. So it is never repeated. */
  watchLastMoves() {
    const { world } = this;
    const { fetch, model } = world;
    const copies = new Map();
    const show = model.show.bind(model);
    model.show = (game, upcoming) => {
      copies.set(`${game.id} "${game.version}"`, { ...game });
      return show(game, upcoming);
    };
    world.fetch = async (url, request) => {
      const id = url.match(/(\w+)\/turn$/)?.[1];
      const copy = copies.get(`${id} ${request.headers["If-Match"]}`);
      const isLast = copy && copy.position + JSON.parse(request.body).count === copy.turned.length;
      const attempt = { seed: copy?.seed };
      if (isLast) this.mayHaveCounted.add(attempt);
      const answer = await fetch.call(world, url, request);
      const { code } = (await answer.json().catch(() => {})) ?? {};
      if (code === "game_not_found") attempt.refusedAt = world.now;
      return answer;
    };
  }

  async play(isDaily) {
    const { world } = this;
    const { client } = world.pick(this.living);
    const mode = world.pick(["random", "winnable"]);
    const play = await world.run(isDaily ? client.daily() : client.newGame({ mode }));
    const hasEnded = play.game.status !== "playing";
    let isSaved = false;
    while (play.game.status === "playing" && !play.gone) {
      const taps = Array.from({ length: 1 + world.below(30) }, () =>
        world.random() < 0.1 ? play.undo() : play.turn({ guess: world.below(14) }),
      );
      isSaved = (await world.run(Promise.all(taps))).includes(true);
      if (world.random() < 0.1) world.isOffline = !world.isOffline;
    }
    if (hasEnded || play.gone || !isSaved) return;
    if (isDaily) this.dailies.add(play.game.date);
    else this.results.add(play.deal.seed);
    if (world.random() < 0.2) await world.run(play.undo());
  }

  /** Whether the service may rightly lack a result, once it has lost games. */
  isExcused(seed) {
    const attempts = [...this.mayHaveCounted].filter((attempt) => attempt.seed === seed);
    const wasForgotten = (refusedAt) => this.endings.some((at) => Math.abs(at - refusedAt) < 1000);
    // A tab cannot know what answer another tab's attempt got.
    const isInDoubt =
      attempts.length > 1 ||
      attempts.some(({ refusedAt }) => !refusedAt || wasForgotten(refusedAt));
    return this.hasLostGames && isInDoubt;
  }

  lose(act) {
    act();
    this.hasLostGames = true;
  }

  async reopen(howItEnds) {
    const tab = this.world.pick(this.living);
    if (howItEnds === "closed") await this.world.run(tab.client.close());
    tab.isDead = true;
    this.endings.push(this.world.now);
    // A last move that was saved, and that this tab had yet to send, looks as if it had been sent.
    for (const { seed, furthest, turned } of this.world.model.games.values()) {
      if (furthest < turned.length && this.results.has(seed)) this.mayHaveCounted.add({ seed });
    }
    await this.world.run(this.device.open());
  }

  async act() {
    const { world } = this;
    const { model } = world;
    const roll = world.random();
    if (roll < 0.25) await this.play(true);
    else if (roll < 0.55) await this.play(false);
    else if (roll < 0.67) world.isOffline = !world.isOffline;
    else if (roll < 0.77) world.sleep(DAY_MS);
    else if (roll < 0.85) await this.reopen(world.pick(["closed", "crashed"]));
    else if (roll < 0.88 && this.living.length < 2) await world.run(this.device.open());
    else if (roll < 0.92) this.restore = model.backUp();
    else if (roll < 0.96) this.lose(this.restore);
    else this.lose(() => [model.games, model.receipts].map((each) => each.clear()));
    await world.pass(world.pick([0, 80, 700, 5000]));
  }

  async settle() {
    const { world } = this;
    world.faultRate = 0;
    world.isOffline = false;
    await world.pass(16_000); // for requests that are still on their way
    const [{ client }] = this.living;
    for (const step of ["flush", "refresh", "flush"]) await world.run(client[step]());
    await world.pass(5000);
    return client;
  }
}

export async function daysOfPlay(seed) {
  const days = new Days(seed);
  await days.begin();
  for (let count = 0; count < 20; count++) await days.act();
  const client = await days.settle();

  const { counted, dailies } = days.record;
  for (const date of days.dailies)
    assert.equal(dailies[date], true, `${date} is not in the streak.`);
  assert.equal(new Set(counted).size, counted.length, "A result was counted twice.");
  for (const result of days.results) {
    assert.ok(counted.includes(result) || days.isExcused(result), `${result} was not counted.`);
  }
  assert.equal(client.undelivered, 0);
  assert.equal(client.token, days.token);
}
