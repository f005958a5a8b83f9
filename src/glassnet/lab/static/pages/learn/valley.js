/** The cost against one weight, as a chart. */

import { svg } from "../../shell/dom.js";
import { word } from "./text.js";

/** @typedef {{weight: number, cost: number, gradient: number}} Place */

export const HEAVIEST = 6;

const DEAREST = 50;
const [LEFT, RIGHT, TOP, BOTTOM] = [46, 590, 22, 232];

/**
 * @param {Place[]} path where the weight has been, with its place now last
 * @param {Place[]} ends of the curve, if that is to be shown
 * @param {number} rate which is 0 if the weight is moved by hand
 */
export function valley(path, ends = [], rate = 0) {
  const x = (/** @type {number} */ weight) => LEFT + ((RIGHT - LEFT) * weight) / HEAVIEST;
  const y = (/** @type {number} */ cost) => BOTTOM - ((BOTTOM - TOP) * cost) / DEAREST;
  const at = (/** @type {Place} */ { weight, cost }) => `${x(weight)} ${y(cost)}`;
  const upTo = (/** @type {number} */ last) => Array.from({ length: last + 1 }, (_, n) => n);
  const grid = [
    ...upTo(HEAVIEST).flatMap((weight) => [
      svg("path", { class: "grid", d: `M${x(weight)} ${TOP}V${BOTTOM}` }),
      svg("text", { x: x(weight), y: BOTTOM + 17 }, weight),
    ]),
    ...upTo(DEAREST / 10).flatMap((tens) => [
      svg("path", { class: "grid", d: `M${LEFT} ${y(10 * tens)}H${RIGHT}` }),
      svg("text", { x: LEFT - 16, y: y(10 * tens) + 4 }, 10 * tens),
    ]),
    svg("text", { x: x(HEAVIEST / 2), y: BOTTOM + 35 }, word("weight")),
    svg("text", { x: LEFT - 16, y: TOP - 10 }, word("cost")),
  ];

  const marks = [];
  if (ends.length) {
    // A parabola is the curve that its two end tangents make, and they meet half way.
    const middle = `${x(HEAVIEST / 2)} ${y(ends[0].cost + (ends[0].gradient * HEAVIEST) / 2)}`;
    marks.push(svg("path", { class: "curve", d: `M${at(ends[0])}Q${middle} ${at(ends[1])}` }));
    marks.push(svg("path", { class: "trail", d: `M${path.map(at).join("L")}` }));
  }
  const here = path.at(-1);
  if (here && rate) {
    const length = x(here.weight - rate * here.gradient) - x(here.weight);
    const back = -7 * Math.sign(length);
    const d = `M${at(here)}h${length}m${back} -5l${-back} 5l${back} 5`;
    if (Math.abs(length) > 12) marks.push(svg("path", { class: "arrow", d }));
  }
  const dots = path.map((place) =>
    svg("circle", {
      class: place === here ? "ball" : "dot",
      cx: x(place.weight),
      cy: y(place.cost),
      r: place === here ? 8 : 3.5,
    }),
  );
  const attributes = { class: "valley", viewBox: "0 0 600 272", role: "img" };
  return svg(
    "svg",
    { ...attributes, "aria-label": word("cost_chart") },
    ...grid,
    ...marks,
    ...dots,
  );
}
