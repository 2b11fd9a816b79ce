// What each release saved in a browser still opens. Never edit a sample.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { openClient } from "../../clients/javascript/src/client.js";
import "../../clients/javascript/src/migration.js"; // now, since loading it takes real time
import { Model } from "./model.js";
import { DEALS, Device, WINNABLE, World } from "./world.js";

/** A device with the sample that the page saved, whose first request had reached the service. */
function upgraded(format) {
  const world = new World(1, DEALS[0].turned.split(" "));
  const { token } = world.model.answer("POST", "/v1/players").body;
  const { id } = world.model.answer("POST", "/v1/games").body;
  const file = new URL(`../clients/formats/format-${format}.json`, import.meta.url);
  const text = readFileSync(file, "utf8").replaceAll("TOKEN", token).replaceAll("GAME", id);
  const saved = JSON.parse(text);
  const device = new Device(world);
  device.stored = new Map(Object.entries({ ...saved.sessionStorage, ...saved.localStorage }));
  const [first] = JSON.parse([...device.stored.values()].find((v) => v.includes("steps"))).steps;
  const path = `/v1/games/${id}/turn`;
  world.model.answer("POST", path, { "Idempotency-Key": "earlier" }, '{"count":1,"took_ms":0}');
  const body = JSON.stringify(first.body ?? { count: 1, guess: 4 });
  world.model.answer("POST", path, { "Idempotency-Key": first.key }, body);
  return { world, device, token, served: world.model.games.get(id) };
}

const oldNames = (device) => [...device.stored.keys()].filter((key) => key.startsWith("clock:"));

for (const format of [1, 2]) {
  test(`format ${format} is migrated whole, even if the service is out of reach`, async () => {
    const { world, device, token, served } = upgraded(format);
    world.isOffline = true;
    const { client } = await world.run(device.open());
    assert.equal(client.token, token);
    assert.equal(client.saved()?.game.move_count, format === 2 ? 5 : undefined);
    world.isOffline = false;
    await world.pass(10_000);
    assert.equal(served.position, 5);
    assert.equal(served.version, 4);
    assert.deepEqual(client.saved().game.guesses, { made: 1, correct: 1 });
    assert.ok(oldNames(device).every((name) => /best|classic|guessing/.test(name)));
  });

  test(`format ${format} is left for the address that it belongs to`, async () => {
    const { world, device, served } = upgraded(format);
    const before = oldNames(device);
    const { model } = world;
    world.model = new Model(WINNABLE);
    const { client } = await world.run(device.open("http://service.test/other"));
    assert.equal(client.token, undefined);
    assert.equal(client.saved(), undefined);
    assert.deepEqual(oldNames(device), before);
    await world.run(client.close());
    world.model = model;
    await world.run((await world.run(device.open())).client.flush());
    assert.equal(served.position, 5);
  });
}

test("format 2's times are sent to the millisecond", async () => {
  const { world, device, served } = upgraded(2);
  await world.run((await world.run(device.open())).client.flush());
  assert.equal(served.elapsed, 631 + 199 + 46);
});

test("format 2's cards that were seen and undone still score nothing", async () => {
  const { world, device } = upgraded(2);
  const key = [...device.stored.keys()].find((name) => name.startsWith("clock:play:"));
  device.stored.set(
    key,
    JSON.stringify({ ...JSON.parse(device.stored.get(key)), steps: [], seen: 4 }),
  );
  world.isOffline = true;
  const { client } = await world.run(device.open());
  assert.equal(client.saved().nextWasSeen, true);
});

/** A client on that format's sample, and a promise of the first turn that it tries to send. */
async function openOffline(format) {
  const sample = readFileSync(new URL(`formats/format-${format}.json`, import.meta.url), "utf8");
  const entries = new Map(Object.entries(JSON.parse(sample)));
  const storage = {
    getAllKeys: () => [...entries.keys()],
    getItem: (key) => entries.get(key),
    setItem: (key, value) => entries.set(key, value),
    removeItem: (key) => entries.delete(key),
  };
  let onTurn;
  const turned = new Promise((resolve) => {
    onTurn = resolve;
  });
  const fetch = async (url, request) => {
    if (String(url).includes("/turn")) onTurn(request);
    throw new TypeError("offline");
  };
  const client = await openClient({ url: "http://localhost:8000", storage, fetch });
  return { client, turned };
}

test("format 3 opens whole, and its saved request goes out unchanged", async () => {
  const { client, turned } = await openOffline(3);
  const play = await client.resume();
  client.flush().catch(() => {});
  const request = await turned;
  await client.close();
  assert.equal(client.token, "d37e911beac156a84562497c113e6c6f");
  assert.equal(client.today.date, "2026-12-26");
  assert.equal(play.title, "Shared deal");
  assert.equal(play.game.move_count, 3);
  assert.deepEqual(play.game.guesses, { made: 2, correct: 2 });
  assert.equal(request.headers["Idempotency-Key"], "bbe0625804075d9decd02c58ab35db1a");
  assert.deepEqual(JSON.parse(request.body), { count: 1, took_ms: 12, guess_each: [4] });
});

test("format 4 opens whole, with its undelivered result and its saved request", async () => {
  const { client, turned } = await openOffline(4);
  const [daily, begun] = client.plays();
  client.flush().catch(() => {});
  const request = await turned;
  await client.close();
  assert.equal(client.token, "b11d50c1a1952036615ad0c82fc149bc");
  assert.equal(client.record.daily.played, 0);
  assert.equal(client.undelivered, 1);
  assert.equal(daily.game.date, "2026-12-29");
  assert.equal(daily.game.status, "won");
  assert.equal(begun.title, "Shared deal");
  assert.equal(begun.game.move_count, 3);
  assert.deepEqual(begun.game.guesses, { made: 2, correct: 2 });
  assert.equal(request.headers["Idempotency-Key"], "004b7af5864bddde168af5a61d5b4ac3");
});
