/** What several activities are made of. */

import { call } from "../../shell/api.js";
import { h, setText } from "../../shell/dom.js";
import { Workspace } from "../../views/workspace.js";
import { numeral, word } from "./text.js";

/** @import { Child } from "../../shell/dom.js" */
/** @import { Diagram } from "../../views/types.js" */

/**
 * @param {string} name of one of the Learn page's own networks
 * @param {AbortSignal} signal
 */
export async function enter(name, signal) {
  return new Workspace(await call("start/enter", { name: `learn/${name}` }), signal);
}

/**
 * @param {string} label
 * @param {{min: number, max: number, step: number, value: number}} range
 * @param {(value: number) => unknown} moved
 */
export function slider(label, range, moved) {
  const [input, shown] = [
    h("input", { type: "range", ...range }),
    h("span", { "aria-hidden": true }),
  ];
  const show = () => {
    setText(shown, numeral(input.valueAsNumber));
    shown.className = input.valueAsNumber < 0 ? "negative" : input.valueAsNumber ? "positive" : "";
  };
  input.addEventListener("input", () => {
    show();
    return moved(input.valueAsNumber);
  });
  show();
  return { input, element: h("label", { class: "slider" }, h("span", {}, label), input, shown) };
}

/**
 * @param {Child[]} headings
 * @param {Child[][]} rows
 * @param {number} current the row to pick out
 */
export function table(headings, rows, current = -1) {
  const line = (/** @type {Child[]} */ cells, /** @type {number} */ place) =>
    h("tr", { class: place === current && "current" }, ...cells.map((cell) => h("td", {}, cell)));
  return h(
    "table",
    { class: "cases" },
    h("thead", {}, h("tr", {}, ...headings.map((heading) => h("th", {}, heading)))),
    h("tbody", {}, ...rows.map(line)),
  );
}

/**
 * A value, with a tick if it is the wanted one and a cross if not.
 * @param {string | number} value
 * @param {string | number} wanted
 */
export function marked(value, wanted) {
  const isRight = `${value}` === `${wanted}`;
  const mark = { role: "img", "aria-label": word(isRight ? "is_right" : "is_wrong") };
  return h(
    "b",
    { class: isRight ? "good" : "bad" },
    `${value} `,
    h("span", mark, isRight ? "✓" : "✗"),
  );
}

/**
 * An input that is 0 or 1.
 * @param {string} label
 * @param {() => unknown} changed
 */
export function toggle(label, changed, checked = false) {
  const input = h("input", { type: "checkbox", role: "switch", checked, onchange: changed });
  return { input, element: h("label", { class: "toggle" }, input, label) };
}

/**
 * The diagram with headings that a lesson has explained.
 * @param {Diagram} diagram
 * @param {string[]} headings the names of words, one for each column
 * @returns {Diagram}
 */
export function plainly({ columns }, headings) {
  return {
    columns: columns.map((column, place) => ({ ...column, heading: word(headings[place]) })),
  };
}
