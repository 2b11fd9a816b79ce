// The rules of the game, as docs/rules.md gives them: from a seed to a deck, and to the table.

import { ApiError } from "./api.js";
import { sha256 } from "./sha256.js";

/** @import {Deal, Game, Hint, Move, Odds, Status} from "./api.js" */

const RANKS = "A23456789TJQK";
const PACK = [...RANKS].flatMap((rank) => [..."CDHS"].map((suit) => rank + suit));
const CENTRE = 13;
const HOUR_MS = 3_600_000;

/** @type {(card?: string) => number} Play starts at the centre, as if after a king. */
export const home = (card = "K") => RANKS.indexOf(card[0]) + 1;

/** @type {(date: string) => Deal} */
export const dailyDeal = (date) => ({ mode: "winnable", seed: `daily:${date}` });

/** A daily is on time until its date has ended at UTC-12. @param {string} date */
export const onTimeUntil = (date) => Date.parse(date) + 36 * HOUR_MS;

/** @type {(deal: Deal) => string[]} The deal must have a seed or a deck. */
export function deckOf({ mode, seed, ends_on_move, deck }) {
  if (deck) return deck;
  const length = mode === "winnable" ? 52 : ends_on_move;
  if (!length) return order(PACK, String(seed));

  const kings = order(PACK.slice(48), String(seed));
  // The first sort of the others only picks which are buried, and a win buries none.
  const others = length < 52 ? order(PACK.slice(0, 48), String(seed)) : PACK.slice(0, 48);
  const buried = others.splice(length - 4);
  const turned = [...order([...others, ...kings.slice(0, 3)], `${seed}:turns`), kings[3]];
  const placed = Array(52).fill("");
  const freePlaces = placesOfPiles();
  for (const [index, card] of turned.entries()) {
    placed[Number(freePlaces[home(turned[index - 1]) - 1].pop())] = card;
  }
  return placed.map((card) => card || buried.shift());
}

/** @type {(deck: string[]) => string[]} The cards that a game turns, in order. */
export function playOut(deck) {
  const faceDown = placesOfPiles();
  const turned = [];
  for (let pile = CENTRE; faceDown[pile - 1].length > 0; pile = home(turned[turned.length - 1])) {
    turned.push(deck[Number(faceDown[pile - 1].pop())]);
  }
  return turned;
}

/** For each pile, the indexes in a deck of its cards, with the top card last. */
const placesOfPiles = () => [...RANKS].map((_, pile) => [0, 13, 26, 39].map((row) => row + pile));

/** @type {(cards: string[], text: string) => string[]} */
function order(cards, text) {
  const byDigest = cards.map((card) => sha256(`${text}:${card}`) + card).sort();
  return byDigest.map((digest) => digest.slice(-2));
}

/**
 * The deal in its normal form. This refuses all that the service would, since a game that the
 * service refused could never be delivered.
 * @type {(deal: Deal, drawnSeed: string) => Deal}
 */
export function readDeal({ mode, seed, ends_on_move, deck, ...unknown }, drawnSeed) {
  const kinds = [mode, ends_on_move, deck].filter((kind) => kind != null);
  check(
    kinds.length < 2 && Object.keys(unknown).length === 0,
    "Give one of mode, ends_on_move and deck.",
  );
  if (deck != null) {
    const cards = Array.from(deck, readCard);
    check(
      String([...cards].sort()) === String([...PACK].sort()) && !seed,
      "deck: Give each card once, and no seed.",
    );
    return { deck: cards };
  }
  const normal = (seed ?? drawnSeed).normalize("NFC");
  check(/^[^\p{Cc}\p{Cs}]{1,384}$/u.test(normal), "seed: Give 1 to 384 characters.");
  if (ends_on_move != null) {
    check(
      Number.isInteger(ends_on_move) && ends_on_move >= 4 && ends_on_move <= 52,
      "ends_on_move: Give 4 to 52.",
    );
    return { ends_on_move, seed: normal };
  }
  mode ??= "random";
  check(mode === "random" || mode === "winnable", "mode: Give random or winnable.");
  return { mode, seed: normal };
}

/** @param {unknown} typed */
function readCard(typed) {
  const card = String(typed).trim().toUpperCase().replace(/^1?0/, "T");
  return card.replace(
    /[♣♦♥♠♧♢♡♤][\ufe0e\ufe0f]?/,
    (suit) => "CDHSCDHS"["♣♦♥♠♧♢♡♤".indexOf(suit[0])],
  );
}

/** @type {(date: string, now: number) => void} A daily opens when its date begins at UTC+14. */
export function requireOpen(date, now) {
  const start = new Date(date);
  check(start.toJSON()?.slice(0, 10) === date, "date: Give YYYY-MM-DD.");
  check(
    date >= "2000" && start.getTime() <= now + 14 * HOUR_MS,
    "That daily is not open.",
    "daily_not_open",
  );
}

/** @type {(isRight: boolean, detail: string, code?: string) => void} */
function check(isRight, detail, code = "invalid_request") {
  if (!isRight) throw new ApiError({ status: 422, code, detail });
}

/** @type {(cards: string[], guesses: Record<number, number>) => Move[]} Every move of a game. */
export function movesOf(cards, guesses) {
  return cards.map((card, index) => {
    const number = index + 1;
    const move = { number, card, from_pile: home(cards[index - 1]), to_pile: home(card) };
    return guesses[number] ? { ...move, guess: guesses[number] } : move;
  });
}

/** The fields of a game that follow from its cards. @param {string[]} cards @param {number} count */
export function tableOf(cards, count) {
  const turned = cards.slice(0, count);
  const current = home(turned[count - 1]);
  const piles = [...RANKS].map((_, index) => {
    const pile = index + 1;
    const face_up = turned.filter((card) => home(card) === pile);
    // A pile gives a card for each that it gets. The centre gave first, and the current pile is next.
    const face_down_count = 4 - face_up.length + Number(pile === current) - Number(pile === CENTRE);
    return { pile, label: pile === CENTRE ? "Centre" : `Hour ${pile}`, face_down_count, face_up };
  });
  /** @type {{status: Status, next_pile?: number, message?: string}} */
  let progress = { status: "playing", next_pile: current };
  if (count === 52) progress = { status: "won", message: "All 52 cards are face up" };
  else if (count === cards.length)
    progress = { status: "lost", message: "The fourth king came up" };
  return {
    ...progress,
    move_count: count,
    kings_turned: piles[CENTRE - 1].face_up.length,
    face_down_count: 52 - count,
    can_undo: count > 0,
    piles,
  };
}

/** @type {(game: Game) => Odds | undefined} */
export function oddsOf({ mode, piles, face_down_count, next_pile }) {
  if (!next_pile) return undefined;
  const unseen = piles.map((pile) => 4 - pile.face_up.length);
  const endsOnAKing = mode === "winnable" || mode === "daily";
  const win = endsOnAKing ? 1 : unseen[CENTRE - 1] / face_down_count;
  if (endsOnAKing && face_down_count > 1) unseen[CENTRE - 1]--;
  const total = unseen.reduce((all, count) => all + count);
  return {
    win,
    next_card: unseen.map((count, n) => ({ pile: n + 1, probability: count / total })),
  };
}

/** @type {(game: Game) => Hint | undefined} */
export function hintOf({ next_pile: pile, piles }) {
  if (!pile) return undefined;
  const place = pile === CENTRE ? "the centre" : `hour ${pile}`;
  return { pile, label: piles[pile - 1].label, message: `Turn the top card of ${place}` };
}

/** @param {string} card Such as "TH", or "back". */
export function fileNameOf(card) {
  if (card === "back") return card;
  if (!PACK.includes(card)) throw new RangeError('A card is a rank and a suit, such as "TH".');
  const rank = "ace 2 3 4 5 6 7 8 9 10 jack queen king".split(" ")[home(card) - 1];
  const suit = { C: "clubs", D: "diamonds", H: "hearts", S: "spades" }[card[1]];
  return `${rank}-of-${suit}`;
}
