// The client, and the simulation's model, against the real service at SERVICE_URL.

import assert from "node:assert/strict";
import { test } from "node:test";
import { openClient } from "../../clients/javascript/src/client.js";
import { scenario } from "../../clients/javascript/src/testing.js";
import { Model } from "./model.js";
import { DEALS, seeded } from "./world.js";

const url = process.env.SERVICE_URL;
delete globalThis.crypto;
delete AbortSignal.timeout;

async function real(method, path, headers, body) {
  const response = await fetch(`${url}/v1${path}`, { method, headers, body });
  return { status: response.status, body: await response.json() };
}

/** Less what the model does not have, or the client cannot know until it is told. */
function comparable({
  created_at,
  updated_at,
  expires_at,
  deck,
  seed,
  deal_seed,
  id,
  mode,
  ...game
}) {
  return game;
}

for (const deal of [DEALS[4], DEALS[6]]) {
  test(`the model answers as the service does, in a game that is ${deal.status}`, async () => {
    const random = seeded(7);
    const below = (limit) => Math.floor(random() * limit);
    const model = new Model(deal.turned.split(" "));
    const json = { "Content-Type": "application/json" };
    const deck = JSON.stringify({ deck: deal.deck.split(" ") });
    const { id } = (await real("POST", "/games", json, deck)).body;
    const game = model.games.get(model.answer("POST", "/v1/games").body.id);
    for (let count = 0; count < 250; count++) {
      const furthest = Math.min(game.turned.length, Math.max(0, game.furthest + below(8) - 6));
      const copy = JSON.stringify({
        move_count: below(furthest + 1),
        furthest,
        version: Math.max(0, game.version + below(5) - 2),
        elapsed_ms: below(200_000),
        guess_each: Array.from({ length: furthest }, () => below(14)),
      });
      const expected = await real("PUT", `/games/${id}/progress`, json, copy);
      const { body } = model.answer("PUT", `/v1/games/${game.id}/progress`, json, copy);
      assert.deepEqual(comparable(body), comparable(expected.body));
    }
    const whole = await real("GET", `/games/${id}?upcoming=true`);
    assert.deepEqual(comparable(model.show(game, true)), comparable(whole.body));
  });
}

for (const mode of ["random", "winnable"]) {
  test(`a ${mode} game and its odds show at once as the service will show them`, async () => {
    const client = await openClient({ url });
    const play = await client.newGame({ mode, seed: "clock" });
    const path = `/games/${play.game.id}`;
    for (let tap = 1; play.game.status === "playing"; tap++) {
      if (tap % 6 === 0) play.undo();
      else play.turn({ guess: tap % 14 });
      const { game, odds, hint } = play;
      await client.flush();
      const { body } = await real("GET", path);
      const expected = { ...comparable(body), version: body.version - 1, waiting: 1 };
      assert.deepEqual(comparable(game), expected);
      assert.deepEqual(play.game, { ...body, waiting: 0 });
      if (odds) assert.deepEqual(odds, (await real("GET", `${path}/odds`)).body);
      if (odds) assert.deepEqual(hint, (await real("GET", `${path}/hint`)).body);
    }
    await client.close();
  });
}

test("a record is carried to another device, and deleted", async () => {
  const past = await scenario(url, { now: "2021-03-04T12:00:00Z", player: { streak: 3 } });
  const phone = await openClient({ url: past.url });
  const daily = await phone.daily({ tz: "UTC" });
  daily.turn();
  assert.match((await daily.share()).text, /daily 2021-03-04\n1 of 52/);

  const laptop = await openClient({ url: past.url });
  await laptop.newGame();
  await assert.rejects(laptop.useToken("mistyped ♠"), { code: "unauthorized" });
  await laptop.useToken(phone.token);
  assert.equal(await laptop.resume(), undefined);
  const [listed] = await laptop.games();
  assert.equal((await laptop.resume(listed.id)).game.move_count, 1);
  await laptop.refresh();
  assert.equal(laptop.record.daily.best_streak, 3);
  assert.equal(new Date(laptop.now()).getUTCFullYear(), 2021);

  await laptop.deletePlayer();
  await phone.refresh();
  assert.equal(laptop.token, undefined);
  assert.equal(phone.token, undefined);
  await Promise.all([phone.close(), laptop.close(), past.delete()]);
});

test("time that passes before an answer is read does not put the clock back", async (context) => {
  const morning = await scenario(url, { now: "2021-03-04T06:00:00Z" });
  let deviceTime = 0;
  context.mock.method(Date, "now", () => deviceTime);
  const sleepingADay = async (...request) => {
    const answer = await fetch(...request);
    deviceTime += 24 * 60 * 60 * 1000;
    return answer;
  };
  const client = await openClient({ url: morning.url, fetch: sleepingADay });
  await client.refresh();
  assert.equal(new Date(client.now()).getUTCDate(), 5);
  await Promise.all([client.close(), morning.delete()]);
});

test("a zone that the service does not know is sent as its offset", async (context) => {
  context.mock.method(Intl.DateTimeFormat.prototype, "resolvedOptions", () => ({
    timeZone: "Mars/Olympus",
  }));
  const client = await openClient({ url });
  assert.equal((await client.daily()).game.mode, "daily");
  await client.close();
});

test("every link that the client gives is a whole URL that answers", async () => {
  const client = await openClient({ url: (await scenario(url)).url });
  const play = await client.daily();
  const { picture, replay } = await play.share();
  const cards = play.upcoming.map((move) => client.cardImage(move.card));
  for (const link of [picture, replay, client.cardImage("back", "png"), ...cards]) {
    assert.equal((await fetch(link)).status, 200, link);
  }
  assert.match(client.cardImage("TH"), /10-of-hearts.svg$/);
  assert.throws(() => client.cardImage("../x"), RangeError);
  await client.close();
});

test("each kind of game that the device deals is the service's own once it is delivered", async () => {
  let isOffline = false;
  const send = (...request) => (isOffline ? Promise.reject(new TypeError()) : fetch(...request));
  const client = await openClient({ url, fetch: send });
  await client.newGame();
  isOffline = true;
  const deals = [
    {},
    { mode: "winnable" },
    { ends_on_move: 9 },
    { seed: "café ♠" },
    { deck: DEALS[1].deck.split(" ") },
  ];
  const plays = [await client.daily(), await client.daily({ date: "2020-02-02" })];
  for (const deal of deals) plays.push(await client.newGame(deal));
  const shown = plays.map((play) => {
    while (play.game.status === "playing") play.turn({ guess: 3 });
    return play.game;
  });
  isOffline = false;
  await client.flush();
  for (const [index, play] of plays.entries()) {
    const { id, version, created_at, updated_at, expires_at } = play.game;
    assert.deepEqual(play.game, {
      ...shown[index],
      id,
      version,
      created_at,
      updated_at,
      expires_at,
      waiting: 0,
    });
    assert.deepEqual(play.game, { ...(await real("GET", `/games/${id}`)).body, waiting: 0 });
  }
  const { random, winnable, daily } = client.record;
  assert.deepEqual(
    [random.played, winnable.played, daily.played, daily.current_streak],
    [1, 1, 2, 1],
  );
  isOffline = true;
  const untouched = await client.newGame();
  isOffline = false;
  assert.match((await untouched.share()).text, /0 of 52/);
  await client.close();
});

for (const [method, asked] of [
  ["newGame", { seed: 42 }],
  ["newGame", { mode: "easy" }],
  ["newGame", { ends_on_move: 3 }],
  ["newGame", { mode: "random", ends_on_move: 9 }],
  ["daily", { tz: "Mars/Olympus" }],
  ["daily", { tz: "-25:00" }],
  ["daily", { date: "2027-02-30" }],
]) {
  test(`${method}(${JSON.stringify(asked)}) is refused offline as it is online`, async () => {
    let isOffline = false;
    const send = (...request) => (isOffline ? Promise.reject(new TypeError()) : fetch(...request));
    const client = await openClient({ url, fetch: send });
    const { name, status, code, field, message } = await client[method](asked).catch((it) => it);
    isOffline = true;
    await assert.rejects(client[method](asked), { name, status, code, field, message });
    await client.close();
  });
}

test("a rigged game counts once, however often the record is repaired", async () => {
  const client = await openClient({ url: (await scenario(url, { ends_on_move: 9 })).url });
  const play = await client.newGame();
  while (play.game.status === "playing") play.turn();
  for (const step of ["flush", "refresh", "flush"]) await client[step]();
  assert.equal(client.record.random.played, 1);
  await client.close();
});

test("a mistake in a scenario is put in the service's words", async () => {
  await assert.rejects(scenario(url, { faults: [{ fault: "boom" }] }), /drop-reply/);
});
