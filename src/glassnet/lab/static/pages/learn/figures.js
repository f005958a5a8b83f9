/** The pictures on printed pages. */

import { h, svg } from "../../shell/dom.js";
import { pictureCanvas } from "../../views/pictures.js";
import { SEGMENT_PLACES, SevenSegment } from "../../views/segments.js";
import { Trace } from "../gestures/drawing.js";
import { CASES, fire, plane } from "./logic.js";
import { numeral, word } from "./text.js";
import { valley } from "./valley.js";

/** @import { Pictures } from "../../views/types.js" */
/** @import { Wiring } from "./course.js" */
/** @import { Reading } from "../gestures/sensor.js" */
/** @typedef {{pictures: Pictures, framed: number[]} | {recordings: [string, Reading[]][]}} Tiles */

/**
 * @param {string} name
 * @param {Tiles | undefined} tiles for a figure that comes from a model
 * @param {boolean} isAnswered
 */
export function figureOf(name, tiles, isAnswered) {
  if (tiles && "recordings" in tiles) {
    const traces = tiles.recordings.map(([label, readings], i, { length }) => {
      const caption = i < length / 2 ? label : isAnswered && h("i", {}, label);
      return h("figure", {}, new Trace("", readings).element, h("figcaption", {}, caption));
    });
    return h("div", { class: "traces" }, ...traces);
  }
  if (tiles) {
    const canvases = Array.from({ length: tiles.pictures.count }, (_, i) =>
      pictureCanvas(tiles.pictures, i),
    );
    for (const i of isAnswered ? tiles.framed : []) canvases[i].classList.add("framed");
    return h("div", { class: `tiles ${name}` }, ...canvases);
  }
  if (isAnswered) return null; // the others are there to be drawn on
  if (name === "cost") return valley([]);
  if (name === "plane") {
    const squares = ["0001", "0110"].map((wanted) => plane(null, wanted, word("plane")));
    return h("div", { class: "squares" }, ...squares);
  }
  const { element } = new SevenSegment();
  const letters = SEGMENT_PLACES.map(([x, y], i) => svg("text", { x, y: y + 3.5 }, "abcdefg"[i]));
  element.firstElementChild?.append(...letters);
  return element;
}

/**
 * A truth table, with what the learner must work out in brackets.
 * @param {Wiring} wiring
 */
export function wiringTable(wiring) {
  const names = wiring.length > 1 ? ["first", "second", "output"] : ["total", "output"];
  const rows = CASES.map((inputs) => {
    const firings = fire(wiring, inputs);
    const outputs = firings.map(({ output }) => output);
    const worked = wiring.length > 1 ? outputs : [firings[0].total, ...outputs];
    return [...inputs.map(String), ...worked.map((value) => `[${numeral(value)}]`)];
  });
  return [["A", "B", ...names.map((name) => word(name))], ...rows];
}
