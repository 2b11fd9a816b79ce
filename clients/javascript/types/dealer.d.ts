export class Dealer {
    /** @param {Parts} parts @param {SavedGames} games */
    constructor(parts: Parts, games: SavedGames);
    /** @param {Deal} deal @param {string} [title] */
    newGame(deal: Deal, title?: string): Promise<import("./play.js").Play>;
    /** @param {Day} day */
    daily(day: Day): Promise<import("./play.js").Play>;
    /** @param {string} [id] */
    resume(id?: string): Promise<import("./play.js").Play | undefined>;
    /** @returns {Promise<Summary[]>} The service's list, after the saved games that it cannot know. */
    list(): Promise<Summary[]>;
    #private;
}
import type { Deal } from "./api.js";
import type { Day } from "./api.js";
import type { Summary } from "./api.js";
import type { Parts } from "./types.js";
import type { SavedGames } from "./games.js";
