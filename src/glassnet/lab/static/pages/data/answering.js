/** Answering a table of new rows, which is read on its own terms, as `glassnet predict` reads it. */

import { download } from "../../shell/api.js";
import { acceptDrops, fileButton } from "../../shell/controls.js";
import { fill, h } from "../../shell/dom.js";
import { FILE_CONTROLS, readingFields } from "./reading.js";

/** @import { Workspace } from "../../views/workspace.js" */
/** @import { Reading } from "./reading.js" */

/** @param {Workspace} workspace */
export function answering(workspace) {
  const [outcome, controls] = [h("p", { role: "status" }), h("div", { class: "row" })];
  const label = "The table to answer";
  const panel = h(
    "div",
    { class: "stack answering", role: "group", "aria-label": label, hidden: true },
    outcome,
    controls,
  );

  /** @param {File} file */
  function take(file) {
    /** @type {Reading} */
    const options = {};
    /** @param {Reading} change */
    async function answer(change) {
      const message = { workspace: workspace.name, file, options: Object.assign(options, change) };
      const [className, text] = await download("data/answer", message).then(
        (notes) => ["hint", [`Answered ${file.name}.`, ...notes].join(" ")],
        (error) => ["notice bad", error.message],
      );
      Object.assign(outcome, { className, textContent: text });
      panel.hidden = false;
    }
    fill(controls, ...readingFields(FILE_CONTROLS, options, "answer", answer));
    return answer({});
  }
  return { button: acceptDrops(fileButton("Answer a table", "", take), take), panel };
}
