// Repairing what a restore, an expiry or another device has changed, in the simulated world.

import assert from "node:assert/strict";
import { test } from "node:test";
import { problem } from "./model.js";
import { catchUp, DAY_MS, finish, onTimeDates, reconnect, visited, winDailies } from "./steps.js";
import { Device, response, World } from "./world.js";

for (const user of [undefined, "u1"]) {
  test(`a streak survives a restore that is older than its player (user: ${user})`, async () => {
    const world = new World(1, null);
    const restore = world.model.backUp();
    const { client, record } = await visited({ world, user });
    const { token } = client;
    await winDailies(world, client, 3);
    restore();
    await catchUp(world, client);
    assert.equal(client.token, token);
    assert.equal(onTimeDates(record()), 3);
    assert.equal(client.record.daily.played, 3);
  });
}

test("a streak of 100 days survives a restore from before its guest signed up", async () => {
  const { world, device, client: guest } = await visited();
  await winDailies(world, guest, 98);
  finish(await world.run(guest.newGame()));
  await world.run(guest.flush());
  const restore = world.model.backUp();
  world.sleep(DAY_MS);
  await winDailies(world, guest, 2);
  const client = await device.client({ user: "u1" });
  await world.run(client.mergeGuest());
  restore();
  await catchUp(world, client);
  assert.equal(onTimeDates(world.model.players.get("u1")), 100);
  assert.equal(client.record.random.played, 1);
});

test("a daily that was won on an empty service counts once the backup is restored", async () => {
  const { world, client, record } = await visited();
  await winDailies(world, client, 1);
  const restore = world.model.backUp();
  world.model.empty();
  world.sleep(DAY_MS);
  await winDailies(world, client, 1);
  restore();
  await catchUp(world, client);
  assert.equal(onTimeDates(record()), 2);
});

test("after a restore the tally is exact, and the game in progress goes on", async () => {
  const { world, client, record } = await visited();
  const restore = world.model.backUp();
  const seeds = [];
  while (seeds.length < 3) seeds.push(finish(await world.run(client.newGame())).deal.seed);
  const begun = await world.run(client.newGame());
  begun.turn();
  await world.run(client.flush());
  restore();
  begun.turn();
  await world.run(client.flush());
  assert.deepEqual(record().counted, seeds);
  assert.equal(world.model.games.get(begun.game.id).position, 2);
});

test("a client repairs the record when it opens, unasked", async () => {
  const { world, device, client, play, record } = await visited();
  const restore = world.model.backUp();
  finish(play);
  await world.run(client.flush());
  await world.run(client.close());
  restore();
  await device.client();
  await world.pass(2000);
  assert.equal(record().counted.length, 1);
});

test("a client repairs the record when the service comes back, unasked", async () => {
  const { world, client, play, record } = await visited();
  const begun = await world.run(client.newGame());
  const restore = world.model.backUp();
  finish(play);
  await world.run(client.flush());
  world.isOffline = true;
  begun.turn();
  await world.pass(2000);
  restore();
  world.isOffline = false;
  await world.pass(6000);
  assert.equal(record().counted.length, 1);
});

test("the latest 200 results are repaired, and those of 60 days ago are not kept", async () => {
  const { world, client, record } = await visited();
  const restore = world.model.backUp();
  const old = finish(await world.run(client.daily()));
  await world.run(client.flush());
  world.sleep(61 * DAY_MS);
  const seeds = [];
  while (seeds.length < 201) seeds.push(finish(await world.run(client.newGame())).deal.seed);
  await catchUp(world, client);
  for (let count = 0; count < 20; count++) await world.run(client.newGame());
  await world.pass(2500);
  restore();
  await catchUp(world, client);
  assert.deepEqual(record().counted, seeds.slice(1));
  assert.equal(client.saved(old.id), undefined);
});

test("a code that was only typed is never restored", async () => {
  const { world, client } = await visited();
  const code = "f".repeat(32);
  await assert.rejects(world.run(client.useToken(code)), { reason: "unknown" });
  assert.equal(world.model.players.has(code), false);
});

test("if the service refuses to restore the player, the games wait and the error says why", async () => {
  const { world, client, record } = await visited();
  const restore = world.model.backUp();
  world.model.empty();
  const refusal = problem(401, "unauthorized", { detail: "It deals only through its own apps." });
  const mend = world.intercept("/me", (send, { method }) =>
    method === "PUT" ? response(401, JSON.stringify(refusal.body)) : send(),
  );
  await winDailies(world, client, 1);
  assert.equal(client.undelivered, 1);
  assert.match(client.error.message, /own apps/);
  mend();
  restore();
  await world.pass(35_000);
  assert.equal(onTimeDates(record()), 1);
});

for (const isDaily of [true, false]) {
  test(`a restore that lost the last move is repaired (daily: ${isDaily})`, async () => {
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
    await catchUp(world, client);
    const served = world.model.games.get(play.game.id);
    assert.equal(JSON.stringify([record(), served.elapsed]), before);
    assert.equal(served.guesses[52], 13);
  });

  test(`a result whose game expired before it arrived still counts (daily: ${isDaily})`, async () => {
    const { world, client, record } = await visited();
    const play = await world.run(isDaily ? client.daily() : client.newGame());
    world.isOffline = true;
    finish(play);
    await world.pass(5000);
    world.sleep(40 * DAY_MS);
    world.model.games.clear();
    await reconnect(world, client);
    assert.equal(record().counted.length + onTimeDates(record()), 1);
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

test("a daily that a restore has lost is still on time when it is opened days later", async () => {
  const { world, client, record } = await visited();
  const restore = world.model.backUp();
  const daily = await world.run(client.daily());
  daily.turn();
  await world.run(client.flush());
  restore();
  world.sleep(3 * DAY_MS);
  finish(await world.run(client.daily({ date: daily.game.date })));
  await world.run(client.flush());
  assert.equal(onTimeDates(record()), 1);
});

test("a result whose reply was lost, and whose game then expired, counts once", async () => {
  const { world, client, play, record } = await visited();
  const mend = world.intercept("/progress", (send) => send().then(() => response(502, "")));
  finish(play);
  await world.pass(1000);
  world.model.games.clear();
  mend();
  await world.run(client.flush());
  assert.equal(record().counted.length, 1);
  assert.equal(client.undelivered, 0);
});

test("of two devices, the one that has been further stands", async () => {
  const { world, client, play } = await visited();
  const other = await new Device(world).client();
  const theirs = await world.run(other.resume(play.game.id));
  for (let move = 0; move < 9; move++) theirs.turn();
  theirs.undo();
  await world.run(other.flush());
  play.turn();
  await world.run(client.flush());
  assert.equal(play.game.move_count, 8);
  assert.equal(play.overtaken, true);
  play.turn();
  assert.equal(play.overtaken, false);
});

test("a game that was continued on a second device is repaired from there", async () => {
  const { world, client, play, record } = await visited();
  const restore = world.model.backUp();
  const other = await new Device(world).client();
  await world.run(other.useToken(client.token));
  finish(await world.run(other.resume(play.game.id)));
  await world.run(other.flush());
  restore();
  await catchUp(world, other);
  assert.equal(record().counted.length, 1);
});

test("someone else's game, played by its id, never reaches this player's record", async () => {
  const { world, client: owner } = await visited();
  const daily = await world.run(owner.daily());
  const { client, record } = await visited({ world });
  finish(await world.run(client.resume(daily.game.id)));
  await catchUp(world, client);
  await catchUp(world, client);
  assert.deepEqual(record().dailies, {});
  assert.equal(client.streak.current, 0);
});
