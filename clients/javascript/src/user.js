// A signed-in user as the player. The user's token is kept only in memory.

import { ApiError, ClockApi } from "./api.js";
import { within } from "./connection.js";
import { Identity, signedOutError } from "./identity.js";
import { sha256 } from "./sha256.js";
import { inZone } from "./time.js";

/**
 * @import {CallOptions} from "./api.js"
 * @import {ConnectionStatus} from "./connection.js"
 * @import {User} from "./public.js"
 * @import {SharedStorage} from "./storage.js"
 */

const OWNER = "user";
const TOKEN_WAIT_MS = 12_000;
const REVOKE_WAIT_MS = 3000;
const SEND_CLOCK_USER = "If your server gives the service another id, pass it as user.clockUser.";

/** The name under which the user's data is saved. @param {User} user */
export function nameOf({ id, getToken, clockUser = id }) {
  const hasId = (typeof id === "string" && id !== "") || Number.isFinite(id);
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
  #isSignedOut = false;
  #user;

  /** @param {SharedStorage} store @param {ConnectionStatus} status @param {User} user */
  constructor(store, status, user) {
    super(store, status);
    this.#user = user;
    store.onCleared = () => this.#endSession();
  }

  get owner() {
    return this.store.get("user") && OWNER;
  }

  /** A user has a record before this device has seen them. */
  load() {
    return this.signUpIfNew();
  }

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

  async leave() {
    const revoking = this.#endSession();
    await super.leave();
    await revoking;
  }

  /** A deletion ends the user's tokens, so the record is fetched with each new token. */
  async #logIn() {
    const { id, clockUser = id } = this.#user;
    const credentials = { token: await this.#askForToken(), user: String(clockUser) };
    const player = await inZone((tz) => this.api.getPlayer(tz, credentials));
    await this.store.sync();
    if (this.#isSignedOut) throw signedOutError();
    const { deletedAt = "", tokenStarts } = this.store.get("user") ?? {};
    // Release 2.0 noted no deletions, but a user's tokens began alike until the user was deleted.
    const wasDeleted = tokenStarts && !tokenStarts.includes(credentials.token.slice(0, 16));
    const isDeleted = (player.deleted_at ?? "") > deletedAt;
    if (this.owner && (isDeleted || wasDeleted)) await this.store.erase();
    await this.store.set("user", { deletedAt: isDeleted ? player.deleted_at : deletedAt });
    await this.store.set("record", { owner: OWNER, player });
    this.#accepted = credentials;
    return credentials;
  }

  async #askForToken() {
    if (this.#isSignedOut) throw signedOutError();
    /** @type {unknown} */
    let cause;
    const asking = (async () => this.#user.getToken({ id: this.#user.id }))();
    const token = await within(TOKEN_WAIT_MS, asking).catch((error) => {
      cause = error;
    });
    if (typeof token === "string" && token) return token;
    const problem = { status: 0, code: "no_token", detail: "getToken gave no token." };
    const error = new ApiError(problem, { cause });
    this.api.onAttempt(error);
    throw error;
  }

  async #endSession() {
    const credentials = this.#credentials;
    this.#isSignedOut = true;
    this.#credentials = undefined;
    // An API of its own, so that the request is not ended if the client is closed meanwhile.
    const api = new ClockApi(this.api.url, { fetch: this.status.fetch });
    const revoking = credentials?.then((them) => api.deleteUserTokens({ ...them, attempts: 3 }));
    if (revoking) await within(REVOKE_WAIT_MS, revoking).catch(() => {});
  }
}
