/** One neuron or three, whose weights the learner sets by hand. */

import { fill, h } from "../../../shell/dom.js";
import { remember } from "../../../shell/memory.js";
import { CASES, fire, LARGEST, nudge, plane } from "../logic.js";
import { marked, slider, table, toggle } from "../pieces.js";
import { numeral, phrase, word } from "../text.js";
import { wiringFigure } from "../wiring.js";

/** @import { Wiring } from "../course.js" */
/** @import { Activity } from "../step.js" */
/** @typedef {{start: Wiring, wanted: string | null, adjust: string[], bias: boolean, plane: boolean}} Settings */

export const OWN_XOR = "learn-xor";

/**
 * @param {Settings} settings
 * @returns {Activity}
 */
export function start(settings) {
  const { wanted } = settings;
  const wiring = structuredClone(settings.start);
  const [last, isLayered] = [wiring.length - 1, wiring.length > 1];
  const roles = isLayered ? ["first", "second", "output"] : ["output"];
  const titles = (isLayered ? ["first", "second", "last"] : ["neuron"]).map((name) => word(name));
  // Until the output neuron has a job, its outputs would only distract.
  const showsOutput = !isLayered || wanted !== null || settings.adjust.includes("output");
  const view = h("div");
  const [sum, cases, square] = [h("div", { class: "sum" }), h("div"), h("div")];
  const switches = ["A", "B"].map((name) => toggle(name, show));
  const given = () => switches.map(({ input }) => Number(input.checked));
  const pattern = (/** @type {number} */ neuron) =>
    CASES.map((inputs) => fire(wiring, inputs)[neuron]?.output).join("");

  function show() {
    const [a, b] = given();
    const firings = fire(wiring, [a, b]);
    fill(view, wiringFigure(wiring, [a, b], settings.bias));
    const lines = firings.map((firing, i) => working(wiring[i], firing, isLayered && titles[i]));
    fill(sum, ...(showsOutput ? lines : lines.slice(0, -1)));
    fill(cases, wanted || isLayered ? truthTable(2 * a + b) : null);
    fill(square, settings.plane && plane(wiring, wanted, word("plane"), showsOutput));
  }

  /**
   * @param {number[]} row
   * @param {import("../logic.js").Firing} firing
   * @param {string | false} title
   */
  function working(row, { inputs, total, output }, title) {
    const factor = (/** @type {number} */ n) => (n < 0 ? `(${numeral(n)})` : numeral(n));
    const terms = inputs.map((input, i) => `${input} × ${factor(row[i])}`);
    const left = [...terms, ...(settings.bias ? [factor(row[2])] : [])].join(" + ");
    const isExplained = wanted !== null || isLayered;
    return h(
      "p",
      {},
      h("span", { class: "hint" }, `${title || word("total")}: `),
      h("span", {}, `${left} = `, h("b", {}, numeral(total))),
      isExplained && h("span", {}, ", ", ...phrase(word(output ? "fires" : "rests"))),
    );
  }

  /** @param {number} current */
  function truthTable(current) {
    const rows = CASES.map((inputs, i) => {
      const firings = fire(wiring, inputs);
      const { total, output } = firings[last];
      return [
        ...inputs,
        ...(isLayered ? [firings[0].output, firings[1].output] : [numeral(total)]),
        ...(wanted ? [marked(output, wanted[i]), wanted[i]] : showsOutput ? [output] : []),
      ];
    });
    const middle = isLayered ? titles.slice(0, 2) : [word("total")];
    const ends = ["output", "wanted"].slice(0, wanted ? 2 : Number(showsOutput));
    return table(["A", "B", ...middle, ...ends.map((name) => word(name))], rows, current);
  }

  /** @param {number} neuron */
  function sourcesOf(neuron) {
    return isLayered && neuron === last ? titles.slice(0, 2) : ["A", "B"];
  }

  function advice() {
    const move = wanted && nudge(wiring, wanted, settings.bias);
    if (!move) return "";
    const [[a, b], input] = [move.given, sourcesOf(last)[move.place]];
    const way = move.isRaised ? "raise" : "lower";
    const why = word(`why_${way}`, { a, b, total: move.total });
    return `${why} ${word(`${way}_${input ? "weight" : "bias"}`, { input })}`;
  }

  /** @param {number} neuron */
  function controls(neuron) {
    const sources = sourcesOf(neuron);
    const labels = sources.map((input) => word("weight_of", { input }));
    const sliders = [...labels, ...(settings.bias ? [word("bias")] : [])].map((label, i) => {
      const range = { min: -LARGEST, max: LARGEST, step: 0.5, value: wiring[neuron][i] };
      return slider(label, range, (value) => {
        wiring[neuron][i] = value;
        show();
      }).element;
    });
    return h("fieldset", {}, h("legend", {}, titles[neuron]), ...sliders);
  }

  show();
  const adjustable = roles.flatMap((role, i) =>
    settings.adjust.includes(role) ? [controls(i)] : [],
  );
  const element = h(
    "div",
    { class: "wire" },
    h(
      "div",
      { class: "card" },
      h(
        "div",
        { class: "wiring by-hand" },
        h("div", { class: "inputs" }, ...switches.map((each) => each.element)),
        view,
      ),
      adjustable.length > 0 && h("div", { class: "adjusting" }, ...adjustable),
      sum, // last, since its height changes, and a slider must not move while it is dragged
    ),
    (wanted || isLayered || settings.plane) &&
      h(
        "div",
        { class: "card" },
        square,
        settings.plane && wanted && h("p", { class: "hint" }, word("plane_key")),
        cases,
      ),
  );

  function read() {
    const [a, b] = given();
    const { total, output } = fire(wiring, [a, b])[last];
    const right = [...pattern(last)].filter((each, i) => each === wanted?.[i]).length;
    return {
      a,
      b,
      total,
      output,
      right,
      table: pattern(last),
      first: pattern(0),
      second: pattern(1),
      advice: advice(),
    };
  }
  const passed = () => isLayered && pattern(last) === "0110" && remember(OWN_XOR, wiring);
  return { element, read, passed };
}
