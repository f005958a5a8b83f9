/** A network of one neuron or three, with its weights on the wires and its biases inside. */

import { svg } from "../../shell/dom.js";
import { fire } from "./logic.js";
import { numeral, word } from "./text.js";

/** @import { Wiring } from "./course.js" */

const [LEFT, RADIUS, HEIGHT] = [20, 21, 162];

/**
 * @param {Wiring} wiring
 * @param {number[] | null} given the inputs, if it is to show what fires
 */
export function wiringFigure(wiring, given = null, showsBias = true) {
  const layers = [wiring.slice(0, -1), wiring.slice(-1)].filter((rows) => rows.length);
  const [firings, across] = [given && fire(wiring, given), layers.length > 1 ? 130 : 170];
  const titles = layers.length > 1 ? ["first", "second", "last"] : ["neuron"];
  const heights = (/** @type {number} */ count) => (count > 1 ? [40, 122] : [81]);
  const neurons = layers.flatMap((rows, place) =>
    rows.map((row, i) => ({ row, x: LEFT + across * (place + 1), y: heights(rows.length)[i] })),
  );
  const wires = neurons.flatMap(({ row, x, y }) =>
    heights(2).map((from, input) => {
      const weight = row[input];
      const sign = weight < 0 ? "negative" : weight ? "positive" : "";
      const d = `M${x - across} ${from}L${x} ${y}`;
      const place = { x: x - 0.68 * across, y: from + 0.32 * (y - from) + 4 };
      const [text, width] = [numeral(weight), 9 + 7 * numeral(weight).length];
      const badge = { x: place.x - width / 2, y: place.y - 12.5, width, height: 16, rx: 8 };
      return {
        line: svg("path", { class: sign, d, "stroke-width": 0.8 + Math.abs(weight) }),
        label: svg("g", {}, svg("rect", badge), svg("text", place, text)),
      };
    }),
  );
  const inputs = heights(2).flatMap((y, i) => [
    svg("circle", { class: given?.[i] === 1 && "firing", cx: LEFT, cy: y, r: 15 }),
    svg("text", { x: LEFT, y: y + 5 }, given ? given[i] : "AB"[i]),
  ]);
  const marks = neurons.flatMap(({ row, x, y }, i) => [
    svg("circle", { class: firings?.[i].output === 1 && "firing", cx: x, cy: y, r: RADIUS }),
    showsBias && svg("text", { class: "small", x, y: y - 5 }, word("bias")),
    showsBias && svg("text", { x, y: y + 10 }, numeral(row[2])),
    svg("text", { class: "small title", x, y: y + (y > 81 ? 34 : -27) }, word(titles[i])),
  ]);
  const viewBox = `0 0 ${LEFT + across * layers.length + 42} ${HEIGHT}`;
  return svg(
    "svg",
    { class: "wiring-figure", viewBox },
    ...wires.map(({ line }) => line),
    ...wires.map(({ label }) => label),
    ...inputs,
    ...marks,
  );
}
