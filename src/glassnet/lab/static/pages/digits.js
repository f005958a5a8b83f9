/** The Digits page: draw a digit, and watch a network read it. */

import { post } from "../shell/api.js";
import { segmented } from "../shell/controls.js";
import { fill } from "../shell/dom.js";
import { answerCard } from "../views/answer.js";
import { Bench } from "../views/bench.js";
import { inputCard } from "../views/input.js";
import { workbench } from "../views/workbench.js";

/** @import { Options } from "../shell/controls.js" */

/** @type {Options} */
const KINDS = [
  ["textbook", "Dense"],
  ["cnn", "Conv"],
  ["digits", "Deep conv"],
];

/**
 * @param {HTMLElement} root
 * @param {AbortSignal} signal
 */
export async function mount(root, signal) {
  const bench = new Bench("digits", await post("digits/open"), signal);
  const kinds = segmented("Kind of network", KINDS, "", (name) =>
    bench.act("/digits/shipped", { name }),
  );
  bench.watch(["state"], () => {
    const convolutions = bench.state.run.filters.length;
    kinds.querySelectorAll("input")[convolutions > 2 ? 2 : Math.sign(convolutions)].checked = true;
  });
  fill(root, workbench(bench, inputCard(bench, kinds), answerCard(bench)));
}
