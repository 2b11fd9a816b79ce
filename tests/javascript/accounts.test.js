// Users, merging and signing out, against the real service at SERVICE_URL.

import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { afterEach, test } from "node:test";
import { setTimeout as wait } from "node:timers/promises";
import { openClient } from "../../clients/javascript/src/client.js";
import { mapStorage } from "./map-storage.js";

const url = process.env.SERVICE_URL;
const opened = [];
afterEach(() => Promise.all(opened.splice(0).map((client) => client.close())));

async function call(method, path, headers) {
  const response = await fetch(`${url}/v1/players/me${path}`, { method, headers });
  return { status: response.status, ...(await response.json().catch(() => {})) };
}

const recordOf = (token) => call("GET", "", { Authorization: `Bearer ${token}` });

/** One of an app's users, with the tokens that the app has given out. */
function newUser() {
  const id = randomUUID();
  const asApp = (method, path = "") =>
    call(method, path, { "Clock-Key": "test_js", "Clock-User": id });
  const tokens = [];
  async function getToken() {
    tokens.push((await asApp("POST", "/tokens")).token);
    return tokens.at(-1);
  }
  return { id, getToken, tokens, asApp };
}

class Device {
  items = new Map();
  isOffline = false;

  get saved() {
    return JSON.stringify([...this.items]);
  }

  async open(user) {
    const storage = mapStorage(this.items);
    const ifOnline =
      (act) =>
      (...args) =>
        this.isOffline ? Promise.reject(new TypeError()) : act(...args);
    const signedIn = user && { id: user.id, getToken: ifOnline(user.getToken) };
    opened.push(await openClient({ url, storage, fetch: ifOnline(fetch), user: signedIn }));
    return opened.at(-1);
  }
}

function turn(play, count = 52) {
  for (let move = 0; move < count; move++) play.turn();
  return play;
}

async function winTheDaily(client) {
  const play = turn(await client.daily());
  await client.flush();
  return play;
}

test("a user's token is fetched when needed and after a 401, and is never saved", async () => {
  const user = newUser();
  const device = new Device();
  const client = await device.open(user);
  assert.equal(user.tokens.length, 0);
  await winTheDaily(client);
  assert.equal(user.tokens.length, 1);
  await user.asApp("DELETE", "/tokens");
  await client.refresh();
  assert.equal(user.tokens.length, 2);
  assert.equal(client.record.daily.current_streak, 1);
  assert.equal(client.token, undefined);
  for (const token of user.tokens) assert.ok(!device.saved.includes(token.slice(16)));
});

test("a user who has played here deals offline, and a new user cannot", async () => {
  const user = newUser();
  const device = new Device();
  await (await device.open(user)).newGame();
  device.isOffline = true;
  await assert.rejects((await device.open(newUser())).newGame(), { code: "no_token" });
  const client = await device.open(user);
  turn(await client.daily());
  device.isOffline = false;
  await client.flush();
  assert.equal((await user.asApp("GET")).daily.current_streak, 1);
});

test("a getToken whose tokens are refused is told, and is not called in a loop", async () => {
  const user = newUser();
  const device = new Device();
  await (await device.open(user)).newGame();
  let calls = 0;
  const client = await device.open({ id: user.id, getToken: () => `user_${calls++}` });
  await client.newGame();
  assert.equal(client.error.code, "unauthorized");
  assert.equal(client.connection, "lost");
  assert.ok(calls <= 4);
});

test("neither another user nor a guest sees what a user has saved", async () => {
  const device = new Device();
  await winTheDaily(await device.open(newUser()));
  for (const other of [newUser(), undefined]) {
    const client = await device.open(other);
    assert.equal(client.saved(), undefined);
    assert.equal(client.record, undefined);
    assert.equal((await client.daily()).game.move_count, 0);
  }
});

test("a guest's record, waiting results and game in progress all go to the user", async () => {
  const user = newUser();
  const device = new Device();
  const guest = await device.open();
  await winTheDaily(guest);
  const { token } = guest;
  const begun = turn(await guest.newGame({ mode: "winnable" }), 10);
  await guest.flush();
  device.isOffline = true;
  turn(await guest.newGame({ mode: "winnable" }));
  await begun.turn({ guess: 5 });
  await guest.close();
  device.isOffline = false;

  const client = await device.open(user);
  assert.equal(await client.mergeGuest(), true);
  assert.equal(client.record.daily.current_streak, 1);
  assert.equal(client.record.winnable.played, 1);
  const play = await client.resume();
  assert.deepEqual(play.moves, begun.moves);
  turn(play);
  await client.flush();
  assert.equal(client.record.winnable.played, 2);
  assert.equal(client.record.guesses.made, 1);
  assert.equal((await recordOf(token)).status, 401);
  assert.equal((await device.open()).token, undefined);
  assert.equal(await client.mergeGuest(), false);
});

test("a merge that cannot reach the service keeps the guest", async () => {
  const device = new Device();
  const client = await device.open(newUser());
  await client.newGame();
  await winTheDaily(await device.open());
  device.isOffline = true;
  await assert.rejects(client.mergeGuest());
  device.isOffline = false;
  assert.equal(await client.mergeGuest(), true);
});

for (const isUser of [false, true]) {
  test(`signing out delivers, and then erases every tab (user: ${isUser})`, async () => {
    const user = isUser ? newUser() : undefined;
    const device = new Device();
    const client = await device.open(user);
    const play = await client.daily();
    const otherTab = await device.open(user);
    await otherTab.refresh();
    const theirs = otherTab.saved();
    const { token } = client;
    turn(play);
    await client.signOut();
    assert.equal(await theirs.turn().then(() => otherTab.saved()), undefined);
    assert.equal(theirs.gone, true);
    assert.equal(otherTab.record, undefined);
    await wait(200);
    assert.deepEqual(
      [...device.items.keys()].filter((key) => !key.includes(" guest ")),
      [],
    );
    assert.ok(!device.saved.includes(play.game.id));
    assert.ok(!device.saved.includes(token ?? "user"));
    assert.equal((await (user?.asApp("GET") ?? recordOf(token))).daily.current_streak, 1);
    if (user) assert.equal((await recordOf(user.tokens[0])).status, 401);
    if (user) await assert.rejects(otherTab.newGame(), { code: "signed_out" });
  });
}

test("signing out with something undelivered erases nothing, unless told to discard", async () => {
  const device = new Device();
  const client = await device.open();
  const play = await client.daily();
  device.isOffline = true;
  turn(play);
  await assert.rejects(client.signOut(), { code: "undelivered" });
  assert.equal(client.undelivered, 1);
  await client.signOut({ discard: true });
  assert.equal(client.undelivered, 0);
  assert.equal(device.saved, "[]");
});

test("a cleared storage is a sign-out, even with answers on their way", async () => {
  const device = new Device();
  const client = await device.open();
  const play = await client.daily();
  const { token } = client;
  const refreshing = client.refresh();
  await wait(0);
  device.items.clear();
  await Promise.all([play.turn(), refreshing]);
  assert.equal(client.token, undefined);
  await client.newGame();
  assert.ok(!device.saved.includes(token));
});

for (const merge of [false, true]) {
  test(`useToken switches to the other player (merge: ${merge})`, async () => {
    const phone = await new Device().open();
    await phone.newGame();
    const device = new Device();
    const client = await device.open();
    const play = turn(await client.daily());
    const { token } = client;
    await client.useToken(phone.token, { merge });
    assert.equal(device.saved.includes(token), merge); // a merge is repeated after a restore
    assert.equal(play.gone, !merge);
    assert.equal((await recordOf(merge ? phone.token : token)).daily.current_streak, 1);
    assert.equal((await recordOf(phone.token)).daily.played, Number(merge));
  });
}

test("a token for another user is refused, and that user's record is not shown", async () => {
  const other = newUser();
  await winTheDaily(await new Device().open(other));
  const client = await new Device().open({ id: newUser().id, getToken: other.getToken });
  await assert.rejects(client.daily(), { reason: "wrong_user" });
  assert.equal(client.record, undefined);
});

test("a guest who was merged elsewhere learns it", async () => {
  const device = new Device();
  const guest = await device.open();
  await guest.newGame();
  const elsewhere = new Device();
  await (await elsewhere.open()).useToken(guest.token);
  await (await elsewhere.open(newUser())).mergeGuest();
  await guest.refresh();
  assert.equal(guest.error.reason, "merged");
});

test("a user whom the app has deleted does not get their dailies back from the device", async () => {
  const user = newUser();
  const client = await new Device().open(user);
  await winTheDaily(client);
  await user.asApp("DELETE");
  await client.refresh();
  await client.flush();
  assert.equal((await user.asApp("GET")).daily.played, 0);
});
