// The deal, ported step by step from docs/rules.md and sharing nothing with the service.
// Checks each row of the vectors file named on the command line.

import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";

const RANKS = "A23456789TJQK";
const ALL = [...RANKS].flatMap((rank) => [..."CDHS"].map((suit) => rank + suit));

/** @param {string} card */
const home = (card) => RANKS.indexOf(card[0]) + 1;

/** @type {(cards: string[], text: string) => string[]} */
function order(cards, text) {
  /** @param {string} card */
  const digest = (card) => createHash("sha256").update(`${text}:${card}`, "utf8").digest();
  return [...cards].sort((a, b) => Buffer.compare(digest(a), digest(b)));
}

/** @type {(m: number, seed: string) => string[]} */
function endingOn(m, seed) {
  const kings = order(ALL, seed).filter((card) => card[0] === "K");
  const others = order(ALL, seed).filter((card) => card[0] !== "K");
  const before = order([...others.slice(0, m - 4), ...kings.slice(0, 3)], `${seed}:turns`);
  const deck = Array(52).fill("");
  let pile = 13;
  for (const card of [...before, kings[3]]) {
    let place = pile - 1 + 39;
    while (deck[place]) place -= 13;
    deck[place] = card;
    pile = home(card);
  }
  for (const card of others.slice(m - 4)) deck[deck.indexOf("")] = card;
  return deck;
}

/** @param {{date?: string, seed?: string, mode?: string, ends_on_move?: number}} request */
function deal({ date, seed = `daily:${date}`, mode, ends_on_move }) {
  const m = date || mode === "winnable" ? 52 : ends_on_move;
  return m ? endingOn(m, seed.normalize("NFC")) : order(ALL, seed.normalize("NFC"));
}

/** @param {string[]} deck */
function play(deck) {
  const piles = [...RANKS].map((_, index) => deck.filter((_, i) => i % 13 === index));
  const turned = [];
  for (let pile = 13, kings = 0; kings < 4; ) {
    const card = String(piles[pile - 1].pop());
    turned.push(card);
    pile = home(card);
    if (pile === 13) kings++;
  }
  return turned;
}

const rows = JSON.parse(readFileSync(process.argv[2], "utf8"));
for (const { request, deck, turned, moves, status } of rows) {
  const played = play(deal(request));
  assert.deepEqual(
    [deal(request).join(" "), played.join(" "), played.length, played.length === 52],
    [deck, turned, moves, status === "won"],
  );
}
console.log(`${rows.length} deals match`);
