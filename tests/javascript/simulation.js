// Random schedules of taps, tabs, crashes and faults, each checked against the client's promises.
// Run it as `node simulation.js [KIND] [SCHEDULES] [FIRST_SEED]`.

import assert from "node:assert/strict";
import { anyCalls } from "./calls.js";
import { PAIRS, pairOfEvents } from "./events.js";
import { DEALS, Device, WINNABLE, World } from "./world.js";

const SHORT = DEALS[6].turned.split(" ");

/** What a person does, and a ledger of it that owes nothing to the client. */
class Session {
  taps = [];

  constructor(seed, turned) {
    this.world = new World(seed, turned);
    const storages = [{}, { slowMs: 40 }, { lagMs: 400 }];
    this.device = new Device(this.world, this.world.pick(storages));
  }

  get served() {
    return this.world.model.games.get(this.id);
  }

  get living() {
    return this.device.tabs.filter((tab) => tab.play && !tab.isDead);
  }

  async begin(startAt) {
    const { world } = this;
    const first = await world.run(this.device.open());
    first.play = await world.run(first.client.newGame());
    this.id = first.play.game.id;
    this.token = first.client.token;
    for (let move = 0; move < startAt; move++) first.play.turn();
    await world.run(first.client.flush());
    await world.pass(1000);
    world.faultRate = world.pick([0, 0.2, 0.6]);
  }

  async openTab(device = this.device) {
    const tab = await this.world.run(device.open());
    tab.play = await this.world.run(tab.client.resume());
    assert.equal(tab.play?.game.id, this.id, "The saved game was not there.");
    return tab;
  }

  tap(tab, undoRate) {
    const { world } = this;
    const before = tab.play.game;
    const step = world.random() < undoRate ? -1 : 1;
    const guess = step > 0 ? world.below(14) : 0;
    const ms = tab.play.elapsedMs - before.elapsed_ms;
    const saving = step > 0 ? tab.play.turn({ guess }) : tab.play.undo();
    if (tab.play.game === before) return; // the game was at its start or its end
    assert.equal(tab.play.game.move_count, before.move_count + step, "A tap did not show at once.");
    const tap = { step, guess, ms, furthest: tab.play.game.furthest, isSaved: false };
    this.taps.push(tap);
    saving.then((isSaved) => Object.assign(tap, { isSaved }));
  }

  /** Taps, with whatever else can happen between them. */
  async play({ mostTabs, undoRate, crashes, actions }) {
    const { world } = this;
    for (let count = 0; count < actions; count++) {
      if (this.living.length === 0) await this.openTab();
      const tab = world.pick(this.living);
      const roll = world.random();
      if (roll < 0.65) this.tap(tab, undoRate);
      else if (roll < 0.72) world.isOffline = !world.isOffline;
      else if (roll < 0.8 && this.living.length < mostTabs) await this.openTab();
      else if (roll < 0.86 && crashes) tab.stepsToLive = world.below(20);
      else if (roll < 0.92) await this.close(tab);
      else tab.play.refresh();
      await world.pass(world.pick([0, 5, 80, 700]));
    }
  }

  async close(tab) {
    tab.stepsToLive = Infinity;
    if (!tab.isDead) await this.world.run(tab.client.close());
    tab.isDead = true;
  }

  /** The network mends, and a tab that is still open is left to send what remains. */
  async settle() {
    const { world } = this;
    world.faultRate = 0;
    world.isOffline = false;
    for (const tab of this.living) tab.stepsToLive = Infinity;
    if (this.living.length === 0) await this.openTab();
    await world.pass(2500);
    for (const tab of this.living) await world.run(tab.client.flush());
    await world.pass(16_000); // for requests that are still on their way
    for (const tab of this.living) await world.run(tab.play.refresh());
    for (const { play, client } of this.living) {
      const { elapsed_ms } = play.game; // the time of taps that gave way goes with the next tap
      assert.deepEqual(play.game, { ...world.model.show(this.served), elapsed_ms, waiting: 0 });
      assert.equal(client.token, this.token);
      assert.equal(client.storageTrouble, undefined);
    }
  }
}

/** Tabs race and crash. They end with one position, and have been as far as any saved tap went. */
async function tabsOfOneDevice(seed) {
  const session = new Session(seed, WINNABLE);
  await session.begin(26);
  await session.play({ mostTabs: 3, undoRate: 0.3, crashes: true, actions: 25 });
  await session.settle();
  const { taps, served } = session;
  const furthestOf = (some) => Math.max(26, ...some.map((tap) => tap.furthest));
  assert.ok(served.furthest >= furthestOf(taps.filter((tap) => tap.isSaved)));
  assert.ok(served.furthest <= furthestOf(taps));
  for (const [move, guess] of Object.entries(served.guesses)) {
    const wasMade = taps.some((tap) => tap.furthest === Number(move) && tap.guess === guess);
    assert.ok(!guess || wasMade, `A guess has strayed to move ${move}.`);
  }
}

/** One tab at a time, in a short game, so that its whole course is known. */
async function oneTabAtATime(seed) {
  const session = new Session(seed, SHORT);
  await session.begin(session.world.pick([0, 12]));
  let { position, furthest } = session.served;
  let { elapsed } = session.served;
  const guesses = { ...session.served.guesses };
  await session.play({ mostTabs: 1, undoRate: 0.25, crashes: false, actions: 25 });
  const shown = session.living[0]?.play.game;
  await session.settle();
  for (const tap of session.taps) {
    position += tap.step;
    elapsed += tap.ms;
    if (position > furthest) guesses[position] = tap.guess;
    furthest = Math.max(furthest, position);
  }
  const { version } = session.served;
  assert.deepEqual(session.served, { ...session.served, position, furthest, guesses, elapsed });
  const confirmed = session.living[0].play.game;
  if (shown) assert.deepEqual({ ...shown, version, waiting: 0 }, confirmed);
}

/** This device plays with no signal, while another plays online. */
async function twoDevices(seed) {
  const session = new Session(seed, WINNABLE);
  const { world } = session;
  await session.begin(10);
  const { faultRate } = world;
  world.faultRate = 0;
  const other = await world.run(new Device(world).open());
  const theirs = await world.run(other.client.resume(session.id));
  for (let count = 1 + world.below(12); count > 0; count--) {
    if (world.random() < 0.3) theirs.undo();
    else theirs.turn();
  }
  await world.run(other.client.flush());
  await session.close(other);
  const there = { ...session.served };

  world.isOffline = true;
  let [tab] = session.living;
  let furthest = 10;
  const guesses = {};
  for (let count = 1 + world.below(14); count > 0; count--) {
    session.tap(tab, 0.3);
    const position = tab.play.game.move_count;
    if (position > Math.max(furthest, there.furthest))
      guesses[position] = session.taps.at(-1).guess;
    furthest = Math.max(furthest, position);
    await world.pass(100);
  }
  const here = tab.play.game.move_count;
  const version = tab.play.game.version + tab.play.game.waiting;
  await world.pass(1000);
  if (world.random() < 0.5) {
    tab.isDead = true;
    tab = await session.openTab();
  }
  world.isOffline = false;
  world.faultRate = faultRate;
  await world.pass(world.below(5000));
  await session.settle();

  const lead = there.furthest - furthest || there.version - version || there.position - here;
  assert.equal(session.served.position, lead > 0 ? there.position : here);
  assert.equal(tab.play.overtaken, session.served.position !== here);
  for (const move in guesses) assert.equal(session.served.guesses[move], guesses[move]);
}

const KINDS = { tabsOfOneDevice, oneTabAtATime, twoDevices, pairOfEvents, anyCalls };
const [chosen, schedules, firstSeed = 0] = process.argv.slice(2);
for (const kind of chosen ? [chosen] : Object.keys(KINDS)) {
  const count = Number(schedules ?? (kind === "pairOfEvents" ? PAIRS.length : 200));
  for (let seed = Number(firstSeed); seed < Number(firstSeed) + count; seed++) {
    try {
      await KINDS[kind](seed);
    } catch (error) {
      console.error(error, `\nTo run it alone: node simulation.js ${kind} 1 ${seed}`);
      process.exitCode = 1;
    }
  }
  if (!process.exitCode) console.log(`${kind}: ${count} schedules kept every promise.`);
}
