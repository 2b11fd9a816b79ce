export function deckOf(deal: Deal): string[];
export function playOut(deck: string[]): string[];
export function readDeal(deal: Deal, drawnSeed: string): Deal;
export function requireOpen(date: string, now: number): void;
export function movesOf(cards: string[], guesses: Record<number, number>): Move[];
/** The fields of a game that follow from its cards. @param {string[]} cards @param {number} count */
export function tableOf(cards: string[], count: number): {
    move_count: number;
    kings_turned: number;
    face_down_count: number;
    can_undo: boolean;
    piles: {
        pile: number;
        label: string;
        face_down_count: number;
        face_up: string[];
    }[];
    status: Status;
    next_pile?: number;
    message?: string;
};
export function oddsOf(game: Game): Odds | undefined;
export function hintOf(game: Game): Hint | undefined;
/** @param {string} card Such as "TH", or "back". */
export function fileNameOf(card: string): string;
/** @type {(card?: string) => number} Play starts at the centre, as if after a king. */
export const home: (card?: string) => number;
/** @type {(date: string) => Deal} */
export const dailyDeal: (date: string) => Deal;
export function onTimeUntil(date: string): number;
import type { Deal } from "./api.js";
import type { Move } from "./api.js";
import type { Status } from "./api.js";
import type { Game } from "./api.js";
import type { Odds } from "./api.js";
import type { Hint } from "./api.js";
