// Release 2.0's client plays against this service at SERVICE_URL, and this client takes over
// its storage. RELEASE is a checkout of that release.

import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { test } from "node:test";
import { openClient } from "../../clients/javascript/src/client.js";
import { mapStorage } from "./map-storage.js";

const url = process.env.SERVICE_URL;
const released = await import(`${process.env.RELEASE}/clients/javascript/src/client.js`);

/** Plays with the released client, and returns a function that opens this one on the same storage. */
async function playOnRelease(play, user = undefined) {
  const storage = mapStorage();
  const link = { send: fetch };
  const client = await released.openClient({
    url,
    storage,
    user,
    fetch: (...request) => link.send(...request),
  });
  await play(client, link);
  await client.close();
  return async (send = fetch) => {
    const upgraded = await openClient({ url, storage, user, fetch: send });
    await upgraded.refresh();
    await upgraded.flush();
    return upgraded;
  };
}

function finish(play) {
  while (play.game.status === "playing") play.turn();
}

async function winTheDaily(client) {
  finish(await client.daily());
  await client.flush();
}

/** Returns a `fetch` whose answers are changed by `amend`, and the requests that it was given. */
function watched(amend = (answer) => answer) {
  const requests = [];
  const send = async (address, request) => {
    requests.push(`${request.method} ${new URL(address).pathname}`);
    return amend(await fetch(address, request));
  };
  return { send, requests };
}

test("waiting results count once, and a delivered one is never asked about", async () => {
  const upgrade = await playOnRelease(async (client, link) => {
    finish(await client.newGame());
    await client.flush();
    const begun = await client.newGame();
    link.send = () => Promise.reject(new TypeError());
    finish(await client.newGame());
    finish(await client.daily());
    begun.turn();
  });
  const { send, requests } = watched();
  const client = await upgrade(send);
  await client.close();
  assert.equal(client.record.random.played, 2);
  assert.equal(client.record.daily.current_streak, 1);
  assert.equal(requests.filter((request) => request === "POST /v1/games").length, 1);
});

test("a result whose last move was never answered is not dealt again", async () => {
  const upgrade = await playOnRelease(async (client, link) => {
    const play = await client.newGame({ mode: "winnable" });
    await new Promise((sent) => {
      link.send = async (address, request) => {
        const answer = await fetch(address, request);
        if (!address.endsWith("/turn")) return answer;
        await fetch(`${url}/v1/games/${play.game.id}`, { method: "DELETE" });
        sent();
        return new Promise(() => {});
      };
      finish(play);
    });
  });
  const { send, requests } = watched();
  const client = await upgrade(send);
  await client.close();
  assert.equal(client.saved().gone, true);
  assert.ok(!requests.includes("POST /v1/games"));
});

/** The earlier release left no note of a deletion, so this hides the note. */
async function withNoNote(answer) {
  if (answer.status === 204) return answer;
  const { deleted_at, ...body } = await answer.json();
  return Response.json({ ...body, ...(body.reason && { reason: "unknown" }) }, answer);
}

test("a guest whom the earlier release deleted does not come back", async () => {
  let token;
  const upgrade = await playOnRelease(async (client) => {
    await winTheDaily(client);
    token = client.token;
    const headers = { Authorization: `Bearer ${token}` };
    await fetch(`${url}/v1/players/me`, { method: "DELETE", headers });
  });
  const { send, requests } = watched(withNoNote);
  const client = await upgrade(send);
  const daily = await client.daily();
  await client.refresh();
  await client.close();
  assert.ok(!requests.includes("PUT /v1/players/me"));
  assert.notEqual(client.token, token);
  assert.equal(daily.game.move_count, 0);
  assert.equal(client.streak.best, 0);
});

for (const hasReturned of [false, true]) {
  test(`nor does a user (the earlier client saw them again: ${hasReturned})`, async () => {
    const headers = { "Clock-Key": "test_js", "Clock-User": randomUUID() };
    const asApp = (method, path = "") => fetch(`${url}/v1/players/me${path}`, { method, headers });
    const getToken = async () => (await (await asApp("POST", "/tokens")).json()).token;
    const play = async (client) => {
      await winTheDaily(client);
      await asApp("DELETE");
      if (hasReturned) await client.refresh();
    };
    const upgrade = await playOnRelease(play, { id: headers["Clock-User"], getToken });
    const client = await upgrade(watched(withNoNote).send);
    await client.close();
    assert.equal((await (await asApp("GET")).json()).daily.played, 0);
    assert.equal(client.streak.best, 0);
  });
}

/** One result is delivered and two wait. To the device, a deletion with no note is a restore. */
async function leaveResultsWaiting(client, link) {
  finish(await client.newGame());
  await client.flush();
  const begun = await client.newGame();
  link.send = () => Promise.reject(new TypeError());
  finish(begun);
  finish(await client.daily());
}

test("a user's waiting results count, though the service has lost the user", async () => {
  const headers = { "Clock-Key": "test_js", "Clock-User": randomUUID() };
  const asApp = (method, path = "") => fetch(`${url}/v1/players/me${path}`, { method, headers });
  const getToken = async () => (await (await asApp("POST", "/tokens")).json()).token;
  const upgrade = await playOnRelease(leaveResultsWaiting, { id: headers["Clock-User"], getToken });
  await asApp("DELETE");
  const client = await upgrade(watched(withNoNote).send);
  await client.close();
  assert.equal(client.record.random.played, 1);
  assert.equal(client.record.daily.current_streak, 1);
});

test("a guest's waiting results go to a new code, and the error says that the old is unknown", async () => {
  let token;
  const upgrade = await playOnRelease(async (client, link) => {
    await leaveResultsWaiting(client, link);
    token = client.token;
  });
  const headers = { Authorization: `Bearer ${token}` };
  await fetch(`${url}/v1/players/me`, { method: "DELETE", headers });
  const client = await upgrade(watched(withNoNote).send);
  await client.close();
  assert.notEqual(client.token, token);
  assert.equal(client.error.reason, "unknown");
  assert.equal(client.record.random.played, 1);
  assert.equal(client.record.daily.current_streak, 1);
});
