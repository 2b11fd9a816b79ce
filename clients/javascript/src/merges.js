// Merging a guest into the player. A guest's games keep the guest as their owner until the service
// has answered the merge, and that answer alone decides which of them the player gets.

import { ignoring } from "./connection.js";
import { REPAIR_MS } from "./games.js";

/**
 * @import {CallOptions, ClockApi} from "./api.js"
 * @import {Parts, SavedToken} from "./types.js"
 */

/**
 * Sends every merge that has had no answer, and repeats those of the latest 60 days, since a
 * restore may have brought such a guest back.
 * @type {(parts: Parts, options?: CallOptions) => Promise<void>}
 */
export async function repeatMerges(parts, options) {
  const { api, identity, games } = parts;
  if (identity.owner) await games.changeOwner(undefined, identity.owner);
  for (const { token } of identity.guests) {
    const guest = identity.guests.find((each) => each.token === token);
    if (!guest) continue; // the player has changed meanwhile
    const isAccepted = await identity.call((credentials) =>
      askToMerge(api, guest, { ...credentials, ...options }),
    );
    await applyMergeAnswer(parts, guest, isAccepted);
  }
}

/**
 * Resolves to true if the service has the guest's record in the player's, or to false if the guest
 * has gone elsewhere. It rejects if the guest is still there, and the service would not merge them.
 * @type {(api: ClockApi, guest: SavedToken, player: CallOptions) => Promise<boolean>}
 */
export async function askToMerge(api, { token, role }, player) {
  const merge = () => api.mergePlayer(token, player);
  if (await merge().catch(ignoring("invalid_request"))) return true;
  if (role === "merged" || role === "migrated") return false;
  // The service may only have lost the guest. It will not restore one who was merged or deleted.
  const isGuestThere = await api.restorePlayer({ token }).catch(ignoring("unauthorized"));
  if (isGuestThere) return Boolean(await merge());
  // Another tab may have just restored the guest, and merged them into this same player.
  return Boolean(await merge().catch(ignoring("invalid_request")));
}

/**
 * After a refusal, the player gets only the games whose end the service never confirmed. A refusal
 * of a merge that was once accepted changes nothing, since the guest owns no game any more.
 * @type {(parts: Parts, guest: SavedToken, isAccepted: boolean) => Promise<void>}
 */
export async function applyMergeAnswer({ identity, games }, { token, role, since }, isAccepted) {
  // These changes are made in one step, so that no tap or sign-out can come between them.
  const changes = [];
  if (!isAccepted) changes.push(games.eraseDelivered(token));
  changes.push(games.handOver(token, identity.owner));
  if (role === "merged") {
    if (Date.now() - since > REPAIR_MS) changes.push(identity.forgetToken(token));
  } else if (isAccepted || role === "migrated") {
    changes.push(identity.saveToken(token, "merged"));
  } else {
    changes.push(identity.forgetToken(token)); // the guest's record is someone else's now
  }
  await Promise.all(changes);
}
