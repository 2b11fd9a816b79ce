// A signed-in user as the player. The user's token is kept only in memory.

import { ApiError, ClockApi } from "./api.js";
import { within } from "./connection.js";
import { Identity, signedOutError } from "./identity.js";
import { sha256 } from "./sha256.js";
import { inZone } from "./time.js";

/**
 * @import {CallOptions, Player} from "./api.js"
 * @import {User} from "./public.js"
 * @import {Parts} from "./types.js"
 */

const OWNER = "user";
const TOKEN_WAIT_MS = 12_000;
const REVOKE_WAIT_MS = 3000;
const SEND_CLOCK_USER = "If your server gives the service another id, pass it as user.clockUser.";

/**
 * Returns the name under which the user's data is saved.
 * @param {User} user
 */
export function nameOf({ id, getToken, clockUser = id }) {
  const hasId = typeof id === "string" ? id !== "" : Number.isFinite(id);
  if (!hasId || typeof getToken !== "function") {
    throw new TypeError("user needs an id and a getToken function.");
  }
  if (!/^[!-~]{1,512}$/.test(String(clockUser))) {
    throw new TypeError(`Clock-User is 1 to 512 visible ASCII characters. ${SEND_CLOCK_USER}`);
  }
  return `user-${sha256(String(id)).slice(0, 32)}`;
}

export class UserIdentity extends Identity {
  /** @type {Promise<CallOptions> | undefined} */
  #credentials;
  /** @type {CallOptions | undefined} */
  #accepted;
  #signedOutError = signedOutError();
  #user;

  /**
   * @param {Pick<Parts, "store" | "status" | "games">} parts
   * @param {User} user
   */
  constructor(parts, user) {
    super(parts);
    this.#user = user;
  }

  get owner() {
    return this.store.get("user") ? OWNER : undefined;
  }

  /** A user's client never takes another player. */
  get isSignedOut() {
    return this.hasSignedOut;
  }

  /** After a sign-out, the user may log in again in another tab. This client cannot deal for them. */
  get refusal() {
    return this.hasSignedOut && this.owner ? this.#signedOutError : super.refusal;
  }

  /** A user has a record before this device has seen them. */
  load() {
    return this.signUpIfNew();
  }

  /** Any call logs the user in first. */
  async signUp() {
    await this.call(async () => {});
  }

  credentials() {
    this.#credentials ??= this.#logIn().catch((error) => {
      this.#credentials = undefined;
      if (error.reason === "wrong_user") error.message += ` ${SEND_CLOCK_USER}`;
      throw error;
    });
    return this.#credentials;
  }

  /** @type {Identity["recover"]} */
  async recover(error, refused) {
    if (error.reason === "wrong_user") throw error;
    // Another request may have fetched a new token already.
    if (!refused || refused !== this.#accepted) return;
    this.#accepted = undefined;
    this.#credentials = undefined;
  }

  /** Revokes the token, if the service can be reached. */
  async endSession() {
    const loggingIn = this.#credentials;
    this.hasSignedOut = true;
    this.#credentials = undefined;
    if (!loggingIn) return;
    // It has an API of its own, so that the request goes on if the client is closed meanwhile.
    const api = new ClockApi(this.api.url, { fetch: this.status.fetch });
    const revoking = loggingIn.then((credentials) =>
      api.deleteUserTokens({ ...credentials, attempts: 3 }),
    );
    await within(REVOKE_WAIT_MS, revoking).catch(() => {});
  }

  /** A deletion ends the user's tokens, so the record is fetched with each new token. */
  async #logIn() {
    const { id, clockUser = id } = this.#user;
    const credentials = { token: await this.#askForToken(), user: String(clockUser) };
    const player = await inZone((tz) => this.api.getPlayer(tz, credentials));
    await this.store.sync();
    if (this.hasSignedOut) throw signedOutError();
    await this.#eraseWhatWasDeleted(player, credentials.token);
    await this.store.set("record", { owner: OWNER, player });
    this.#accepted = credentials;
    return credentials;
  }

  /** @type {(record: Player, token: string) => Promise<void>} */
  async #eraseWhatWasDeleted({ deleted_at = "" }, token) {
    const { deletedAt = "", tokenStarts } = this.store.get("user") ?? {};
    const isNewDeletion = deleted_at > deletedAt;
    // Release 2.0 noted no deletions. A user's tokens begin alike until the user is deleted, or is
    // lost in a restore.
    const mayBeDeleted = tokenStarts && !tokenStarts.includes(token.slice(0, 16));
    if (this.owner && isNewDeletion) await this.store.erase();
    else if (mayBeDeleted) await this.games.keepOnlyUndelivered(OWNER);
    await this.store.set("user", { deletedAt: isNewDeletion ? deleted_at : deletedAt });
  }

  async #askForToken() {
    if (this.hasSignedOut) throw signedOutError();
    /** @type {unknown} */
    let cause;
    try {
      const asking = Promise.resolve(this.#user.getToken({ id: this.#user.id }));
      const token = await within(TOKEN_WAIT_MS, asking);
      if (typeof token === "string" && token) return token;
    } catch (error) {
      cause = error;
    }
    const problem = { status: 0, code: "no_token", detail: "getToken gave no token." };
    const error = new ApiError(problem, { cause });
    this.api.onAttempt(error);
    throw error;
  }
}
