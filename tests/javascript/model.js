// The service in memory, as far as the client uses it. service.test.js holds it to the real one.

const home = (card) => "A23456789TJQK".indexOf(card[0]) + 1;
export const problem = (status, code, more) => ({
  status,
  body: { type: `urn:clock-solitaire:problem:${code}`, code, detail: code, ...more },
});
const UNKNOWN_PLAYER = problem(401, "unauthorized");

export class Model {
  games = new Map();
  tokens = new Set();
  #receipts = new Map();
  #made = 0;

  /** `turned` has the cards that each game turns, in order. */
  constructor(turned) {
    this.turned = turned;
  }

  answer(method, url, headers = {}, body = undefined) {
    const [path, query] = url.replace(/^.*?\/v1/, "").split("?");
    const [, , id, verb] = path.split("/");
    if (path === "/players") return this.#signUp();
    if (path === "/players/me/games") {
      return this.#knows(headers) ? { status: 200, body: { games: [] } } : UNKNOWN_PLAYER;
    }
    if (path === "/games") return this.#deal(headers);
    const game = this.games.get(id);
    if (!game) return problem(404, "game_not_found");
    if (method === "GET") return { status: 200, body: this.show(game, Boolean(query)) };
    return this.#move(game, verb, headers, body);
  }

  /** It moves real piles of cards, and so shares no arithmetic with the client. */
  show(game, upcoming = false) {
    const piles = Array.from({ length: 13 }, (_, index) => {
      const label = index < 12 ? `Hour ${index + 1}` : "Centre";
      return { pile: index + 1, label, face_down_count: 4, face_up: [] };
    });
    let from_pile = 13;
    const script = this.turned.map((card, index) => {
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
      mode: "scripted",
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
    return upcoming ? { ...shown, moves, upcoming: script.slice(game.position) } : shown;
  }

  forgetReceipts() {
    this.#receipts.clear();
  }

  #knows({ Authorization }) {
    return !Authorization || this.tokens.has(Authorization.replace("Bearer ", ""));
  }

  #signUp() {
    const token = `token${this.#made++}`;
    this.tokens.add(token);
    return { status: 201, body: { token } };
  }

  #deal(headers) {
    if (!this.#knows(headers)) return UNKNOWN_PLAYER;
    const name = `${headers.Authorization} ${headers["Idempotency-Key"]}`;
    if (!this.#receipts.has(name)) {
      const id = `game${this.#made++}`;
      const game = { id, version: 0, position: 0, furthest: 0, elapsed: 0, guesses: {} };
      this.games.set(id, game);
      this.#receipts.set(name, { status: 201, body: this.show(game, true) });
    }
    return this.#receipts.get(name);
  }

  #move(game, verb, headers, text) {
    const name = `${game.id} ${headers["Idempotency-Key"]}`;
    const receipt = this.#receipts.get(name);
    if (receipt) {
      return receipt.asked === verb + text ? receipt : problem(422, "idempotency_key_reused");
    }
    if (headers["If-Match"] && headers["If-Match"] !== `"${game.version}"`) {
      return problem(412, "version_mismatch", { game: this.show(game) });
    }
    const { count, took_ms = 0, guess, guess_each = [guess] } = JSON.parse(text);
    const step = verb === "turn" ? count : -count;
    const position = Math.max(0, Math.min(game.position + step, this.turned.length));
    if (position === game.position) return problem(409, step > 0 ? "game_over" : "nothing_to_undo");
    for (let move = game.furthest + 1; move <= position; move++) {
      game.guesses[move] = guess_each[move - game.position - 1];
    }
    game.elapsed += Math.min(took_ms, 60_000 * Math.abs(position - game.position));
    game.furthest = Math.max(game.furthest, position);
    game.position = position;
    game.version++;
    this.#receipts.set(name, { status: 200, body: this.show(game), asked: verb + text });
    return this.#receipts.get(name);
  }
}
