// Card faces, drawn on a 70 by 98 grid.

import { svg } from "./dom.js";

/** @type {Record<string, string>} Each fills a square from -10 to 10. */
const SUITS = {
  C: "M0-10a4.7 4.7 0 0 1 3.7 7.6A4.7 4.7 0 1 1 1 3.6Q1.3 8 4 10h-8Q-1.3 8-1 3.6A4.7 4.7 0 1 1-3.7-2.4A4.7 4.7 0 0 1 0-10Z",
  D: "M0-10Q3.5-4.5 8 0Q3.5 4.5 0 10Q-3.5 4.5-8 0Q-3.5-4.5 0-10Z",
  H: "M0 9.5C-3 5-9.5 1-9.5-4.2C-9.5-10-2-11 0-4.8C2-11 9.5-10 9.5-4.2C9.5 1 3 5 0 9.5Z",
  S: "M0-10C3-5.5 9-2.5 9 2C9 7 3 7.5 1 4Q1.3 8 4 10h-8Q-1.3 8-1 4C-3 7.5-9 7-9 2C-9-2.5-3-5.5 0-10Z",
};

/** @type {Record<string, string>} A cap for the jack, a tiara for the queen, a crown for the king. */
const HEADWEAR = {
  J: "M-11 8Q-13-5 0-5Q3-13 13-13Q11-6 6-3Q12 0 11 8ZM-12 10h24v3h-24Z",
  Q: "M-10 8L-13-4Q-7-1-5 2Q-5-5 0-9Q5-5 5 2Q7-1 13-4L10 8ZM0-15a2.3 2.3 0 1 0 .01 0ZM-10 10h20v3h-20Z",
  K: "M-11 8L-13-7L-6-1L-1.2-7V-10H-4v-2.4h2.8V-15h2.4v2.6H4V-10H1.2V-7L6-1L13-7L11 8ZM-11 10h22v3h-22Z",
};

/** @type {Record<string, [number[], number[]]>} Heights of pips in the side and middle columns. */
const PIPS = {
  2: [[], [-27, 27]],
  3: [[], [-27, 0, 27]],
  4: [[-27, 27], []],
  5: [[-27, 27], [0]],
  6: [[-27, 0, 27], []],
  7: [[-27, 0, 27], [-13.5]],
  8: [
    [-27, 0, 27],
    [-13.5, 13.5],
  ],
  9: [[-30, -10, 10, 30], [0]],
  T: [
    [-30, -10, 10, 30],
    [-20, 20],
  ],
};

/** @param {string} card Such as "TH". */
export function drawFace([rank, suit]) {
  /** @type {(x: number, y: number, size: number) => SVGElement} */
  const pip = (x, y, size) =>
    svg("path", { d: SUITS[suit], transform: `translate(${x} ${y}) scale(${size / 20})` });

  // The index sits in the strip that a fan leaves in view, and the picture clear of it.
  const squeezed = rank === "T" ? { textLength: 17, lengthAdjust: "spacingAndGlyphs" } : undefined;
  const index = svg("text", { x: 10.5, y: 21, ...squeezed }, rank === "T" ? "10" : rank);
  const picture = svg("g", { transform: "translate(43 49)" });
  if (rank in PIPS) {
    const [sides, middle] = PIPS[rank];
    picture.append(...sides.flatMap((y) => [pip(-12, y, 15), pip(12, y, 15)]));
    picture.append(...middle.map((y) => pip(0, y, 15)));
  } else if (rank in HEADWEAR) {
    picture.append(
      svg("rect", { class: "court", x: -21, y: -42, width: 42, height: 84, rx: 4 }),
      svg("path", { class: "gold", d: HEADWEAR[rank], transform: "translate(0 -15) scale(1.3)" }),
      pip(0, 21, 24),
    );
  } else {
    picture.append(pip(0, 0, 38));
  }
  const colour = "DH".includes(suit) ? "red" : "black";
  return svg(
    "svg",
    { class: `face ${colour}`, viewBox: "0 0 70 98" },
    index,
    pip(10.5, 34, 15),
    picture,
  );
}
