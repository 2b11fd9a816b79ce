import type { ApiError, Daily, Day, Deal, Game, Hint, Move, Odds, Player, Share, Stake, Summary } from "./api.js";
export type Awaitable<T> = T | Promise<T>;
/** localStorage, AsyncStorage and localForage all fit. It needs one way to list its keys. */
export interface KeyValueStorage {
    getItem(key: string): Awaitable<string | null | undefined>;
    setItem(key: string, value: string): unknown;
    removeItem(key: string): unknown;
    getAllKeys?(): Awaitable<readonly string[]>;
    keys?(): Awaitable<Iterable<string>>;
    key?(index: number): Awaitable<string | null>;
    readonly length?: Awaitable<number> | (() => Awaitable<number>);
}
/** One of your app's users. */
export interface User {
    /** Names the user's saved data. */
    id: string | number;
    /** The id that your server gives the service in `Clock-User`, if that is not `id`. */
    clockUser?: string | number;
    /** Gets a user token from your own server. It is called when a token is needed, and after a 401. */
    getToken(user: {
        id: string | number;
    }): Awaitable<string>;
}
export interface ClientOptions {
    url: string;
    /** In a browser the default is localStorage. `null` keeps everything in memory. */
    storage?: KeyValueStorage | null;
    fetch?: typeof fetch;
    /** Without a user, the player is an anonymous guest. */
    user?: User;
}
export type Connection = "ok" | "slow" | "busy" | "lost";
export type StorageTrouble = "unsaved" | "damaged";
export interface Streak {
    /** The run of on-time dailies that ends yesterday or later. */
    readonly current: number;
    readonly best: number;
    /** Every daily that the streak needs, with the earliest deadline first. */
    readonly atStake: readonly Stake[];
}
export interface ClientState {
    /** The secret that stands for a guest. A signed-in user has none. */
    readonly token: string | undefined;
    readonly record: Player | undefined;
    /** As of the last `refresh`, so its `ends_at` may have passed. */
    readonly today: Daily | undefined;
    /** Today's date on the device, by the service's clock. It changes at midnight. */
    readonly date: string;
    /** It counts waiting results and passing days, so it is right offline too. */
    readonly streak: Streak;
    readonly connection: Connection;
    /** The latest failure, until a request succeeds. */
    readonly error: ApiError | undefined;
    readonly storageTrouble: StorageTrouble | undefined;
    /** The number of finished games that are waiting to be delivered. */
    readonly undelivered: number;
    /** The number of games that stand in a sign-out's way. A merge with no answer counts as one. */
    readonly waiting: number;
    /** Whether the player has signed out, in any tab. For a guest it lasts until there is a new player. */
    readonly signedOut: boolean;
}
export interface Client extends ClientState {
    readonly url: string;
    /** A new object after each change, and otherwise the same object. */
    readonly state: ClientState;
    /** Calls the listener now, and after each change. Returns a function that unsubscribes. */
    subscribe(listener: (state: ClientState) => void): () => void;
    /** Deals on the device if the service is out of reach. The `title` stays on this device. */
    newGame(deal?: Deal, title?: string): Promise<Play>;
    daily(day?: Day): Promise<Play>;
    /** The play with that id or, with no id, the play last played here. Never a play that is gone. */
    resume(id?: string): Promise<Play | undefined>;
    /** Returns a saved play immediately, with no request. The play may be `gone`. */
    saved(id?: string): Play | undefined;
    /** Returns the player's saved plays immediately, with the play last played first. */
    plays(): Play[];
    /** The player's latest games, from every device. Offline, the saved games. */
    games(): Promise<Summary[]>;
    /** Fetches `today` and `record`, and repairs the record. If the service is out of reach, they stay as they were. */
    refresh(): Promise<void>;
    /** The service's time in ms since 1970, whatever the device's clock says. */
    now(): number;
    /** The URL of a card's picture, for a card such as "TH", or for "back". */
    cardImage(card: string, format?: "svg" | "png"): string;
    /** Rejects with the code `unauthorized` unless the token is a player's. */
    checkToken(token: string): Promise<void>;
    /** Signs out, and switches to that token's player. With `merge`, the record and games go too. */
    useToken(token: string, options?: {
        merge?: boolean;
    }): Promise<void>;
    /** Resolves to whether this device has a guest with a record or a game to add. */
    hasGuest(): Promise<boolean>;
    /** Adds this device's guest to the signed-in user. Resolves to whether there was a guest. */
    mergeGuest(): Promise<boolean>;
    /** Delivers what is waiting, and erases the player from this device. */
    signOut(options?: {
        discard?: boolean;
    }): Promise<void>;
    /** Deletes the record on the service, and erases the player from this device. */
    deletePlayer(): Promise<void>;
    /** Resolves once the service has every tap, and `record` shows it. Rejects if the client is closed first. */
    flush(): Promise<void>;
    /** Resolves to whether every tap was sent or saved. */
    close(): Promise<boolean>;
}
export interface LiveGame extends Game {
    /** The number of taps that the service has not yet confirmed. */
    waiting: number;
}
export interface Play {
    /** Names the play for its whole life. `game.id` is the service's id, once there is one. */
    readonly id: string;
    /** A deal that gives the same cards, to play them again. */
    readonly deal: Deal | undefined;
    /** A new object after each change, and otherwise the same object. */
    readonly game: LiveGame;
    /** Calls the listener now, and after each change. Returns a function that unsubscribes. */
    subscribe(listener: (game: LiveGame) => void): () => void;
    /** Changes `game` at once. Resolves to whether the tap was made and saved. */
    turn(options?: {
        guess?: number;
    }): Promise<boolean>;
    undo(): Promise<boolean>;
    /** Whether the game's player has left, or the service lacks a game that is unsafe to deal again. */
    readonly gone: boolean;
    /** Whether this device's latest taps gave way to another device's further position. */
    readonly overtaken: boolean;
    /** Whether the game is finished, and the service has yet to get its end. */
    readonly undelivered: boolean;
    readonly moves: Move[];
    readonly upcoming: Move[];
    /** Undefined once the game is over. */
    readonly hint: Hint | undefined;
    /** Undefined once the game is over. */
    readonly odds: Odds | undefined;
    /** Whether the next card has been turned before, so that a guess at it scores nothing. */
    readonly nextWasSeen: boolean;
    /** For a stopwatch: `elapsed_ms` plus the time since the last tap. */
    readonly elapsedMs: number;
    readonly title: string | undefined;
    /** The token of the player for whom this device dealt or fetched the game, or "user". */
    readonly owner: string | undefined;
    /** Picks up another device's moves. Does nothing if the service is out of reach. */
    refresh(): Promise<void>;
    /** Words and a picture to post, once the waiting taps are sent. Its links are whole URLs. */
    share(): Promise<Share>;
}
