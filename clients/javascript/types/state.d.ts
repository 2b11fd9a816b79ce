export function dealtHere(id: string, deal: Deal, date: string | undefined, dealtAt: number, about: About): State;
export function dealtByService(answer: Game, about: About, deal?: Deal): State;
export function dealOf(game: Served["game"], cards: string[]): Deal | undefined;
export function merge(a: State, b: State): State;
export function needsDelivery(state: State): boolean;
export function tapped(state: State, tap: {
    tab: string;
    step: number;
    guess: number;
    ms: number;
}): State;
export function nextRequest(state: State, key: string): MoveRequest;
export function confirmed(served: Served, request: MoveRequest, game: Game): Served;
export function heard(state: State, game: Game, hasGoneBack: boolean): Served;
export function missing(state: State, mayHaveCounted: boolean): Served;
export function undealt(state: State): Served;
export function gameOf(state: State): LiveGame;
/**
 * @import {Deal, Game, Mode} from "./api.js"
 * @import {LiveGame} from "./public.js"
 * @import {MoveRequest, Served, Setup, State, Totals} from "./types.js"
 * @typedef {Pick<Setup, "order" | "owner" | "title" | "isByChance">} About
 */
export const LONGEST_PAUSE_MS: 60000;
/** @type {(ms: number) => string} As the API writes a time. */
export const timeOf: (ms: number) => string;
/** @type {(request: {epoch: number, version: number}, served: Served) => boolean} */
export const isFor: (request: {
    epoch: number;
    version: number;
}, served: Served) => boolean;
/** @type {(state: State, name: keyof Totals) => number} */
export const total: (state: State, name: keyof Totals) => number;
/** @type {(state: State) => number} */
export const furthestOf: (state: State) => number;
/** @type {(state: State) => boolean} Whether the game has ever reached its end. */
export const isFinished: (state: State) => boolean;
/** @type {(state: State) => boolean} Whether the service has yet to see the game's end. */
export const isUndelivered: (state: State) => boolean;
export type About = Pick<Setup, "order" | "owner" | "title" | "isByChance">;
import type { Deal } from "./api.js";
import type { State } from "./types.js";
import type { Game } from "./api.js";
import type { Served } from "./types.js";
import type { MoveRequest } from "./types.js";
import type { LiveGame } from "./public.js";
import type { Totals } from "./types.js";
import type { Setup } from "./types.js";
