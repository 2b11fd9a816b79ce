// Dealing on the device, and delivering later, in the simulated world.

import assert from "node:assert/strict";
import { test } from "node:test";
import { openClient } from "../../clients/javascript/src/client.js";
import { finish, reconnect, visited } from "./steps.js";
import { Device, response, SERVICE, World } from "./world.js";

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

test("2,000 offline taps take two requests, with their time", async () => {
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
  world.requests = [];
  await world.run(client.flush());
  const changes = world.requests.filter((request) => /games|progress/.test(request));
  assert.deepEqual(changes, ["POST games", "PUT progress"]);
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
});

test("two tabs that open the daily at the same instant make one play", async () => {
  const { world, device, client } = await visited();
  const other = await device.client();
  world.isOffline = true;
  const plays = await world.run(Promise.all([client.daily(), other.daily()]));
  plays[0].turn();
  await world.pass(2500);
  assert.equal(plays[1].game.move_count, 1);
  assert.equal(client.plays().filter((play) => play.game.date).length, 1);
});

test("a deal that is answered late is not listed beside the device's own", async () => {
  const { world, client } = await visited();
  const mend = world.intercept("/games", (send) => send().finally(() => world.wait(2300)));
  const play = await world.run(client.newGame());
  mend();
  await world.pass(1000);
  const ids = (await world.run(client.games())).map((game) => game.id);
  assert.deepEqual(ids.slice(0, -1), [play.id]);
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

test("offline, share rejects within seconds", async () => {
  const { world, play } = await visited();
  world.isOffline = true;
  play.turn();
  await assert.rejects(world.run(play.share(), 8000), { code: "no_answer" });
});

test("share waits for the next attempt after a run of gateway errors, however late it is", async () => {
  const { world, play } = await visited();
  Math.random = () => 0.99; // the longest waits between attempts
  world.intercept("/share", () => response(200, '{"board": "a clock", "picture": "/a.png"}'));
  let attempts = 0;
  world.intercept("/progress", (send) => (++attempts <= 7 ? response(504, "<html>") : send()));
  play.turn();
  while (attempts < 7) await world.pass(100);
  assert.equal((await world.run(play.share(), 8000)).board, "a clock");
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
