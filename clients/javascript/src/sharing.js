// Getting the words and the picture of a game, which only the service can make.

import { ignoring } from "./connection.js";

/**
 * @import {Share} from "./api.js"
 * @import {SyncLoop} from "./sync.js"
 * @import {Parts, State} from "./types.js"
 * @import {Waiting} from "./waiting.js"
 */

/** @type {(parts: Parts, loop: SyncLoop, waiting: Waiting, state: State) => Promise<Share>} */
export async function share({ api, games }, loop, waiting, state) {
  const latest = () => games.get(state.id) ?? state;

  async function ask() {
    await waiting.forDelivery(state.id);
    // The loop does not deal a game that has no tap.
    if (latest().served.status === "undealt") await loop.deal(state.id);
    const asked = latest();
    return api.share(asked.served.game.id).catch((error) => loop.noteIfMissing(asked, error));
  }

  let shared = await ask().catch(ignoring("game_not_found"));
  shared ??= await ask(); // this time the game is dealt again first
  // Older React Native resolves a path wrongly with `new URL`.
  const origin = api.url.match(/^(\w+:)?\/\/[^/]*/)?.[0] ?? "";
  const picture = origin + shared.picture;
  return { ...shared, picture, ...(shared.replay && { replay: origin + shared.replay }) };
}
