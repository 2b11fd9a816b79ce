// The deal, ported step by step from docs/rules.md. It shares nothing with the client or the service.

import { createHash } from "node:crypto";

const RANKS = "A23456789TJQK";
const ALL = [...RANKS].flatMap((rank) => [..."CDHS"].map((suit) => rank + suit));

const home = (card) => RANKS.indexOf(card[0]) + 1;

function order(cards, text) {
  const digest = (card) => createHash("sha256").update(`${text}:${card}`, "utf8").digest();
  const digests = new Map(cards.map((card) => [card, digest(card)]));
  return [...cards].sort((a, b) => Buffer.compare(digests.get(a), digests.get(b)));
}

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

export function deal({ date, seed = `daily:${date}`, mode, ends_on_move }) {
  const m = date || mode === "winnable" ? 52 : ends_on_move;
  return m ? endingOn(m, seed.normalize("NFC")) : order(ALL, seed.normalize("NFC"));
}

export function play(deck) {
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
