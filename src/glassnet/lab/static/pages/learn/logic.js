/**
 * Neurons that are set by hand, and fire when their total is above 0. The sums are done here so
 * that a site's first lessons work while Python is still loading.
 */

import { svg } from "../../shell/dom.js";

/** @import { Wiring } from "./course.js" */
/** @typedef {{inputs: number[], total: number, output: number}} Firing */

export const CASES = [
  [0, 0],
  [0, 1],
  [1, 0],
  [1, 1],
];

export const LARGEST = 3; // of a weight or a bias, which go in halves

const MARGIN = 0.45; // of the plane, around the square

/**
 * What each neuron does, with the output last.
 * @param {Wiring} wiring
 * @param {number[]} given
 * @returns {Firing[]}
 */
export function fire(wiring, given) {
  /** @type {(row: number[], inputs: number[]) => Firing} */
  const neuron = ([first, second, bias], inputs) => {
    const total = inputs[0] * first + inputs[1] * second + bias;
    return { inputs, total, output: Number(total > 0) };
  };
  const hidden = wiring.slice(0, -1).map((row) => neuron(row, given));
  const inputs = hidden.length ? hidden.map(({ output }) => output) : given;
  return [...hidden, neuron(wiring[wiring.length - 1], inputs)];
}

/**
 * A case that the output neuron gets wrong, and which of its numbers to move, which way. That move
 * leads towards the nearest setting that is right in every case. Null if there is none to make.
 * @param {Wiring} wiring
 * @param {string} wanted such as "0110"
 * @param {boolean} hasBias whether the learner can move it
 */
export function nudge(wiring, wanted, hasBias) {
  const now = wiring[wiring.length - 1];
  const firings = CASES.map((given) => fire(wiring, given)[wiring.length - 1]);
  const wrong = firings.findIndex(({ output }, i) => `${output}` !== wanted[i]);
  const halves = Array.from({ length: 4 * LARGEST + 1 }, (_, i) => i / 2 - LARGEST);
  const distance = (/** @type {number[]} */ row) =>
    // Of two settings that are as near, the one that moves the bias is the simpler.
    row.reduce((sum, value, i) => sum + Math.abs(value - now[i]) * (i < 2 ? 1.01 : 1), 0);
  const [nearest] = halves
    .flatMap((a) => halves.flatMap((b) => (hasBias ? halves : [now[2]]).map((c) => [a, b, c])))
    .filter(([a, b, c]) =>
      firings.every(({ inputs: [x, y] }, i) => a * x + b * y + c > 0 === (wanted[i] === "1")),
    )
    .sort((one, other) => distance(one) - distance(other));
  if (wrong < 0 || !nearest) return null;
  const { inputs, total, output } = firings[wrong];
  const gains = [...inputs, 1].map((x, i) => x * (nearest[i] - now[i]) * (output ? -1 : 1));
  const place = gains.lastIndexOf(Math.max(...gains));
  return { given: CASES[wrong], total, place, isRaised: !output };
}

/**
 * The four cases as a square's corners, over the ground where the output is 1.
 * @param {Wiring | null} wiring
 * @param {string | null} wanted such as "0110"
 * @param {string} label
 */
export function plane(wiring, wanted, label, showsGround = true) {
  const [low, high] = [-MARGIN, 1 + MARGIN];
  const whole = CASES.map((_, i) => [i % 3 ? high : low, i < 2 ? low : high]);
  const cutting = wiring ? wiring.slice(0, Math.max(wiring.length - 1, 1)) : [];
  // The lines cut the plane into pieces, in each of which the output is the same throughout.
  const pieces = cutting.reduce(
    (before, row) => before.flatMap((piece) => [1, -1].map((side) => part(piece, row, side))),
    [whole],
  );
  const grounds = pieces.map((piece) => {
    const middle = [0, 1].map((axis) => piece.reduce((sum, p) => sum + p[axis], 0) / piece.length);
    const isLit = showsGround && wiring && fire(wiring, middle).at(-1)?.output;
    const points = piece.map(([a, b]) => `${100 * a},${100 - 100 * b}`).join(" ");
    return piece.length > 2 && svg("polygon", { points, class: isLit ? "ground lit" : "ground" });
  });
  const corners = CASES.flatMap(([a, b], i) => {
    const [x, y] = [100 * a, 100 - 100 * b];
    return [
      svg("circle", { cx: x, cy: y, r: 9, class: wanted?.[i] === "1" ? "filled" : "empty" }),
      svg("text", { x, y: y + (b ? -16 : 25) }, `A ${a}, B ${b}`),
    ];
  });
  const box = [low, low, high - low, high - low].map((length) => 100 * length).join(" ");
  const attributes = { class: "square-of-cases", viewBox: box, role: "img", "aria-label": label };
  return svg("svg", attributes, ...grounds, ...corners);
}

/**
 * The part of a polygon that is on one side of a neuron's line.
 * @param {number[][]} polygon
 * @param {number[]} row
 * @param {number} side 1 or -1
 */
function part(polygon, [first, second, bias], side) {
  // A total of exactly 0 rests, so the line is drawn a little beyond a corner that has it.
  const total = (/** @type {number[]} */ [a, b]) => side * (a * first + b * second + bias - 0.1);
  return polygon.flatMap((from, i) => {
    const to = polygon[(i + 1) % polygon.length];
    const along = total(from) / (total(from) - total(to));
    const crossing = from.map((value, axis) => value + along * (to[axis] - value));
    return [
      ...(total(from) > 0 ? [from] : []),
      ...(total(from) > 0 !== total(to) > 0 ? [crossing] : []),
    ];
  });
}
