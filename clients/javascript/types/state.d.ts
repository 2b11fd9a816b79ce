export function firstState(answer: Game, owner?: string): State;
export function merge(a: State, b: State): State;
export function isFor(request: Request, base: Base): boolean;
export function legsOf(state: State): Leg[];
export function furthestOf(state: State): number;
export function guessesOf(state: State): Record<number, number>;
export function nextRequest(state: State, key: string): Request;
export function confirmed(base: Base, request: Request, game: Game): Base;
export function rebased(state: State, game: Game): Base;
export function gone(state: State): Base;
/**
 * @import {Game} from "./api.js"
 * @import {Base, Done, Leg, Request, State} from "./types.js"
 */
/** @type {(numbers: number[]) => number} */
export const sum: (numbers: number[]) => number;
import type { Game } from "./api.js";
import type { State } from "./types.js";
import type { Request } from "./types.js";
import type { Base } from "./types.js";
import type { Leg } from "./types.js";
