// This client and the latest release's take turns on one storage, against the service at
// SERVICE_URL. RELEASE is a checkout of that release.

import assert from "node:assert/strict";
import { test } from "node:test";
import * as current from "../../clients/javascript/src/client.js";
import { mapStorage } from "./map-storage.js";
import { finish } from "./steps.js";

const url = process.env.SERVICE_URL;
const released = await import(`${process.env.RELEASE}/clients/javascript/src/client.js`);

for (const [name, first, second] of [
  ["an upgrade", released, current],
  ["a rollback", current, released],
]) {
  test(`${name} keeps the player, the record and what is waiting`, async () => {
    const storage = mapStorage();
    let isOffline = false;
    const send = (...request) => (isOffline ? Promise.reject(new TypeError()) : fetch(...request));
    const before = await first.openClient({ url, storage, fetch: send });
    const delivered = finish(await before.newGame());
    await before.flush();
    isOffline = true;
    delivered.undo();
    finish(await before.newGame());
    finish(await before.daily());
    await before.close();

    const after = await second.openClient({ url, storage });
    await after.flush();
    await after.refresh();
    await after.close();
    assert.equal(after.token, before.token);
    assert.equal(after.record.random.played, 2);
    assert.equal(after.streak.current, 1);
    assert.equal(after.saved(delivered.id).game.waiting, 0);
  });
}
