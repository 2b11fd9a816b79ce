// Repairing what a restore, an expiry or another device has changed, in the simulated world.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Model } from "./model.js";
import { finish, reconnect, visited } from "./steps.js";
import { Device } from "./world.js";

const DAY_MS = 86_400_000;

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
