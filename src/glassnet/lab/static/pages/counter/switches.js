/** The inputs of the Counter page's machines. */

import { button } from "../../shell/controls.js";
import { h, setText } from "../../shell/dom.js";

/** @import { Workspace } from "../../views/workspace.js" */

const ZERO = [1, 1, 1, 1, 1, 1, 0];

/** @param {Workspace} workspace */
export function boxes(workspace) {
  const inputs = workspace.state.form.map(({ name }) =>
    h("input", { type: "checkbox", "aria-label": name }),
  );
  const tally = h("p", { class: "hint" });
  const ticked = () => inputs.map((input) => Number(input.checked));
  const showTally = () =>
    setText(tally, `${ticked().filter(Boolean).length} of ${inputs.length} boxes ticked`);
  const load = () => {
    for (const [i, input] of inputs.entries())
      input.checked = Number(workspace.state.look.values[i]) > 0.5;
    showTally();
  };
  load();
  workspace.watch(["look"], () => workspace.tried === "example" && load());
  const onchange = () => {
    showTally();
    return workspace.tryInput("values", { values: ticked() });
  };
  const kind = inputs.length > 9 ? "boxes wide" : "boxes";
  return [
    h("div", { class: kind, role: "group", "aria-label": "Boxes", onchange }, ...inputs),
    tally,
  ];
}

/**
 * The register has no memory but its own outputs, which each press feeds back in.
 * @param {Workspace} workspace
 */
export function buttons(workspace) {
  /** @type {Promise<unknown>} */
  let presses = Promise.resolve();
  /** @param {() => number[]} values */
  const send = (values) => {
    const sent = presses.then(() => workspace.tryInput("values", { values: values() }));
    presses = sent.catch(() => {});
    return sent;
  };
  const outputs = () => workspace.state.look.activity.values.at(-1) ?? ZERO;
  /**
   * @param {string} label
   * @param {number[]} pressed
   */
  const press = (label, pressed) =>
    h(
      "button",
      {
        type: "button",
        class: "button press",
        onclick: () => send(() => [...outputs(), ...pressed]),
      },
      label,
    );
  return [
    h("div", { class: "pair" }, press("Down", [0, 1]), press("Up", [1, 0])),
    button("Set to 0", () => send(() => [...ZERO, 0, 0])),
    h(
      "p",
      { class: "hint" },
      "Each press feeds the seven outputs back in. They are its only memory.",
    ),
  ];
}
