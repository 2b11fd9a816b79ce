// The rules of the game, as docs/rules.md gives them: from a seed to a deck, and to the table.

import { ApiError } from "./api.js";
import { sha256 } from "./sha256.js";

/** @import {Deal, Game, Hint, Move, Odds, Status} from "./api.js" */

const RANKS = "A23456789TJQK";
const PACK = [...RANKS].flatMap((rank) => [..."CDHS"].map((suit) => rank + suit));
const CENTRE = 13;
const FIRST_DAILY = "2000-01-01";
const HOUR_MS = 3_600_000;

/**
 * Returns a card's pile. With no card it returns the centre, where play starts.
 * @type {(card?: string) => number}
 */
export const home = (card = "K") => RANKS.indexOf(card[0]) + 1;

/** @type {(date: string) => Deal} */
export const dailyDeal = (date) => ({ mode: "winnable", seed: `daily:${date}` });

/**
 * A daily opens when its date begins at UTC+14.
 * @type {(date: string, now: number) => boolean}
 */
export const isOpen = (date, now) => Date.parse(date) <= now + 14 * HOUR_MS;

/**
 * A daily is on time until its date has ended at UTC-12.
 * @param {string} date
 */
export const onTimeUntil = (date) => Date.parse(date) + 36 * HOUR_MS;

/**
 * Returns the deck of a deal, which must have a seed or a deck.
 * @type {(deal: Deal) => string[]}
 */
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
    const fromPile = home(turned[index - 1]);
    const place = Number(freePlaces[fromPile - 1].pop());
    placed[place] = card;
  }
  return placed.map((card) => card || buried.shift());
}

/**
 * The cards that a game turns, in order.
 * @type {(deck: string[]) => string[]}
 */
export function playOut(deck) {
  const faceDown = placesOfPiles();
  const turned = [];
  let pile = CENTRE;
  while (faceDown[pile - 1].length > 0) {
    const place = Number(faceDown[pile - 1].pop());
    turned.push(deck[place]);
    pile = home(deck[place]);
  }
  return turned;
}

/** For each pile, the indexes in a deck of its cards, with the top card last. */
const placesOfPiles = () => [...RANKS].map((_, pile) => [0, 13, 26, 39].map((row) => row + pile));

/** @type {(cards: string[], text: string) => string[]} */
function order(cards, text) {
  const digested = cards.map((card) => ({ card, digest: sha256(`${text}:${card}`) }));
  digested.sort((a, b) => (a.digest < b.digest ? -1 : 1));
  return digested.map(({ card }) => card);
}

/**
 * The deal in its normal form. This refuses all that the service would, since a game that the
 * service refused could never be delivered.
 * @type {(deal: Deal, drawnSeed: string) => Deal}
 */
export function readDeal({ mode, seed, ends_on_move, deck, ...unknown }, drawnSeed) {
  const [stray] = Object.keys(unknown);
  check(!stray, stray, "Send only mode, seed, ends_on_move or deck.");
  const kinds = Object.entries({ mode, ends_on_move, deck }).filter(([, kind]) => kind != null);
  const names = kinds.map(([name]) => name);
  check(names.length < 2, names[names.length - 1], `Send only one of ${names.join(" and ")}.`);
  if (deck != null) {
    const cards = Array.isArray(deck) ? deck.map(readCard) : [];
    const isWholePack = cards.length === PACK.length && PACK.every((card) => cards.includes(card));
    check(isWholePack, "deck", "Send each card once.");
    check(seed == null, "seed", "A deck is not shuffled. Send either seed or deck.");
    return { deck: cards };
  }
  check(typeof (seed ?? "") === "string", "seed", "Send it as a string.");
  const normal = (seed ?? drawnSeed).normalize("NFC");
  const isText = /^[^\p{Cc}\p{Cs}]{1,384}$/u.test(normal);
  check(isText, "seed", "Send 1 to 384 characters, with no control characters.");
  if (ends_on_move != null) {
    const isLength = Number.isInteger(ends_on_move) && ends_on_move >= 4 && ends_on_move <= 52;
    check(isLength, "ends_on_move", "Send a whole number from 4 to 52.");
    return { ends_on_move, seed: normal };
  }
  mode ??= "random";
  check(mode === "random" || mode === "winnable", "mode", "Send random or winnable.");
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

/**
 * Refuses a date as the service would.
 * @type {(date: string, now: number) => string}
 */
export function requireOpen(date, now) {
  const exists = new Date(date).toJSON()?.slice(0, 10) === date;
  check(exists, "date", "Send a date that exists, written YYYY-MM-DD.");
  if (date >= FIRST_DAILY && isOpen(date, now)) return date;
  throw new ApiError({ status: 422, code: "daily_not_open", detail: "That daily is not open." });
}

/** @type {(isRight: boolean, field: string, cure: string) => void} */
function check(isRight, field, cure) {
  if (!isRight) throw ApiError.invalid(field, cure);
}

/**
 * Every move of a game.
 * @type {(cards: string[], guesses: number[]) => Move[]}
 */
export function movesOf(cards, guesses) {
  return cards.map((card, index) => {
    const number = index + 1;
    const move = { number, card, from_pile: home(cards[index - 1]), to_pile: home(card) };
    return guesses[index] ? { ...move, guess: guesses[index] } : move;
  });
}

/**
 * The fields of a game that follow from its cards.
 * @param {string[]} cards
 * @param {number} count
 */
export function tableOf(cards, count) {
  const turned = cards.slice(0, count);
  const current = home(turned[count - 1]);
  const piles = [...RANKS].map((_, index) => {
    const pile = index + 1;
    const face_up = turned.filter((card) => home(card) === pile);
    // A pile gives a card for each that it gets. The centre gave first, and the current pile is next.
    let face_down_count = 4 - face_up.length;
    if (pile === CENTRE) face_down_count--;
    if (pile === current) face_down_count++;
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
