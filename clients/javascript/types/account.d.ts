export class Account {
    /** @param {Pick<Client, "close" | "refresh">} client @param {Parts} parts @param {SavedGames} games @param {KeyValueStorage | null} storage */
    constructor(client: Pick<Client, "close" | "refresh">, parts: Parts, games: SavedGames, storage: KeyValueStorage | null);
    /** @param {string} token */
    checkToken(token: string): Promise<void>;
    /** @param {string} token @param {{merge?: boolean}} [options] */
    useToken(token: string, { merge }?: {
        merge?: boolean;
    }): Promise<void>;
    /** @param {Account} guest */
    mergeGuest(guest: Account): Promise<boolean>;
    /** @param {{discard?: boolean}} [options] */
    signOut({ discard }?: {
        discard?: boolean;
    }): Promise<void>;
    deletePlayer(): Promise<void>;
    #private;
}
/**
 * What goes with a merged record.
 */
export type Belongings = {
    plays: State[];
    dailies: DailySlot[];
};
import type { Client } from "./public.js";
import type { Parts } from "./types.js";
import type { SavedGames } from "./games.js";
import type { KeyValueStorage } from "./public.js";
import type { State } from "./types.js";
import type { DailySlot } from "./types.js";
