/** The Digits page: draw a digit, and watch a network read it. */

import { fill } from "../shell/dom.js";
import { answerCard } from "../views/answer.js";
import { inputCard } from "../views/input.js";
import { showVariants } from "../views/variants.js";
import { workbench } from "../views/workbench.js";

/** @import { Options } from "../shell/controls.js" */

/** @type {Options} */
const KINDS = [
  ["digits/textbook", "Dense"],
  ["digits/parts", "Parts"],
  ["digits/cnn", "Conv"],
  ["digits/digits", "Deep"],
];

/**
 * @param {HTMLElement} root
 * @param {AbortSignal} signal
 */
export function mount(root, signal) {
  return showVariants("Kind of network", KINDS, signal, (workspace, kinds) =>
    fill(root, workbench(workspace, inputCard(workspace, kinds), answerCard(workspace))),
  );
}
