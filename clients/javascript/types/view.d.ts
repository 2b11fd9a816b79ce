export function movesOf(state: State): Move[];
export function gameOf(state: State): Game & {
    waiting: number;
};
export function oddsOf(game: Game): Odds;
export function hintOf(game: Game): Hint | undefined;
/** @param {string} card Such as "TH", or "back". */
export function fileNameOf(card: string): string;
import type { State } from "./types.js";
import type { Move } from "./api.js";
import type { Game } from "./api.js";
import type { Odds } from "./api.js";
import type { Hint } from "./api.js";
