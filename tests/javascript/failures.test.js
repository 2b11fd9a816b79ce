// What the client does and says when storage or a gateway fails it.

import assert from "node:assert/strict";
import { test } from "node:test";
import { openClient } from "../../clients/javascript/src/client.js";
import { problem } from "./model.js";
import { begin, response, SERVICE, World } from "./world.js";

/** Has the answer to each turn replaced, and returns a function that ends that. */
function answerTurns(world, ...answer) {
  world.turns = [];
  return world.intercept("/progress", () => {
    world.turns.push({ at: world.now });
    return response(...answer);
  });
}

for (const [status, body] of [
  [401, { code: "unauthorized" }],
  [403, { message: "Forbidden" }],
  [404, { code: "game_not_found" }],
  [422, problem(422, "invalid_request").body],
  // What a worker of an earlier release answers during a rollout.
  [404, problem(404, "not_found").body],
  [405, problem(405, "method_not_allowed").body],
]) {
  test(`a lasting ${status} is told, and its taps are kept and retried slowly`, async () => {
    const { world, client, play, served } = await begin();
    const mend = answerTurns(world, status, JSON.stringify(body), { "X-Request-Id": "abc" });
    play.turn();
    await world.pass(30_000);
    assert.ok(world.turns.length <= 4);
    await world.run(play.refresh());
    assert.equal(client.state.connection, "lost");
    assert.equal(client.state.error.status, status);
    assert.equal(client.error.requestId, "abc");
    mend();
    await world.run(client.flush());
    assert.equal(served.position, 1);
    assert.equal(client.connection, "ok");
    assert.equal(client.error, undefined);
  });
}

for (const [retryAfter, least, most] of [
  ["2", 2000, 2200],
  ["86400", 60_000, 60_000],
  ["2592000", 60_000, 60_000],
  ["-5", 50, 200],
  ["soon", 50, 200],
  [new Date(1_800_000_030_000).toUTCString(), 29_000, 30_200],
]) {
  test(`Retry-After: ${retryAfter} is obeyed within limits`, async () => {
    const { world, play } = await begin();
    answerTurns(world, 503, "", { "Retry-After": retryAfter });
    play.turn();
    await world.pass(61_000);
    const waitMs = world.turns[1].at - world.turns[0].at;
    assert.ok(waitMs >= least, `${waitMs}`);
    assert.ok(waitMs <= most, `${waitMs}`);
  });
}

test("a redirect is named", async () => {
  const world = new World(1);
  const redirected = { ...response(405, ""), redirected: true, url: "https://moved.test/v1" };
  const client = await openClient({ url: SERVICE, fetch: async () => redirected });
  const message = /redirected to https:..moved.test/;
  await assert.rejects(world.run(client.newGame()), { code: "redirected", message });
});

test("an exception in fetch is kept as the cause", async () => {
  const world = new World(1);
  const cause = new TypeError("certificate has expired");
  const client = await openClient({ url: SERVICE, fetch: () => Promise.reject(cause) });
  await assert.rejects(world.run(client.newGame()), { code: "no_answer", cause });
});

async function inMemory() {
  const world = new World(1);
  const client = await openClient({ url: SERVICE, storage: null, fetch: world.fetch.bind(world) });
  const play = await world.run(client.newGame());
  return { world, client, play, served: world.model.games.get(play.game.id) };
}

test("with nothing to save to, close sends the waiting taps", async () => {
  const { world, client, play, served } = await inMemory();
  for (let tap = 0; tap < 5; tap++) await play.turn();
  assert.equal(await world.run(client.close()), true);
  assert.equal(served.position, 5);
});

test("with nothing to save to and no service, close says after 3 seconds that taps are lost", async () => {
  const { world, client, play } = await inMemory();
  world.isOffline = true;
  play.turn();
  assert.equal(await world.run(client.close(), 3000), false);
});

for (const isFull of [false, true]) {
  test(`offline, close says whether the taps were saved (storage full: ${isFull})`, async () => {
    const { world, device, client, play } = await begin();
    world.isOffline = true;
    device.isFull = isFull;
    play.turn();
    assert.equal(await world.run(client.close()), !isFull);
  });
}

test("a storage that cannot list its keys is refused, with the cure", async () => {
  const storage = { getItem() {}, setItem() {}, removeItem() {} };
  await assert.rejects(openClient({ url: SERVICE, storage }), /getAllKeys/);
});

test("a server's localStorage is not the default", async () => {
  globalThis.localStorage = new Proxy({}, { ownKeys: assert.fail, get: assert.fail });
  assert.equal((await openClient({ url: SERVICE })).storageTrouble, undefined);
  delete globalThis.localStorage;
});

test("the state is a new object after each change, and the same one otherwise", async () => {
  const { world, client, play } = await begin();
  await world.pass(1000);
  const before = client.state;
  await world.run(play.refresh());
  await world.run(client.flush());
  assert.equal(client.state, before);
  world.isOffline = true;
  play.turn();
  await world.pass(2000);
  assert.equal(before.connection, "ok");
  assert.equal(client.state.connection, "lost");
});
