// Logins, merges, deletions and the next person at the keyboard, in the simulated world.

import assert from "node:assert/strict";
import { test } from "node:test";
import { openClient } from "../../clients/javascript/src/client.js";
import { problem } from "./model.js";
import { catchUp, finish, onTimeDates, visited, winDailies } from "./steps.js";
import { Device, response, SERVICE } from "./world.js";

const REFUSED = JSON.stringify(problem(422, "invalid_request").body);

async function secondDevice(world, client) {
  const device = new Device(world);
  const other = await device.client();
  await world.run(other.useToken(client.token));
  return { device, client: other };
}

test("a result waits for its owner while the site gives out another person's token", async () => {
  const { world, device, client } = await visited({ user: "u1" });
  world.isOffline = true;
  await winDailies(world, client, 1);
  await world.run(client.close());
  world.isOffline = false;
  device.loggedIn = "u2";
  const again = await device.client({ user: "u1" });
  await catchUp(world, again);
  assert.equal(again.error.reason, "wrong_user");
  assert.match(again.error.message, /clockUser/);
  assert.equal(again.undelivered, 1);
  assert.deepEqual(world.model.players.get("u2").dailies, {});
  device.loggedIn = "u1";
  await world.pass(35_000);
  assert.equal(onTimeDates(world.model.players.get("u1")), 1);
  assert.equal(again.error, undefined);
});

test("a deleted user's win is neither shown nor written back", async () => {
  const { world, client, record } = await visited({ user: "u1" });
  await winDailies(world, client, 1);
  const won = client.saved();
  world.model.deleteUser("u1");
  const daily = await world.run(client.daily({ date: client.date }));
  await catchUp(world, client);
  assert.equal(daily.game.move_count, 0);
  assert.equal(won.gone, true);
  assert.equal(client.streak.current, 0);
  assert.deepEqual(record().dailies, {});
});

test("a deleted user's waiting result is not delivered", async () => {
  const { world, client, record } = await visited({ user: "u1" });
  world.isOffline = true;
  await winDailies(world, client, 1);
  world.model.deleteUser("u1");
  world.isOffline = false;
  await catchUp(world, client);
  assert.deepEqual(record().dailies, {});
});

test("an old deletion that a restore brings back to light erases nothing", async () => {
  const { world, client, record } = await visited({ user: "u1" });
  await world.run(client.deletePlayer());
  await world.run(client.newGame());
  const restore = world.model.backUp();
  world.model.empty();
  await winDailies(world, client, 1);
  restore();
  await catchUp(world, client);
  assert.equal(onTimeDates(record()), 1);
});

test("a guest who was deleted on another device is erased, and is never restored", async () => {
  const { world, device, client } = await visited();
  await winDailies(world, client, 1);
  const { token } = client;
  await world.run((await secondDevice(world, client)).client.deletePlayer());
  await world.run(client.refresh());
  assert.equal(client.error.reason, "deleted");
  const daily = await world.run(client.daily());
  assert.equal(daily.game.move_count, 0);
  assert.notEqual(client.token, token);
  assert.ok(!JSON.stringify([...device.stored]).includes(token));
});

test("a user who logs in on a new device gets their record from refresh", async () => {
  const { world, client } = await visited({ user: "u1" });
  await winDailies(world, client, 1);
  const other = await new Device(world).client({ user: "u1" });
  await world.run(other.refresh());
  assert.equal(other.record.daily.played, 1);
});

test("getToken is given the id, and Clock-User has clockUser", async () => {
  const { world } = await visited();
  const given = [];
  const getToken = (user) => given.push(user) && world.model.userToken("hmac");
  const user = { id: "José", clockUser: "hmac", getToken };
  const client = await openClient({ url: SERVICE, fetch: world.fetch.bind(world), user });
  await world.run(client.refresh());
  assert.deepEqual(given, [{ id: "José" }]);
  assert.equal(client.record.daily.played, 0);
});

test("an id that Clock-User cannot hold is refused, with the cure", async () => {
  const user = { id: "José", getToken() {} };
  await assert.rejects(openClient({ url: SERVICE, user }), /clockUser/);
});

test("a game that was begun on one device and finished on another counts once", async () => {
  const { world, device, client, play } = await visited();
  play.turn();
  await world.run(client.flush());
  const second = await secondDevice(world, client);
  finish(await world.run(second.client.resume(play.game.id)));
  await world.run(second.client.flush());
  await world.run((await second.device.client({ user: "u1" })).mergeGuest());
  const user = await device.client({ user: "u1" });
  assert.equal(await world.run(user.mergeGuest()), true);
  finish(user.saved());
  await catchUp(world, user);
  assert.equal(user.record.random.played, 1);
});

test("a device whose code was merged elsewhere learns it, and its games go on under the new code", async () => {
  const { world, client, play } = await visited();
  const target = await visited({ world });
  const second = await secondDevice(world, client);
  await world.run(second.client.useToken(target.client.token, { merge: true }));
  play.turn();
  await winDailies(world, client, 1);
  assert.equal(client.error.reason, "merged");
  assert.equal(play.gone, false);
  await world.run(client.useToken(target.client.token, { merge: true }));
  finish(play);
  await world.run(client.flush());
  assert.equal(client.error, undefined);
  assert.equal(target.record().counted.length, 1);
  assert.equal(onTimeDates(target.record()), 1);
});

for (const isApplied of [true, false]) {
  test(`a merge that gets no answer is finished later (applied: ${isApplied})`, async () => {
    const { world, device, client: guest } = await visited();
    await winDailies(world, guest, 2);
    const user = await device.client({ user: "u1" });
    const mend = world.intercept("/merge", async (send) => {
      if (isApplied) await send();
      throw new TypeError("Failed to fetch");
    });
    assert.equal(await world.run(user.mergeGuest()), true);
    await assert.rejects(world.run(user.signOut()), { code: "undelivered" });
    mend();
    await world.pass(35_000);
    assert.equal(user.record.daily.played, 2);
    assert.equal(await world.run(user.hasGuest()), false);
    await world.run(user.signOut());
  });
}

test("a merge that is refused rejects, and erases nothing", async () => {
  const { world, client, play } = await visited();
  const { token } = client;
  const target = await visited({ world });
  world.intercept("/merge", () => response(422, REFUSED));
  const merging = client.useToken(target.client.token, { merge: true });
  await assert.rejects(world.run(merging), { code: "invalid_request" });
  assert.equal(client.token, token);
  assert.equal(client.saved(), play);
});

test("useToken rejects while a result is waiting", async () => {
  const { world, client, play } = await visited();
  const target = await visited({ world });
  world.intercept("/progress", () => response(403, ""));
  finish(play);
  await assert.rejects(world.run(client.useToken(target.client.token)), { code: "undelivered" });
  assert.equal(client.undelivered, 1);
});

test("hasGuest is true only once the guest has something to add", async () => {
  const { world, device, play } = await visited();
  const user = await device.client({ user: "u1" });
  assert.equal(await world.run(user.hasGuest()), false);
  await world.run(play.turn());
  assert.equal(await world.run(user.hasGuest()), true);
  await world.run(user.mergeGuest());
  assert.equal(await world.run(user.hasGuest()), false);
});

test("two tabs that each make a player end with one, who has both results", async () => {
  const { world } = await visited();
  const device = new Device(world, { lagMs: 1500 });
  const clients = [await device.client(), await device.client()];
  const plays = await world.run(Promise.all(clients.map((client) => client.newGame())));
  assert.notEqual(plays[0].owner, plays[1].owner);
  plays.forEach(finish);
  await world.pass(5000);
  for (const client of clients) await catchUp(world, client);
  assert.equal(clients[0].token, clients[1].token);
  assert.equal(world.model.players.get(clients[0].token).counted.length, 2);
});

test("a storage that cannot be read for a while loses neither the token nor a waiting daily", async () => {
  const { world, device, client, record } = await visited();
  const { token } = client;
  world.isOffline = true;
  await winDailies(world, client, 1);
  await world.pass(100);
  device.isUnreadable = true;
  const opened = await device.client();
  await world.pass(5000);
  device.isUnreadable = false;
  world.isOffline = false;
  await world.pass(5000);
  assert.equal(client.token, token);
  assert.equal(opened.token, token);
  assert.equal(onTimeDates(record()), 1);
});
