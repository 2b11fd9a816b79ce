import type { Game, Turn } from "./api.js";
export interface Tap {
    /** The client that made it. */
    tab: string;
    /** Higher than that of any tap which that client knew of. */
    n: number;
    /** 1 for a turn, and -1 for an undo. */
    step: number;
    /** The move that the guess is for. */
    move: number;
    guess: number;
    ms: number;
}
/** For each tab, the `n` up to which its taps are dealt with. */
export type Done = Record<string, number>;
/** The service's latest word on a game, and what that means for this device. */
export interface Base {
    game: Game;
    /** Goes up when the game goes, or its version runs backwards, as after a restore. */
    epoch: number;
    done: Done;
    /** Where the waiting taps begin. It differs from the game's only after another device's move. */
    position: number;
    /** The furthest move that the service is known to have seen. */
    reached: number;
    /** The pile that was guessed for each move. */
    guessed: Record<number, number>;
    gone?: boolean;
    overtaken?: boolean;
}
/** It is saved before it is sent, and never changes. */
export interface Request {
    key: string;
    epoch: number;
    version: number;
    verb: "turn" | "undo";
    body: Turn;
    /** What is done once it has been applied. */
    done: Done;
}
/** One tab asks the others to send nothing for `ms` from the time `at`. */
export interface Hold {
    tab: string;
    n: number;
    at: number;
    ms: number;
}
export interface State {
    base: Base;
    /** Every card that the game turns, in order. */
    cards: string[];
    taps: Tap[];
    /** At most one can be applied, since all name the base's version. */
    requests: Request[];
    /** The highest `n` of any tap or hold so far. */
    n: number;
    hold?: Hold;
    /** The token of the player whom it counts for. */
    owner?: string;
    title?: string;
    /** When it was last dealt or tapped, and last tapped, or 0. */
    playedAt: number;
    tappedAt: number;
}
/** Taps that make one request. Each has the position that it leads to. */
export interface Leg {
    from: number;
    to: number;
    taps: (Tap & {
        to: number;
    })[];
    ms: number;
}
/** Of two copies of a slot, the one that was written later stands. */
export type Slots = Record<string, {
    at: number;
    value: unknown;
}>;
export interface TokenSlot {
    /** The lowest that works is the player. */
    rank: number;
    /** Set aside after a 401, or left behind at the player's own wish. */
    state: "kept" | "aside" | "left";
}
