export class SavedGames {
    /** @param {Parts} parts */
    constructor(parts: Parts);
    outbox: Outbox;
    tab: string;
    /** The number of the player's finished games that the service has yet to count. */
    get undelivered(): number;
    ofPlayer(): State[];
    /** @returns {State[]} The play that was played last comes first. */
    all(): State[];
    /** @param {string} [id] A play's id, or the service's id for its game. */
    find(id?: string): State | undefined;
    /** @param {string} date */
    findDaily(date: string): State | undefined;
    playOf(state: State): Play;
    /** The storage calls this when a play's state has changed, or has been removed. @param {string} id */
    update(id: string): void;
    dealHere(asked: Deal, date: string | undefined, title?: string): Promise<Play>;
    keep(game: Game, owner: string | undefined, asked?: Deal, title?: string): Promise<Play>;
    open(state: State): Promise<Play>;
    saveTap(play: Play, state: State): Promise<boolean>;
    /** @param {State} state */
    refresh(state: State): Promise<void>;
    share(state: State): Promise<Share>;
    /** Notes each delivered daily, and then removes the oldest plays that have nothing to deliver. */
    prune(): void;
    /** Fetches the record, and delivers again what a restore or a failover has taken from it. */
    fetchRecord(): Promise<void>;
    #private;
}
import { Outbox } from "./outbox.js";
import type { State } from "./types.js";
import { Play } from "./play.js";
import type { Deal } from "./api.js";
import type { Game } from "./api.js";
import type { Share } from "./api.js";
import type { Parts } from "./types.js";
