/** A new idempotency key. Some engines have no crypto. */
export function newKey(): string;
/** Jitter keeps a crowd of clients from all coming back at once. @param {number} failures */
export function backoffMs(failures: number): number;
export class ApiError extends Error {
    /** @param {{status: number, code: string, detail: string, game?: Game}} problem */
    constructor({ status, code, detail, game }: {
        status: number;
        code: string;
        detail: string;
        game?: Game;
    }, retryAfterSeconds?: number);
    status: number;
    code: string;
    game: Game | undefined;
    retryAfterSeconds: number;
    /** Whether the same request may succeed later. */
    retryable: boolean;
}
export class ClockApi {
    /** @param {string} url @param {{fetch?: typeof fetch}} [options] */
    constructor(url: string, { fetch }?: {
        fetch?: typeof globalThis.fetch;
    });
    /** @type {string | undefined} The player that new games belong to. */
    token: string | undefined;
    /** @type {(error: ApiError) => void} Called before each wait to try again. */
    onRetry: (error: ApiError) => void;
    /** @type {() => void} Called when an answer is long in coming. */
    onSlow: () => void;
    /** @type {(refusal?: ApiError) => void} Called when a request gets an answer that is final. */
    onAnswer: (refusal?: ApiError) => void;
    url: string;
    /** @type {(deal?: Deal, listing?: Listing, guard?: Guard) => Promise<Game>} */
    createGame: (deal?: Deal, listing?: Listing, guard?: Guard) => Promise<Game>;
    /** @type {(which?: Day, listing?: Listing, guard?: Guard) => Promise<Game>} */
    createDailyGame: (which?: Day, listing?: Listing, guard?: Guard) => Promise<Game>;
    /** @type {(id: string, move?: Turn, guard?: Guard) => Promise<Game>} */
    turn: (id: string, move?: Turn, guard?: Guard) => Promise<Game>;
    /** @type {(id: string, move?: {count?: number, took_ms?: number}, guard?: Guard) => Promise<Game>} */
    undo: (id: string, move?: {
        count?: number;
        took_ms?: number;
    }, guard?: Guard) => Promise<Game>;
    /** @type {(id: string, listing?: Listing, options?: Options) => Promise<Game>} */
    getGame: (id: string, listing?: Listing, options?: Options) => Promise<Game>;
    /** @type {(id: string) => Promise<{pile: number, label: string, message: string}>} */
    getHint: (id: string) => Promise<{
        pile: number;
        label: string;
        message: string;
    }>;
    /** @type {(id: string) => Promise<Odds>} */
    getOdds: (id: string) => Promise<Odds>;
    /** @type {(id: string) => Promise<{moves: Move[], upcoming: Move[]}>} */
    listAllMoves: (id: string) => Promise<{
        moves: Move[];
        upcoming: Move[];
    }>;
    /** @type {(id: string) => Promise<Share>} Resolve its paths against the service's address. */
    share: (id: string) => Promise<Share>;
    /** @type {(tz: string) => Promise<Daily>} */
    getDaily: (tz: string) => Promise<Daily>;
    /** @type {() => Promise<{token: string}>} */
    createPlayer: () => Promise<{
        token: string;
    }>;
    /** @type {(tz: string, options?: Options) => Promise<Player>} */
    getPlayer: (tz: string, options?: Options) => Promise<Player>;
    /** @type {(options?: Options) => Promise<{games: Summary[]}>} */
    listPlayerGames: (options?: Options) => Promise<{
        games: Summary[];
    }>;
    /** @type {(options?: Options) => Promise<void>} */
    deletePlayer: (options?: Options) => Promise<void>;
    sleep(ms: number): Promise<void>;
    /** Ends every wait. A request that is under way, or comes later, fails with the code `closed`. */
    close(): void;
    #private;
}
export type Move = {
    number: number;
    card: string;
    from_pile: number;
    to_pile: number;
    guess?: number;
};
export type Pile = {
    pile: number;
    label: string;
    face_down_count: number;
    face_up: string[];
};
export type Guesses = {
    made: number;
    correct: number;
};
export type Summary = {
    id: string;
    mode: string;
    status: string;
    move_count: number;
    updated_at: string;
    date?: string;
};
export type Game = Summary & {
    version: number;
    piles: Pile[];
    guesses: Guesses;
    elapsed_ms: number;
    kings_turned: number;
    face_down_count: number;
    can_undo: boolean;
    created_at: string;
    expires_at: string;
    next_pile?: number;
    last_move?: Move;
    message?: string;
    deck?: string[];
    seed?: string;
    on_time?: boolean;
    moves?: Move[];
    upcoming?: Move[];
};
export type Turn = {
    count?: number;
    guess?: number;
    guess_each?: number[];
    took_ms?: number;
};
/**
 * Whether to list the game's moves, past and future.
 */
export type Listing = {
    upcoming?: boolean;
};
export type Odds = {
    win: number;
    next_card: {
        pile: number;
        probability: number;
    }[];
};
export type Daily = {
    date: string;
    tz: string;
    starts_at: string;
    ends_at: string;
    streak_until: string;
    now: string;
};
export type Stake = {
    streak: number;
    date: string;
    deal_by?: string;
};
export type Player = {
    random: {
        played: number;
        won: number;
        expected_wins: number;
    };
    guesses: Guesses;
    daily: {
        current_streak: number;
        best_streak: number;
        finished_dates: string[];
        streak_dates: string[];
        at_stake?: Stake;
    };
};
export type Share = {
    text: string;
    board: string;
    picture: string;
    alt: string;
    replay?: string;
};
export type Deal = {
    mode?: string;
    seed?: string;
    ends_on_move?: number;
    deck?: string[];
};
export type Day = {
    date?: string;
    tz?: string;
    resume?: boolean;
};
export type Options = {
    token?: string;
    attempts?: number;
};
export type Guard = Options & {
    key?: string;
    version?: number;
};
