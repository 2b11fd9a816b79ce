/** A new idempotency key. Some engines have no crypto. */
export function newKey(): string;
export function retryWaitMs(failures: number, error?: ApiError): number;
export function closedError(): ApiError;
export class ApiError extends Error {
    static invalid(field: string, cure: string): ApiError;
    /**
     * @param {Problem} problem
     * @param {{retryAfterSeconds?: number, requestId?: string, cause?: unknown}} [more]
     */
    constructor(problem: Problem, { retryAfterSeconds, requestId, cause }?: {
        retryAfterSeconds?: number;
        requestId?: string;
        cause?: unknown;
    });
    /** 0 if no answer came. */
    status: number;
    code: string;
    /** With `unauthorized`, why the token failed: unknown, deleted, merged or wrong_user. */
    reason: string | undefined;
    /** With `invalid_request`, the first field that is wrong. */
    field: string | undefined;
    /** With `version_mismatch`, the game as it stands. */
    game: Game | undefined;
    retryAfterSeconds: number;
    /** Names the request in the service's log. */
    requestId: string | undefined;
    /** What `fetch` threw, if it threw. */
    cause: unknown;
    /** Whether the same request may succeed later. A redirected one would be redirected again. */
    retryable: boolean;
}
export class ClockApi {
    /**
     * @param {string} url
     * @param {{fetch?: typeof fetch}} [options]
     */
    constructor(url: string, { fetch }?: {
        fetch?: typeof globalThis.fetch;
    });
    /**
     * The player that new games belong to.
     * @type {string | undefined}
     */
    token: string | undefined;
    /**
     * Called after each attempt at a request.
     * @type {(error?: ApiError) => void}
     */
    onAttempt: (error?: ApiError) => void;
    /**
     * Called when an answer is long in coming.
     * @type {() => void}
     */
    onSlow: () => void;
    url: string;
    /** @type {(deal?: Deal & DealtAt, listing?: Listing, options?: ChangeOptions) => Promise<Game>} */
    createGame: (deal?: Deal & DealtAt, listing?: Listing, options?: ChangeOptions) => Promise<Game>;
    /** @type {(which?: Day & DealtAt, listing?: Listing, options?: ChangeOptions) => Promise<Game>} */
    createDailyGame: (which?: Day & DealtAt, listing?: Listing, options?: ChangeOptions) => Promise<Game>;
    /** @type {(id: string, move?: Turn, options?: ChangeOptions) => Promise<Game>} */
    turn: (id: string, move?: Turn, options?: ChangeOptions) => Promise<Game>;
    /** @type {(id: string, move?: Undo, options?: ChangeOptions) => Promise<Game>} */
    undo: (id: string, move?: Undo, options?: ChangeOptions) => Promise<Game>;
    /** @type {(id: string, progress: Progress, options?: CallOptions) => Promise<Game>} */
    putProgress: (id: string, progress: Progress, options?: CallOptions) => Promise<Game>;
    /** @type {(id: string, listing?: Listing, options?: CallOptions) => Promise<Game>} */
    getGame: (id: string, listing?: Listing, options?: CallOptions) => Promise<Game>;
    /** @type {(id: string) => Promise<void>} */
    deleteGame: (id: string) => Promise<void>;
    /** @type {(id: string) => Promise<Hint>} */
    getHint: (id: string) => Promise<Hint>;
    /** @type {(id: string) => Promise<Odds>} */
    getOdds: (id: string) => Promise<Odds>;
    /** @type {(id: string) => Promise<{moves: Move[], upcoming: Move[]}>} */
    listAllMoves: (id: string) => Promise<{
        moves: Move[];
        upcoming: Move[];
    }>;
    /**
     * The answer's links are paths, to be resolved against the service's address.
     * @type {(id: string) => Promise<Share>}
     */
    share: (id: string) => Promise<Share>;
    /** @type {(tz: string, options?: CallOptions) => Promise<Daily>} */
    getDaily: (tz: string, options?: CallOptions) => Promise<Daily>;
    /** @type {() => Promise<{token: string}>} */
    createPlayer: () => Promise<{
        token: string;
    }>;
    /** @type {(tz: string, options?: CallOptions) => Promise<Player>} */
    getPlayer: (tz: string, options?: CallOptions) => Promise<Player>;
    /** @type {(options?: CallOptions) => Promise<Player>} */
    restorePlayer: (options?: CallOptions) => Promise<Player>;
    /** @type {(seeds: string[], options?: CallOptions) => Promise<{seeds: string[]}>} */
    findMissingResults: (seeds: string[], options?: CallOptions) => Promise<{
        seeds: string[];
    }>;
    /** @type {(options?: CallOptions) => Promise<{games: Summary[]}>} */
    listPlayerGames: (options?: CallOptions) => Promise<{
        games: Summary[];
    }>;
    /** @type {(options?: CallOptions) => Promise<void>} */
    deletePlayer: (options?: CallOptions) => Promise<void>;
    /**
     * Revokes the user token that it is sent with.
     * @type {(options?: CallOptions) => Promise<void>}
     */
    deleteUserTokens: (options?: CallOptions) => Promise<void>;
    /**
     * `token` is the guest's, and the caller is the player who gets the guest's record.
     * @type {(token: string, options?: CallOptions) => Promise<Player>}
     */
    mergePlayer: (token: string, options?: CallOptions) => Promise<Player>;
    sleep(ms: number): Promise<void>;
    /** Ends every wait. A request that is under way, or comes later, fails with the code `closed`. */
    close(): void;
    /** Vue wraps a plain object in a Proxy, which cannot read private fields. A tag prevents that. */
    get [Symbol.toStringTag](): string;
    #private;
}
export type Status = "playing" | "won" | "lost";
export type Mode = "random" | "winnable" | "daily" | "scripted" | "custom";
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
    mode: Mode;
    status: Status;
    move_count: number;
    updated_at: string;
    date?: string;
};
export type Game = Summary & {
    version: number;
    furthest: number;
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
    deal_seed?: string;
    ends_on_move?: number;
    counts?: boolean;
    rigged?: boolean;
};
export type Turn = {
    count?: number;
    guess?: number;
    guess_each?: number[];
    took_ms?: number;
};
export type Undo = {
    count?: number;
    took_ms?: number;
};
/**
 * A device's copy of a game.
 */
export type Progress = {
    move_count: number;
    furthest: number;
    version: number;
    elapsed_ms?: number;
    guess_each?: number[];
};
/**
 * Whether to list the game's moves, past and future.
 */
export type Listing = {
    upcoming?: boolean;
};
export type Hint = {
    pile: number;
    label: string;
    message: string;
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
    game_id?: string;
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
        current_losing_run: number;
        longest_losing_run: number;
    };
    winnable: {
        played: number;
    };
    daily: {
        played: number;
        current_streak: number;
        best_streak: number;
        finished_dates: string[];
        streak_dates: string[];
        at_stake?: Stake;
    };
    guesses: Guesses;
    deleted_at?: string;
};
export type Share = {
    text: string;
    board: string;
    picture: string;
    alt: string;
    replay?: string;
};
export type Deal = {
    mode?: "random" | "winnable";
    seed?: string;
    ends_on_move?: number;
    deck?: string[];
};
export type Day = {
    date?: string;
    tz?: string;
    resume?: boolean;
};
export type Problem = {
    status: number;
    code: string;
    detail: string;
    reason?: string;
    game?: Game;
    errors?: {
        field: string;
    }[];
};
/**
 * When the device dealt the game itself.
 */
export type DealtAt = {
    dealt_at?: string;
};
/**
 * `user` is whom a user token must stand for.
 */
export type CallOptions = {
    token?: string;
    user?: string;
    attempts?: number;
    onSend?: () => void;
    isCancelled?: () => boolean;
};
export type ChangeOptions = CallOptions & {
    key?: string;
    version?: number;
};
