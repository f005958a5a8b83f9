/** The choice of layers, activation, learning rate and epochs. A change starts a new run. */

import { field, iconButton, select } from "../shell/controls.js";
import { h, refill } from "../shell/dom.js";

/** @import { Options } from "../shell/controls.js" */
/** @import { Workspace } from "./workspace.js" */
/** @import { Settings } from "./types.js" */

const RATES = [0.0001, 0.0003, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1];

/** @param {Workspace} workspace */
export function settingsForm(workspace) {
  const { limits } = workspace.state;
  /** What the fields hold, which is ahead of the server while a change is on its way. */
  let settings = workspace.state.run.settings;
  let pending = 0;

  /** @param {Partial<Settings>} choice */
  async function change(choice) {
    settings = { ...settings, ...choice };
    pending++;
    show();
    await workspace.act("training/configure", { settings }).finally(() => {
      pending--;
      show();
    });
  }

  const sizes = Array.from({ length: Math.max(limits.layers, settings.sizes.length) }, (_, layer) =>
    counter(`Neurons in hidden layer ${layer + 1}`, limits.neurons, (size) =>
      change({ sizes: settings.sizes.with(layer, size) }),
    ),
  );
  const remove = iconButton("minus", "Remove a layer", () =>
    change({ sizes: settings.sizes.slice(0, -1) }),
  );
  const add = iconButton("plus", "Add a layer", () =>
    change({ sizes: [...settings.sizes, settings.sizes.at(-1) ?? 8] }),
  );
  /** @type {Options} */
  const activations = workspace.state.activations.map((name) => [name, name]);
  const activation = select(activations, "", (value) => change({ activation: value }));
  const rate = select([], "", (value) => change({ learning_rate: Number(value) }));
  const epochs = counter("Epochs", limits.epochs, (value) => change({ epochs: value }));

  function show() {
    if (!pending) settings = workspace.state.run.settings;
    for (const [layer, size] of sizes.entries()) size.show(settings.sizes[layer]);
    remove.disabled = !settings.sizes.length;
    add.disabled = settings.sizes.length >= limits.layers;
    const rates = [...new Set([...RATES, settings.learning_rate])].sort((a, b) => a - b);
    refill(rate, `${rates}`, () => rates.map((each) => h("option", {}, each)));
    setValue(activation, settings.activation);
    setValue(rate, `${settings.learning_rate}`);
    epochs.show(settings.epochs);
  }
  workspace.watch(["state"], show);

  const layers = h(
    "div",
    { class: "field", role: "group", "aria-label": "Hidden layers" },
    h("span", {}, "Hidden layers"),
    h("div", { class: "row layers" }, ...sizes.map(({ input }) => input), remove, add),
  );
  const others = [
    field("Activation", activation),
    field("Learning rate", rate),
    field("Epochs", epochs.input),
  ];
  return h("div", { class: "row settings" }, layers, ...others);
}

/**
 * A field for a whole number. News from the server never overwrites what is being typed.
 * @param {string} label
 * @param {number} max
 * @param {(value: number) => unknown} choose
 */
function counter(label, max, choose) {
  let isTyping = false;
  const input = h("input", { type: "number", min: 1, max, "aria-label": label });
  for (const type of ["input", "change", "blur"]) {
    input.addEventListener(type, () => {
      isTyping = type === "input";
    });
  }
  input.addEventListener("change", () => choose(Math.round(Number(input.value))));

  /** @param {number | undefined} value */
  function show(value) {
    input.hidden = value === undefined;
    if (!isTyping) setValue(input, `${value ?? ""}`);
  }
  return { input, show };
}

/**
 * Setting even the same value would disturb an open list.
 * @param {HTMLInputElement | HTMLSelectElement} control
 * @param {string} value
 */
function setValue(control, value) {
  if (control.value !== value) control.value = value;
}
