// The clock face and its 52 cards. It shows what it is told; CSS animates the difference.
// Lengths are hundredths of the clock's width, from its middle.

import { capitalised, cardName, html, pileName, svg } from "./dom.js";

/** @import {Move} from "../../javascript/src/api.js" */

const PILES = Array.from({ length: 13 }, (_, index) => index + 1);
const CENTRE = 13;
const RING = 40.2;
const FAN = 9; // the most from the first card of a pile to the last
const RANK_WIDTH = 2.75; // what must show of a card for its rank to be read
const RETRY_MS = 3000;

/** Loads the one SVG sheet that has every card. The service draws that sheet. */
export async function loadCards() {
  const answer = await fetch(new URL("cards.svg", import.meta.url)).catch(() => undefined);
  const sheet = answer?.ok ? await answer.text().catch(() => "") : "";
  if (!sheet) {
    setTimeout(loadCards, RETRY_MS);
    return;
  }
  const { documentElement } = new DOMParser().parseFromString(sheet, "image/svg+xml");
  document.body.append(Object.assign(html("div", "", documentElement), { hidden: true }));
}

export class Clock {
  #root;
  #hand = svg("path", {
    class: "hand",
    d: "M-.9 0L-.9-14.5L-1.7-15.5L0-19.5L1.7-15.5L.9-14.5L.9 0Z",
  });
  #handAngle = 0;
  #shown = "";
  #numerals = PILES.map(drawNumeral);
  /** In dealing order, like a deck. */
  #cards = Array.from({ length: 52 }, () =>
    html("div", "card", html("div", "sides", drawCard("back", "back"))),
  );
  #piles = PILES.map(() => html("button", "pile", html("span", "count"), html("span", "chance")));

  /**
   * @param {HTMLElement} root
   * @param {(pile: number) => void} onTap
   */
  constructor(root, onTap) {
    this.#root = root;
    const stage = /** @type {HTMLElement} */ (root.parentElement);
    const measure = () => {
      const width = Math.min(0.99 * stage.clientWidth, stage.clientHeight);
      root.style.setProperty("--u", `${width / 100}px`);
    };
    measure();
    new ResizeObserver(measure).observe(stage);
    const cards = html("div", "cards", ...this.#cards);
    cards.setAttribute("aria-hidden", "true");
    root.append(drawDial(this.#hand, this.#numerals), cards, ...this.#piles);
    for (const pile of PILES) {
      place(this.#piles[pile - 1], ...spot(pile, RING));
      this.#piles[pile - 1].onclick = () => onTap(pile);
      this.#numerals[pile - 1].onclick = () => onTap(pile);
    }
  }

  /**
   * @param {Move[]} moves Those made so far.
   * @param {{current?: number, hinted?: boolean, chances?: number[], deck?: string[]}} extras
   *   With a deck, the cards that are still face down are revealed.
   */
  show(moves, { current, hinted = false, chances, deck } = {}) {
    const shown = JSON.stringify([moves, current, hinted, chances, deck]);
    if (shown === this.#shown) return; // most changes are not to the cards
    this.#shown = shown;
    const faceDown = PILES.map((pile) => [0, 13, 26, 39].map((round) => round + pile - 1));
    /** @type {number[][]} */
    const faceUp = PILES.map(() => []);
    const names = [...(deck ?? [])];
    for (const move of moves) {
      const index = Number(faceDown[move.from_pile - 1].pop());
      faceUp[move.to_pile - 1].push(index);
      names[index] = move.card;
    }

    for (const pile of PILES) {
      const down = faceDown[pile - 1];
      const up = faceUp[pile - 1];
      const [x, y] = spot(pile, RING);
      const offsets = fanOut(down.length, up.length);
      [...down, ...up].forEach((index, order) => {
        const card = this.#cards[index];
        place(card, x + offsets[order], y);
        // The card in flight passes over all the others.
        const flying = names[index] && names[index] === moves.at(-1)?.card;
        card.style.zIndex = String(flying ? 10 : order);
        card.style.setProperty("--pile", String(pile));
        card.classList.toggle("buried", Boolean(deck) && order < down.length);
        showFace(card, names[index]);
      });
      const named = (/** @type {number[]} */ indexes) => indexes.flatMap((i) => names[i] ?? []);
      const chance = chances?.[pile - 1];
      this.#label(pile, down.length, named(down), named(up), chance);
      this.#piles[pile - 1].classList.toggle("hinted", hinted && pile === current);
      this.#numerals[pile - 1].classList.toggle("current", pile === current);
    }
    this.#point(current);
    this.#root.classList.toggle("revealed", Boolean(deck));
    this.#root.classList.toggle("won", moves.length === 52);
  }

  /** @type {(pile: number, count: number, buried: string[], up: string[], chance?: number) => void} */
  #label(pile, count, buried, up, chance) {
    const button = this.#piles[pile - 1];
    const percent = chance ? asPercentage(chance) : "out";
    button.children[0].textContent = count ? String(count) : "";
    button.children[1].textContent = chance === undefined ? "" : percent;
    button.setAttribute("aria-disabled", String(chance === 0));
    const facts = [
      [`${count} face down`, ...buried.map(cardName)].join(", "),
      up.length ? `face up: ${up.map(cardName).join(", ")}` : "",
      chance === undefined ? "" : `chance: ${percent}`,
    ];
    button.setAttribute(
      "aria-label",
      `${capitalised(pileName(pile))}: ${facts.filter(Boolean).join("; ")}`,
    );
  }

  /** @param {number} [pile] */
  #point(pile) {
    const onHour = pile !== undefined && pile !== CENTRE;
    // The angle is allowed to wind past 360, so that the hand always takes the short way.
    if (onHour) {
      const ahead = (pile * 30 - this.#handAngle) % 360;
      this.#handAngle += ((ahead + 540) % 360) - 180;
    }
    this.#hand.style.transform = `rotate(${this.#handAngle}deg) scale(${onHour ? 1 : 0.3})`;
  }
}

/**
 * A chance that rounds to under 10% keeps one decimal.
 * @param {number} chance
 */
function asPercentage(chance) {
  const decimals = chance < 0.0995 ? 1 : 0;
  return `${(chance * 100).toFixed(decimals)}%`;
}

/** @type {(pile: number, radius: number) => [number, number]} */
function spot(pile, radius) {
  const angle = (pile * Math.PI) / 6;
  return pile === CENTRE ? [0, 0] : [radius * Math.sin(angle), -radius * Math.cos(angle)];
}

/**
 * Returns each card's offset in a pile. In a pile of five, the face-down cards lie closer.
 * @type {(down: number, up: number) => number[]}
 */
function fanOut(down, up) {
  const count = down + up;
  const gap = count < 5 ? RANK_WIDTH : (FAN - RANK_WIDTH * (up - 1)) / down;
  const offsets = Array.from(
    { length: count },
    (_, n) => gap * Math.min(n, down) + RANK_WIDTH * Math.max(0, n - down),
  );
  return offsets.map((offset) => offset - offsets[count - 1] / 2);
}

/**
 * Chromium's automatic dark mode takes a small SVG for an icon, and turns its black suits white,
 * whatever `color-scheme` says. So the SVG is ten times the card's size, and the side crops it.
 * @param {string} card Such as "TH", or "back".
 * @param {"face" | "back"} side
 */
function drawCard(card, side) {
  const picture = svg("svg", { viewBox: "0 0 700 980" }, svg("use", { href: `#card-${card}` }));
  return html("div", side, picture);
}

/** @type {(element: HTMLElement, x: number, y: number) => void} */
function place(element, x, y) {
  element.style.translate = [x, y].map((n) => `calc(${n.toFixed(2)} * var(--u))`).join(" ");
}

/** @type {(card: HTMLElement, name?: string) => void} */
function showFace(card, name) {
  card.classList.toggle("up", Boolean(name));
  // An old face stays, so that it can be seen turning back over.
  if (!name || card.dataset.card === name) return;
  card.dataset.card = name;
  card.querySelector(".face")?.remove();
  card.children[0].append(drawCard(name, "face"));
}

/** @param {number} pile */
function drawNumeral(pile) {
  const [x, y] = pile === CENTRE ? [0, 11.5] : spot(pile, 22.1);
  const kind = pile === CENTRE ? "numeral kings" : "numeral";
  const name = pile === CENTRE ? "KINGS" : String(pile);
  const target = svg("circle", { cx: x, cy: y, r: 5.5, fill: "transparent" }); // for a finger
  return svg("g", { class: kind }, target, svg("text", { x, y }, name));
}

/** @type {(hand: SVGElement, numerals: SVGElement[]) => SVGElement} */
function drawDial(hand, numerals) {
  const ticks = Array.from({ length: 60 }, (_, minute) =>
    svg("path", {
      d: minute % 5 ? "M0-26.3v.7" : "M0-26.3v1.3",
      transform: `rotate(${minute * 6})`,
    }),
  );
  return svg(
    "svg",
    { class: "dial", viewBox: "-50 -50 100 100", "aria-hidden": "true" },
    svg("circle", { class: "track", r: RING }),
    svg("circle", { class: "plate", r: 27.2 }),
    svg("g", { class: "ticks" }, ...ticks),
    hand,
    ...numerals,
  );
}
