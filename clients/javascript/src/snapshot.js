// What a front end sees of the client at one moment. public.ts describes each field.

import { isOpen } from "./rules.js";
import { isFinished } from "./state.js";
import { streakOf } from "./streak.js";
import { dateIn } from "./time.js";

/**
 * @import {Delivery} from "./delivery.js"
 * @import {ClientState} from "./public.js"
 * @import {Parts, State} from "./types.js"
 */

/**
 * Whatever has not changed stays the same object, since frameworks compare by identity.
 * @type {(parts: Parts, delivery: Delivery, before?: ClientState) => ClientState}
 */
export function snapshot({ identity, status, store, time, games }, delivery, before) {
  const { token, record } = identity;
  const { refusal } = delivery;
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
    error: status.failure ?? refusal,
    storageTrouble: store.trouble,
    undelivered: delivery.waiting().filter(hasUndeliveredResult).length,
  };
  const fields = /** @type {(keyof ClientState)[]} */ (Object.keys(next));
  return before && fields.every((field) => next[field] === before[field]) ? before : next;
}

/** @param {State[]} states @param {number} now */
function openDailies(states, now) {
  return states.flatMap((state) => {
    const { date, on_time } = state.served.game;
    const counts = state.counts && date && isOpen(date, now);
    return counts ? { date, isOnTime: Boolean(on_time), isFinished: isFinished(state) } : [];
  });
}

/** @param {State} state */
const hasUndeliveredResult = (state) =>
  isFinished(state) && state.served.game.furthest < state.copy.furthest;
