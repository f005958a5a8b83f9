/** The Counter page: networks that drive a seven-segment display. */

import { post } from "../shell/api.js";
import { segmented } from "../shell/controls.js";
import { fill, h } from "../shell/dom.js";
import { recall, remember } from "../shell/memory.js";
import { visits } from "../shell/visits.js";
import { Bench } from "../views/bench.js";
import { SevenSegment } from "../views/segments.js";
import { workbench } from "../views/workbench.js";
import { patternsCard } from "./counter/patterns.js";
import { boxes, buttons } from "./counter/switches.js";

/** @import { Options } from "../shell/controls.js" */

/** @type {Options} */
const MACHINES = [
  ["counter", "Nine"],
  ["hexadecimal", "Hex"],
  ["register", "Register"],
];

/**
 * @param {HTMLElement} root
 * @param {AbortSignal} pageSignal
 */
export async function mount(root, pageSignal) {
  const nextVisit = visits(pageSignal);
  const first = location.hash.split("/")[1] ?? recall("machine", "counter");
  const machines = segmented("Machine", MACHINES, first, open);

  /** @param {string} machine */
  async function open(machine) {
    const signal = nextVisit();
    const state = await post("counter/open", { machine });
    if (signal.aborted) return;
    remember("machine", machine);
    history.replaceState(null, "", "#counter");
    const bench = new Bench(machine, state, signal);
    const hadFocus = machines.contains(document.activeElement);
    const inputs = machine === "register" ? buttons(bench) : boxes(bench);
    const card = h(
      "section",
      { class: "card", "aria-label": "Input" },
      machines,
      display(bench),
      ...inputs,
    );
    fill(root, workbench(bench, card, patternsCard(bench)));
    if (hadFocus) machines.querySelector(/** @type {"input"} */ (":checked"))?.focus();
  }
  await open(first);
}

/** @param {Bench} bench */
function display(bench) {
  const segments = new SevenSegment();
  bench.watch(["look"], () => {
    const { activity, answer } = bench.state.look;
    segments.show(activity.values[activity.values.length - 1], answer);
  });
  return h("div", { class: "display" }, segments.element);
}
