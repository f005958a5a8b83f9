/** Controls for how a table is read. They are the command line's options. */

import { field, select } from "../../shell/controls.js";
import { h } from "../../shell/dom.js";

/** @typedef {Record<string, any>} Reading as DataOptions has it. Null is automatic */
/** @typedef {[name: string, label: string, choices?: Record<string, string> | Map<string, string>]} Control */

/** @type {Control[]} */
export const FILE_CONTROLS = [
  ["decimal", "Decimal", { point: "Point: 1.5", comma: "Comma: 1,5" }],
  [
    "dates",
    "Dates",
    { "day-first": "Day first", "month-first": "Month first", "year-first": "Year first" },
  ],
  ["header", "First row", { true: "Names", false: "Data" }],
  ["sheet", "Sheet"],
  ["encoding", "Encoding"],
];

/**
 * @param {Control[]} controls
 * @param {Reading} reading
 * @param {string} prefix of their ids, by which they keep the focus
 * @param {(change: Reading) => unknown} reread
 */
export function readingFields(controls, reading, prefix, reread) {
  return controls.map(([name, label, choices]) => {
    const value = `${reading[name] ?? ""}`;
    const choose = (/** @type {string} */ text) => reread({ [name]: text || null });
    const onchange = (/** @type {any} */ event) => choose(event.target.value.trim());
    const control = choices
      ? select(
          [["", "Automatic"], ...(choices instanceof Map ? choices : Object.entries(choices))],
          value,
          choose,
        )
      : h("input", { type: "text", placeholder: "Automatic", value, onchange });
    control.id = `${prefix}-${name}`;
    return field(label, control);
  });
}
