// The Clock Solitaire API, with safe retries. It imports nothing, so it can be copied alone.

/**
 * @typedef {"playing" | "won" | "lost"} Status
 * @typedef {"random" | "winnable" | "daily" | "scripted" | "custom"} Mode
 * @typedef {{number: number, card: string, from_pile: number, to_pile: number, guess?: number}} Move
 * @typedef {{pile: number, label: string, face_down_count: number, face_up: string[]}} Pile
 * @typedef {{made: number, correct: number}} Guesses
 * @typedef {{id: string, mode: Mode, status: Status, move_count: number, updated_at: string,
 *   date?: string}} Summary
 * @typedef {Summary & {version: number, furthest: number, piles: Pile[], guesses: Guesses,
 *   elapsed_ms: number, kings_turned: number, face_down_count: number, can_undo: boolean,
 *   created_at: string, expires_at: string, next_pile?: number, last_move?: Move,
 *   message?: string, deck?: string[], seed?: string, on_time?: boolean, moves?: Move[],
 *   upcoming?: Move[], deal_seed?: string, ends_on_move?: number, counts?: boolean,
 *   rigged?: boolean}} Game
 * @typedef {{count?: number, guess?: number, guess_each?: number[], took_ms?: number}} Turn
 * @typedef {{count?: number, took_ms?: number}} Undo
 * @typedef {{move_count: number, furthest: number, version: number, elapsed_ms?: number,
 *   guess_each?: number[]}} Progress A device's copy of a game.
 * @typedef {{upcoming?: boolean}} Listing Whether to list the game's moves, past and future.
 * @typedef {{pile: number, label: string, message: string}} Hint
 * @typedef {{win: number, next_card: {pile: number, probability: number}[]}} Odds
 * @typedef {{date: string, tz: string, starts_at: string, ends_at: string,
 *   streak_until: string, now: string, game_id?: string}} Daily
 * @typedef {{streak: number, date: string, deal_by?: string}} Stake
 * @typedef {{random: {played: number, won: number, expected_wins: number,
 *   current_losing_run: number, longest_losing_run: number}, winnable: {played: number},
 *   daily: {played: number, current_streak: number, best_streak: number, finished_dates: string[],
 *   streak_dates: string[], at_stake?: Stake}, guesses: Guesses, deleted_at?: string}} Player
 * @typedef {{text: string, board: string, picture: string, alt: string, replay?: string}} Share
 * @typedef {{mode?: "random" | "winnable", seed?: string, ends_on_move?: number,
 *   deck?: string[]}} Deal
 * @typedef {{date?: string, tz?: string, resume?: boolean}} Day
 * @typedef {{status: number, code: string, detail: string, reason?: string, game?: Game,
 *   errors?: {field: string}[]}} Problem
 * @typedef {{dealt_at?: string}} DealtAt When the device dealt the game itself.
 * @typedef {{token?: string, user?: string, attempts?: number, onSend?: () => void,
 *   isCancelled?: () => boolean}} CallOptions `user` is whom a user token must stand for.
 * @typedef {CallOptions & {key?: string, version?: number}} ChangeOptions
 */

const TIMEOUT_MS = 12_000;
const SLOW_MS = 2500;
const LONGEST_WAIT_MS = 60_000;

export class ApiError extends Error {
  /**
   * @param {Problem} problem
   * @param {{retryAfterSeconds?: number, requestId?: string, cause?: unknown}} [more]
   */
  constructor(problem, { retryAfterSeconds = 0, requestId, cause } = {}) {
    const { status, code, detail, reason, game, errors } = problem;
    super(detail);
    this.name = "ApiError";
    /** 0 if no answer came. */
    this.status = status;
    this.code = code;
    /** With `unauthorized`, why the token failed: unknown, deleted, merged or wrong_user. */
    this.reason = reason;
    /** With `invalid_request`, the first field that is wrong. */
    this.field = errors?.[0]?.field;
    /** With `version_mismatch`, the game as it stands. */
    this.game = game;
    this.retryAfterSeconds = retryAfterSeconds;
    /** Names the request in the service's log. */
    this.requestId = requestId;
    /** What `fetch` threw, if it threw. */
    this.cause = cause;
    const isTemporary = [0, 408, 429].includes(status) || status >= 500;
    /** Whether the same request may succeed later. A redirected one would be redirected again. */
    this.retryable = isTemporary && code !== "redirected";
  }

  /**
   * Returns the error with which the service would refuse that field.
   * @type {(field: string, cure: string) => ApiError}
   */
  static invalid(field, cure) {
    const detail = `${field}: ${cure}`;
    return new ApiError({ status: 422, code: "invalid_request", detail, errors: [{ field }] });
  }
}

/** A new idempotency key. Some engines have no crypto. */
export function newKey() {
  const bytes = new Uint8Array(16).map(() => Math.random() * 256);
  globalThis.crypto?.getRandomValues?.(bytes);
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

export class ClockApi {
  /**
   * The player that new games belong to.
   * @type {string | undefined}
   */
  token;
  /**
   * Called after each attempt at a request.
   * @type {(error?: ApiError) => void}
   */
  onAttempt = () => {};
  /**
   * Called when an answer is long in coming.
   * @type {() => void}
   */
  onSlow = () => {};
  /**
   * For each route that sent Retry-After, the end of the wait.
   * @type {Map<string, Promise<void>>}
   */
  #held = new Map();
  /** @type {Set<() => void>} */
  #onClose = new Set();
  #closed = false;
  #fetch;

  /**
   * @param {string} url
   * @param {{fetch?: typeof fetch}} [options]
   */
  constructor(url, { fetch = (...request) => globalThis.fetch(...request) } = {}) {
    this.url = url.replace(/\/+$/, "");
    this.#fetch = fetch;
  }

  /** Vue wraps a plain object in a Proxy, which cannot read private fields. A tag prevents that. */
  get [Symbol.toStringTag]() {
    return "ClockApi";
  }

  /** @type {(deal?: Deal & DealtAt, listing?: Listing, options?: ChangeOptions) => Promise<Game>} */
  createGame = (deal, listing, options) => this.#change(`/games${query(listing)}`, deal, options);
  /** @type {(which?: Day & DealtAt, listing?: Listing, options?: ChangeOptions) => Promise<Game>} */
  createDailyGame = (which, listing, options) =>
    this.#change(`/daily/games${query(listing)}`, which, options);
  /** @type {(id: string, move?: Turn, options?: ChangeOptions) => Promise<Game>} */
  turn = (id, move, options) => this.#change(`${gamePath(id)}/turn`, move, options);
  /** @type {(id: string, move?: Undo, options?: ChangeOptions) => Promise<Game>} */
  undo = (id, move, options) => this.#change(`${gamePath(id)}/undo`, move, options);
  /** @type {(id: string, progress: Progress, options?: CallOptions) => Promise<Game>} */
  putProgress = (id, body, options) =>
    this.#send(`${gamePath(id)}/progress`, "piles", { ...options, method: "PUT", body });
  /** @type {(id: string, listing?: Listing, options?: CallOptions) => Promise<Game>} */
  getGame = (id, listing, options) => this.#send(gamePath(id) + query(listing), "piles", options);
  /** @type {(id: string) => Promise<void>} */
  deleteGame = (id) => this.#send(gamePath(id), "", { method: "DELETE" });
  /** @type {(id: string) => Promise<Hint>} */
  getHint = (id) => this.#send(`${gamePath(id)}/hint`, "pile");
  /** @type {(id: string) => Promise<Odds>} */
  getOdds = (id) => this.#send(`${gamePath(id)}/odds`, "next_card");
  /** @type {(id: string) => Promise<{moves: Move[], upcoming: Move[]}>} */
  listAllMoves = (id) => this.#send(`${gamePath(id)}/moves?upcoming=true`, "upcoming");
  /**
   * The answer's links are paths, to be resolved against the service's address.
   * @type {(id: string) => Promise<Share>}
   */
  share = (id) => this.#send(`${gamePath(id)}/share`, "board");
  /** @type {(tz: string, options?: CallOptions) => Promise<Daily>} */
  getDaily = (tz, options) => this.#send(`/daily?tz=${encodeURIComponent(tz)}`, "ends_at", options);
  /** @type {() => Promise<{token: string}>} */
  createPlayer = () => this.#send("/players", "token", { method: "POST" });
  /** @type {(tz: string, options?: CallOptions) => Promise<Player>} */
  getPlayer = (tz, options) =>
    this.#send(`/players/me?tz=${encodeURIComponent(tz)}`, "daily", options);
  /** @type {(options?: CallOptions) => Promise<Player>} */
  restorePlayer = (options) => this.#send("/players/me", "daily", { ...options, method: "PUT" });
  /** @type {(seeds: string[], options?: CallOptions) => Promise<{seeds: string[]}>} */
  findMissingResults = (seeds, options) =>
    this.#send("/players/me/missing", "seeds", { ...options, method: "POST", body: { seeds } });
  /** @type {(options?: CallOptions) => Promise<{games: Summary[]}>} */
  listPlayerGames = (options) => this.#send("/players/me/games", "games", options);
  /** @type {(options?: CallOptions) => Promise<void>} */
  deletePlayer = (options) => this.#send("/players/me", "", { ...options, method: "DELETE" });
  /**
   * Revokes the user token that it is sent with.
   * @type {(options?: CallOptions) => Promise<void>}
   */
  deleteUserTokens = (options) =>
    this.#send("/players/me/tokens", "", { ...options, method: "DELETE" });
  /**
   * `token` is the guest's, and the caller is the player who gets the guest's record.
   * @type {(token: string, options?: CallOptions) => Promise<Player>}
   */
  mergePlayer = (token, options) => this.#change("/players/me/merge", { token }, options, "daily");

  /**
   * The sleep ends early on `close`.
   * @type {(ms: number) => Promise<void>}
   */
  sleep(ms) {
    return new Promise((wake) => this.#after(ms, wake));
  }

  /** Ends every wait. A request that is under way, or comes later, fails with the code `closed`. */
  close() {
    this.#closed = true;
    for (const act of this.#onClose) act();
  }

  /**
   * Every retry of a change has the same key, so the service applies the change only once.
   * @type {(path: string, body?: object, options?: ChangeOptions, field?: string) => Promise<any>}
   */
  #change(path, body = {}, { key = newKey(), version, ...options } = {}, field = "piles") {
    /** @type {Record<string, string>} */
    const headers = { "Idempotency-Key": key };
    if (version !== undefined) headers["If-Match"] = `"${version}"`;
    return this.#send(path, field, { ...options, method: "POST", headers, body });
  }

  /**
   * @param {string} path
   * @param {string} field A field that the service's answer has, and a captive portal's lacks.
   * @param {CallOptions & {method?: string, headers?: Record<string, string>, body?: object}} [options]
   */
  async #send(path, field, options = {}) {
    const { token = this.token, user, attempts = 6, onSend, isCancelled } = options;
    const { method = "GET", headers = {} } = options;
    const body = JSON.stringify(options.body);
    if (body) headers["Content-Type"] = "application/json";
    if (user) headers["Clock-User"] = user;
    // A game is played by its id alone, so the token need not travel with each move.
    if (token && !path.startsWith("/games/")) headers.Authorization = `Bearer ${token}`;
    const name = `${method} ${path}`;
    for (let attempt = 1; ; attempt++) {
      // Retry-After also applies to later calls of the same route.
      await this.#held.get(name);
      this.#held.delete(name);
      onSend?.();
      const answer = await this.#sendOnce(path, field, { method, headers, body });
      if (this.#closed) throw closedError();
      const error = answer instanceof ApiError ? answer : undefined;
      this.onAttempt(error);
      if (!error) return answer;
      const waitMs = error.retryAfterSeconds * 1000;
      if (waitMs) this.#held.set(name, this.sleep(waitMs));
      if (!error.retryable || attempt >= attempts) throw error;
      await this.sleep(retryWaitMs(attempt, error));
      if (isCancelled?.()) throw error;
    }
  }

  /** @type {(path: string, field: string, request: RequestInit) => Promise<any>} */
  async #sendOnce(path, field, request) {
    if (this.#closed) return;
    const controller = globalThis.AbortController ? new AbortController() : undefined;
    const fetch = this.#fetch; // a browser's fetch must not be called as a method
    const ask = async () =>
      read(await fetch(`${this.url}/v1${path}`, { ...request, signal: controller?.signal }), field);
    return new Promise((resolve) => {
      const cancelSlow = this.#after(SLOW_MS, () => this.onSlow());
      const cancelTimeout = this.#after(TIMEOUT_MS, () => {
        controller?.abort();
        resolve(noAnswer());
      });
      ask()
        .catch(noAnswer)
        .then((answer) => {
          cancelSlow();
          cancelTimeout();
          resolve(answer);
        });
    });
  }

  /**
   * Returns a function that cancels `act`.
   * @type {(ms: number, act: () => void) => () => void}
   */
  #after(ms, act) {
    const cancel = () => {
      clearTimeout(timer);
      this.#onClose.delete(fire);
    };
    const fire = () => {
      cancel();
      act();
    };
    const timer = setTimeout(fire, ms);
    this.#onClose.add(fire);
    if (this.#closed) fire();
    return cancel;
  }
}

/**
 * How long to wait before a retry.
 * @type {(failures: number, error?: ApiError) => number}
 */
export function retryWaitMs(failures, error) {
  // Jitter keeps a crowd of clients from all coming back at once.
  const backoffMs = Math.min(50 * 2 ** failures, 3000) * (0.5 + Math.random());
  const retryAfterMs = (error?.retryAfterSeconds ?? 0) * 1000;
  return Math.min(retryAfterMs + backoffMs, LONGEST_WAIT_MS);
}

export function closedError() {
  return new ApiError({ status: 499, code: "closed", detail: "The client is closed." });
}

/** @param {Listing} [listing] */
function query(listing) {
  return listing?.upcoming ? "?upcoming=true" : "";
}

/** @param {string} id */
function gamePath(id) {
  return `/games/${encodeURIComponent(id)}`;
}

/** @param {unknown} [cause] */
function noAnswer(cause) {
  const problem = { status: 0, code: "no_answer", detail: "The service did not answer." };
  return new ApiError(problem, { cause });
}

/**
 * Resolves to the answer's body, or to an ApiError.
 * @type {(response: Response, field: string) => Promise<any>}
 */
async function read(response, field) {
  const { ok, status, headers } = response;
  // A redirect can turn a POST into a GET, and can drop the token.
  if (response.redirected) {
    const detail = `The request was redirected to ${response.url}. Give the final address as url.`;
    return new ApiError({ status: 0, code: "redirected", detail });
  }
  if (status === 204 && !field) return;
  if (ok) {
    const body = await response.json();
    return body?.[field] ? body : noAnswer();
  }
  const body = await response.json().catch(() => undefined);
  // A gateway's error is not the service's, whatever its JSON says. Its status still counts.
  const isProblem = String(body?.type).startsWith("urn:clock-solitaire:");
  const problem = isProblem ? body : { code: "http_error", detail: `HTTP ${status}` };
  const retryAfterSeconds = secondsUntil(headers.get("Retry-After") ?? "");
  const requestId = headers.get("X-Request-Id") ?? undefined;
  return new ApiError({ ...problem, status }, { retryAfterSeconds, requestId });
}

/** @param {string} retryAfter A number of seconds, or an HTTP date. */
function secondsUntil(retryAfter) {
  const isDate = Number.isNaN(Number(retryAfter));
  const ms = isDate ? Date.parse(retryAfter) - Date.now() : Number(retryAfter) * 1000;
  if (Number.isNaN(ms) || ms < 0) return 0;
  return Math.min(ms, LONGEST_WAIT_MS) / 1000;
}
