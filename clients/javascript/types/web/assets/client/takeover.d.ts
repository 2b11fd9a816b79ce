export function takeOver(storage: Storage, shelf: Shelf, player: Player, link: Link): Promise<void>;
export type Step = {
    verb: "turn" | "undo";
    key?: string;
    body: Turn & {
        count: number;
    };
};
export type Saved = {
    game: Game;
    script: Move[];
    steps: Step[];
    seen?: number;
    owner?: string;
    title?: string;
    savedAt?: number;
    tappedAt?: number;
};
import type { Storage } from "./types.js";
import type { Shelf } from "./shelf.js";
import type { Player } from "./player.js";
import type { Link } from "./link.js";
import type { Turn } from "../api.js";
import type { Game } from "../api.js";
import type { Move } from "../api.js";
