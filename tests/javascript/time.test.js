// The service's clock, today's date and the streak, in the simulated world.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { streakOf } from "../../clients/javascript/src/streak.js";
import { dateIn } from "../../clients/javascript/src/time.js";
import { catchUp, DAY_MS, finish, onTimeDates, visited, winDailies } from "./steps.js";
import { response } from "./world.js";

const CASES = JSON.parse(readFileSync(new URL("../../openapi/streaks.json", import.meta.url)));

for (const { name, now, tz, on_time, late, begun, current, best, at_stake } of CASES) {
  test(`the streak: ${name}`, () => {
    const dailies = [
      ...on_time.map((date) => ({ date, isOnTime: true, isFinished: true })),
      ...late.map((date) => ({ date, isOnTime: false, isFinished: true })),
      ...begun.map((date) => ({ date, isOnTime: true, isFinished: false })),
    ];
    const streak = streakOf(undefined, dailies, dateIn(Date.parse(now), tz), Date.parse(now));
    assert.deepEqual(streak, { current, best, atStake: at_stake });
  });
}

test("a streak that is longer than the record's list goes on growing offline", () => {
  const now = Date.parse("2027-03-02T09:00:00Z");
  const dates = Array.from({ length: 366 }, (_, days) => dateIn(now - (days + 1) * DAY_MS, "UTC"));
  const at_stake = { streak: 400, date: "2027-03-02", deal_by: "2027-03-03T12:00:00Z" };
  const record = { finished_dates: dates, streak_dates: dates, best_streak: 400, at_stake };
  const today = { date: "2027-03-02", isOnTime: true, isFinished: true };
  const streak = streakOf(record, [today], "2027-03-02", now);
  assert.deepEqual(streak, { current: 401, best: 401, atStake: [] });
});

test("a long streak does not take in the date between it and a win of tomorrow's daily", () => {
  const now = Date.parse("2027-03-02T23:00:00Z");
  const past = Array.from({ length: 365 }, (_, days) => dateIn(now - (days + 1) * DAY_MS, "UTC"));
  const dates = ["2027-03-03", ...past];
  const record = { finished_dates: dates, streak_dates: dates, current_streak: 400 };
  const { current, atStake } = streakOf(record, [], "2027-03-02", now);
  assert.equal(current, 400);
  assert.equal(atStake[0].date, "2027-03-02");
});

test("the streak is right offline, after an undo and after a reload", async () => {
  const { world, device, client } = await visited();
  world.isOffline = true;
  await winDailies(world, client, 7);
  await world.run(client.saved().undo());
  assert.equal(client.streak.current, 7);
  assert.equal((await device.client()).state.streak.current, 7);
});

test("the date and the streak change at midnight, with no request", async () => {
  const { world, client } = await visited();
  await winDailies(world, client, 1);
  const told = [];
  client.subscribe(({ date, streak }) => told.push([date, streak.atStake.length]));
  world.sleep(DAY_MS - (world.now % DAY_MS) - 500);
  world.requests = [];
  await world.pass(1500);
  assert.deepEqual(told, [
    ["2027-01-15", 0],
    ["2027-01-16", 1],
  ]);
  assert.deepEqual(world.requests, []);
});

test("a wait for Retry-After does not put the clock ahead", async () => {
  const { world, client } = await visited();
  const mend = world.intercept("/daily", () => {
    mend();
    return response(503, "", { "Retry-After": "10" });
  });
  await world.run(client.refresh());
  assert.ok(Math.abs(client.now() - world.now) < 1100);
});

test("a sleep before the request goes out does not put the clock ahead", async () => {
  const { world, client } = await visited();
  const mend = world.intercept("/daily", (send) => {
    mend();
    world.sleep(DAY_MS);
    return send();
  });
  await world.run(client.refresh(), 2 * DAY_MS);
  assert.ok(Math.abs(client.now() - world.now) < 1100);
});

test("the offset is dropped for good once the device's clock is put back", async () => {
  const { world, client } = await visited();
  world.clockAheadMs = 3 * DAY_MS;
  await world.run(client.refresh());
  world.isOffline = true;
  world.clockAheadMs = 0;
  assert.equal(client.now(), world.now);
  await world.pass(1500);
  world.sleep(4 * DAY_MS);
  assert.equal(client.now(), world.now);
});

test("a daily that is not open yet waits for its date, and holds up nothing", async () => {
  const { world, client, play, record } = await visited();
  world.isOffline = true;
  world.clockAheadMs = 3 * DAY_MS;
  finish(await world.run(client.daily()));
  finish(play);
  world.isOffline = false;
  await world.run(client.flush(), 8000);
  assert.equal(client.connection, "ok");
  assert.equal(record().counted.length, 1);
  assert.equal(client.streak.current, 0);
  world.sleep(3 * DAY_MS);
  await catchUp(world, client);
  assert.equal(onTimeDates(record()), 1);
});

test("a daily that is not open yet stops a sign-out", async () => {
  const { world, client } = await visited();
  world.isOffline = true;
  world.clockAheadMs = 3 * DAY_MS;
  finish(await world.run(client.daily()));
  world.clockAheadMs = 0;
  world.isOffline = false;
  await assert.rejects(world.run(client.signOut()), { code: "undelivered" });
  assert.equal(client.waiting, 1);
});

test("reading the time writes nothing", async () => {
  const { world, device, client } = await visited();
  const before = [...device.stored.keys()];
  world.clockAheadMs = -3 * DAY_MS;
  client.now();
  await world.pass(0);
  assert.deepEqual([...device.stored.keys()], before);
});
