// Dealing on the device, and delivering later, in the simulated world.

import assert from "node:assert/strict";
import { test } from "node:test";
import { openClient } from "../../clients/javascript/src/client.js";
import { Model } from "./model.js";
import { Device, SERVICE, World } from "./world.js";

const DAY_MS = 86_400_000;

/** A device that has made one visit, to a service that draws its own seeds. */
async function visited() {
  const world = new World(1, null);
  const device = new Device(world);
  const { client } = await world.run(device.open());
  const play = await world.run(client.newGame({ mode: "winnable" }));
  await world.pass(1000);
  world.requests = [];
  const record = () => world.model.players.get(client.token);
  return { world, device, client, play, record };
}

function finish(play) {
  while (play.game.status === "playing") play.turn({ guess: 7 });
  return play;
}

async function reconnect(world, client) {
  world.isOffline = false;
  await world.run(client.flush());
}

test("the device deals after 2 seconds, and at once when the service is known to be out of reach", async () => {
  const { world, client } = await visited();
  world.isOffline = true;
  await world.run(client.newGame(), 2000);
  assert.equal((await world.run(client.newGame(), 0)).game.status, "playing");
});

test("a slow service is given 2 seconds, and no retry follows", async () => {
  const { world, client } = await visited();
  let deals = 0;
  world.fetch = () => new Promise(() => deals++);
  await world.run(client.newGame(), 2000);
  await world.pass(20_000);
  assert.equal(deals, 1);
});

test("with no player, a service that is out of reach fails the first deal", async () => {
  const world = new World(1);
  world.isOffline = true;
  const { client } = await world.run(new Device(world).open());
  await assert.rejects(world.run(client.daily()), { code: "no_answer" });
});

test("a play keeps its id, and answers to the service's id too", async () => {
  const { world, device, client } = await visited();
  world.isOffline = true;
  const play = await world.run(client.newGame());
  const { id } = play;
  play.turn();
  await reconnect(world, client);
  assert.equal(play.id, id);
  assert.equal(world.model.games.get(play.game.id).position, 1);
  const again = (await world.run(device.open())).client;
  assert.equal(again.saved(id), await world.run(again.resume(play.game.id)));
});

test("2,000 offline taps take three requests, with their time", async () => {
  const { world, client, record } = await visited();
  world.isOffline = true;
  const play = finish(await world.run(client.newGame({ mode: "winnable" })));
  for (let tap = 0; tap < 1948; tap++) {
    world.now += 100;
    if (tap % 2 && tap < 1940) play.turn();
    else play.undo();
  }
  await world.pass(100);
  const { elapsed_ms } = play.game;
  world.isOffline = false;
  const { answer } = world.model;
  const changes = [];
  world.model.answer = (method, url, ...more) => {
    if (method === "POST") changes.push(url.match(/\w+$/)[0]);
    return answer.call(world.model, method, url, ...more);
  };
  await world.run(client.flush());
  assert.deepEqual(changes, ["games", "turn", "undo"]);
  assert.equal(world.model.games.get(play.game.id).position, 44);
  assert.equal(world.model.games.get(play.game.id).elapsed, elapsed_ms);
  assert.equal(record().counted.length, 1);
});

test("results are delivered oldest first, none is pruned before that, and the record follows", async () => {
  const { world, device, client, record } = await visited();
  world.isOffline = true;
  const seeds = [];
  while (seeds.length < 30) seeds.push(finish(await world.run(client.newGame())).deal.seed);
  await world.run(client.close());
  const again = (await world.run(device.open())).client;
  assert.equal(again.state.undelivered, 30);
  assert.equal((await world.run(again.games())).length, 31);
  await reconnect(world, again);
  assert.deepEqual(record().counted, seeds);
  assert.equal(again.record.random.played, 30);
  assert.equal(again.undelivered, 0);
  await world.pass(2500);
  assert.equal([...device.stored.keys()].filter((key) => / (local-|game)/.test(key)).length, 20);
});

test("a tab that slept does not deliver again what another has delivered and pruned", async () => {
  const { world, device, client, record } = await visited();
  world.isOffline = true;
  for (let count = 0; count < 25; count++) finish(await world.run(client.newGame()));
  await world.pass(100);
  const asleep = [...world.timers];
  world.timers.clear();
  await reconnect(world, (await world.run(device.open())).client);
  await world.pass(2500);
  world.model.receipts.clear();
  for (const timer of asleep) world.timers.add(timer);
  await world.run(client.flush());
  assert.equal(record().counted.length, 25);
});

test("an untouched game is not delivered, and a chosen seed does not count", async () => {
  const { world, client, record } = await visited();
  world.isOffline = true;
  await world.run(client.newGame());
  finish(await world.run(client.newGame({ seed: "clock" })));
  await reconnect(world, client);
  assert.equal(world.model.games.size, 2);
  assert.deepEqual(record().counted, []);
});

test("offline, the daily is the saved one, and its date follows the service's clock", async () => {
  const { world, client } = await visited();
  const today = { now: "2027-02-01T23:30:00Z", ends_at: "2027-02-02T00:00:00Z" };
  world.model.answer = () => ({ status: 200, body: today });
  await world.run(client.refresh());
  world.isOffline = true;
  const daily = await world.run(client.daily());
  assert.equal(daily.game.date, "2027-02-01");
  assert.equal(await world.run(client.daily()), daily);
  for (const tz of ["Asia/Tokyo", "+01:00"]) {
    assert.equal((await world.run(client.daily({ tz }))).game.date, "2027-02-02");
  }
  assert.equal(await world.run(client.daily({ tz: "Asia/Tokyo", resume: true })), daily);
  await assert.rejects(world.run(client.daily({ date: "2027-02-03" })), { code: "daily_not_open" });
  await assert.rejects(world.run(client.daily({ date: "2027-02-30" })), {
    code: "invalid_request",
  });
});

for (const isDaily of [true, false]) {
  test(`a restore that lost the last move is repaired by a refresh (daily: ${isDaily})`, async () => {
    const { world, client, record } = await visited();
    const play = await world.run(isDaily ? client.daily() : client.newGame({ mode: "winnable" }));
    for (let move = 0; move < 51; move++) play.turn();
    await world.run(client.flush());
    const restore = world.model.backUp();
    await world.pass(700);
    play.turn({ guess: 13 });
    await world.run(client.flush());
    const before = JSON.stringify([record(), play.game.elapsed_ms]);
    restore();
    await world.run(client.refresh());
    await world.pass(2000);
    const served = world.model.games.get(play.game.id);
    assert.equal(JSON.stringify([record(), served.elapsed]), before);
    assert.equal(served.guesses[52], 13);
  });

  test(`a result whose game expired before it arrived still counts (daily: ${isDaily})`, async () => {
    const { world, client, record } = await visited();
    const play = await world.run(isDaily ? client.daily() : client.newGame());
    world.isOffline = true;
    await world.run(client.refresh());
    finish(play);
    await world.pass(5000);
    world.sleep(40 * DAY_MS);
    world.model.games.clear();
    await reconnect(world, client);
    assert.equal(
      record().counted.length + Object.values(record().dailies).filter(Boolean).length,
      1,
    );
    assert.equal(play.gone, false);
  });
}

test("a restore that lost a finish and its undo is brought forward through the finish", async () => {
  const { world, client, play, record } = await visited();
  const restore = world.model.backUp();
  finish(play).undo();
  await world.run(client.flush());
  restore();
  await world.run(play.refresh().then(() => client.flush()));
  assert.equal(record().counted.length, 1);
  assert.equal(world.model.games.get(play.game.id).position, 51);
});

test("opening a daily that the service has taken back brings it forward", async () => {
  const { world, client } = await visited();
  const daily = await world.run(client.daily());
  const restore = world.model.backUp();
  daily.turn();
  await world.run(client.flush());
  restore();
  await world.run(client.daily());
  await world.pass(5000);
  assert.equal(world.model.games.get(daily.game.id).position, 1);
});

test("a game that is delivered afresh is not answered from its first delivery's receipt", async () => {
  const { world, client, record } = await visited();
  world.isOffline = true;
  const play = await world.run(client.newGame({ mode: "winnable" }));
  play.turn();
  await reconnect(world, client);
  world.isOffline = true;
  play.turn();
  await world.pass(10_000);
  finish(play);
  world.model.games.clear();
  await reconnect(world, client);
  assert.equal(record().counted.length, 1);
});

test("a daily that the record has lost is delivered again, even after its play was pruned", async () => {
  const { world, client, record } = await visited();
  const restore = world.model.backUp();
  const daily = finish(await world.run(client.daily()));
  await world.run(client.flush());
  for (let count = 0; count < 20; count++) await world.run(client.newGame());
  assert.equal(client.saved(daily.id), undefined);
  world.sleep(5 * DAY_MS);
  restore();
  await world.run(client.refresh().then(() => client.flush()));
  assert.deepEqual(record().dailies, { [daily.game.date]: true });
});

test("a game whose last move was applied and never answered is not delivered again", async () => {
  const { world, client, play, record } = await visited();
  const { fetch } = world;
  world.fetch = (...request) =>
    fetch.apply(world, request).then(() => Promise.reject(new TypeError()));
  finish(play);
  await world.pass(1000);
  world.model.games.clear();
  world.fetch = fetch;
  await world.run(client.flush());
  assert.equal(record().counted.length, 1);
  assert.equal(play.gone, true);
});

test("a result waits out an empty service, and never goes to the new player", async () => {
  const { world, client, record } = await visited();
  const { model } = world;
  const { token } = client;
  world.isOffline = true;
  const daily = finish(await world.run(client.daily()));
  world.model = new Model();
  world.model.answer("POST", "/v1/players"); // so that the next token differs from the old one
  world.model.players.clear();
  await reconnect(world, client);
  await world.run(client.newGame());
  await world.pass(60_000);
  assert.notEqual(client.token, token);
  assert.deepEqual(record().dailies, {});
  world.model = model;
  await world.pass(60_000);
  assert.equal(client.token, token);
  assert.deepEqual(record().dailies, { [daily.game.date]: true });
});

test("a device that undid its way back does not take back another's moves", async () => {
  const { world, client, play } = await visited();
  for (let move = 0; move < 30; move++) play.turn();
  for (let move = 0; move < 28; move++) play.undo();
  await world.run(client.flush());
  const other = (await world.run(new Device(world).open())).client;
  const theirs = await world.run(other.resume(play.game.id));
  for (let move = 0; move < 22; move++) theirs.turn();
  await world.run(other.flush());
  play.turn();
  await world.run(client.flush());
  assert.equal(world.model.games.get(play.game.id).position, 24);
  assert.equal(play.game.move_count, 24);
  assert.equal(play.overtaken, true);
});

test("offline, share rejects within seconds", async () => {
  const { world, play } = await visited();
  world.isOffline = true;
  play.turn();
  await assert.rejects(world.run(play.share(), 8000), { code: "no_answer" });
});

test("a tap costs the same storage calls whatever is waiting, and whatever else is stored", async () => {
  async function costOfATap(otherKeys, waitingTaps) {
    const world = new World(1);
    const items = new Map(Array.from({ length: otherKeys }, (_, n) => [`other ${n}`, ""]));
    let cost = 0;
    const counted = (act) => (key, value) => {
      cost += 1000 + (value?.length ?? 0);
      return act(key, value);
    };
    const storage = {
      getItem: counted((key) => items.get(key) ?? null),
      setItem: counted((key, value) => items.set(key, value)),
      removeItem: counted((key) => items.delete(key)),
      key: counted((index) => [...items.keys()][index]),
      get length() {
        return items.size;
      },
    };
    const client = await openClient({ url: SERVICE, storage, fetch: world.fetch.bind(world) });
    const play = await world.run(client.newGame());
    world.isOffline = true;
    for (let tap = 0; tap < waitingTaps; tap++) await (tap % 2 ? play.undo() : play.turn());
    cost = 0;
    await play.turn();
    return cost;
  }
  assert.ok((await costOfATap(500, 2000)) < 1.05 * (await costOfATap(0, 10)));
});
