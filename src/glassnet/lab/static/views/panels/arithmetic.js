/** One neuron's sum with the real numbers, and its point on the activation curve. */

import { h, svg } from "../../shell/dom.js";
import { figure, whole } from "../words.js";

/**
 * @typedef {object} Sums
 * @property {{name: string, input: number, weight: number, product: number}[]} terms the largest
 * @property {number} others how many more there are
 * @property {number} rest what those add up to
 * @property {number | null} bias which the sums of an Add lack
 * @property {number} z
 * @property {number} a
 * @property {string} activation
 * @property {number[]} place where a filter is strongest
 * @property {[z: number, a: number][]} curve
 */

const [WIDTH, HEIGHT, MARGIN] = [150, 76, 7];

/** @param {Sums} sums */
export function arithmetic(sums) {
  const { terms, others, rest, bias, z, a, activation, place } = sums;
  /**
   * @param {string} name
   * @param {number} value
   */
  const total = (name, value, kind = "") =>
    h(
      "tr",
      { class: kind },
      h("th", { colspan: 3, scope: "row" }, name),
      h("td", {}, figure(value)),
    );
  const heads = ["From", "Input", "× Weight", "= Product"].map((name) => h("th", {}, name));
  const rows = terms.map(({ name, input, weight, product }) =>
    h(
      "tr",
      {},
      h("th", { scope: "row", title: name }, name),
      h("td", {}, figure(input)),
      signed(weight),
      h("td", {}, figure(product)),
    ),
  );
  const table = h(
    "table",
    { class: "numbers" },
    h("thead", {}, h("tr", {}, ...heads)),
    h(
      "tbody",
      {},
      ...rows,
      others > 0 && total(`${whole(others)} more`, rest),
      bias !== null && total("bias", bias),
    ),
    h("tfoot", {}, total(bias === null ? "sum" : "weighted sum", z)),
  );
  const where = place.length > 0 && `at row ${place[0] + 1}, column ${place[1] + 1}`;
  const result = h(
    "p",
    { class: "stat" },
    h("span", {}, `${activation}(${figure(z)}) =`),
    h("strong", {}, figure(a)),
    where && h("span", {}, where),
  );
  return [table, h("div", { class: "activation" }, curve(sums), result)];
}

/**
 * A table's cell in the colour of an edge.
 * @param {number} value
 */
export function signed(value) {
  return h("td", { class: value < 0 ? "negative" : "positive" }, figure(value));
}

/** @param {Sums} sums */
function curve({ curve: points, z, a, activation }) {
  const reach = points[points.length - 1][0];
  const heights = points.map(([, height]) => height);
  const [low, high] = [Math.min(0, ...heights), Math.max(1, ...heights)];
  const x = (/** @type {number} */ sum) => WIDTH / 2 + (sum / reach) * (WIDTH / 2 - MARGIN);
  const y = (/** @type {number} */ value) =>
    HEIGHT - MARGIN - ((value - low) / (high - low)) * (HEIGHT - 2 * MARGIN);
  return svg(
    "svg",
    { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": `The ${activation} curve` },
    svg("path", { class: "axes", d: `M0 ${y(0)}H${WIDTH}M${x(0)} 0V${HEIGHT}` }),
    svg("polyline", { points: points.map(([sum, value]) => `${x(sum)},${y(value)}`).join(" ") }),
    svg("path", { class: "guide", d: `M${x(z)} ${y(0)}V${y(a)}H${x(0)}` }),
    svg("circle", { cx: x(z), cy: y(a), r: 4 }),
  );
}
