export function identityOf(user: User, fetch?: typeof globalThis.fetch): Identity;
export class UserPlayer extends Player {
    /** @param {SharedStorage} shared @param {ConnectionStatus} status @param {User} user @param {typeof globalThis.fetch} [fetch] */
    constructor(shared: SharedStorage, status: ConnectionStatus, user: User, fetch?: typeof globalThis.fetch);
    isSignedOut: boolean;
    /** Resolves once the token has been revoked after a sign-out, or that has failed. */
    revoking: Promise<void>;
    #private;
}
import type { User } from "./public.js";
import type { Identity } from "./types.js";
import { Player } from "./player.js";
import type { SharedStorage } from "./storage.js";
import type { ConnectionStatus } from "./connection.js";
