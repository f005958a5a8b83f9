/** The menu that saves a workspace's model, in the formats that its kind of input has. */

import { download } from "../shell/api.js";
import { button, menu } from "../shell/controls.js";
import { fill, h } from "../shell/dom.js";

/** @import { Child } from "../shell/dom.js" */
/** @import { Workspace } from "./workspace.js" */

const FORMATS = {
  safetensors: "Model file",
  scratch: "Scratch",
  makecode: "MakeCode",
  python: "Python",
  js: "JavaScript",
  c: "C header",
  onnx: "ONNX",
  json: "JSON",
};

/**
 * The menu, and a list that says how to use what was just saved.
 * @param {Workspace} workspace
 * @param {Child[]} notices for the top of the menu
 */
export function downloads(workspace, ...notices) {
  const usage = h("div", { class: "hint usage", "aria-live": "polite" });
  const save = async (/** @type {string} */ format) => {
    fill(usage);
    /** @type {string[]} */
    const steps = await download("training/download", { workspace: workspace.name, format });
    if (steps.length) fill(usage, h("ol", {}, ...steps.map((step) => h("li", {}, step))));
  };
  const buttons = Object.entries(FORMATS)
    .filter(([format]) => format === "safetensors" || workspace.state.formats.includes(format))
    .map(([format, label]) => button(label, () => save(format)));
  workspace.watch(["state"], () => workspace.state.status === "finished" || fill(usage));
  return { menu: menu("download", "Download", ...notices, ...buttons), usage };
}
