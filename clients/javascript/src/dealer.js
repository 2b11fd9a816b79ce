// Getting a game to play: from the service if it answers in time, and otherwise from the device.

import { ApiError, closedError, newKey } from "./api.js";
import { ignoring, isOutage, within } from "./connection.js";
import { dailyDeal, readDeal, requireOpen } from "./rules.js";
import {
  applyServerGame,
  dealtByService,
  dealtHere,
  isFinished,
  isWaiting,
  markMissing,
} from "./state.js";
import { dateIn, inZone, shifted } from "./time.js";

/**
 * @import {CallOptions, Day, Deal, Game, Summary} from "./api.js"
 * @import {SyncLoop} from "./sync.js"
 * @import {Parts, State} from "./types.js"
 */

const DEAL_WAIT_MS = 2000;
const UPCOMING = { upcoming: true };

/** @type {(parts: Parts, loop: SyncLoop, asked: Deal, title?: string) => Promise<State>} */
export async function newGame(parts, loop, asked, title) {
  const { api, identity, time } = parts;
  const game = await askToDeal(
    parts,
    (options) => api.createGame(asked, UPCOMING, options),
    (late) => loop.requestDeletion(late.id), // it would stay in the player's list, unplayed
  );
  const about = { owner: identity.owner, title };
  if (game) {
    const deck = asked.deck ? readDeal(asked, "") : undefined;
    return dealtByService({ ...about, ...aboutOwn(game) }, game, deck);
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

  const yesterdays = day.resume ? games.findDaily(shifted(date, -1)) : undefined;
  if (yesterdays && !isFinished(yesterdays)) {
    // The service's answer stands, unless the service has yet to hear of yesterday's game.
    if (!game || isWaiting(yesterdays)) return yesterdays;
  }

  const saved = games.findDaily(date);
  if (saved) return withAnswer(saved, game);
  // Every tab gives a date the same id, so that two tabs cannot make two plays of it.
  const about = { id: `daily-${date}`, owner: identity.owner, counts: true };
  if (game) return dealtByService(about, game);
  return dealtHere(about, dailyDeal(date), date, time.now());
}

/**
 * Fetches a game that is not saved, or is gone.
 * @type {(parts: Parts, id: string) => Promise<State | undefined>}
 */
export async function fetchGame(parts, id) {
  const { api, identity, games } = parts;
  const gameId = games.find(id)?.served.game.id ?? id;
  const game = await api.getGame(gameId, UPCOMING).catch(ignoring("game_not_found"));
  if (!game) return undefined;
  const isOwn = await isPlayersGame(parts, game);
  const saved = games.find(game.id);
  if (saved) return applyServerGame(saved, game);
  // Someone else's game can be played by its id, but must never be added to this player's record.
  const about = isOwn ? aboutOwn(game) : { id: game.id, counts: false, isUnsafeToDeal: true };
  return dealtByService({ ...about, owner: identity.owner }, game);
}

/**
 * Resolves to nothing if the service cannot say.
 * @type {(parts: Parts) => Promise<Summary[] | undefined>}
 */
export async function listGames({ api, status, identity }) {
  if (status.isOutOfReach) return undefined;
  await identity.load().catch(ignoringOutageOr401);
  if (!identity.owner) return undefined;
  const listing = identity.call((credentials) => api.listPlayerGames(credentials));
  const listed = await listing.catch(ignoringOutageOr401);
  return listed?.games;
}

/**
 * Resolves to nothing if the device must deal the game itself.
 * @param {Parts} parts
 * @param {(options: CallOptions) => Promise<Game>} deal
 * @param {(game: Game) => void} [onLate] Called if the service deals after the device has given up.
 * @returns {Promise<Game | undefined>}
 */
async function askToDeal(parts, deal, onLate) {
  const { status, store, identity } = parts;
  if (status.isClosed) throw closedError();
  await identity.signUpIfNew();
  if (status.isOutOfReach) return undefined;
  const { erasures } = store;
  let isLate = false;
  const asking = identity.call((credentials) =>
    deal({ ...credentials, isCancelled: () => isLate }),
  );
  const game = await within(DEAL_WAIT_MS, asking).catch(ignoringOutageOr401);
  if (game) return game;
  isLate = true;
  asking.then(onLate).catch(() => {});
  const isSamePlayer = identity.owner && erasures === store.erasures;
  return isSamePlayer ? undefined : askToDeal(parts, deal, onLate);
}

/**
 * Brings a saved daily up to date with the service's game of that date, if an answer came.
 * @type {(saved: State, game: Game | undefined) => State}
 */
function withAnswer(saved, game) {
  const { status } = saved.served;
  if (status === "undealt") return saved;
  if (status === "dealt" && !game) return saved;
  if (game?.id === saved.served.game.id) return applyServerGame(saved, game);
  return markMissing(saved); // the service's new game must be told when the device dealt it
}

/** @type {(parts: Parts, game: Game) => Promise<boolean>} */
async function isPlayersGame({ api, identity }, game) {
  await identity.load();
  if (!identity.owner) return false;
  const listing = identity.call((credentials) => api.listPlayerGames(credentials));
  const listed = await listing.catch(ignoring("unauthorized"));
  return Boolean(listed?.games.some((each) => each.id === game.id));
}

/** @type {(day: Day, now: number) => string} */
function dateHere({ date, tz }, now) {
  const today = dateIn(now, tz);
  return requireOpen(date ?? today, now);
}

/**
 * A game that test mode has rigged would count again each time that it was dealt.
 * @param {Game} game
 */
function aboutOwn({ id, counts = false, rigged }) {
  return rigged ? { id, counts: false, isUnsafeToDeal: true } : { id, counts };
}

/**
 * Play goes on through an outage, and through trouble with the token.
 * @param {unknown} error
 */
function ignoringOutageOr401(error) {
  const isAboutToken = error instanceof ApiError && error.status === 401;
  if (!isOutage(error) && !isAboutToken) throw error;
  return undefined;
}
