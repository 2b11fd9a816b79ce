export function migrate(storage: Storage, shared: SharedStorage, player: Player, status: ConnectionStatus): Promise<void>;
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
import type { KeyValueStorage as Storage } from "./public.js";
import type { SharedStorage } from "./storage.js";
import type { Player } from "./player.js";
import type { ConnectionStatus } from "./connection.js";
import type { Turn } from "./api.js";
import type { Game } from "./api.js";
import type { Move } from "./api.js";
