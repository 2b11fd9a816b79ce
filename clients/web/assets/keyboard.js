// The keys. Each presses the control that names it in aria-keyshortcuts, or guesses a pile.

import { setting } from "./device.js";
import { mainButton } from "./dom.js";
import { noteTapOnPile } from "./pace.js";
import { turn } from "./table.js";

const RANK_KEYS = "1234567890jqk";
const PRESSABLE = "button, input, summary";

/**
 * A control that has the focus only because it was clicked.
 * @type {Element | null | undefined}
 */
let clicked;

export function listenToKeys() {
  addEventListener("keydown", onKey);
  addEventListener("pointerdown", ({ target }) => {
    if (!isOutsideDialogs(target)) return;
    const control = target.closest("label")?.control ?? target.closest(PRESSABLE);
    if (control) clicked = control;
  });
  // The Tab key or a screen reader has moved the focus.
  addEventListener("focusin", ({ target }) => {
    if (isOutsideDialogs(target) && target !== clicked) clicked = null;
  });
}

/** @type {(target: EventTarget | null) => target is Element} */
const isOutsideDialogs = (target) => target instanceof Element && !target.closest("dialog");

/** @param {KeyboardEvent} event */
function onKey(event) {
  const hasModifier = event.ctrlKey || event.metaKey || event.altKey;
  const isCharacter = event.key.length === 1;
  if (hasModifier || !isCharacter || document.querySelector("dialog[open]")) return;
  const key = keyOf(event);
  if (key === " " && event.target instanceof Element && event.target.matches(PRESSABLE)) {
    if (event.target !== clicked) return; // then Space presses that control
    mainButton().focus({ preventScroll: true });
  }
  const name = CSS.escape(key === " " ? "Space" : key);
  const control = document.querySelector(`[aria-keyshortcuts~="${name}" i]:not([hidden])`);
  const pile = RANK_KEYS.indexOf(key === "a" ? "1" : key) + 1;
  if (control || pile || key === " ") event.preventDefault();
  if (event.repeat) return;
  if (control instanceof HTMLElement) {
    control.click();
  } else if (pile && setting("guessing")) {
    noteTapOnPile();
    turn(pile);
  }
}

/**
 * A key that types no Latin letter or digit stands for the one in its place on an English keyboard.
 * A Russian keyboard has no T, and a French one types its digits only with Shift.
 * @param {KeyboardEvent} event
 */
function keyOf({ key, code }) {
  if (/^[a-z0-9 ?]$/i.test(key)) return key.toLowerCase();
  const englishKey = code.match(/^(?:Key|Digit)(.)$/)?.[1];
  return englishKey?.toLowerCase() ?? key;
}
