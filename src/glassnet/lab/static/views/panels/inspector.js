/** The card of closer looks. Only the open one asks the server for anything. */

import { segmented } from "../../shell/controls.js";
import { fill, h } from "../../shell/dom.js";
import { recall, remember } from "../../shell/memory.js";
import { visits } from "../../shell/visits.js";
import { lessonPanel } from "./lesson.js";
import { mistakesPanel } from "./mistakes.js";
import { neuronPanel } from "./neuron.js";

/** @import { Options } from "../../shell/controls.js" */
/** @import { Workspace } from "../workspace.js" */
/** @import { Stage } from "../stage.js" */

/** @type {Options} */
const TABS = [
  ["neuron", "Neuron"],
  ["lesson", "Backprop"],
  ["mistakes", "Mistakes"],
];

/**
 * @param {Workspace} workspace
 * @param {Stage} stage
 */
export function inspector(workspace, stage) {
  const [body, nextVisit] = [h("div", { class: "panel" }), visits(workspace.signal)];
  const key = `${workspace.name.split("/")[0]} panel`;

  /** @param {string} name */
  function open(name) {
    remember(key, name);
    const signal = nextVisit();
    if (name === "lesson") fill(body, ...lessonPanel(workspace, stage, signal));
    else fill(body, ...(name === "mistakes" ? mistakesPanel : neuronPanel)(workspace, signal));
  }

  const tabs = segmented("Closer look", TABS, recall(key, "neuron"), open);
  open(recall(key, "neuron"));
  const card = h("section", { class: "card inspector", "aria-label": "Closer look" }, tabs, body);
  let selected = workspace.selected;
  workspace.watch(["state"], () => {
    selected = workspace.selected; // a new network picks a neuron itself, which opens nothing
  });
  workspace.watch(["select"], () => {
    if (selected === workspace.selected) return;
    selected = workspace.selected;
    tabs.querySelector("input")?.click();
    // In a narrow window the card is out of sight. The keyboard's focus must stay in sight.
    if (!document.querySelector(":focus-visible")) card.scrollIntoView({ block: "nearest" });
  });
  return card;
}
