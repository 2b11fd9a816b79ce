export function movesOf(state: State): Move[];
export function gameOf(state: State): Game & {
    waiting: number;
};
export function oddsOf(game: Game): Odds;
import type { State } from "./types.js";
import type { Move } from "./api.js";
import type { Game } from "./api.js";
import type { Odds } from "./api.js";
