/** Examples to pick from. A click makes one the input. */

import { h, refill } from "../../shell/dom.js";
import { pictureCanvas } from "../pictures.js";
import { inWords, shortened } from "../words.js";

/** @import { Workspace } from "../workspace.js" */
/** @import { Example, Examples } from "../types.js" */

/**
 * @param {HTMLElement} element
 * @param {Workspace} workspace
 * @param {Examples | null} examples
 */
export function showGallery(element, workspace, examples) {
  const { pictures, items } = examples ?? { pictures: null, items: [] };
  element.className = pictures ? "gallery" : "gallery rows";
  const names = [...new Set(items.flatMap(({ truth, answer }) => [truth, answer]))].map((each) =>
    inWords(workspace.state, each),
  );
  const cut = shortened(names, pictures ? 5 : 12);
  const short = (/** @type {string} */ name) => cut[names.indexOf(name)];
  refill(element, JSON.stringify(items), () =>
    items.map((item, index) => {
      const { row } = item;
      const [truth, answer] = [item.truth, item.answer].map((each) =>
        inWords(workspace.state, each),
      );
      const title = `Example ${row + 1} is ${truth}, and the network says ${answer}`;
      const isWrong = truth !== answer && workspace.state.decoder !== "number";
      return h(
        "button",
        { type: "button", title, onclick: () => workspace.tryInput("example", { row }) },
        pictures
          ? pictureCanvas(pictures, index, `Example ${row + 1}`)
          : h("span", {}, cells(item)),
        h(
          "small",
          { class: isWrong ? "bad" : "" },
          truth === answer ? short(truth) : `${short(truth)}→${short(answer)}`,
        ),
      );
    }),
  );
}

/** @param {Example} example */
function cells({ values }) {
  const isSwitches = values.every((value) => value === "0" || value === "1");
  if (isSwitches) return values.map((value) => (value === "1" ? "●" : "○")).join("");
  return values
    .slice(0, 12)
    .map((value) => value.replace(/(\.\d\d)\d+$/, "$1"))
    .join(", ");
}
