// Small helpers for the page: elements, and then words. Text only ever goes in as text.

import { shifted } from "./library.js";

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLInputElement} */ (document.getElementById(id));
}

export const mainButton = () => byId(byId("turn").hidden ? "next" : "turn");

/**
 * What was last written to each element or attribute.
 * @type {Map<string, string>}
 */
const written = new Map();

/**
 * Writing the same words again would make a screen reader repeat them, and would undo a browser's
 * translation. The element itself cannot say what was written, since a translation changes it.
 * @type {(place: string, text: string) => boolean}
 */
function isNewText(place, text) {
  const isNew = written.get(place) !== text;
  written.set(place, text);
  return isNew;
}

/** @type {(id: string, text: string | number) => void} */
export function write(id, text) {
  if (isNewText(id, String(text))) byId(id).textContent = String(text);
}

/** @type {(id: string, name: string, text: string) => void} */
export function writeAttribute(id, name, text) {
  if (isNewText(`${id} ${name}`, text)) byId(id).setAttribute(name, text);
}

/** @type {(tag: string, className?: string, ...children: (Node | string)[]) => HTMLElement} */
export function html(tag, className = "", ...children) {
  const element = Object.assign(document.createElement(tag), { className });
  element.append(...children);
  return element;
}

/**
 * @type {(tag: string, attributes: Record<string, string | number>,
 *   ...children: (Node | string)[]) => SVGElement}
 */
export function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/**
 * If drawing takes away the control that has the focus, the focus goes nearby.
 * @param {() => void} draw
 */
export function keepingFocus(draw) {
  const focused = document.activeElement;
  draw();
  // Not by measuring the control, which would lay out the page once for each drawing.
  if (!focused) return;
  const isStillShown = focused.isConnected && !focused.closest("[hidden]");
  if (isStillShown) return;
  const dialog = document.querySelector("dialog[open]");
  const buttons = dialog ? [...dialog.querySelectorAll("button")] : [mainButton()];
  const remade = buttons.find(
    (each) => each.textContent === focused.textContent && each.offsetParent,
  );
  (remade ?? buttons[0]).focus({ preventScroll: true });
}

/**
 * Resolves to false if the browser does not allow the copy.
 * @type {(text: string) => Promise<boolean>}
 */
export async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    return false;
  }
}

/** @import {Summary} from "../../javascript/src/api.js" */

/** @type {Record<string, string>} */
const RANKS = { A: "ace", T: "10", J: "jack", Q: "queen", K: "king" };
/** @type {Record<string, string>} */
const SUITS = { C: "clubs", D: "diamonds", H: "hearts", S: "spades" };
/** @type {Record<string, string>} */
const MODES = { random: "Classic shuffle", winnable: "Winnable deal", daily: "Daily Challenge" };

/** @param {string} card */
export function cardName([rank, suit]) {
  return `${RANKS[rank] ?? rank} of ${SUITS[suit]}`;
}

/** @param {number} pile */
export function pileName(pile) {
  return pile === 13 ? "the centre" : `${pile} o’clock`;
}

/** @type {(game: Summary, now: number) => string} */
export function gameName({ mode, date }, now) {
  const name = MODES[mode] ?? "Set deal";
  if (!date) return name;
  const year = date.startsWith(String(new Date(now).getFullYear())) ? undefined : "numeric";
  return `${name}, ${dateName(date, { day: "numeric", month: "short", year })}`;
}

/** @type {(date: string, parts: Intl.DateTimeFormatOptions) => string} */
export function dateName(date, parts) {
  return new Date(date).toLocaleDateString("en-GB", { ...parts, timeZone: "UTC" });
}

/** @param {number} ms */
export function stopwatch(ms) {
  const seconds = Math.floor(ms / 1000);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

/**
 * Describes a time within the next day, such as "01:00 tomorrow".
 * @type {(time: number, now: number) => string}
 */
export function timeOfDay(time, now) {
  const then = new Date(time);
  const hour = then.toTimeString().slice(0, 5);
  return then.getDate() === new Date(now).getDate() ? hour : `${hour} tomorrow`;
}

/** @param {number} now */
export function nextDaily(now) {
  const minutes = Math.ceil((new Date(now).setHours(24, 0, 0, 0) - now) / 60_000);
  if (minutes < 60) return `next in ${counted(minutes, "minute")}`;
  return `next in ${counted(Math.round(minutes / 60), "hour")}`;
}

/** @type {(date: string, today: string) => string} */
export function dailyName(date, today) {
  if (date === today) return "today’s daily";
  if (date === shifted(today, -1)) return "yesterday’s daily";
  return `the daily of ${dateName(date, { day: "numeric", month: "short" })}`;
}

/** @type {(count: number, noun: string) => string} */
export function counted(count, noun) {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {string} text */
export function capitalised(text) {
  return text[0].toUpperCase() + text.slice(1);
}
