// The client's promises, one occasion at a time, in the simulated world.

import assert from "node:assert/strict";
import { test } from "node:test";
import { openClient } from "../../clients/javascript/src/client.js";
import { begin, Device, response, SERVICE, World } from "./world.js";

test("a game is a new object after each change, and the same one otherwise", async () => {
  const { world, client, play } = await begin();
  const seen = [];
  const stop = play.subscribe((game) => seen.push(game));
  play.turn();
  await world.run(client.flush());
  await world.run(play.refresh());
  assert.deepEqual(
    seen.map((game) => [game.move_count, game.waiting]),
    [
      [0, 0],
      [1, 1],
      [1, 0],
    ],
  );
  assert.equal(play.game, seen.at(-1));
  stop();
  play.turn();
  assert.equal(seen.length, 3);
});

test("a listener that throws costs no tap", async (context) => {
  const { world, client, play, served } = await begin();
  context.mock.method(console, "error", () => {});
  play.subscribe((game) => assert.equal(game.move_count, 0));
  play.turn();
  await world.run(client.flush());
  assert.equal(served.position, 1);
});

test("a guess that is no pile is refused, and makes no tap", async () => {
  const { play } = await begin();
  for (const guess of [14, -1, 1.5, "3"]) await assert.rejects(play.turn({ guess }), RangeError);
  assert.equal(play.game.move_count, 0);
});

test("the time between taps is sent, up to a minute for each", async () => {
  const { world, client, play, served } = await begin();
  for (const pause of [5000, 1500, 90_000]) {
    await world.pass(pause);
    play.turn();
  }
  await world.run(client.flush());
  assert.equal(served.elapsed, 61_500);
});

test("a whole game that was played offline is one request", async () => {
  const { world, client, play, served } = await begin();
  for (let move = 0; move < 60; move++) play.turn();
  assert.equal(play.game.status, "won");
  world.requests = [];
  await world.run(client.flush());
  assert.equal(served.position, 52);
  assert.deepEqual(world.requests.slice(0, 2), ["PUT progress", "GET me"]);
});

test("the one last played is resumed, with no network", async () => {
  const { world, device, client, play } = await begin();
  await world.run(client.newGame());
  await world.run(play.turn());
  world.isOffline = true;
  const again = await world.run(device.open());
  assert.equal((await world.run(again.client.resume())).game.id, play.game.id);
});

test("only the latest 20 games are kept, besides those with waiting taps", async () => {
  const { world, device, client, play } = await begin();
  world.intercept("/progress", () => response(500, ""));
  play.turn();
  const later = [];
  for (let count = 0; count < 21; count++) later.push(await world.run(client.newGame()));
  await world.pass(2500);
  const again = await world.run(device.open());
  assert.equal(again.client.saved(later[0].game.id), undefined);
  assert.equal(again.client.saved(play.game.id).game.waiting, 1);
  assert.equal([...device.stored.keys()].filter((key) => key.includes(" game")).length, 21);
});

test("a live tab sends what a closed one left, unasked", async () => {
  const { world, device, client, play, served } = await begin();
  await world.run(device.open());
  world.isOffline = true;
  play.turn();
  await world.run(client.close());
  world.isOffline = false;
  await world.pass(5000);
  assert.equal(served.position, 1);
});

test("close leaves no timer, and fails a flush that cannot finish", async () => {
  const { world, client, play } = await begin();
  world.isOffline = true;
  play.turn();
  const flushing = assert.rejects(client.flush(), { code: "closed" });
  await world.pass(5000);
  await client.close();
  await flushing;
  await world.pass(100); // the network's own
  assert.equal(world.timers.size, 0);
});

test("a flush with nothing waiting succeeds even after close", async () => {
  const { client } = await begin();
  await client.close();
  await assert.doesNotReject(client.flush());
});

test("a lost connection is told, and so is its return", async () => {
  const { world, client, play } = await begin();
  const told = new Set();
  client.subscribe(() => told.add(client.connection));
  world.isOffline = true;
  play.turn();
  await world.pass(2000);
  world.isOffline = false;
  await world.run(client.flush());
  assert.deepEqual([...told], ["ok", "lost"]);
  assert.equal(client.connection, "ok");
});

test("a service that is restored to an earlier version is brought up to date", async () => {
  const { world, client, play, served } = await begin();
  const backup = { ...served };
  for (let move = 0; move < 3; move++) await world.run(play.turn().then(() => client.flush()));
  Object.assign(served, backup);
  play.turn();
  await world.run(client.flush());
  assert.equal(served.position, 4);
});

test("someone else's game that has gone is not resumed, until the service has it again", async () => {
  const { world, served } = await begin();
  const client = await new Device(world).client();
  const play = await world.run(client.resume(served.id));
  world.model.games.clear();
  play.turn();
  await world.run(client.flush());
  assert.equal(play.gone, true);
  assert.equal(await play.turn(), false);
  assert.equal(await world.run(client.resume()), undefined);
  assert.equal(await world.run(client.resume(served.id)), undefined);
  world.model.games.set(served.id, served);
  assert.equal((await world.run(client.resume(served.id))).gone, false);
});

test("each address has its own token and games", async () => {
  const { world, device, client, play } = await begin();
  const other = await world.run(device.open({ url: `${SERVICE}/test/scenarios/a/app` }));
  assert.equal(await world.run(other.client.resume()), undefined);
  await world.run(other.client.newGame());
  assert.notEqual(other.client.token, client.token);
  const again = await world.run(device.open({ url: `${SERVICE}/` }));
  assert.equal(again.client.token, client.token);
  assert.equal(again.client.saved().game.id, play.game.id);
});

test("two tabs that turn the same card at the same instant turn it once", async () => {
  const { world, device, client, play, served } = await begin();
  const theirs = (await device.client()).saved();
  await world.run(Promise.all([play.turn(), theirs.turn()]));
  await world.pass(2500);
  await world.run(client.flush());
  assert.deepEqual([play.game.move_count, theirs.game.move_count, served.position], [1, 1, 1]);
});

test("a captive portal's answer is taken for no player and no game", async () => {
  const { world, client } = await begin();
  const stranger = (await world.run(new Device(world).open())).client;
  world.fetch = async () => ({ ok: true, status: 200, json: async () => ({ id: "welcome" }) });
  await assert.rejects(world.run(stranger.newGame()), { code: "no_answer" });
  await world.run(client.newGame());
  assert.equal(client.saved("welcome"), undefined);
  assert.equal(stranger.token, undefined);
});

test("two deals at once make one player", async () => {
  const world = new World(1);
  const { client } = await world.run(new Device(world).open());
  await world.run(Promise.all([client.newGame(), client.newGame()]));
  assert.equal(world.model.players.size, 1);
});

test("full storage is told, stops no play, and is written once there is room", async () => {
  const { world, device, client, play, served } = await begin();
  device.isFull = true;
  assert.equal(await world.run(play.turn()), false);
  await world.run(client.flush());
  assert.equal(served.position, 1);
  assert.equal(client.storageTrouble, "unsaved");
  device.isFull = false;
  await world.pass(2500);
  assert.equal(client.storageTrouble, undefined);
  assert.equal((await world.run(device.open())).client.saved().game.move_count, 1);
});

test("blocked storage is told, and stops no play", async () => {
  const world = new World(1);
  const storage = new Proxy({}, { get: () => assert.fail("SecurityError") });
  const client = await openClient({ url: SERVICE, storage, fetch: world.fetch.bind(world) });
  const play = await world.run(client.newGame());
  play.turn();
  await world.run(client.flush());
  assert.equal(play.game.version, 1);
  assert.equal(client.storageTrouble, "unsaved");
});

for (const damage of [
  (text) => text.slice(0, -9),
  () => "{}",
  (text) => text.replace(":0", ":7"),
]) {
  test(`damaged storage is told, and spares the rest: ${damage}`, async () => {
    const { world, device, client } = await begin();
    await world.run(client.close());
    const key = [...device.stored.keys()].find((each) => each.includes(" game"));
    device.stored.set(key, damage(device.stored.get(key)));
    const again = (await world.run(device.open())).client;
    assert.equal(again.storageTrouble, "damaged");
    assert.equal(again.saved(), undefined);
    assert.equal(again.token, client.token);
  });
}

test("a token whose entry was damaged is found again in a saved game", async () => {
  const { world, device, client } = await begin();
  await world.run(client.close());
  device.stored.set(
    [...device.stored.keys()].find((key) => key.includes(" token-")),
    "damaged",
  );
  assert.equal((await world.run(device.open())).client.token, client.token);
});

test("Web Storage serves, with key and length", async () => {
  const { world, device, client } = await begin();
  const { stored } = device;
  const storage = {
    length: stored.size,
    key: (index) => [...stored.keys()][index],
    getItem: (key) => stored.get(key),
  };
  assert.equal((await world.run(openClient({ url: SERVICE, storage }))).token, client.token);
});

test("each public name is there: one may be added here, and never removed", async () => {
  const { client, play } = await begin();
  const ofClient = `newGame daily resume saved flush close refresh record today now games token
    checkToken useToken deletePlayer connection storageTrouble subscribe state error cardImage undelivered signOut mergeGuest
    plays streak date hasGuest waiting signedOut`;
  const ofPlay = `game turn undo subscribe gone overtaken moves upcoming odds elapsedMs nextWasSeen
    title owner refresh share hint id deal`;
  const missing = (names, owner) => names.split(/\s+/).filter((name) => !(name in owner));
  assert.deepEqual(missing(ofClient, client), []);
  assert.deepEqual(missing(ofPlay, play), []);
});
