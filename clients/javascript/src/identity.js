// Who plays on this device, and what the device does when the service refuses their token.

import { ApiError } from "./api.js";
import { hasCode } from "./connection.js";

/**
 * @import {CallOptions, Player} from "./api.js"
 * @import {Parts, SavedToken} from "./types.js"
 */

const TOKEN_PREFIX = "token-";

export const signedOutError = () =>
  new ApiError({ status: 401, code: "signed_out", detail: "The player has left this device." });

/** A guest. A signed-in user differs in the methods that user.js replaces. */
export class Identity {
  /** Called when a 401 has been mended, since the service may have lost other data too. */
  onRecover = () => {};
  /**
   * The 401 that ended the previous guest, until the next deal.
   * @type {ApiError | undefined}
   */
  lastGuestsError;
  /** Whether a sign-out in any tab has erased the player. */
  hasSignedOut = false;
  /** @type {Promise<void> | undefined} */
  #signingUp;
  /** @type {{session: string, error?: ApiError} | undefined} */
  #refusal;

  /** @param {Pick<Parts, "store" | "status" | "games">} parts */
  constructor({ store, status, games }) {
    this.store = store;
    this.status = status;
    this.games = games;
    this.api = status.api;
    store.onCleared = () => this.endSession();
  }

  /**
   * Every token that the device holds, with the oldest first.
   * @returns {SavedToken[]}
   */
  get tokens() {
    const names = [...this.store.values.keys()].filter((name) => name.startsWith(TOKEN_PREFIX));
    const tokens = names.sort().map((name) => this.store.get(name));
    return tokens.sort((a, b) => a.since - b.since);
  }

  /** The player's own token, with its role. */
  get savedToken() {
    return this.tokens.find(({ role }) => role === "own" || role === "migrated");
  }

  get token() {
    return this.savedToken?.token;
  }

  /** Whom the device's games count for. There is nobody until the service has been reached. */
  get owner() {
    return this.token;
  }

  /** The other guests that this device has held. Each is merged into the player. */
  get guests() {
    const ownToken = this.token;
    return this.tokens.filter(({ token }) => token !== ownToken);
  }

  get unansweredMerges() {
    return this.guests.filter(({ role }) => role !== "merged");
  }

  /** A guest's client takes a new player with its next game. */
  get isSignedOut() {
    return this.hasSignedOut && !this.owner;
  }

  /** @returns {Player | undefined} */
  get record() {
    const saved = this.store.get("record");
    return saved?.owner === this.owner ? saved?.player : undefined;
  }

  /** The 401 that the player's deals are waiting on. */
  get refusal() {
    return this.#refusal?.session === this.#session ? this.#refusal.error : undefined;
  }

  /** @type {(token: string, role: SavedToken["role"], since?: number) => Promise<unknown>} */
  saveToken(token, role, since = Date.now()) {
    return this.store.set(TOKEN_PREFIX + token, { token, role, since });
  }

  /** @param {string} token */
  forgetToken(token) {
    return this.store.forget(TOKEN_PREFIX + token);
  }

  /** Finds the player, if there is one. */
  load() {
    return this.store.sync();
  }

  async signUpIfNew() {
    await this.store.sync();
    if (this.owner) return;
    this.#signingUp ??= this.signUp().finally(() => {
      this.#signingUp = undefined;
    });
    await this.#signingUp;
  }

  async signUp() {
    const { token } = await this.api.createPlayer();
    await this.store.sync({ thoroughly: true });
    this.hasSignedOut = false;
    if (!this.token) await this.saveToken(token, "own"); // another tab may have been quicker
  }

  /**
   * Makes a request as the player, and once more after a 401 that can be mended. It rejects with
   * `signed_out` if that player leaves meanwhile.
   * @type {<T>(request: (credentials: CallOptions) => Promise<T>) => Promise<T>}
   */
  async call(request) {
    const session = this.#session;
    const requireSameSession = async () => {
      await this.store.sync();
      if (session !== this.#session) throw signedOutError();
    };
    /** @type {CallOptions | undefined} */
    let credentials;
    const attempt = async () => {
      credentials = await this.credentials();
      await requireSameSession();
      return request(credentials).finally(requireSameSession);
    };
    try {
      const answer = await attempt().catch(async (error) => {
        if (!hasCode(error, "unauthorized")) throw error;
        await this.recover(error, credentials);
        const secondAnswer = await attempt();
        this.onRecover();
        return secondAnswer;
      });
      const saved = this.savedToken;
      if (saved?.role === "migrated") this.saveToken(saved.token, "own", saved.since);
      this.#noteRefusal(session, undefined);
      return answer;
    } catch (error) {
      if (hasCode(error, "unauthorized")) this.#noteRefusal(session, error);
      throw error;
    }
  }

  /** @returns {Promise<CallOptions>} */
  async credentials() {
    if (!this.token) throw signedOutError(); // with no token, a game would be dealt for nobody
    return { token: this.token };
  }

  /**
   * Acts on a 401. It rejects if a second attempt would get the same answer.
   * @type {(error: ApiError, refused?: CallOptions) => Promise<void>}
   */
  async recover(error, refused) {
    const saved = this.savedToken;
    if (!saved || saved.token !== refused?.token) return; // another request has acted on it
    if (error.reason === "deleted") {
      this.lastGuestsError = error;
      await this.store.erase();
    } else if (error.reason !== "unknown") {
      throw error;
    } else if (saved.role === "migrated") {
      this.lastGuestsError = error;
      await this.#setAside(saved.token);
    } else {
      await this.api.restorePlayer({ token: saved.token });
    }
  }

  /** Erases the player from the device. */
  async signOut() {
    const ending = this.endSession();
    await this.store.erase();
    await ending;
  }

  async endSession() {
    this.hasSignedOut = true;
    this.lastGuestsError = undefined;
  }

  /**
   * Release 2.0 left no note of a deletion, so this guest may be deleted or may be lost. The next
   * player gets the games that were not delivered, and the guest's record too if it comes back.
   * @param {string} token
   */
  #setAside(token) {
    return Promise.all([
      this.games.keepOnlyUndelivered(token),
      this.games.handOver(token, undefined),
      this.saveToken(token, "merged"),
    ]);
  }

  /** It changes whenever the player does. */
  get #session() {
    return `${this.store.erasures} ${this.token}`;
  }

  /** @type {(session: string, error: any) => void} */
  #noteRefusal(session, error) {
    if (error === this.refusal) return;
    this.#refusal = { session, error };
    this.status.onChange();
  }
}
