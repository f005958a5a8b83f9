/** A seven-segment display. Each segment glows as brightly as its value. */

import { svg } from "../shell/dom.js";

const [ARM, HALF] = [26, 6]; // half of a segment's length, and of its thickness

/** @type {[x: number, y: number, turn: number][]} a to g */
export const SEGMENT_PLACES = [
  [0, -56, 0],
  [28, -28, 90],
  [28, 28, 90],
  [0, 56, 0],
  [-28, 28, 90],
  [-28, -28, 90],
  [0, 0, 0],
];

export class SevenSegment {
  #lamps = shapes("lamp");
  element = svg(
    "svg",
    { class: "seven-segment", viewBox: "-56 -76 112 152", role: "img", "aria-label": "Display" },
    svg("g", { transform: "skewX(-5)" }, ...shapes("socket"), ...this.#lamps),
  );

  /**
   * @param {number[]} values from 0 to 1, for the segments a to g
   * @param {string} symbol what they spell, or "?"
   */
  show(values, symbol) {
    for (const [i, lamp] of this.#lamps.entries()) lamp.setAttribute("opacity", `${values[i]}`);
    this.element.ariaLabel = `The display shows ${symbol === "?" ? "no digit" : symbol}`;
  }
}

/** @param {string} kind */
function shapes(kind) {
  const side = ARM - HALF;
  const points = `${-ARM},0 ${-side},${-HALF} ${side},${-HALF} ${ARM},0 ${side},${HALF} ${-side},${HALF}`;
  return SEGMENT_PLACES.map(([x, y, turn]) =>
    svg("polygon", { class: kind, points, transform: `translate(${x} ${y}) rotate(${turn})` }),
  );
}
