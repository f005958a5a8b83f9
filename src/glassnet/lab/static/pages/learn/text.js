/** A lesson's text on the page. It stays text: only **stars** and {names} mean anything. */

import { h } from "../../shell/dom.js";

/** @typedef {Record<string, string | number>} Values */

/** @type {Record<string, string>} */
let words = {};

/** @param {Record<string, string>} chosen the [words] of course.toml */
export function setWords(chosen) {
  words = chosen;
}

/**
 * @param {string} name
 * @param {Values} values
 */
export function word(name, values = {}) {
  return filledIn(words[name] ?? name, values);
}

/**
 * @param {string} text
 * @param {Values} values
 */
export function filledIn(text, values) {
  return text.replace(/\{(\w+)\}/g, (whole, name) => {
    const value = values[name] ?? whole;
    return typeof value === "number" ? numeral(value) : value;
  });
}

/**
 * With a true minus sign, and no zeros at the end.
 * @param {number} value
 */
export function numeral(value) {
  if (Math.abs(value) >= 1e9) return value.toExponential(0).replace("-", "−");
  const digits = Math.abs(value) < 0.1 ? 3 : Math.abs(value) < 100 ? 2 : 0;
  const rounded = Number(value.toFixed(digits)) || 0; // never "−0"
  return rounded.toLocaleString("en").replace("-", "−");
}

/** @param {string} text */
export function phrase(text) {
  return text.split("**").map((piece, place) => (place % 2 ? h("b", {}, piece) : piece));
}

/** @param {string} text with an empty line between paragraphs */
export function paragraphs(text) {
  return text
    .trim()
    .split(/\n\s*\n/)
    .map((each) => h("p", {}, ...phrase(each)));
}
