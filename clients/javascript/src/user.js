// A signed-in user as the player. This file is loaded only when `openClient` is given a user.

import { ApiError, ClockApi } from "./api.js";
import { hasCode, within } from "./connection.js";
import { Player } from "./player.js";
import { sha256 } from "./sha256.js";

/**
 * @import {ConnectionStatus} from "./connection.js"
 * @import {User} from "./public.js"
 * @import {SharedStorage} from "./storage.js"
 * @import {DailySlot, Identity} from "./types.js"
 */

/** Stands for the user in saved data. The user's real token is never saved. */
const OWNER = "user";
const TOKEN_WAIT_MS = 12_000;
const REVOKE_WAIT_MS = 3000;
const LABEL_LENGTH = 16; // this much of a token is the same until its user is deleted

/** @type {(user: User, fetch?: typeof globalThis.fetch) => Identity} */
export function identityOf(user, fetch) {
  const hasId = (typeof user.id === "string" && user.id !== "") || Number.isFinite(user.id);
  if (!hasId || typeof user.getToken !== "function") {
    throw new TypeError("user needs an id and a getToken function.");
  }
  return {
    name: `user-${sha256(String(user.id)).slice(0, 32)}`,
    makePlayer: (shared, status) => new UserPlayer(shared, status, user, fetch),
  };
}

export class UserPlayer extends Player {
  isSignedOut = false;
  /** Resolves once the token has been revoked after a sign-out, or that has failed. */
  revoking = Promise.resolve();
  /** @type {Promise<string> | undefined} */
  #token;
  #label = "";
  #status;
  #user;

  /** @param {SharedStorage} shared @param {ConnectionStatus} status @param {User} user @param {typeof globalThis.fetch} [fetch] */
  constructor(shared, status, user, fetch) {
    super(shared, status);
    this.#status = status;
    this.#user = user;
    shared.onErase = () => {
      this.isSignedOut = true;
      // An API of its own, so that the request is not ended if the client is closed meanwhile.
      const api = new ClockApi(status.api.url, { fetch });
      const revoking = this.#token?.then((token) => api.deleteUserTokens({ token, attempts: 3 }));
      if (revoking) this.revoking = within(REVOKE_WAIT_MS, revoking).catch(() => {});
      this.#token = undefined;
    };
  }

  /** A user has no code to show. @returns {string | undefined} */
  get token() {
    return undefined;
  }

  /** Proves that the service knows the user, before anything is dealt on the device. */
  async signUp() {
    await this.authorize(OWNER, (token) => this.#status.api.listPlayerGames({ token }));
    return OWNER;
  }

  /** @type {<T>(owner: string | undefined, call: (token?: string) => Promise<T>) => Promise<T>} */
  async authorize(_owner, call) {
    const attempt = async () => {
      this.#token ??= this.#fetchToken();
      const token = this.#token;
      try {
        return await call(await token);
      } catch (error) {
        const isUseless = hasCode(error, "unauthorized") || hasCode(error, "no_token");
        if (isUseless && this.#token === token) this.#token = undefined;
        throw error;
      }
    };
    try {
      const answer = await attempt().catch((error) =>
        hasCode(error, "unauthorized") ? attempt() : Promise.reject(error),
      );
      this.#status.noteRefusal(OWNER);
      return answer;
    } catch (error) {
      if (hasCode(error, "signed_out")) this.#token = undefined;
      if (hasCode(error, "unauthorized"))
        this.#status.noteRefusal(OWNER, /** @type {ApiError} */ (error));
      throw error;
    }
  }

  /** A user who was deleted starts afresh, so older dailies are not delivered again. @param {DailySlot} daily */
  owes(daily) {
    return !this.get(`before ${this.#label}`)?.includes(daily.date);
  }

  /** @type {(name: string, value: unknown) => Promise<unknown>} */
  async set(name, value) {
    return this.isSignedOut || super.set(name, value);
  }

  async #fetchToken() {
    if (this.isSignedOut) {
      throw new ApiError({ status: 401, code: "signed_out", detail: "The user has signed out." });
    }
    /** @type {unknown} */
    let cause;
    const asking = (async () => this.#user.getToken())();
    const token = await within(TOKEN_WAIT_MS, asking).catch((error) => {
      cause = error;
    });
    if (typeof token !== "string" || !token) {
      const error = new ApiError(
        { status: 0, code: "no_token", detail: "getToken gave no token." },
        { cause },
      );
      this.#status.api.onAttempt(error);
      throw error;
    }
    this.#label = token.slice(0, LABEL_LENGTH);
    const slot = `before ${this.#label}`;
    if (!this.get(slot))
      await this.set(
        slot,
        this.dailies().map((daily) => daily.date),
      );
    return token;
  }
}
