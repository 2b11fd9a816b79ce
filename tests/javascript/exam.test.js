// The client sits the exam of the real service at SERVICE_URL.

import assert from "node:assert/strict";
import { test } from "node:test";
import { openClient } from "../../clients/javascript/src/client.js";
import { scenario } from "../../clients/javascript/src/testing.js";
import { mapStorage } from "./map-storage.js";

process.env.TZ = "Asia/Tokyo";

for (const tabs of [1, 2]) {
  test(`nothing is doubtful with ${tabs} tab(s)`, async () => {
    const fields = { exam: true, now: "2027-01-05T20:00:00Z", tz: process.env.TZ };
    const exam = await scenario(process.env.SERVICE_URL, fields);
    const storage = mapStorage();
    const clients = [];
    while (clients.length < tabs) {
      const client = await openClient({ url: exam.url, storage });
      clients.push(client);
      await client.daily();
    }
    for (let tap = 0; tap < 30; tap++) {
      const play = await clients[tap % tabs].resume();
      if (tap % 3 === 2) play.undo();
      else play.turn();
      await clients[tap % tabs].flush();
    }
    await Promise.all(clients.map((client) => client.close()));
    const report = await exam.report();
    assert.deepEqual(
      report.checks.filter((check) => ["failed", "doubtful"].includes(check.verdict)),
      [],
    );
    assert.equal(report.ok, true);
  });
}
