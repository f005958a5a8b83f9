/** The card of closer looks. Only the open one asks the server for anything. */

import { segmented } from "../../shell/controls.js";
import { fill, h } from "../../shell/dom.js";
import { recall, remember } from "../../shell/memory.js";
import { visits } from "../../shell/visits.js";
import { lessonPanel } from "./lesson.js";
import { mistakesPanel } from "./mistakes.js";
import { neuronPanel } from "./neuron.js";

/** @import { Options } from "../../shell/controls.js" */
/** @import { Bench } from "../bench.js" */
/** @import { Stage } from "../stage.js" */

/** @type {Options} */
const TABS = [
  ["neuron", "Neuron"],
  ["lesson", "Backprop"],
  ["mistakes", "Mistakes"],
];

/**
 * @param {Bench} bench
 * @param {Stage} stage
 */
export function inspector(bench, stage) {
  const [body, nextVisit] = [h("div", { class: "panel" }), visits(bench.signal)];
  const key = `${bench.path} panel`;

  /** @param {string} name */
  function open(name) {
    remember(key, name);
    const signal = nextVisit();
    if (name === "lesson") fill(body, ...lessonPanel(bench, stage, signal));
    else fill(body, ...(name === "mistakes" ? mistakesPanel : neuronPanel)(bench, signal));
  }

  const tabs = segmented("Closer look", TABS, recall(key, "neuron"), open);
  open(recall(key, "neuron"));
  const card = h("section", { class: "card inspector", "aria-label": "Closer look" }, tabs, body);
  let selected = bench.selected;
  bench.watch(["state"], () => {
    selected = bench.selected; // a new network picks a neuron itself, which opens nothing
  });
  bench.watch(["select"], () => {
    if (selected === bench.selected) return;
    selected = bench.selected;
    tabs.querySelector("input")?.click();
    // In a narrow window the card is out of sight. The keyboard's focus must stay in sight.
    if (!document.querySelector(":focus-visible")) card.scrollIntoView({ block: "nearest" });
  });
  return card;
}
