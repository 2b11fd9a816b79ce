// The device deals as the service does.

import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { test } from "node:test";
import { sha256 } from "../../clients/javascript/src/sha256.js";
import { localPlay } from "../../clients/javascript/src/testing.js";
import { deal } from "./deals.js";
import { DEALS } from "./world.js";

test("SHA-256 agrees with Node's at every length, and outside ASCII", () => {
  for (let length = 0; length < 200; length++) {
    for (const text of ["a".repeat(length), "%41é♠🃏".repeat(length)]) {
      assert.equal(sha256(text), createHash("sha256").update(text).digest("hex"));
    }
  }
});

for (const { request, deck, turned, status } of DEALS) {
  test(`the deal ${JSON.stringify(request)} matches its vector`, () => {
    const play = localPlay(request);
    while (play.game.status === "playing") play.turn();
    assert.equal(play.moves.map((move) => move.card).join(" "), turned);
    assert.equal(play.game.deck.join(" "), deck);
    assert.equal(play.game.status, status);
    assert.equal(deal(request).join(" "), deck);
  });
}

test("a deck may be written as the service takes it", () => {
  const deck = DEALS[0].deck.split(" ");
  const typed = deck.map(
    (card) => ` ${card.replace("T", "10").replace("H", "♥\ufe0f").toLowerCase()}`,
  );
  assert.deepEqual(localPlay({ deck: typed }).deal, { deck });
});

for (const wrong of [
  { mode: "winable" },
  { mode: "winnable", ends_on_move: 20 },
  { ends_on_move: 3 },
  { seed: "" },
  { seed: "two\nlines" },
  { seed: "a".repeat(385) },
  { deck: ["AS"] },
  { sead: "clock" },
]) {
  test(`the deal ${JSON.stringify(wrong).slice(0, 40)} is refused`, () => {
    assert.throws(() => localPlay(wrong), { code: "invalid_request" });
  });
}

test("a local play tells its listeners, scores guesses and undoes", async () => {
  const play = localPlay({ seed: "clock" });
  const counts = [];
  play.subscribe((game) => counts.push(game.move_count));
  assert.equal(await play.turn({ guess: 10 }), true);
  await play.undo();
  assert.deepEqual(counts, [0, 1, 0]);
  assert.deepEqual(play.game.guesses, { made: 1, correct: 1 });
});
