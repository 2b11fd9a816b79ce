// What each release saved in a browser still opens. Never edit a sample.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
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
  const applied = { move_count: 2, furthest: 2, version: 2, guess_each: [0, 4] };
  world.model.answer("PUT", `/v1/games/${id}/progress`, {}, JSON.stringify(applied));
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
    assert.deepEqual(client.saved().game.guesses, { made: 1, correct: 1 });
    assert.ok(oldNames(device).every((name) => /best|classic|guessing/.test(name)));
  });

  test(`format ${format} is left for the address that it belongs to`, async () => {
    const { world, device, served } = upgraded(format);
    const before = oldNames(device);
    const { model } = world;
    world.model = new Model(WINNABLE);
    const { client } = await world.run(device.open({ url: "http://service.test/other" }));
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

function sampleOf(format) {
  const sample = readFileSync(new URL(`formats/format-${format}.json`, import.meta.url), "utf8");
  return new Map(Object.entries(JSON.parse(sample)));
}

test("format 3 opens whole, and its waiting taps go out", async () => {
  const world = new World(1);
  const device = new Device(world);
  device.stored = sampleOf(3);
  const sent = [];
  world.isOffline = true;
  world.intercept("/progress", (send, { body }) => sent.push(JSON.parse(body)) && send());
  const client = await device.client({ url: "http://localhost:8000" });
  await world.pass(100);
  const play = client.saved();
  const [{ move_count, guess_each }] = sent;
  assert.equal(client.token, "d37e911beac156a84562497c113e6c6f");
  assert.equal(client.today.date, "2026-12-26");
  assert.equal(play.title, "Shared deal");
  assert.deepEqual(play.game.guesses, { made: 2, correct: 2 });
  assert.deepEqual({ move_count, guess_each }, { move_count: 3, guess_each: [10, 4, 0, 0] });
});

for (const format of [4, 5]) {
  test(`format ${format} opens whole, with its waiting result and its waiting taps`, async () => {
    const world = new World(1);
    world.now = Date.parse("2026-12-30T09:00:00Z");
    world.isOffline = true;
    const device = new Device(world);
    device.stored = sampleOf(format);
    const client = await device.client({ url: "http://localhost:8000" });
    const [daily, begun] = client.plays();
    assert.match(client.token, /^[0-9a-f]{32}$/);
    assert.equal(client.record.daily.played, 0);
    assert.equal(client.undelivered, 1);
    assert.equal(client.streak.current, 1);
    assert.equal(daily.game.status, "won");
    assert.equal(begun.title, "Shared deal");
    assert.equal(begun.game.move_count, 3);
    assert.equal(begun.game.waiting, 2);
    assert.deepEqual(begun.game.guesses, { made: 2, correct: 2 });
    assert.ok([...device.stored.keys()].every((key) => key.startsWith("clock-5 ")));
  });
}
