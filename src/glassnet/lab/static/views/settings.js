/** The choice of layers, activation, learning rate and epochs. A change starts a new run. */

import { field, iconButton, select } from "../shell/controls.js";
import { fill, h, refill } from "../shell/dom.js";

/** @import { Options } from "../shell/controls.js" */
/** @import { Bench } from "./bench.js" */
/** @import { Settings } from "./types.js" */

const RATES = [0.0001, 0.0003, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1];
/** @type {Options} */
const ACTIVATIONS = [
  ["sigmoid", "Sigmoid"],
  ["tanh", "Tanh"],
  ["relu", "ReLU"],
  ["linear", "Linear"],
];

/** @param {Bench} bench */
export function settingsForm(bench) {
  const element = h("div", { class: "row settings" });
  const layers = h("div", { class: "row layers" });
  /** What the fields hold, which is ahead of the server while a change is on its way. */
  let settings = bench.state.run.settings;
  let pending = 0;

  /** @param {Partial<Settings>} choice */
  async function change(choice) {
    settings = { ...settings, ...choice };
    pending++;
    try {
      await bench.act("settings", settings);
    } finally {
      pending--;
      sync();
    }
  }

  const activation = select(ACTIVATIONS, "", (value) => change({ activation: value }));
  const rate = select([], "", (value) => change({ learning_rate: Number(value) }));
  const epochs = count("Epochs", bench.state.limits.epochs, (value) => change({ epochs: value }));
  const add = iconButton("plus", "Add a layer", () =>
    change({ sizes: [...settings.sizes, settings.sizes.at(-1) ?? 8] }),
  );
  const remove = iconButton("minus", "Remove a layer", () =>
    change({ sizes: settings.sizes.slice(0, -1) }),
  );

  /** @param {number} layer */
  const sizeField = (layer) =>
    count(`Neurons in hidden layer ${layer + 1}`, bench.state.limits.neurons, (size) =>
      change({ sizes: settings.sizes.with(layer, size) }),
    );

  let shown = "";
  function sync() {
    if (pending) return;
    settings = bench.state.run.settings;
    const { sizes, learning_rate } = settings;
    refill(layers, `${sizes.length}`, () => [...sizes.map((_, i) => sizeField(i)), remove, add]);
    for (const [i, input] of layers.querySelectorAll("input").entries())
      input.value = `${sizes[i]}`;
    const rates = [...new Set([...RATES, learning_rate])].sort((a, b) => a - b);
    refill(rate, `${rates}`, () => rates.map((each) => h("option", {}, each)));
    [activation.value, rate.value, epochs.value] = [
      settings.activation,
      `${learning_rate}`,
      `${settings.epochs}`,
    ];
    remove.disabled = !sizes.length;
    add.disabled = sizes.length >= bench.state.limits.layers;
    shown = JSON.stringify(settings);
  }

  // Only when they differ, or what the user is typing would be overwritten during training.
  bench.watch(["state"], () => shown === JSON.stringify(bench.state.run.settings) || sync());
  fill(
    element,
    h(
      "div",
      { class: "field", role: "group", "aria-label": "Hidden layers" },
      h("span", {}, "Hidden layers"),
      layers,
    ),
    field("Activation", activation),
    field("Learning rate", rate),
    field("Epochs", epochs),
  );
  return element;
}

/**
 * @param {string} label
 * @param {number} max
 * @param {(value: number) => unknown} choose
 */
function count(label, max, choose) {
  const onchange = (/** @type {any} */ event) => choose(Math.round(Number(event.target.value)));
  return h("input", { type: "number", min: 1, max, "aria-label": label, onchange });
}
