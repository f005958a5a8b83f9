/** The layout that the training pages share: their own cards, the network, and closer looks. */

import { h, setText } from "../shell/dom.js";
import { downloads } from "./downloads.js";
import { inspector } from "./panels/inspector.js";
import { settingsForm } from "./settings.js";
import { Stage } from "./stage.js";
import { staleNotice, trainingCard } from "./training.js";
import { epochText, whole } from "./words.js";

/** @import { Child } from "../shell/dom.js" */
/** @import { Workspace } from "./workspace.js" */

/**
 * @param {Workspace} workspace
 * @param {Child[]} cards for the column on the left
 */
export function workbench(workspace, ...cards) {
  const stage = new Stage(workspace);
  const { menu, usage } = downloads(workspace, staleNotice(workspace), whichWeights(workspace));
  const network = h(
    "section",
    { class: "card stage", "aria-label": "Network" },
    h(
      "div",
      { class: "toolbar" },
      workspace.state.trainable ? settingsForm(workspace) : h("h2", {}, workspace.state.name),
      menu,
    ),
    usage,
    stage.view.element,
    legend(workspace),
  );
  return h(
    "div",
    { class: "workbench" },
    h("div", { class: "stack side" }, ...cards),
    h("div", { class: "stack middle" }, network, trainingCard(workspace)),
    inspector(workspace, stage),
  );
}

/** @param {Workspace} workspace */
function whichWeights(workspace) {
  const element = h("p", { class: "hint" });
  workspace.watch(["state"], () => {
    const { status, learned, frame, off } = workspace.state;
    const partly = `at epoch ${epochText(learned)}, only partly trained`;
    const when = status === "finished" ? "as training left them" : partly;
    const rest = [
      frame !== null && "not those you are looking back at",
      off.length && "with every neuron on",
    ];
    const text = `${[`The weights ${when}`, ...rest.filter(Boolean)].join(", ")}.`;
    setText(element, status === "untrained" ? "Train the network first." : text);
  });
  return element;
}

/** @param {Workspace} workspace */
function legend(workspace) {
  const count = h("span");
  const firing = h("span", { class: "key lit" }, "firing");
  const below = h("span", { class: "key unlit" }, "below zero");
  workspace.watch(["state"], () => {
    const { parameters, diagram } = workspace.state;
    const isThinned = diagram.columns.some(
      ({ edges, size }, place) =>
        edges && edges.lines.length < size * diagram.columns[place - 1].size,
    );
    setText(count, `${whole(parameters)} parameters${isThinned ? ", the strongest drawn" : ""}`);
    firing.hidden = diagram.columns[0].planes !== null;
    below.hidden = !diagram.columns.some(
      ({ kind, activation, planes }) =>
        kind !== "picture" && !planes && ["tanh", "linear"].includes(activation),
    );
  });
  return h(
    "p",
    { class: "legend" },
    h("span", { class: "key positive" }, "positive"),
    h("span", { class: "key negative" }, "negative"),
    firing,
    below,
    count,
  );
}
