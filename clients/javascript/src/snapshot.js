// What a front end sees of the client at one moment. public.ts describes each field.

import { isOpen } from "./rules.js";
import { isFinished, isUndelivered } from "./state.js";
import { streakOf } from "./streak.js";
import { dateIn } from "./time.js";

/**
 * @import {ClientState} from "./public.js"
 * @import {SyncLoop} from "./sync.js"
 * @import {Parts, State} from "./types.js"
 * @import {Waiting} from "./waiting.js"
 */

/**
 * Whatever has not changed stays the same object, since frameworks compare by identity.
 * @type {(parts: Parts, loop: SyncLoop, waiting: Waiting, before?: ClientState) => ClientState}
 */
export function snapshot({ identity, status, store, time, games }, loop, waiting, before) {
  const { token, record } = identity;
  const gameRefusals = loop.open().map((state) => loop.refusalOf(state));
  const refusal = identity.refusal ?? gameRefusals.find(Boolean);
  const errors = [status.failure, refusal, identity.lastGuestsError];
  const now = time.now();
  const date = dateIn(now);
  const streak = streakOf(record?.daily, openDailies(games.ofPlayer(), now), date, now);
  const isSameStreak = before && JSON.stringify(streak) === JSON.stringify(before.streak);
  /** @type {ClientState} */
  const next = {
    token,
    record,
    today: time.today,
    date,
    streak: isSameStreak ? before.streak : streak,
    connection: refusal && identity.owner ? "lost" : status.connection,
    error: errors.find(Boolean),
    storageTrouble: store.trouble,
    undelivered: games.ofPlayer().filter(isUndelivered).length,
    waiting: waiting.count,
    signedOut: identity.isSignedOut,
  };
  const fields = /** @type {(keyof ClientState)[]} */ (Object.keys(next));
  const isUnchanged = before && fields.every((field) => next[field] === before[field]);
  return isUnchanged ? before : next;
}

/**
 * @param {State[]} states
 * @param {number} now
 */
function openDailies(states, now) {
  return states.flatMap((state) => {
    const { date, on_time } = state.served.game;
    if (!state.counts || !date || !isOpen(date, now)) return [];
    return [{ date, isOnTime: Boolean(on_time), isFinished: isFinished(state) }];
  });
}
