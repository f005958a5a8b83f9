/** The Counter page: networks that drive a seven-segment display. */

import { fill, h } from "../shell/dom.js";
import { SevenSegment } from "../views/segments.js";
import { showVariants } from "../views/variants.js";
import { workbench } from "../views/workbench.js";
import { patternsCard } from "./counter/patterns.js";
import { boxes, buttons } from "./counter/switches.js";

/** @import { Options } from "../shell/controls.js" */
/** @import { Workspace } from "../views/workspace.js" */

/** @type {Options} */
const MACHINES = [
  ["counter/9", "Nine"],
  ["counter/15", "Hex"],
  ["counter/register", "Register"],
];

/**
 * @param {HTMLElement} root
 * @param {AbortSignal} signal
 */
export function mount(root, signal) {
  /** @type {(workspace: Workspace, machines: HTMLElement) => void} */
  const show = (workspace, machines) => {
    const inputs = workspace.name === "counter/register" ? buttons(workspace) : boxes(workspace);
    const parts = [machines, display(workspace), ...inputs];
    const card = h("section", { class: "card", "aria-label": "Input" }, ...parts);
    fill(root, workbench(workspace, card, patternsCard(workspace)));
  };
  return showVariants("Machine", MACHINES, signal, show, (count) => `${count} boxes`);
}

/** @param {Workspace} workspace */
function display(workspace) {
  const segments = new SevenSegment();
  workspace.watch(["look"], () => {
    const { activity, answer } = workspace.state.look;
    segments.show(activity.values[activity.values.length - 1], answer);
  });
  return h("div", { class: "display" }, segments.element);
}
