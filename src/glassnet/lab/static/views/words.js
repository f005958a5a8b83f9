/** Numbers and neurons in words. */

/** @import { Diagram, State } from "./types.js" */

/**
 * About three significant digits, with a true minus sign.
 * @param {number} value
 */
export function figure(value) {
  const size = Math.abs(value);
  const isExtreme = size !== 0 && (size < 0.001 || size >= 1e6);
  const text = isExtreme
    ? value.toExponential(1)
    : value.toFixed(size >= 100 ? 0 : size >= 10 ? 2 : 3);
  return text.replaceAll("-", "−");
}

/** @param {number} fraction */
export function percent(fraction, decimals = 0) {
  return `${(fraction * 100).toFixed(decimals)}%`;
}

/** @param {number} count */
export function whole(count) {
  return count.toLocaleString("en");
}

/** @param {number} epochs */
export function epochText(epochs) {
  if (Number.isInteger(epochs)) return whole(epochs);
  return epochs.toFixed(epochs < 0.1 ? 3 : epochs < 10 ? 2 : 1);
}

/**
 * An accuracy or an R².
 * @param {State} state
 * @param {number | null} score
 */
export function scoreText({ metric, examples }, score) {
  if (score === null) return "–";
  return metric === "r2" ? figure(score) : percent(score, examples > 1000 ? 2 : 1);
}

/**
 * @param {State} state
 * @param {string} answer
 */
export function inWords({ words }, answer) {
  return Object.hasOwn(words, answer) ? words[answer] : answer;
}

/** @param {State} state */
export function metricName({ metric }) {
  return metric === "r2" ? "R²" : "accuracy";
}

/**
 * @param {Diagram} diagram
 * @param {number} place of the column
 */
export function columnName({ columns }, place) {
  if (place === 0) return "Input";
  return place === columns.length - 1 ? "Output" : `Layer ${place}`;
}

/**
 * @param {Diagram} diagram
 * @param {number} place of the column
 * @param {number} number from 0
 */
export function neuronName(diagram, place, number) {
  const { names, kind } = diagram.columns[place];
  const column = columnName(diagram, place);
  if (names[number] !== undefined) return `${column} “${names[number]}”`;
  return `${column}, ${kind === "filters" ? "filter" : "neuron"} ${number + 1}`;
}
