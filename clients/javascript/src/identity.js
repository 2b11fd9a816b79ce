// Who plays on this device, and what the device does when the service refuses their token.

import { ApiError } from "./api.js";
import { hasCode } from "./connection.js";

/**
 * @import {CallOptions, Player} from "./api.js"
 * @import {ConnectionStatus} from "./connection.js"
 * @import {SharedStorage} from "./storage.js"
 * @import {SavedToken} from "./types.js"
 */

export const signedOutError = () =>
  new ApiError({ status: 401, code: "signed_out", detail: "The player has left this device." });

/** A guest. A signed-in user differs in the methods that user.js replaces. */
export class Identity {
  /** Called when a 401 has been mended, since the service may have lost other data too. */
  onRecover = () => {};
  /** @type {Promise<void> | undefined} */
  #signingUp;
  /** @type {{session: string, error?: ApiError} | undefined} */
  #refusal;

  /** @param {SharedStorage} store @param {ConnectionStatus} status */
  constructor(store, status) {
    this.store = store;
    this.status = status;
    this.api = status.api;
  }

  /** @returns {SavedToken[]} Oldest first. */
  get tokens() {
    const names = [...this.store.values.keys()].filter((name) => name.startsWith("token-"));
    const tokens = names.sort().map((name) => this.store.get(name));
    return tokens.sort((a, b) => a.since - b.since);
  }

  /** @returns {string | undefined} */
  get token() {
    return this.tokens.find(({ role }) => role === "own" || role === "migrated")?.token;
  }

  /** Whom the device's games count for. There is nobody until the service has been reached. */
  get owner() {
    return this.token;
  }

  /** @returns {Player | undefined} */
  get record() {
    const saved = this.store.get("record");
    return saved?.owner === this.owner ? saved?.player : undefined;
  }

  /** The 401 that the player's games are waiting on. */
  get refusal() {
    return this.#refusal?.session === this.#session ? this.#refusal.error : undefined;
  }

  /** @type {(token: string, role: SavedToken["role"], since?: number) => Promise<unknown>} */
  saveToken(token, role, since = Date.now()) {
    return this.store.set(`token-${token}`, { token, role, since });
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
    if (!this.token) await this.saveToken(token, "own"); // another tab may have been quicker
  }

  /**
   * Makes a request as the player. It rejects with `signed_out` if that player leaves meanwhile.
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
        const second = await attempt();
        this.onRecover();
        return second;
      });
      const saved = this.store.get(`token-${this.token}`);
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
    return { token: this.token };
  }

  /** @type {(error: ApiError, refused?: CallOptions) => Promise<void>} Resolves if a retry may work. */
  async recover(error, { token = "" } = {}) {
    if (error.reason === "deleted") {
      await this.store.erase();
      return this.#noteRefusal(this.#session, error); // so that a front end can tell the player
    }
    if (error.reason !== "unknown") throw error;
    if (this.store.get(`token-${token}`)?.role === "migrated") {
      // An earlier release may have deleted this player. If it comes back, it is merged.
      await this.saveToken(token, "merged");
      throw error;
    }
    await this.api.restorePlayer({ token });
    await this.store.set("lostAt", Date.now());
  }

  /** Erases the player from the device. */
  async leave() {
    await this.store.erase();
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
