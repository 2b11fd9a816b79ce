// The two rules, one occasion at a time, in the simulated world: the device gives up nothing that
// the service lacks, and a delivered result stays with its record.

import assert from "node:assert/strict";
import { test } from "node:test";
import { openClient } from "../../clients/javascript/src/client.js";
import { CLIENT_CALLS, PLAY_CALLS } from "./calls.js";
import { catchUp, finish, onTimeDates, reconnect, visited, winDailies } from "./steps.js";
import { Device, response, SERVICE, World } from "./world.js";

const EMPTY_RECORD = { counted: [], dailies: {} };

function methodsOf(object) {
  const names = [
    ...Object.keys(object),
    ...Object.getOwnPropertyNames(object.constructor.prototype),
  ];
  const internal = ["constructor", "load", "start", "update"];
  return names.filter((name) => typeof object[name] === "function" && !internal.includes(name));
}

test("the simulation draws every public call", async () => {
  const { client, play } = await visited();
  assert.deepEqual(Object.keys(CLIENT_CALLS).sort(), methodsOf(client).sort());
  assert.deepEqual(Object.keys(PLAY_CALLS).sort(), methodsOf(play).sort());
});

test("a game that was opened before there was a player is delivered after there is one", async () => {
  const { world, play: theirs } = await visited();
  const client = await new Device(world).client();
  const play = await world.run(client.resume(theirs.game.id));
  play.turn();
  await world.run(client.newGame());
  play.turn();
  await world.run(client.flush());
  assert.equal(world.model.games.get(play.game.id).position, 2);
  assert.ok(client.plays().includes(play));
});

test("a game that a user finishes offline after a deletion counts in their new record", async () => {
  const { world, client, record } = await visited({ user: "u1" });
  await world.run(client.deletePlayer());
  world.isOffline = true;
  const play = finish(await world.run(client.newGame()));
  await reconnect(world, client);
  assert.deepEqual(client.plays(), [play]);
  assert.deepEqual(record().counted, [play.deal.seed]);
});

for (const deal of [{}, { seed: "clock" }]) {
  test(`a game that a restore has lost goes on: ${JSON.stringify(deal)}`, async () => {
    const { world, client } = await visited();
    const restore = world.model.backUp();
    const play = await world.run(client.newGame(deal));
    play.turn();
    await world.run(client.flush());
    restore();
    play.turn();
    await world.run(client.flush());
    assert.equal(play.gone, false);
    assert.equal(world.model.games.get(play.game.id).position, 2);
  });
}

test("an expired game is dealt again only when it has a tap to deliver", async () => {
  const { world, client, play } = await visited();
  play.turn();
  await world.run(client.flush());
  world.model.games.clear();
  await world.run(play.refresh());
  await world.run(client.flush());
  assert.equal(play.gone, false);
  assert.equal(world.model.games.size, 0);
});

test("an expired game can be shared", async () => {
  const { world, play } = await visited();
  world.model.games.clear();
  assert.equal((await world.run(play.share())).board, "a clock");
});

test("a game that goes missing again and again is dealt less and less often", async () => {
  const { world, play } = await visited();
  world.intercept("/progress", (send) => {
    world.model.games.clear();
    return send();
  });
  world.requests = [];
  play.turn();
  await world.pass(30_000);
  assert.ok(world.requests.filter((request) => request === "POST games").length < 25);
});

/** A guest has one delivered result and one waiting result on a device, and `u1` has the code. */
async function mergedOnAnotherDevice() {
  const { world, device, client: guest, play: delivered } = await visited();
  finish(delivered);
  await winDailies(world, guest, 1);
  const other = new Device(world);
  await world.run((await other.client()).useToken(guest.token));
  await world.run((await other.client({ user: "u1" })).mergeGuest());
  world.isOffline = true;
  const waiting = finish(await world.run(guest.newGame()));
  world.isOffline = false;
  return { world, device, guest, delivered, waiting };
}

for (const isAnswerLost of [false, true]) {
  test(`a second person gets only a guest's unconfirmed games (answer lost: ${isAnswerLost})`, async () => {
    const { world, device, guest, delivered, waiting } = await mergedOnAnotherDevice();
    delivered.undo(); // the service then says that the game is missing
    await world.run(guest.flush());
    await world.run(guest.close());
    const second = await device.client({ user: "u2" });
    const mend = world.intercept("/merge", (send) => (isAnswerLost ? response(502, "") : send()));
    assert.equal(await world.run(second.mergeGuest()), true);
    mend();
    world.model.deleteUser("u1");
    await catchUp(world, second);
    const expected = { counted: [waiting.deal.seed], dailies: {} };
    assert.deepEqual(world.model.players.get("u2"), expected);
    assert.equal(second.plays().length, 1);
    assert.equal(second.waiting, 0);
  });
}

test("a refused merge is not tried again after a restore", async () => {
  const { world, device, client: guest } = await visited();
  await winDailies(world, guest, 1);
  const restore = world.model.backUp();
  const other = new Device(world);
  await world.run((await other.client()).useToken(guest.token));
  await world.run((await other.client({ user: "u1" })).mergeGuest());
  const second = await device.client({ user: "u2" });
  await world.run(second.mergeGuest());
  restore();
  await catchUp(world, second);
  assert.deepEqual(world.model.players.get("u2"), EMPTY_RECORD);
});

test("a refusal of a merge that was once accepted changes nothing", async () => {
  const world = new World(1, null);
  const restore = world.model.backUp();
  const { device, client: guest } = await visited({ world });
  await winDailies(world, guest, 2);
  const user = await device.client({ user: "u1" });
  await world.run(user.mergeGuest());
  restore();
  await catchUp(world, user);
  assert.equal(onTimeDates(world.model.players.get("u1")), 2);
});

test("a merge with no answer loses nothing if the service then loses the guest", async () => {
  const { world, device, client: guest } = await visited();
  await winDailies(world, guest, 2);
  const user = await device.client({ user: "u1" });
  const mend = world.intercept("/merge", () => response(502, ""));
  await world.run(user.mergeGuest());
  assert.equal(user.waiting, 1);
  mend();
  world.model.empty();
  await catchUp(world, user);
  assert.equal(onTimeDates(world.model.players.get("u1")), 2);
});

test("a merge that another tab has just finished is not taken for a refusal", async () => {
  const { world, device, client: guest } = await visited();
  await winDailies(world, guest, 2);
  const { token } = guest;
  const user = await device.client({ user: "u1" });
  const mend = world.intercept("/merge", () => response(502, ""));
  await world.run(user.mergeGuest());
  mend();
  world.model.empty();
  world.intercept("/me", (send, { method, headers }) => {
    if (method !== "PUT") return send();
    const asUser = { Authorization: `Bearer ${world.model.userToken("u1")}` };
    world.model.answer("PUT", "/v1/players/me", headers);
    world.model.answer("POST", "/v1/players/me/merge", asUser, JSON.stringify({ token }));
    return send();
  });
  await catchUp(world, user);
  assert.equal(onTimeDates(world.model.players.get("u1")), 2);
});

test("a guest's daily and the user's own of that date become one play", async () => {
  const { world, device, client: guest } = await visited();
  await winDailies(world, guest, 1);
  const user = await device.client({ user: "u1" });
  const daily = await world.run(user.daily());
  await world.run(user.mergeGuest());
  assert.deepEqual(
    user.plays().filter((play) => play.game.date),
    [daily],
  );
  assert.equal(daily.game.status, "won");
});

test("a record that has less than the device expects is repaired, unasked", async () => {
  const { world, client, play } = await visited();
  const restore = world.model.backUp();
  finish(play);
  await world.run(client.flush());
  restore();
  finish(await world.run(client.newGame()));
  await world.pass(5000);
  assert.equal(client.record.random.played, 2);
});

test("a record that has what the device expects starts no repair", async () => {
  const { world, play } = await visited();
  world.requests = [];
  finish(play);
  await world.pass(5000);
  assert.deepEqual(world.requests, ["PUT progress", "GET me"]);
});

test("progress goes on while the token is refused, and while a repair hangs", async () => {
  const { world, device, client, play } = await visited({ user: "u1" });
  device.loggedIn = "u2";
  world.model.userTokens.clear();
  await world.run(client.refresh());
  world.intercept("/me", () => new Promise(() => {}));
  client.refresh();
  finish(play);
  await world.pass(500);
  assert.deepEqual(world.model.players.get("u1").counted, [play.deal.seed]);
});

test("waiting counts a game in progress, which undelivered does not", async () => {
  const { world, client, play } = await visited();
  world.isOffline = true;
  play.turn();
  await assert.rejects(world.run(client.signOut()), { code: "undelivered" });
  assert.equal(client.state.undelivered, 0);
  assert.equal(client.state.waiting, 1);
});

for (const user of [undefined, "u1"]) {
  test(`a sign-out shows in every tab's state (user: ${user})`, async () => {
    const { world, device, client } = await visited({ user });
    const otherTab = await device.client({ user });
    assert.equal(otherTab.state.signedOut, false);
    await world.run(client.signOut());
    await world.pass(2500);
    assert.equal(client.state.signedOut, true);
    assert.equal(otherTab.state.signedOut, true);
  });
}

test("a guest's next game ends signedOut", async () => {
  const { world, client } = await visited();
  await world.run(client.signOut());
  await world.run(client.newGame());
  assert.equal(client.signedOut, false);
});

const REDIRECTED = { ...response(201, "{}"), redirected: true, url: "https://moved.test/v1" };

test("a redirected request is not repeated at once", async () => {
  const world = new World(1);
  let requests = 0;
  const fetch = async () => {
    requests++;
    return REDIRECTED;
  };
  const client = await openClient({ url: SERVICE, fetch });
  await assert.rejects(world.run(client.newGame()), { code: "redirected" });
  assert.equal(requests, 1);
});

test("a device deals behind a gateway that redirects, and delivers afterwards", async () => {
  const { world, client, record } = await visited();
  const mend = world.intercept("", () => REDIRECTED);
  finish(await world.run(client.newGame()));
  await world.pass(1000);
  assert.equal(client.connection, "lost");
  mend();
  await world.run(client.flush());
  assert.equal(record().counted.length, 1);
});

test("results stay in order behind a gateway that redirects", async () => {
  const { world, client, record } = await visited();
  const mend = world.intercept("", () => REDIRECTED);
  const first = finish(await world.run(client.newGame()));
  await world.pass(1000);
  mend();
  const second = finish(await world.run(client.newGame()));
  await world.run(client.flush());
  assert.deepEqual(record().counted, [first.deal.seed, second.deal.seed]);
});

test("deletePlayer deletes a record that the user has begun since an earlier deletion", async () => {
  const { world, client } = await visited({ user: "u1" });
  world.model.deleteUser("u1");
  await winDailies(world, await new Device(world).client({ user: "u1" }), 1);
  await world.run(client.deletePlayer());
  assert.equal(world.model.players.has("u1"), false);
});

test("a client that has signed out deletes nothing, and says so", async () => {
  const { world, device, client } = await visited({ user: "u1" });
  await world.run(client.signOut());
  await winDailies(world, await device.client({ user: "u1" }), 1);
  await assert.rejects(world.run(client.deletePlayer()), { code: "signed_out" });
});
