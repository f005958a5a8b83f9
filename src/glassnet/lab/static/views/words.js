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
  if (place === columns.length - 1) return "Output";
  const adds = columns.slice(0, place + 1).filter(({ kind }) => kind === "sums").length;
  return columns[place].kind === "sums" ? `Add ${adds}` : `Layer ${place - adds}`;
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
  return `${column}, ${kind.slice(0, -1)} ${number + 1}`;
}

/**
 * Names cut to that many letters, each keeping the part that tells it from the others.
 * @param {string[]} names
 * @param {number} room
 */
export function shortened(names, room) {
  const letters = names.map((name) => [...name]);
  const most = Math.max(Math.floor(room), 3);
  return letters.map((name) => {
    if (name.length <= most) return name.join("");
    const sharedWith = (/** @type {string[]} */ other) => {
      const place = name.findIndex((letter, i) => letter !== other[i]);
      return other === name ? 0 : place < 0 ? name.length : place;
    };
    const shared = Math.max(...letters.map(sharedWith));
    if (shared < most - 2) return `${name.slice(0, most - 1).join("")}…`;
    const head = Math.floor((most - 1) / 3);
    const left = most - head - 1;
    const word = name.findLastIndex((letter, i) => i < shared && /[\s_=.-]/.test(letter)) + 1;
    const from = Math.min(shared - word < left - 1 ? word : shared, name.length - left);
    const isCut = from + left < name.length && left > 3;
    const tail = name.slice(from, from + left - Number(isCut)).join("");
    return `${name.slice(0, head).join("")}…${tail}${isCut ? "…" : ""}`;
  });
}
