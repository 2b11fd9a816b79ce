// The table, computed from the confirmed game and the waiting taps.

import { guessesOf, legsOf, sum } from "./state.js";

/**
 * @import {Game, Hint, Move, Odds, Status} from "./api.js"
 * @import {State} from "./types.js"
 */

const CENTRE = 13;
/** @type {(card?: string) => number} Play starts at the centre, as if after a king. */
const home = (card = "K") => "A23456789TJQK".indexOf(card[0]) + 1;

/** @type {(state: State) => Move[]} Every move of the game, made or not. */
export function movesOf(state) {
  const guessed = { ...state.base.guessed, ...guessesOf(state) };
  return state.cards.map((card, index) => {
    const number = index + 1;
    const move = { number, card, from_pile: home(state.cards[index - 1]), to_pile: home(card) };
    return guessed[number] ? { ...move, guess: guessed[number] } : move;
  });
}

/** @type {(state: State) => Game & {waiting: number}} */
export function gameOf(state) {
  const legs = legsOf(state);
  if (legs.length === 0) return { ...state.base.game, waiting: 0 };

  const { next_pile, last_move, message, deck, seed, ...game } = state.base.game;
  const count = legs[legs.length - 1].to;
  const turned = state.cards.slice(0, count);
  const current = home(turned[count - 1]);
  const piles = game.piles.map(({ pile, label }) => {
    const face_up = turned.filter((card) => home(card) === pile);
    // Each card that came home was answered by one leaving, but for the first and the next.
    const owed = Number(pile === current) - Number(pile === CENTRE);
    return { pile, label, face_down_count: 4 - face_up.length + owed, face_up };
  });
  const guesses = Object.entries(guessesOf(state));
  const right = guesses.filter(([move, pile]) => home(state.cards[Number(move) - 1]) === pile);
  return {
    ...game,
    ...(count < state.cards.length ? { status: "playing", next_pile: current } : ending(count)),
    ...(count > 0 ? { last_move: movesOf(state)[count - 1] } : {}),
    move_count: count,
    kings_turned: piles[CENTRE - 1].face_up.length,
    face_down_count: 52 - count,
    can_undo: count > 0,
    piles,
    guesses: {
      made: game.guesses.made + guesses.length,
      correct: game.guesses.correct + right.length,
    },
    elapsed_ms: game.elapsed_ms + sum(legs.map((leg) => leg.ms)),
    waiting: sum(legs.map((leg) => leg.taps.length)),
  };
}

/** @type {(game: Game) => Odds} */
export function oddsOf({ mode, piles, face_down_count }) {
  const unseen = piles.map((pile) => 4 - pile.face_up.length);
  const endsOnAKing = mode === "winnable" || mode === "daily";
  const win = endsOnAKing ? 1 : unseen[CENTRE - 1] / face_down_count;
  if (endsOnAKing && face_down_count > 1) unseen[CENTRE - 1]--;
  const next_card = unseen.map((count, n) => ({ pile: n + 1, probability: count / sum(unseen) }));
  return { win, next_card };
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
  const rank = "ace 2 3 4 5 6 7 8 9 10 jack queen king".split(" ")[home(card) - 1];
  const suit = { C: "clubs", D: "diamonds", H: "hearts", S: "spades" }[card.slice(1)];
  if (!rank || !suit) throw new RangeError('A card is a rank and a suit, such as "TH".');
  return `${rank}-of-${suit}`;
}

/** @type {(count: number) => {status: Status, message: string}} */
function ending(count) {
  return count === 52
    ? { status: "won", message: "All 52 cards are face up" }
    : { status: "lost", message: "The fourth king came up" };
}
