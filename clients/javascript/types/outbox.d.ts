export class Outbox {
    /** @param {string} id @param {SharedStorage} shared @param {ConnectionStatus} status */
    constructor(id: string, shared: SharedStorage, status: ConnectionStatus);
    /** @returns {State} */
    get state(): State;
    get isEmpty(): boolean;
    /** @param {Partial<State>} change */
    save(change: Partial<State>): Promise<boolean>;
    /** Asks the other tabs to leave the sending to this one. @returns {{n: number, hold: Hold}} */
    claim(ms?: number): {
        n: number;
        hold: Hold;
    };
    /** How much longer another tab has asked to be left alone. */
    get heldMs(): number;
    /** Resolves once nothing is waiting, or the client is closed. */
    send(): Promise<void> | undefined;
    /** @param {Game} game The service's copy, which may have another device's moves. */
    hear(game: Game): Promise<void>;
    /** Only the service's own word that a game has gone drops its taps. @param {unknown} error */
    noteIfGone(error: unknown): Promise<boolean>;
    #private;
}
import type { State } from "./types.js";
import type { Hold } from "./types.js";
import type { Game } from "./api.js";
import type { SharedStorage } from "./storage.js";
import type { ConnectionStatus } from "./connection.js";
