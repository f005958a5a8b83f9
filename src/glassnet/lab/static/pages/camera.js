/** The Camera page: hold things up, learn them, and see live answers with their reasons. */

import { download } from "../shell/api.js";
import { button } from "../shell/controls.js";
import { fill, h } from "../shell/dom.js";
import { Classes } from "../views/classes.js";
import { learning } from "../views/learning.js";
import { answers } from "./camera/answers.js";
import { acceptPhotos, addFiles, filesButton } from "./camera/files.js";
import { SIDE } from "./camera/frames.js";
import { Viewfinder } from "./camera/viewfinder.js";

/** @import { Workspace } from "../views/workspace.js" */

const CREDIT =
  "It sees through MobileNetV4, which Ross Wightman trained on a million photos. Apache 2.0 licence.";
const COPIES = `The page keeps only what the network sees: each photo squeezed to ${SIDE} by ${SIDE} pixels. Keep your own files too.`;

/**
 * @param {HTMLElement} root
 * @param {AbortSignal} signal
 * @param {(workspace: Workspace) => Parameters<typeof answers>[2]} listen for a lesson
 */
export async function mount(root, signal, listen = () => () => () => {}) {
  const viewfinder = new Viewfinder(signal);
  /** @type {Classes} */
  const classes = new Classes(
    {
      page: "camera",
      enough: 10,
      thumbnail: (src) => h("img", { src, alt: "" }),
      controls: (id, gone) => ({
        adder: h(
          "div",
          { class: "row" },
          viewfinder.shutter(classes, id, gone),
          filesButton("Files", (found) => addFiles(classes, found, id)),
        ),
      }),
    },
    signal,
  );
  const network = learning(classes, (workspace) =>
    answers(workspace, viewfinder, listen(workspace)),
  );
  const buttons = h(
    "div",
    { class: "row" },
    filesButton("Open a folder", (found) => addFiles(classes, found), true),
    button("Save small copies", () => download("camera/save", { classes: "camera" }), {
      icon: "download",
    }),
    button("Start again", () => classes.change("classes/clear"), { icon: "trash" }),
  );
  const photos = h(
    "section",
    { class: "card", "aria-label": "Photos" },
    h("div", { class: "row spread" }, h("h2", {}, "Photos"), buttons),
    h("p", { class: "hint" }, COPIES),
    classes.element,
    h("div", { class: "row" }, network.learn, classes.another, classes.notes),
  );
  const side = h("div", { class: "stack side" }, viewfinder.element);
  const parts = [acceptPhotos(photos, classes), network.element, h("p", { class: "hint" }, CREDIT)];
  fill(
    root,
    h("div", { class: "with-sidebar camera" }, side, h("div", { class: "stack" }, ...parts)),
  );
  await classes.refresh();
  return { classes, viewfinder };
}
