// Getting a game to play: from the service if it answers in time, and otherwise from the device.

import { closedError, newKey } from "./api.js";
import { ignoring, isOutage, within } from "./connection.js";
import { dailyDeal, readDeal, requireOpen } from "./rules.js";
import { dealtByService, dealtHere, heard, isFinished, needsDelivery, undealt } from "./state.js";
import { dateIn, inZone, shifted } from "./time.js";

/**
 * @import {CallOptions, Day, Deal, Game, Summary} from "./api.js"
 * @import {Parts, State} from "./types.js"
 */

const DEAL_WAIT_MS = 2000;
const UPCOMING = { upcoming: true };

/** @type {(parts: Parts, asked: Deal, title?: string) => Promise<State>} */
export async function newGame(parts, asked, title) {
  const { api, identity, time } = parts;
  const game = await askToDeal(parts, (options) => api.createGame(asked, UPCOMING, options));
  const about = { owner: identity.owner, title };
  if (game) {
    const deck = asked.deck ? readDeal(asked, "") : undefined;
    return dealtByService({ ...about, id: game.id, counts: counts(game) }, game, deck);
  }
  const deal = readDeal(asked, newKey());
  const isByChance = Boolean(deal.mode) && !asked.seed;
  const id = `local-${newKey()}`;
  return dealtHere({ ...about, id, counts: isByChance }, deal, undefined, time.now());
}

/** @type {(parts: Parts, day: Day) => Promise<State>} */
export async function daily(parts, day) {
  const { api, identity, time, games } = parts;
  const game = await askToDeal(parts, (options) =>
    inZone((tz) => api.createDailyGame({ ...day, tz }, UPCOMING, options), day.tz),
  );
  const date = game?.date ?? dateHere(day, time.now());
  const begun = day.resume && games.findDaily(shifted(date, -1));
  // The service's answer stands, unless the service has yet to hear of yesterday's game.
  if (begun && !isFinished(begun) && (!game || needsDelivery(begun))) return begun;

  const saved = games.findDaily(date);
  // Every tab gives a date the same id, so that two tabs cannot make two plays of it.
  const about = { id: `daily-${date}`, owner: identity.owner, counts: true };
  if (!saved && game) return dealtByService(about, game);
  if (!saved) return dealtHere(about, dailyDeal(date), date, time.now());
  const { status, game: served } = saved.served;
  if (status === "undealt" || (status === "dealt" && !game)) return saved;
  // Any other game of that date must be told when the device dealt it.
  return game?.id === served.id ? heard(saved, game) : undealt(saved);
}

/** @type {(parts: Parts, id: string) => Promise<State | undefined>} A game that is not saved, or is gone. */
export async function fetchGame(parts, id) {
  const { api, identity, games } = parts;
  const gameId = games.find(id)?.served.game.id ?? id;
  const game = await api.getGame(gameId, UPCOMING).catch(ignoring("game_not_found"));
  if (!game) return undefined;
  // Someone else's game can be played by its id, but must never be added to this player's record.
  await identity.load();
  const listing = identity.owner ? identity.call((them) => api.listPlayerGames(them)) : undefined;
  const listed = await listing?.catch(ignoring("unauthorized"));
  const isOwn = Boolean(listed?.games.some((each) => each.id === game.id));
  const saved = games.find(game.id);
  if (saved) return heard(saved, game);
  const about = { id: game.id, owner: identity.owner, counts: isOwn && counts(game) };
  return dealtByService(about, game);
}

/** @type {(parts: Parts) => Promise<Summary[] | undefined>} Nothing if the service cannot say. */
export async function listGames({ api, status, identity }) {
  if (status.isOutOfReach) return undefined;
  await identity.load().catch(unlessPassing);
  if (!identity.owner) return undefined;
  const listed = await identity.call((them) => api.listPlayerGames(them)).catch(unlessPassing);
  return listed?.games;
}

/**
 * Resolves to nothing if the device must deal the game itself.
 * @type {(parts: Parts, deal: (options: CallOptions) => Promise<Game>) => Promise<Game | undefined>}
 */
async function askToDeal(parts, deal) {
  const { api, status, store, identity } = parts;
  if (status.isClosed) throw closedError();
  await identity.signUpIfNew();
  if (status.isOutOfReach) return undefined;
  const { erasures } = store;
  let isLate = false;
  const asking = identity.call((them) => deal({ ...them, isCancelled: () => isLate }));
  const game = await within(DEAL_WAIT_MS, asking).catch(unlessPassing);
  if (game) return game;
  isLate = true;
  // A late game would stay in the player's list, unplayed. A late daily is the same game.
  asking.then((late) => (late.date ? undefined : api.deleteGame(late.id))).catch(() => {});
  const isSamePlayer = identity.owner && erasures === store.erasures;
  return isSamePlayer ? undefined : askToDeal(parts, deal);
}

/** @type {(day: Day, now: number) => string} */
function dateHere({ date, tz }, now) {
  const today = dateIn(now, tz);
  return requireOpen(date ?? today, now);
}

/** @type {(game: Game) => boolean} A rigged game would count again each time that it was dealt. */
const counts = (game) => Boolean(game.counts) && !game.rigged;

/** Play goes on through an outage, and through trouble with the token. @param {any} error */
function unlessPassing(error) {
  if (!isOutage(error) && error.status !== 401) throw error;
  return undefined;
}
