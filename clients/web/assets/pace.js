// At the end of a game, "Play again" takes the place of "Turn card". It takes no press until the
// player has broken their rhythm, so that a player at any steady pace sees the result.

import { changed } from "./device.js";

const SHORTEST_WAIT_MS = 800;
const PRESSES_KEPT = 4;

/**
 * When the button was last pressed, oldest first.
 * @type {number[]}
 */
let presses = [];
/**
 * This timer runs until the taps have stopped.
 * @type {ReturnType<typeof setTimeout> | undefined}
 */
let timer;

export const isStillTapping = () => timer !== undefined;

/** Call it for a press of "Turn card", or of a button that has taken its place. */
export function notePress() {
  presses = [...presses, performance.now()].slice(-PRESSES_KEPT);
  waitFor(Math.max(SHORTEST_WAIT_MS, 2 * usualGapMs()));
}

/** A player who taps the piles is in no danger of pressing a button by habit. */
export function noteTapOnPile() {
  presses = [];
  waitFor(SHORTEST_WAIT_MS);
}

/** It is the median, so that one pause to think is not taken for the player's pace. */
function usualGapMs() {
  const gaps = presses.slice(1).map((time, index) => time - presses[index]);
  gaps.sort((a, b) => a - b);
  return gaps[Math.floor((gaps.length - 1) / 2)] ?? 0;
}

/** @param {number} ms */
function waitFor(ms) {
  clearTimeout(timer);
  timer = setTimeout(() => {
    timer = undefined;
    changed();
  }, ms);
}
