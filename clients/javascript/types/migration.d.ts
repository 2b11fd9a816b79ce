export function migrate(storage: KeyValueStorage, shared: SharedStorage, player: Player, status: ConnectionStatus): Promise<void>;
export type Step = {
    verb: "turn" | "undo";
    key?: string;
    body: Turn & {
        count: number;
    };
};
export type Format2 = {
    game: Game;
    script: Move[];
    steps: Step[];
    seen?: number;
    owner?: string;
    title?: string;
    savedAt?: number;
    tappedAt?: number;
};
export type Tap = {
    tab: string;
    n: number;
    step: number;
    move: number;
    guess: number;
    ms: number;
};
/**
 * For each tab, the `n` of its last confirmed tap.
 */
export type Done = Record<string, number>;
export type Request = {
    key: string;
    epoch: number;
    version: number;
    verb: "turn" | "undo";
    body: Turn;
    done: Done;
};
export type Format3 = {
    base: {
        game: Game;
        epoch: number;
        done: Done;
        position: number;
        reached: number;
        guessed: Record<number, number>;
        gone?: boolean;
    };
    cards: string[];
    taps: Tap[];
    requests: Request[];
    n: number;
    owner?: string;
    title?: string;
    playedAt: number;
    tappedAt: number;
};
export type Migration = (storage: KeyValueStorage, shared: SharedStorage, player: Player, status: ConnectionStatus) => Promise<void>;
import type { KeyValueStorage } from "./public.js";
import { SharedStorage } from "./storage.js";
import type { Player } from "./player.js";
import type { ConnectionStatus } from "./connection.js";
import type { Turn } from "./api.js";
import type { Game } from "./api.js";
import type { Move } from "./api.js";
