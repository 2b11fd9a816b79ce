// Every public call of a client and of a play, in any order, among the things that befall a device.
// Two users and any number of guests share two devices. ledger.js checks the two rules.

import assert from "node:assert/strict";
import { SharedStorage } from "../../clients/javascript/src/storage.js";
import { Ledger, lengthOf } from "./ledger.js";
import { DAY_MS } from "./steps.js";
import { Device, SERVICE, World } from "./world.js";

const PEOPLE = [undefined, "u1", "u2"];
const STORAGES = [{}, { slowMs: 40 }, { lagMs: 400 }];
const STEPS = 45;
/** Longer than any storage takes to show one tab what another has written. */
const STORAGE_MS = 2500;

class Schedule {
  /** The calls that have not yet settled. */
  running = new Set();
  /** The guests' codes that a person may have copied. */
  codes = new Set();

  constructor(seed) {
    this.world = new World(seed, null);
    this.model = this.world.model;
    this.ledger = new Ledger();
    this.restore = this.model.backUp();
    this.devices = [this.#newDevice(), this.#newDevice()];
  }

  get tabs() {
    return this.devices.flatMap((device) => device.tabs).filter((tab) => tab.client && !tab.isDead);
  }

  async open(device, user) {
    const tab = await this.world.run(device.open({ user }));
    return Object.assign(tab, { user, held: [] });
  }

  /** Half of the calls are left running while the next is made. */
  async call(tab, promise) {
    const settled = Promise.resolve(promise).catch((error) => {
      if (error.name !== "ApiError") this.ledger.faults.push(error.stack);
    });
    const call = { tab, settled };
    this.running.add(call);
    settled.then(() => this.running.delete(call));
    if (this.world.random() < 0.5) await this.#wait(settled);
  }

  /**
   * Limit: what another tab saves at the very moment of a sign-out or a merge can be lost.
   * So these calls run with no other tab's call beside them. The tab itself may go on tapping.
   */
  async changePlayer(tab, begin) {
    for (const { settled } of [...this.running]) await this.#wait(settled);
    await this.world.pass(STORAGE_MS);
    this.look();
    let isOver = false;
    const changing = begin().finally(() => {
      isOver = true;
    });
    changing.catch(() => {});
    const play = this.world.pick(tab.held);
    if (play && this.world.random() < 0.3) {
      await this.world.pass(this.world.below(300));
      if (!isOver) this.tap(tab, play, "turn");
    }
    const outcome = await this.world.run(changing).then(
      () => "done",
      (error) => assert.equal(error.name, "ApiError", error),
    );
    await this.world.pass(STORAGE_MS);
    return outcome === "done";
  }

  hold(tab, play) {
    if (play) tab.held.push(play);
    return play;
  }

  tap(tab, play, verb) {
    const before = play.game;
    const saving = play[verb]({ guess: 1 + this.world.below(13) });
    if (play.game === before) return;
    const { game } = play;
    const { epoch } = tab.device;
    saving.then((isSaved) => {
      if (isSaved && epoch === tab.device.epoch) this.noteSaved(tab, play, game);
    });
  }

  noteSaved({ device, user }, play, game) {
    const owner = user ?? play.owner;
    // The device erases a deleted player once it learns of the deletion.
    if (!device.deleted.has(owner)) this.ledger.noteSaved({ device, user, owner }, play, game);
  }

  /** Notes what the screens show. */
  look() {
    for (const { client, device, user } of this.tabs) {
      if (client.token) this.codes.add(client.token);
      for (const play of client.plays()) this.ledger.noteShown(device, play);
      const deletedAt = this.model.deletions.get(user);
      if (deletedAt && client.record?.deleted_at === deletedAt) device.deleted.delete(user);
    }
  }

  /** A discard or a cleared storage erases one person's part of a device. */
  erased({ device, user }) {
    device.epoch++;
    this.ledger.excuse((debt) => debt.device === device && debt.user === user);
  }

  /** A guest's games have gone to that user's part of the device, or to that code. */
  merged({ device, user, client }) {
    for (const debt of this.ledger.owed) {
      if (debt.device !== device || debt.user) continue;
      Object.assign(debt, { user, owner: user ?? client.token });
    }
    if (device.deleted.has(user)) this.ledger.excuse((debt) => debt.owner === user);
  }

  deleted(player) {
    this.ledger.noteDeletion(player);
    this.ledger.excuse((debt) => debt.owner === player);
    for (const device of this.devices) device.deleted.add(player);
  }

  async finish() {
    const { world } = this;
    Object.assign(world, { faultRate: 0, isOffline: false, clockAheadMs: 0 });
    for (const device of this.devices) device.loggedIn = undefined;
    await world.pass(16_000); // for requests that are still on their way
    for (const tab of this.tabs) await EVENTS.closes(this, tab);
    world.sleep(7 * DAY_MS); // for a daily that was played under a clock that is six days fast
    const clients = new Map(this.devices.map((device) => [device, []]));
    for (const device of this.devices) {
      for (const user of PEOPLE) {
        const client = await device.client({ user });
        await world.run(client.refresh());
        await world.run(client.flush());
        clients.get(device).push(client);
      }
    }
    this.ledger.check(clients);
  }

  /** With no signal, a call such as `flush` may rightly never settle. */
  #wait(settled) {
    return this.world.run(Promise.race([settled, this.world.wait(20_000)]));
  }

  #newDevice() {
    const device = new Device(this.world, this.world.pick(STORAGES));
    device.onAnswer = (request, answer) => this.#noteAnswer(device, request, answer);
    return Object.assign(device, { epoch: 0, deleted: new Set(), openedById: new Set() });
  }

  #noteAnswer(device, { method, url, player, body }, { status, body: answered }) {
    if (url.endsWith("/merge") && status === 422) this.ledger.noteRefusedMerge(device, body.token);
    if (status >= 300) return;
    const game = this.model.games.get(answered?.id);
    if (game) this.ledger.noteAnswer(device, game);
    if (url.endsWith("/merge")) this.ledger.noteMerge(body.token, player);
    if (url.endsWith("/me") && method === "DELETE") this.deleted(player);
    const isResult = game?.counts && body.furthest === game.turned.length;
    if (isResult) this.ledger.noteResult(device, game.player, body.guess_each.join());
  }
}

/** Each takes the schedule and a tab. */
export const CLIENT_CALLS = {
  newGame(schedule, tab) {
    const seed = `chosen ${schedule.world.below(1e9)}`;
    const deal = schedule.world.pick([{}, {}, { mode: "winnable" }, { seed }]);
    const dealing = tab.client.newGame(deal).then((play) => schedule.hold(tab, play));
    return schedule.call(tab, dealing);
  },
  daily(schedule, tab) {
    const { epoch } = tab.device;
    const dealing = tab.client.daily({ resume: schedule.world.random() < 0.2 }).then((play) => {
      schedule.hold(tab, play);
      const isSaved = !play.gone && epoch === tab.device.epoch;
      if (isSaved) schedule.noteSaved(tab, play, { furthest: 0, version: 0, waiting: 0 });
    });
    return schedule.call(tab, dealing);
  },
  resume(schedule, tab) {
    const game = schedule.world.pick([undefined, ...schedule.model.games.values()]);
    if (game) tab.device.openedById.add(game.turned.join());
    const resuming = tab.client.resume(game?.id).then((play) => schedule.hold(tab, play));
    return schedule.call(tab, resuming);
  },
  saved: (schedule, tab) => schedule.hold(tab, tab.client.saved()),
  plays: (schedule, tab) => schedule.hold(tab, schedule.world.pick(tab.client.plays())),
  games: (schedule, tab) => schedule.call(tab, tab.client.games()),
  refresh: (schedule, tab) => schedule.call(tab, tab.client.refresh()),
  flush: (schedule, tab) => schedule.call(tab, tab.client.flush()),
  hasGuest: (schedule, tab) => schedule.call(tab, tab.client.hasGuest()),
  checkToken(schedule, tab) {
    const code = schedule.world.pick([...schedule.codes, "mistyped"]);
    return schedule.call(tab, tab.client.checkToken(code));
  },
  async useToken(schedule, tab) {
    const code = schedule.world.pick([...schedule.codes]);
    if (tab.user || !code) return;
    const merge = schedule.world.random() < 0.5;
    const isDone = await schedule.changePlayer(tab, () => tab.client.useToken(code, { merge }));
    if (isDone && merge) schedule.merged(tab);
    if (isDone && tab.device.deleted.has(code)) schedule.erased(tab);
  },
  async mergeGuest(schedule, tab) {
    let isMerged = false;
    await schedule.changePlayer(tab, async () => {
      isMerged = await tab.client.mergeGuest();
    });
    if (isMerged) schedule.merged(tab);
  },
  async signOut(schedule, tab) {
    const discard = schedule.world.random() < 0.2;
    const isDone = await schedule.changePlayer(tab, () => tab.client.signOut({ discard }));
    if (isDone && discard) schedule.erased(tab);
  },
  async deletePlayer(schedule, tab) {
    const isDone = await schedule.changePlayer(tab, () => tab.client.deletePlayer());
    if (!isDone) return;
    if (!tab.client.plays().length) schedule.erased(tab);
    if (tab.user) tab.device.deleted.delete(tab.user);
  },
  close: (schedule, tab) => EVENTS.closes(schedule, tab),
  subscribe: (_, tab) => tab.client.subscribe(() => {})(),
  now: (_, tab) => tab.client.now(),
  cardImage: (_, tab) => tab.client.cardImage("TH"),
};

/** Each takes the schedule, a tab, and a play that the tab has held since any earlier step. */
export const PLAY_CALLS = {
  turn: (schedule, tab, play) => schedule.tap(tab, play, "turn"),
  undo: (schedule, tab, play) => schedule.tap(tab, play, "undo"),
  refresh: (schedule, tab, play) => schedule.call(tab, play.refresh()),
  share: (schedule, tab, play) => schedule.call(tab, play.share()),
  subscribe: (_, __, play) => play.subscribe(() => {})(),
};

const EVENTS = {
  async playsAWholeGame(schedule, tab) {
    await schedule.world.pick([CLIENT_CALLS.newGame, CLIENT_CALLS.daily])(schedule, tab);
    await schedule.world.pass(2200);
    const play = tab.held.at(-1);
    for (let move = 0; play && move < lengthOf(play); move++) schedule.tap(tab, play, "turn");
  },
  opensATab: (schedule, { device }) => schedule.open(device, schedule.world.pick(PEOPLE)),
  async closes(schedule, tab) {
    await schedule.world.run(tab.client.close());
    EVENTS.crashes(schedule, tab);
  },
  crashes(schedule, tab) {
    tab.isDead = true;
    for (const call of schedule.running) if (call.tab === tab) schedule.running.delete(call);
  },
  /** The guest's code comes to the other device, and a user there or here claims it. */
  async sharesACode(schedule, { device, client: { token } }) {
    if (!token) return;
    const other = await schedule.open(schedule.devices.find((each) => each !== device));
    await schedule.changePlayer(other, () => other.client.useToken(token));
    if (other.device.deleted.has(token)) schedule.erased(other);
  },
  async logsInAndMerges(schedule, { device }) {
    const tab = await schedule.open(device, schedule.world.pick(["u1", "u2"]));
    await CLIENT_CALLS.mergeGuest(schedule, tab);
  },
  losesOrFindsTheSignal({ world }) {
    world.isOffline = !world.isOffline;
  },
  findsTheSignal({ world }) {
    world.isOffline = false;
  },
  sleeps: ({ world }) => world.sleep(DAY_MS),
  changesTheClock({ world }) {
    world.clockAheadMs = world.pick([0, 3 * DAY_MS, -3 * DAY_MS]);
  },
  isGivenAStrangersToken(_, { device }) {
    device.loggedIn = device.loggedIn ? undefined : "u3";
  },
  isBackedUp(schedule) {
    schedule.restore = schedule.model.backUp();
  },
  isRestored(schedule) {
    schedule.restore();
    schedule.ledger.noteRestore();
  },
  gamesExpire({ model }) {
    model.games.clear();
    model.receipts.clear();
  },
  isDeletedByTheApp(schedule, { user }) {
    if (!user) return;
    schedule.model.deleteUser(user);
    schedule.deleted(user);
  },
};

/** A device plays offline, and its player is left as the migration from release 2.0 leaves one. */
async function beginOnRelease2(schedule) {
  const { world } = schedule;
  const [device] = schedule.devices;
  const tab = await schedule.open(device, world.pick(PEOPLE));
  await world.run(tab.client.newGame());
  world.isOffline = true;
  await EVENTS.playsAWholeGame(schedule, tab);
  await world.pass(STORAGE_MS);
  await world.run(tab.client.close());
  const [key] = device.stored.keys();
  const prefix = `clock-5 ${SERVICE} ${key.split(" ")[2]} `;
  const store = new SharedStorage(
    tab.storage,
    prefix,
    (_, later) => later,
    () => {},
  );
  await world.run(store.sync());
  const { token } = tab.client;
  if (token) await world.run(store.set(`token-${token}`, { token, role: "migrated", since: 0 }));
  else await world.run(store.set("user", { tokenStarts: ["user_of_release2"] }));
  tab.isDead = true;
  if (world.random() < 0.5) schedule.restore();
  world.isOffline = false;
}

const named = (prefix, steps) => Object.entries(steps).map(([name, act]) => [prefix + name, act]);
const OFTEN = ["playsAWholeGame", "play.turn", "logsInAndMerges", "sharesACode", "client.resume"];
const ALL = [
  ...named("client.", CLIENT_CALLS),
  ...named("play.", PLAY_CALLS),
  ...named("", EVENTS),
];
const DRAWN = [...ALL, ...ALL.filter(([name]) => OFTEN.includes(name)).flatMap((it) => [it, it])];

export async function anyCalls(seed) {
  const schedule = new Schedule(seed);
  const { world } = schedule;
  const done = [];
  try {
    if (world.random() < 0.2) await beginOnRelease2(schedule);
    world.faultRate = world.pick([0, 0, 0.2, 0.4]);
    while (done.length < STEPS) {
      const device = world.pick(schedule.devices);
      const tabs = schedule.tabs.filter((tab) => tab.device === device);
      const tab = world.pick(tabs) ?? (await schedule.open(device, world.pick(PEOPLE)));
      const [name, act] = world.pick(DRAWN);
      const play = world.pick(tab.held);
      if (name.startsWith("play.") && !play) continue;
      done.push(`${name} (device ${schedule.devices.indexOf(device)}, ${tab.user ?? "guest"})`);
      await act(schedule, tab, play);
      const pauseMs = world.pick([0, 80, 700, 3000]);
      await world.pass(pauseMs);
      if (pauseMs > STORAGE_MS) schedule.look();
    }
    await schedule.finish();
  } catch (error) {
    throw new Error(`The steps were:\n${done.join("\n")}`, { cause: error });
  }
}
