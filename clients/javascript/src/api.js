// The Clock Solitaire API, with safe retries. It imports nothing, so it can be copied alone.

/**
 * @typedef {{number: number, card: string, from_pile: number, to_pile: number, guess?: number}} Move
 * @typedef {{pile: number, label: string, face_down_count: number, face_up: string[]}} Pile
 * @typedef {{made: number, correct: number}} Guesses
 * @typedef {{id: string, mode: string, status: string, move_count: number, updated_at: string,
 *   date?: string}} Summary
 * @typedef {Summary & {version: number, piles: Pile[], guesses: Guesses, elapsed_ms: number,
 *   kings_turned: number, face_down_count: number, can_undo: boolean, created_at: string,
 *   expires_at: string, next_pile?: number, last_move?: Move,
 *   message?: string, deck?: string[], seed?: string, on_time?: boolean, moves?: Move[],
 *   upcoming?: Move[]}} Game
 * @typedef {{count?: number, guess?: number, guess_each?: number[], took_ms?: number}} Turn
 * @typedef {{upcoming?: boolean}} Listing Whether to list the game's moves, past and future.
 * @typedef {{win: number, next_card: {pile: number, probability: number}[]}} Odds
 * @typedef {{date: string, tz: string, starts_at: string, ends_at: string,
 *   streak_until: string, now: string}} Daily
 * @typedef {{streak: number, date: string, deal_by?: string}} Stake
 * @typedef {{random: {played: number, won: number, expected_wins: number}, guesses: Guesses,
 *   daily: {current_streak: number, best_streak: number, finished_dates: string[],
 *   streak_dates: string[], at_stake?: Stake}}} Player
 * @typedef {{text: string, board: string, picture: string, alt: string, replay?: string}} Share
 * @typedef {{mode?: string, seed?: string, ends_on_move?: number, deck?: string[]}} Deal
 * @typedef {{date?: string, tz?: string, resume?: boolean}} Day
 * @typedef {{token?: string, attempts?: number}} Options
 * @typedef {Options & {key?: string, version?: number}} Guard
 */

const TIMEOUT_MS = 12_000;
const SLOW_MS = 2500;

export class ApiError extends Error {
  /** @param {{status: number, code: string, detail: string, game?: Game}} problem */
  constructor({ status, code, detail, game }, retryAfterSeconds = 0) {
    super(detail);
    this.status = status; // 0 if no answer came
    this.code = code;
    this.game = game; // with version_mismatch
    this.retryAfterSeconds = retryAfterSeconds;
    /** Whether the same request may succeed later. */
    this.retryable = [0, 408, 429].includes(status) || status >= 500;
  }
}

/** A new idempotency key. Some engines have no crypto. */
export function newKey() {
  const bytes = new Uint8Array(16).map(() => Math.random() * 256);
  globalThis.crypto?.getRandomValues?.(bytes);
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

export class ClockApi {
  /** @type {string | undefined} The player that new games belong to. */
  token;
  /** @type {(error: ApiError) => void} Called before each wait to try again. */
  onRetry = () => {};
  /** @type {() => void} Called when an answer is long in coming. */
  onSlow = () => {};
  /** @type {(refusal?: ApiError) => void} Called when a request gets an answer that is final. */
  onAnswer = () => {};
  /** @type {Map<string, Promise<void>>} Requests that were told to wait. */
  #held = new Map();
  /** @type {Set<() => void>} */
  #onClose = new Set();
  #closed = false;
  #fetch;

  /** @param {string} url @param {{fetch?: typeof fetch}} [options] */
  constructor(url, { fetch = (...request) => globalThis.fetch(...request) } = {}) {
    this.url = url.replace(/\/+$/, "");
    this.#fetch = fetch;
  }

  /** @type {(deal?: Deal, listing?: Listing, guard?: Guard) => Promise<Game>} */
  createGame = (deal, listing, guard) => this.#change(`/games${query(listing)}`, deal, guard);
  /** @type {(which?: Day, listing?: Listing, guard?: Guard) => Promise<Game>} */
  createDailyGame = (which, listing, guard) =>
    this.#change(`/daily/games${query(listing)}`, which, guard);
  /** @type {(id: string, move?: Turn, guard?: Guard) => Promise<Game>} */
  turn = (id, move, guard) => this.#change(`${gamePath(id)}/turn`, move, guard);
  /** @type {(id: string, move?: {count?: number, took_ms?: number}, guard?: Guard) => Promise<Game>} */
  undo = (id, move, guard) => this.#change(`${gamePath(id)}/undo`, move, guard);
  /** @type {(id: string, listing?: Listing, options?: Options) => Promise<Game>} */
  getGame = (id, listing, options) => this.#send(gamePath(id) + query(listing), "piles", options);
  /** @type {(id: string) => Promise<{pile: number, label: string, message: string}>} */
  getHint = (id) => this.#send(`${gamePath(id)}/hint`, "pile");
  /** @type {(id: string) => Promise<Odds>} */
  getOdds = (id) => this.#send(`${gamePath(id)}/odds`, "next_card");
  /** @type {(id: string) => Promise<{moves: Move[], upcoming: Move[]}>} */
  listAllMoves = (id) => this.#send(`${gamePath(id)}/moves?upcoming=true`, "upcoming");
  /** @type {(id: string) => Promise<Share>} Resolve its paths against the service's address. */
  share = (id) => this.#send(`${gamePath(id)}/share`, "board");
  /** @type {(tz: string) => Promise<Daily>} */
  getDaily = (tz) => this.#send(`/daily?tz=${encodeURIComponent(tz)}`, "ends_at");
  /** @type {() => Promise<{token: string}>} */
  createPlayer = () => this.#send("/players", "token", { method: "POST" });
  /** @type {(tz: string, options?: Options) => Promise<Player>} */
  getPlayer = (tz, options) =>
    this.#send(`/players/me?tz=${encodeURIComponent(tz)}`, "daily", options);
  /** @type {(options?: Options) => Promise<{games: Summary[]}>} */
  listPlayerGames = (options) => this.#send("/players/me/games", "games", options);
  /** @type {(options?: Options) => Promise<void>} */
  deletePlayer = (options) => this.#send("/players/me", "", { ...options, method: "DELETE" });

  /** @type {(ms: number) => Promise<void>} It ends early if this is closed. */
  sleep(ms) {
    return new Promise((wake) => this.#after(ms, wake));
  }

  /** Ends every wait. A request that is under way, or comes later, fails with the code `closed`. */
  close() {
    this.#closed = true;
    for (const act of this.#onClose) act();
  }

  /**
   * The key is made once, outside the retries: that is what makes a change happen only once.
   * @type {(path: string, body?: object, guard?: Guard) => Promise<Game>}
   */
  #change(path, body = {}, { key = newKey(), version, ...options } = {}) {
    /** @type {Record<string, string>} */
    const headers = { "Content-Type": "application/json", "Idempotency-Key": key };
    if (version !== undefined) headers["If-Match"] = `"${version}"`;
    const request = { method: "POST", headers, body: JSON.stringify(body) };
    return this.#send(path, "piles", { ...options, ...request });
  }

  /**
   * @param {string} path
   * @param {string} field One that a true answer has, and a captive portal's does not.
   * @param {Options & {method?: string, headers?: Record<string, string>, body?: string}} [options]
   */
  async #send(path, field, options = {}) {
    const { token = this.token, attempts = 6, method = "GET", headers = {}, body } = options;
    // A game is played by its id alone, so the token need not travel with each move.
    if (token && !path.startsWith("/games/")) headers.Authorization = `Bearer ${token}`;
    const name = `${method} ${path} ${headers["Idempotency-Key"]}`;
    for (let attempt = 1; ; attempt++) {
      // Retry-After binds a later call for the same thing too, and not only this one's retries.
      await this.#held.get(name);
      this.#held.delete(name);
      const answer = await this.#sendOnce(path, field, { method, headers, body });
      if (this.#closed)
        throw new ApiError({ status: 499, code: "closed", detail: "It is closed." });
      const error = answer instanceof ApiError ? answer : undefined;
      if (!error?.retryable) this.onAnswer(error);
      if (!error) return answer;
      const waitMs = error.retryAfterSeconds * 1000;
      if (waitMs) this.#held.set(name, this.sleep(waitMs));
      if (!error.retryable || attempt >= attempts) throw error;
      this.onRetry(error);
      await this.sleep(waitMs + backoffMs(attempt));
    }
  }

  /** @type {(path: string, field: string, request: RequestInit) => Promise<any>} */
  async #sendOnce(path, field, request) {
    if (this.#closed) return;
    const giveUp = globalThis.AbortController && new AbortController();
    const fetch = this.#fetch; // a browser's must not be called as a method
    const ask = async () =>
      read(await fetch(`${this.url}/v1${path}`, { ...request, signal: giveUp?.signal }), field);
    return new Promise((resolve) => {
      const notSlow = this.#after(SLOW_MS, () => this.onSlow());
      const inTime = this.#after(TIMEOUT_MS, () => {
        giveUp?.abort();
        resolve(noAnswer());
      });
      ask()
        .catch(noAnswer)
        .then((answer) => {
          notSlow();
          inTime();
          resolve(answer);
        });
    });
  }

  /** @type {(ms: number, act: () => void) => () => void} Returns a function that calls it off. */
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

/** Jitter keeps a crowd of clients from all coming back at once. @param {number} failures */
export function backoffMs(failures) {
  return Math.min(50 * 2 ** failures, 3000) * (0.5 + Math.random());
}

/** @param {Listing} [listing] */
function query(listing) {
  return listing?.upcoming ? "?upcoming=true" : "";
}

/** @param {string} id */
function gamePath(id) {
  return `/games/${encodeURIComponent(id)}`;
}

function noAnswer() {
  return new ApiError({ status: 0, code: "no_answer", detail: "The service did not answer." });
}

/** @type {(response: Response, field: string) => Promise<any>} The body, or an ApiError. */
async function read(response, field) {
  const { ok, status } = response;
  if (status === 204 && !field) return;
  const body = await response.json().catch(() => undefined);
  if (ok) return body?.[field] ? body : noAnswer();
  // A proxy's error page is no problem document, but its status still says whether to retry.
  const problem = { code: "http_error", detail: `HTTP ${status}`, ...body, status };
  return new ApiError(problem, Number(response.headers.get("Retry-After")) || 0);
}
