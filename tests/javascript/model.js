// The service in memory, as far as the client uses it. service.test.js holds it to the real one.

import { deserialize, serialize } from "node:v8";
import { deal, play } from "./deals.js";

const home = (card) => "A23456789TJQK".indexOf(card[0]) + 1;
export const problem = (status, code, more) => ({
  status,
  body: { type: `urn:clock-solitaire:problem:${code}`, code, detail: code, ...more },
});
const refusal = (reason) => problem(401, "unauthorized", { reason });

const DAY_MS = 86_400_000;
const ok = (body) => ({ status: 200, body });
const timeOf = (ms) => new Date(ms).toISOString().replace(/\.\d+/, "");
const isOnTime = ({ date, createdAt }) => createdAt < Date.parse(date) + 1.5 * DAY_MS;
const STORED = ["games", "players", "receipts", "departed", "userTokens", "deletions", "added"];

export class Model {
  games = new Map();
  /** For a guest's token or a user's id, the seeds that have counted, and whether each date was on time. */
  players = new Map();
  receipts = new Map();
  /** For a guest's token, "deleted" or "merged". */
  departed = new Map();
  userTokens = new Map();
  /** For a user's id, the time of their latest deletion. */
  deletions = new Map();
  /** For a player and a guest, how many of the guest's results a merge has added. */
  added = new Map();
  #made = 0;

  /** Given `turned`, the service deals only that game. Otherwise it draws seeds. */
  constructor(turned, now = () => Date.now()) {
    Object.assign(this, { turned, now });
  }

  answer(method, url, headers = {}, text = "{}") {
    const [path, query] = url.replace(/^.*?\/v1/, "").split("?");
    const body = JSON.parse(text);
    const upcoming = query === "upcoming=true";
    const [, resource, id] = path.split("/");
    if (path === "/players")
      return { status: 201, body: { token: this.#create(this.#newToken()) } };
    if (path === "/daily") return ok(this.#today());
    if (path.endsWith("/share") && this.games.has(id))
      return ok({ board: "a clock", picture: "/" });
    if (resource === "games" && id) return this.#answerForGame(method, id, body, upcoming);

    const token = headers.Authorization?.replace("Bearer ", "");
    const player = this.playerOf(headers);
    if (this.departed.has(token)) return refusal(this.departed.get(token));
    if (method === "PUT" && !this.players.has(token)) this.#create(token);
    if (token && !this.players.has(player)) return refusal("unknown");
    if ((headers["Clock-User"] ?? player) !== player) return refusal("wrong_user");
    if (resource !== "players") return this.#deal(player, headers, resource, body, upcoming);
    if (path.endsWith("/games")) return ok({ games: this.#gamesOf(player) });
    if (path.endsWith("/merge")) return this.#merge(body.token, player);
    if (path.endsWith("/missing")) {
      const { counted } = this.players.get(player);
      return ok({ seeds: body.seeds.filter((seed) => !counted.includes(seed)) });
    }
    if (method !== "DELETE") return ok(this.#record(player));
    if (path.endsWith("/tokens")) this.userTokens.delete(token);
    else if (player === token) this.#remove(token, "deleted");
    else this.deleteUser(player);
    return { status: 204 };
  }

  playerOf(headers) {
    const token = headers.Authorization?.replace("Bearer ", "");
    return this.userTokens.get(token) ?? token;
  }

  userToken(user) {
    const token = `user_${this.#newToken()}`;
    if (!this.players.has(user)) this.#create(user);
    this.userTokens.set(token, user);
    return token;
  }

  deleteUser(user) {
    this.#remove(user);
    for (const name of this.added.keys()) if (name.startsWith(user)) this.added.delete(name);
    const before = Date.parse(this.deletions.get(user)) || 0;
    this.deletions.set(user, timeOf(Math.max(this.now(), before + 1000)));
    for (const [token, owner] of this.userTokens) if (owner === user) this.userTokens.delete(token);
  }

  /** Returns a function that takes the service back to this moment. */
  backUp() {
    const backup = serialize(Object.fromEntries(STORED.map((name) => [name, this[name]])));
    return () => void Object.assign(this, deserialize(backup));
  }

  empty() {
    for (const name of STORED) this[name].clear();
  }

  /** It moves real piles of cards, and so shares no arithmetic with the client. */
  show(game, upcoming = false) {
    const piles = Array.from({ length: 13 }, (_, index) => {
      const label = index < 12 ? `Hour ${index + 1}` : "Centre";
      return { pile: index + 1, label, face_down_count: 4, face_up: [] };
    });
    let from_pile = 13;
    const script = game.turned.map((card, index) => {
      const move = { number: index + 1, card, from_pile, to_pile: home(card) };
      from_pile = move.to_pile;
      return game.guesses[move.number] ? { ...move, guess: game.guesses[move.number] } : move;
    });
    const moves = script.slice(0, game.position);
    for (const move of moves) {
      piles[move.from_pile - 1].face_down_count--;
      piles[move.to_pile - 1].face_up.push(move.card);
    }
    const guessed = script.filter((move) => move.guess);
    const shown = {
      id: game.id,
      mode: game.mode,
      ...(game.date && { date: game.date, on_time: isOnTime(game) }),
      created_at: timeOf(game.createdAt),
      version: game.version,
      move_count: game.position,
      furthest: game.furthest,
      kings_turned: piles[12].face_up.length,
      face_down_count: 52 - game.position,
      can_undo: game.position > 0,
      piles,
      guesses: {
        made: guessed.length,
        correct: guessed.filter((move) => move.guess === move.to_pile).length,
      },
      elapsed_ms: game.elapsed,
    };
    if (game.position < script.length) {
      Object.assign(shown, { status: "playing", next_pile: script[game.position].from_pile });
    } else if (game.position === 52) {
      Object.assign(shown, { status: "won", message: "All 52 cards are face up" });
    } else {
      Object.assign(shown, { status: "lost", message: "The fourth king came up" });
    }
    if (moves.length > 0) shown.last_move = moves.at(-1);
    if (!upcoming) return shown;
    return {
      ...shown,
      moves,
      upcoming: script.slice(game.position),
      ...(game.seed && { deal_seed: game.seed }),
      ...(game.counts && { counts: true }),
    };
  }

  #newToken() {
    return String(this.#made++).padStart(32, "0");
  }

  #create(player) {
    this.players.set(player, { counted: [], dailies: {} });
    return player;
  }

  #remove(player, reason) {
    this.players.delete(player);
    if (reason) this.departed.set(player, reason);
    for (const [id, game] of this.games) if (game.player === player) this.games.delete(id);
  }

  #today() {
    const now = timeOf(this.now());
    const date = now.slice(0, 10);
    return { date, now, ends_at: timeOf(Date.parse(date) + DAY_MS) };
  }

  #record(player) {
    const { counted, dailies } = this.players.get(player);
    const finished_dates = Object.keys(dailies).sort().reverse();
    const streak_dates = finished_dates.filter((date) => dailies[date]);
    return {
      random: { played: counted.length },
      winnable: { played: 0 },
      daily: { played: finished_dates.length, finished_dates, streak_dates },
      ...(this.deletions.has(player) && { deleted_at: this.deletions.get(player) }),
    };
  }

  #gamesOf(player) {
    const games = [...this.games.values()].filter((game) => game.player === player);
    return games.reverse().map((game) => this.show(game));
  }

  #merge(guest, player) {
    const theirs = this.players.get(guest);
    if (!theirs && this.added.has(player + guest)) return ok(this.#record(player));
    if (!theirs || guest === player) return problem(422, "invalid_request");
    const { counted, dailies } = this.players.get(player);
    counted.push(...theirs.counted.slice(this.added.get(player + guest) ?? 0));
    for (const [date, onTime] of Object.entries(theirs.dailies)) dailies[date] ||= onTime;
    this.added.set(player + guest, theirs.counted.length);
    this.#remove(guest, "merged");
    return ok(this.#record(player));
  }

  #deal(player, headers, resource, { dealt_at, tz, resume, ...asked }, upcoming) {
    const name = `${player} ${headers["Idempotency-Key"]}`;
    if (this.receipts.has(name)) return this.receipts.get(name);
    const age = this.now() - Date.parse(dealt_at);
    const createdAt = age >= 0 && age <= 60 * DAY_MS ? this.now() - age : this.now();
    const date = resource === "daily" ? (asked.date ?? this.#today().date) : undefined;
    if (Date.parse(date) > this.now() + (14 / 24) * DAY_MS) return problem(422, "daily_not_open");
    const counts = Boolean(player && (!asked.seed || dealt_at));
    const isSame = (game) => (date ? game.date === date : dealt_at && game.seed === asked.seed);
    const found = [...this.games.values()].find(
      (game) => game.player === player && game.counts && isSame(game),
    );
    const game = found ?? this.#newGame({ player, createdAt, counts, ...asked, date });
    game.createdAt = Math.min(game.createdAt, createdAt);
    if (this.players.get(player)?.dailies[date] === false) this.#count(game);
    this.receipts.set(name, { status: found ? 200 : 201, body: this.show(game, upcoming) });
    return this.receipts.get(name);
  }

  #newGame(setup) {
    const id = `game${this.#made++}`;
    const start = { id, version: 0, position: 0, furthest: 0, elapsed: 0, guesses: {} };
    const game = { ...start, mode: "scripted", turned: this.turned, ...setup };
    if (setup.date) Object.assign(game, { mode: "daily", turned: play(deal(setup)) });
    else if (setup.seed || !this.turned) {
      Object.assign(game, { mode: "random", seed: `seed of ${id}` }, setup);
      game.turned = play(deal(game));
    } else game.counts = false;
    this.games.set(id, game);
    return game;
  }

  #count(game) {
    if (!game.counts) return;
    const { counted, dailies } = this.players.get(game.player);
    if (game.date) dailies[game.date] ||= isOnTime(game);
    else if (!counted.includes(game.seed)) counted.push(game.seed);
  }

  #answerForGame(method, id, copy, upcoming) {
    const game = this.games.get(id);
    if (!game) return problem(404, "game_not_found");
    if (method === "PUT") this.#takeProgress(game, copy);
    if (method !== "DELETE") return ok(this.show(game, upcoming));
    this.games.delete(id);
    return { status: 204 };
  }

  #takeProgress(game, { move_count, furthest, version, elapsed_ms = 0, guess_each = [] }) {
    const leads = [furthest - game.furthest, version - game.version, move_count - game.position];
    if (!(leads.find(Boolean) > 0)) return;
    for (let move = game.furthest + 1; move <= furthest; move++) {
      game.guesses[move] = guess_each[move - 1] ?? 0;
    }
    if (furthest === game.turned.length && game.furthest < furthest) this.#count(game);
    game.elapsed = Math.max(game.elapsed, elapsed_ms);
    game.version = Math.max(version, game.version + 1);
    game.furthest = furthest;
    game.position = move_count;
  }
}
