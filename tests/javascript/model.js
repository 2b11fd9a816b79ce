// The service in memory, as far as the client uses it. service.test.js holds it to the real one.

import { deserialize, serialize } from "node:v8";
import { deal, play } from "./deals.js";

const home = (card) => "A23456789TJQK".indexOf(card[0]) + 1;
export const problem = (status, code, more) => ({
  status,
  body: { type: `urn:clock-solitaire:problem:${code}`, code, detail: code, ...more },
});
const UNKNOWN_PLAYER = problem(401, "unauthorized");

const DAY_MS = 86_400_000;
const ok = (body) => ({ status: 200, body });
const timeOf = (ms) => new Date(ms).toISOString().replace(/\.\d+/, "");
const isOnTime = ({ date, createdAt }) => createdAt < Date.parse(date) + 1.5 * DAY_MS;

export class Model {
  games = new Map();
  /** For each token, the seeds of the games that have counted, and whether each date was on time. */
  players = new Map();
  receipts = new Map();
  #made = 0;

  /** Given `turned`, the service deals only that game. Otherwise it draws seeds. */
  constructor(turned) {
    this.turned = turned;
  }

  answer(method, url, headers = {}, body = undefined) {
    const [path, query] = url.replace(/^.*?\/v1/, "").split("?");
    const [, , id, verb] = path.split("/");
    const token = headers.Authorization?.replace("Bearer ", "");
    if (path === "/players") return this.#signUp();
    if (token && !this.players.has(token)) return UNKNOWN_PLAYER;
    if (path === "/daily") return ok(this.#today());
    if (path === "/players/me") return ok(this.#record(token));
    if (path === "/players/me/games") return ok({ games: [] });
    if (path.endsWith("/games")) return this.#deal(token, headers, path, body, Boolean(query));
    const game = this.games.get(id);
    if (!game) return problem(404, "game_not_found");
    if (method === "GET") return ok(this.show(game, Boolean(query)));
    return this.#move(game, verb, headers, body);
  }

  /** Returns a function that takes the service back to this moment. */
  backUp() {
    const backup = serialize([this.games, this.players, this.receipts]);
    return () => {
      [this.games, this.players, this.receipts] = deserialize(backup);
    };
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
    };
  }

  #signUp() {
    const token = `token${this.#made++}`;
    this.players.set(token, { counted: [], dailies: {} });
    return { status: 201, body: { token } };
  }

  #today() {
    const now = timeOf(Date.now());
    const date = now.slice(0, 10);
    return { date, now, ends_at: timeOf(Date.parse(date) + DAY_MS) };
  }

  #record(token) {
    const { counted, dailies } = this.players.get(token);
    const finished_dates = Object.keys(dailies).sort().reverse();
    const streak_dates = finished_dates.filter((date) => dailies[date]);
    const daily = { played: finished_dates.length, finished_dates, streak_dates };
    return { random: { played: counted.length }, winnable: { played: 0 }, daily };
  }

  #deal(token, headers, path, text = "{}", upcoming = false) {
    const name = `${token} ${headers["Idempotency-Key"]}`;
    if (!this.receipts.has(name)) {
      const { dealt_at, tz, resume, ...asked } = JSON.parse(text);
      const age = Date.now() - Date.parse(dealt_at);
      const createdAt = age >= 0 && age <= 60 * DAY_MS ? Date.now() - age : Date.now();
      const game =
        path === "/games"
          ? this.#newGame({ token, createdAt, counts: !asked.seed || Boolean(dealt_at), ...asked })
          : this.#daily({ token, createdAt, date: asked.date ?? this.#today().date });
      this.receipts.set(name, { status: 201, body: this.show(game, upcoming) });
    }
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
    }
    this.games.set(id, game);
    return game;
  }

  #daily(setup) {
    const { token, date } = setup;
    const found = [...this.games.values()].find(
      (game) => game.token === token && game.date === date,
    );
    const game = found ?? this.#newGame(setup);
    game.createdAt = Math.min(game.createdAt, setup.createdAt);
    if (this.players.get(token)?.dailies[date] === false) this.#count(game);
    return game;
  }

  #count(game) {
    const player = this.players.get(game.token);
    if (player && game.date) player.dailies[game.date] ||= isOnTime(game);
    else if (game.counts) player?.counted.push(game.seed);
  }

  #move(game, verb, headers, text) {
    const name = `${game.id} ${headers["Idempotency-Key"]}`;
    const receipt = this.receipts.get(name);
    if (receipt) {
      return receipt.asked === verb + text ? receipt : problem(422, "idempotency_key_reused");
    }
    if (headers["If-Match"] && headers["If-Match"] !== `"${game.version}"`) {
      return problem(412, "version_mismatch", { game: this.show(game) });
    }
    const { count, took_ms = 0, guess, guess_each = [guess] } = JSON.parse(text);
    const step = verb === "turn" ? count : -count;
    const position = Math.max(0, Math.min(game.position + step, game.turned.length));
    if (position === game.position) return problem(409, step > 0 ? "game_over" : "nothing_to_undo");
    for (let move = game.furthest + 1; move <= position; move++) {
      game.guesses[move] = guess_each[move - game.position - 1];
    }
    game.elapsed += Math.min(took_ms, 60_000 * Math.abs(position - game.position));
    if (position === game.turned.length && game.furthest < position) this.#count(game);
    game.furthest = Math.max(game.furthest, position);
    game.position = position;
    game.version++;
    this.receipts.set(name, { status: 200, body: this.show(game), asked: verb + text });
    return this.receipts.get(name);
  }
}
