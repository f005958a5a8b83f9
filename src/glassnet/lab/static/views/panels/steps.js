/** The steps of the backpropagation lesson: what each says, and what the network view shows. */

import { h } from "../../shell/dom.js";
import { columnName, figure, neuronName, shortened } from "../words.js";
import { signed } from "./arithmetic.js";

/** @import { Child } from "../../shell/dom.js" */
/** @import { Activity, Diagram, Edges, Pictures } from "../types.js" */

/**
 * @typedef {{cost: number, answer: string, activity: Activity, diagram: Diagram}} Side
 * @typedef {{edges: Edges, tiles: Pictures | null}} Weights
 * @typedef {object} Steepest The weight that moves most. A filter's has no one input and delta.
 * @property {string} source
 * @property {number} neuron
 * @property {number | null} input
 * @property {number | null} delta
 * @property {number} gradient
 * @property {number} weight
 * @property {number} updated
 *
 * @typedef {object} Layer An Add has no weights, and so no gradient, change or steepest.
 * @property {number[]} sums
 * @property {number[]} deltas
 * @property {Weights} [gradient]
 * @property {Weights} [change]
 * @property {Steepest | null} steepest
 *
 * @typedef {object} Lesson
 * @property {string} truth
 * @property {boolean} isNearest whether the nearest example stands in for the input
 * @property {number[]} wanted
 * @property {string} loss
 * @property {number} rate
 * @property {number} off how many neurons are switched off
 * @property {Side} before
 * @property {Side} after
 * @property {Layer[]} layers one for each column after the input
 *
 * @typedef {object} Step
 * @property {string} title
 * @property {Child[]} body
 * @property {Diagram} diagram
 * @property {Activity} activity
 * @property {boolean} spreads whether the activity spreads from the input
 * @property {number[]} pulses the columns from which a spark runs back
 */

const ROWS = 10;
const NEARLY_RIGHT = 0.02;
/** @type {Record<string, string>} */
const COSTS = {
  "cross-entropy": "−ln(the right answer's output)",
  "binary-cross-entropy": "the sum of −ln(1 − |output − wanted|)",
  "squared-error": "half the sum of (output − wanted)²",
};

/**
 * @param {Lesson} lesson
 * @returns {Step[]}
 */
export function stepsOf(lesson) {
  const places = lesson.layers.map((_, layer) => layer + 1);
  const backs = places.toReversed().map((place) => backward(lesson, place));
  return [forward(lesson), cost(lesson), ...backs, update(lesson, places), result(lesson)];
}

/** @param {Lesson} lesson */
function forward({ before, layers, isNearest, off }) {
  const { sums } = layers[layers.length - 1];
  const outputs = outputsOf(before);
  const body = [
    off > 0 && say("The neurons that you switched off stay off, and learn nothing."),
    isNearest && say("This input has no known answer, so the nearest example stands in for it."),
    say(
      "Each neuron adds up its weighted inputs and its bias, and passes the sum through its activation.",
    ),
    layers.some(({ steepest }) => !steepest) &&
      say("An Add has no weights. To each value before it, it adds the one from its shortcut."),
    table(["Output", "Sum", "Activation"], names(before.diagram, layers.length), outputs, [
      sums,
      outputs,
    ]),
  ];
  return { ...before, title: "Forward", body, spreads: true, pulses: [] };
}

/** @param {Lesson} lesson */
function cost({ before, wanted, truth, loss, layers }) {
  const outputs = outputsOf(before);
  const misses = outputs.map((output, i) => output - wanted[i]);
  const body = [
    say(`The right answer is ${truth}. The cost is one number for how far off the outputs are.`),
    equation(`cost = ${COSTS[loss]}`, figure(before.cost)),
    before.cost < NEARLY_RIGHT &&
      say("That leaves little to learn. For a larger step, try an example from Mistakes."),
    table(["Output", "Activation", "Wanted"], names(before.diagram, layers.length), misses, [
      outputs,
      wanted,
    ]),
  ];
  return { ...before, title: "The cost", body, spreads: false, pulses: [] };
}

/**
 * @param {Lesson} lesson
 * @param {number} place
 */
function backward({ before, layers }, place) {
  const { deltas, steepest } = layers[place - 1];
  const rule = steepest
    ? "A weight's gradient is its input × δ. The edges now show gradients."
    : "An Add has no weights, and hands the same δ to both of its inputs.";
  const body = [
    say(`${blameInWords(before.diagram, place)} ${rule}`),
    steepest && steepestGradient(before.diagram, place, steepest),
    table(
      [steepest ? "Neuron" : "Sum", "Activation", "Blame δ"],
      names(before.diagram, place),
      deltas,
      [before.activity.values[place], deltas],
      true,
    ),
  ];
  const columns = before.diagram.columns.map((column, at) =>
    at < place ? column : { ...column, ...layers[at - 1].gradient, blamed: true },
  );
  const values = before.activity.values.map((each, at) =>
    at < place ? each : layers[at - 1].deltas,
  );
  const name = columnName(before.diagram, place).replace("Layer", "layer");
  const title = `Back through ${place === layers.length ? "the output" : name}`;
  return {
    title,
    body,
    diagram: { columns },
    activity: { ...before.activity, values },
    spreads: false,
    pulses: [place],
  };
}

/**
 * Where a column's blame comes from: the next column, and any shortcuts that start at it.
 * @param {Diagram} diagram
 * @param {number} place
 */
function blameInWords(diagram, place) {
  const { columns } = diagram;
  if (place === columns.length - 1)
    return "An output's blame δ is how fast the cost rises with its sum.";
  const parts = [
    columns[place + 1].kind === "sums"
      ? `${columnName(diagram, place + 1)}'s blame`
      : "the next layer's blame, sent back along the weights",
    ...columns.flatMap(({ sources }, at) =>
      sources[1] === place ? `${columnName(diagram, at)}'s blame, along the shortcut` : [],
    ),
  ];
  const noun = columns[place].kind === "sums" ? "sum" : "neuron";
  const all = parts.length > 1 ? "all " : "";
  return `A ${noun}'s blame δ is ${parts.join(", plus ")}, ${all}times its activation's slope.`;
}

/**
 * @param {Diagram} diagram
 * @param {number} place
 * @param {Steepest} steepest
 */
function steepestGradient(diagram, place, { source, neuron, input, delta, gradient }) {
  const product =
    input === null || delta === null
      ? "summed over the picture"
      : `${figure(input)} × ${figure(delta)}`;
  const which = `Steepest, from ${source} to ${neuronName(diagram, place, neuron)}`;
  return equation(`${which}: ${product}`, figure(gradient));
}

/**
 * @param {Lesson} lesson
 * @param {number[]} places
 */
function update({ before, layers, rate }, places) {
  const worked = layers.flatMap(({ steepest }, layer) => {
    if (!steepest) return [];
    const { source, neuron, weight, gradient, updated } = steepest;
    const which = `From ${source} to ${neuronName(before.diagram, layer + 1, neuron)}`;
    const slope = gradient < 0 ? `(${figure(gradient)})` : figure(gradient);
    return equation(`${which}:\n${figure(weight)} − ${rate} × ${slope}`, figure(updated));
  });
  const words =
    "Every weight and bias steps against its gradient. The edges show the changes. Each layer's largest is:";
  const columns = before.diagram.columns.map((column, at) =>
    at ? { ...column, ...layers[at - 1].change } : column,
  );
  const body = [say(words), ...worked];
  return {
    ...before,
    title: "The weights change",
    body,
    diagram: { columns },
    spreads: false,
    pulses: places,
  };
}

/** @param {Lesson} lesson */
function result({ before, after, layers, wanted }) {
  const outputs = [outputsOf(before), outputsOf(after)];
  const misses = outputs[0].map((output, i) => output - wanted[i]);
  const verdict = after.cost <= before.cost ? "" : " The step was too large, and overshot.";
  const body = [
    say(
      `With the new weights, the answer is ${after.answer}.${verdict} This was a copy: your network is as it was.`,
    ),
    equation(`The cost was ${figure(before.cost)}. Now it`, figure(after.cost)),
    table(["Output", "Before", "After"], names(before.diagram, layers.length), misses, outputs),
  ];
  return { ...after, title: "Forward again", body, spreads: true, pulses: [] };
}

/** @param {Side} side */
function outputsOf({ activity: { values } }) {
  return values[values.length - 1];
}

/**
 * @param {Diagram} diagram
 * @param {number} place
 */
function names(diagram, place) {
  const { names, shown } = diagram.columns[place];
  return names.length ? names : Array.from({ length: shown }, (_, i) => `${i + 1}`);
}

/** @param {string} words */
function say(words) {
  return h("p", { class: "prose" }, words);
}

/**
 * @param {string} working
 * @param {string} value
 */
function equation(working, value) {
  return h("p", { class: "well equation" }, `${working} = `, h("strong", {}, value));
}

/**
 * A row for each of the neurons that matter most, in their own order.
 * @param {string[]} heads
 * @param {string[]} labels
 * @param {number[]} importance
 * @param {number[][]} columns
 */
function table(heads, labels, importance, [first, second], isSigned = false) {
  const ranked = [...importance.keys()].sort(
    (a, b) => Math.abs(importance[b]) - Math.abs(importance[a]),
  );
  const short = shortened(labels, 14);
  const rows = ranked
    .slice(0, ROWS)
    .sort((a, b) => a - b)
    .map((i) => {
      const last = isSigned ? signed(second[i]) : h("td", {}, figure(second[i]));
      return h(
        "tr",
        {},
        h("th", { scope: "row", title: labels[i] }, short[i]),
        h("td", {}, figure(first[i])),
        last,
      );
    });
  const head = h("tr", {}, ...heads.map((text) => h("th", {}, text)));
  return h("table", { class: "numbers" }, h("thead", {}, head), h("tbody", {}, ...rows));
}
