// The events that can befall a player, and a schedule of them that ends by checking the record.
// The ledger owes nothing to the client: it is what the player saw on the screen.

import assert from "node:assert/strict";
import { DAY_MS } from "./steps.js";
import { Device, World } from "./world.js";

const ME = "u1";
const STRANGER = "u2";
const STORAGES = [{}, { slowMs: 40 }, { lagMs: 400 }];

/** One person, who begins as a guest on one device, and may log in on any. */
class Life {
  /** For each date or seed that the player saw end, the devices that hold the result. */
  results = new Map();
  /** Results that the record may lack, may have twice, or may have though no screen showed them. */
  excused = new Set();
  devices = [];

  constructor(seed) {
    this.world = new World(seed, null);
    this.restore = this.world.model.backUp();
  }

  async addDevice(user) {
    const device = new Device(this.world, this.world.pick(STORAGES));
    this.devices.push(Object.assign(device, { user }));
    await device.client({ user });
    return device;
  }

  living(device) {
    return device.tabs.filter((tab) => !tab.isDead);
  }

  client(device) {
    return this.world.pick(this.living(device)).client;
  }

  /** Resolves to nothing if the call is refused, as it may be with no signal. */
  attempt(promise) {
    return this.world.run(promise).catch((error) => assert.equal(error.name, "ApiError", error));
  }

  async reopen(device, howItEnds = "closed") {
    for (const tab of this.living(device)) {
      if (howItEnds === "closed") await this.world.run(tab.client.close());
      tab.isDead = true;
    }
    return device.client({ user: device.user });
  }

  async finish(device, play) {
    const { world } = this;
    if (!play || play.game.furthest === play.moves.length + play.upcoming.length) return;
    const name = play.game.date ?? play.deal.seed;
    let isSaved = false;
    while (play.game.status === "playing" && !play.gone) {
      const taps = Array.from({ length: 1 + world.below(30) }, () =>
        world.random() < 0.1 ? play.undo() : play.turn({ guess: world.below(14) }),
      );
      isSaved = (await world.run(Promise.all(taps))).includes(true);
    }
    if (play.game.status === "playing") {
      assert.notEqual(
        this.client(device).saved(play.id)?.gone,
        true,
        "A player's own game is gone.",
      );
      return;
    }
    const isSure = isSaved && play.game.on_time !== false;
    if (!isSure) this.excused.add(name);
    this.results.set(name, new Set([...(this.results.get(name) ?? []), device]));
    if (world.random() < 0.2) await world.run(play.undo());
  }

  async logIn(device) {
    device.user = ME;
    const client = await this.reopen(device);
    await this.attempt(client.mergeGuest());
  }

  /** Limit: a device that has signed out repairs nothing. */
  goBack(act) {
    act();
    this.hasGoneBack = true;
    for (const [name, holders] of this.results) if (holders.size === 0) this.excused.add(name);
  }

  async mendTheNetwork() {
    Object.assign(this.world, { faultRate: 0, isOffline: false, clockAheadMs: 0 });
    for (const device of this.devices) device.loggedIn = undefined;
    await this.world.pass(16_000); // for requests that are still on their way
  }

  async gather() {
    await this.mendTheNetwork();
    this.world.sleep(4 * DAY_MS); // for a daily that was played under a fast clock
    for (const device of this.devices) await this.logIn(device);
    for (const device of [...this.devices, ...this.devices]) {
      await this.world.run(this.client(device).refresh());
      await this.world.run(this.client(device).flush());
    }
  }
}

export const EVENTS = {
  async winsTheDaily(life, device) {
    await life.finish(device, await life.attempt(life.client(device).daily()));
  },
  async finishesAGame(life, device) {
    const mode = life.world.pick(["random", "winnable"]);
    await life.finish(device, await life.attempt(life.client(device).newGame({ mode })));
  },
  async continuesElsewhere(life, device) {
    const play = await life.attempt(life.client(device).newGame({ mode: "winnable" }));
    if (!play || !(await life.world.run(play.turn()))) return;
    await life.world.pass(500);
    const sharing = life.devices.filter((each) => life.client(each).saved()?.owner === play.owner);
    const other = life.world.pick([device, ...sharing]);
    await life.finish(other, await life.attempt(life.client(other).resume(play.game.id)));
  },
  async opensTheDailyInTwoTabs(life, device) {
    const clients = [life.client(device), await device.client({ user: device.user })];
    const plays = await life.attempt(Promise.all(clients.map((client) => client.daily())));
    await life.finish(device, plays?.[0]);
  },
  async getsASlowDeal(life, device) {
    const { world } = life;
    const mend = world.intercept("/games", (send) => send().finally(() => world.wait(2300)));
    await EVENTS.finishesAGame(life, device);
    mend();
  },
  losesOrFindsTheSignal({ world }) {
    world.isOffline = !world.isOffline;
  },
  sleeps: ({ world }) => world.sleep(DAY_MS),
  async playsAWeekOffline(life, device) {
    life.world.isOffline = true;
    for (let day = 0; day < 7; day++) {
      life.world.sleep(DAY_MS);
      await EVENTS.winsTheDaily(life, device);
    }
  },
  async playsUnderAFastClock(life, device) {
    const { world } = life;
    Object.assign(world, { isOffline: true, clockAheadMs: 3 * DAY_MS });
    const play = await life.attempt(life.client(device).daily());
    await life.finish(device, play);
    world.clockAheadMs = 0;
  },
  reloads: (life, device) => life.reopen(device),
  crashes: (life, device) => life.reopen(device, "crashed"),
  async cannotReadTheStorage(life, device) {
    device.isUnreadable = true;
    await life.reopen(device);
    await life.world.pass(3000);
    device.isUnreadable = false;
    await life.world.pass(2500);
  },
  isBackedUp(life) {
    life.restore = life.world.model.backUp();
  },
  isRestored: (life) => life.goBack(life.restore),
  findsTheServiceEmpty: (life) => life.goBack(() => life.world.model.empty()),
  gamesExpire: ({ world: { model } }) => [model.games, model.receipts].map((each) => each.clear()),
  async addsADevice(life, device) {
    const { token } = life.client(device);
    const added = await life.addDevice(device.user);
    if (token) await life.attempt(life.client(added).useToken(token));
  },
  async mergesTwoCodes(life, device) {
    const guests = life.devices.filter((each) => !each.user && life.client(each).token);
    if (device.user || guests.length === 0) return;
    const { token } = life.client(life.world.pick(guests));
    await life.attempt(life.client(device).useToken(token, { merge: true }));
  },
  logsIn: (life, device) => life.logIn(device),
  async losesAMergesReply(life, device) {
    const mend = life.world.intercept("/merge", (send) => send().then(() => Promise.reject()));
    await life.logIn(device);
    mend();
  },
  async logsOutForAStranger(life, device) {
    if (!device.user) await life.logIn(device);
    const signingOut = life.client(device).signOut();
    if (!(await life.attempt(signingOut.then(() => true)))) return;
    // A device that signs out with no word from the service cannot know what it has lost.
    const isUnheard = life.world.isOffline || life.world.faultRate || device.loggedIn;
    for (const [name, holders] of life.results) {
      if (holders.delete(device) && life.hasGoneBack && isUnheard) life.excused.add(name);
    }
    await life.world.pass(2500);
    const stranger = await device.client({ user: STRANGER });
    await life.attempt(stranger.refresh());
    assert.deepEqual(stranger.plays(), []);
    assert.equal(stranger.streak.best, 0);
    await life.reopen(device);
  },
  async isGivenAStrangersToken(life, device) {
    device.loggedIn = device.loggedIn ? undefined : STRANGER;
    await life.reopen(device);
  },
  async isDeletedByTheApp(life) {
    const { world } = life;
    const { faultRate } = world;
    await life.gather();
    world.model.deleteUser(ME);
    // The guide has the operator repeat a deletion after a restore, so this takes a new backup.
    EVENTS.isBackedUp(life);
    life.results.clear();
    life.excused.clear();
    for (const device of life.devices) await world.run(life.client(device).refresh());
    await world.pass(2500);
    for (const device of life.devices) await life.reopen(device);
    world.faultRate = faultRate;
  },
};

const NAMES = Object.keys(EVENTS);
export const PAIRS = NAMES.flatMap((first) => NAMES.map((second) => [first, second]));

/** Each schedule has one pair of events in a row, among others that are drawn by chance. */
export async function pairOfEvents(seed) {
  const life = new Life(seed);
  const { world } = life;
  const first = await life.addDevice();
  await EVENTS.winsTheDaily(life, first);
  await EVENTS.finishesAGame(life, first);
  world.faultRate = world.pick([0, 0.2, 0.4]);
  const others = () => Array.from({ length: 4 }, () => world.pick(NAMES));
  const names = [...others(), ...PAIRS[seed % PAIRS.length], ...others()];
  try {
    for (const name of names) {
      await EVENTS[name](life, world.pick(life.devices));
      await world.pass(world.pick([0, 80, 700, 5000]));
    }
    await life.gather();
    checkTheRecord(life);
  } catch (error) {
    throw new Error(`The events were ${names.join(", ")}.`, { cause: error });
  }
}

function checkTheRecord({ world, results, excused, devices }) {
  const { counted, dailies } = world.model.players.get(ME);
  const recorded = [...counted, ...Object.keys(dailies).filter((date) => dailies[date])];
  const sure = (names) => names.filter((name) => !excused.has(name)).sort();
  assert.deepEqual(sure(recorded), sure([...results.keys()]));
  const strangers = world.model.players.get(STRANGER) ?? { counted: [], dailies: {} };
  assert.deepEqual(strangers, { counted: [], dailies: {} });
  for (const { tabs } of devices) assert.equal(tabs.at(-1).client.undelivered, 0);
}
