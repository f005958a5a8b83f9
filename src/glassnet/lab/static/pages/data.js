/** The My data page: learn from a table, pictures or drawings, or open a saved model. */

import { call } from "../shell/api.js";
import { acceptDrops, button, card, fileButton, iconButton } from "../shell/controls.js";
import { fill, h } from "../shell/dom.js";
import { icon } from "../shell/icons.js";
import { openProject } from "../shell/project.js";
import { followUndo } from "../shell/undo.js";
import { visits } from "../shell/visits.js";
import { answerCard } from "../views/answer.js";
import { inputCard } from "../views/input.js";
import { workbench } from "../views/workbench.js";
import { Workspace } from "../views/workspace.js";
import { drawingsCard } from "./data/drawings.js";
import { sourceCard } from "./data/source.js";

/** @import { Summary } from "./data/source.js" */

const KINDS = [
  ["A table", "CSV, Excel or NumPy's .npz, with a row for each example and a column to predict."],
  [
    "A zip of pictures",
    "With a folder for each class, such as cats and dogs, or your saved drawings.",
  ],
  ["A saved model", "A .safetensors file from here or from the command line, or ONNX."],
];

/**
 * @param {HTMLElement} root
 * @param {AbortSignal} pageSignal
 */
export async function mount(root, pageSignal) {
  const nextVisit = visits(pageSignal);

  /** @param {File} file */
  async function take(file) {
    if (file.name.endsWith(".glassnet")) return openProject(file);
    const page = await call("data/bring", { file });
    if (page === "data") show(await call("data/summary"));
    else location.hash = page;
  }

  /** @type {(summary: Summary) => unknown} */
  function show(summary) {
    const signal = nextVisit();
    const focused = document.activeElement?.id;
    const workspace = summary.state && new Workspace(summary.state, signal);
    const list = h("div", { class: "contents" }, earlier(summary, show));
    const refresh = async () => {
      if (summary.name && !workspace) return show(await call("data/summary"));
      await workspace?.act("training/state");
      fill(list, earlier(await call("data/summary"), show));
    };
    followUndo("data", refresh, signal);
    if (!summary.name) {
      const drawings = drawingsCard(show, signal);
      fill(
        root,
        h(
          "div",
          { class: "welcome" },
          acceptDrops(dropCard(take), take),
          acceptDrops(drawings.element, take),
          list,
        ),
      );
      return drawings.refresh();
    }
    const label = summary.isDrawn ? "Back to the drawings" : "Close";
    const close = button(label, async () => show(await call("data/show")), { icon: "close" });
    const below =
      workspace &&
      workbench(
        workspace,
        inputCard(workspace, h("h2", {}, "Try an input")),
        answerCard(workspace),
      );
    const buttons = [
      below && shortcut(workspace, below),
      fileButton("Open another", "", take),
      close,
    ];
    fill(root, acceptDrops(sourceCard(summary, workspace, show, ...buttons), take), list, below);
    if (focused) document.getElementById(focused)?.focus();
  }
  await show(await call("data/summary"));
}

/**
 * @param {Summary} summary
 * @param {(summary: Summary) => void} show
 */
function earlier(summary, show) {
  const items = summary.earlier.map(([name, about]) => {
    const open = button(about, async () => show(await call("data/show", { name })));
    const remove = async () => show(await call("data/remove", { name }));
    return h("li", {}, open, iconButton("trash", `Remove ${about}`, remove));
  });
  const parts = [h("h2", {}, "Earlier models"), h("ul", {}, ...items)];
  return items.length > 0 && h("section", { class: "card earlier" }, ...parts);
}

/** @param {(file: File) => unknown} take */
function dropCard(take) {
  const kinds = KINDS.flatMap(([name, words]) => [
    h("dt", {}, name),
    h("dd", { class: "hint" }, words),
  ]);
  const zone = h(
    "div",
    { class: "drop-zone" },
    icon("upload"),
    h("strong", {}, "Drop a file here"),
    fileButton("Choose a file", "", take),
    h("dl", {}, ...kinds),
  );
  return card("Bring a file", zone, h("p", { class: "hint" }, "Nothing leaves this computer."));
}

/**
 * The training control is below the edge of a small screen, so the first run can start from here.
 * @param {Workspace} workspace
 * @param {HTMLElement} below
 */
function shortcut(workspace, below) {
  const start = () => {
    below
      .querySelector(/** @type {"button"} */ (".transport button"))
      ?.focus({ preventScroll: true });
    below.scrollIntoView({ block: "end" });
    return workspace.act("training/train");
  };
  const element = button("Start training", start, { icon: "play", primary: true });
  workspace.watch(["state"], () => {
    element.hidden = workspace.state.status !== "untrained";
  });
  return element;
}
