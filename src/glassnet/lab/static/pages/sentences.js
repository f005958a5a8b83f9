/** The Sentences page: type examples of each class, and see which words argue for an answer. */

import { download } from "../shell/api.js";
import { acceptDrops, button, fileButton } from "../shell/controls.js";
import { fill, h } from "../shell/dom.js";
import { answerCard } from "../views/answer.js";
import { Classes } from "../views/classes.js";
import { inputCard } from "../views/input.js";
import { learning } from "../views/learning.js";
import { workbench } from "../views/workbench.js";

/**
 * @param {HTMLElement} root
 * @param {AbortSignal} signal
 */
export async function mount(root, signal) {
  /** @param {string} to */
  function controls(to) {
    const about = { "aria-label": "A new sentence", placeholder: "Type a sentence" };
    const box = h("input", { type: "text", ...about, autocomplete: "off", dir: "auto" });
    const onsubmit = async (/** @type {Event} */ event) => {
      event.preventDefault();
      const text = box.value;
      box.value = ""; // the next one may be typed at once
      if (!text.trim()) return;
      await classes.change("sentences/add", { to, text }).catch((error) => {
        box.value ||= text;
        throw error;
      });
    };
    const add = h("button", { class: "button" }, "Add");
    return { adder: h("form", { onsubmit }, box, add) };
  }
  const thumbnail = (/** @type {string} */ text) => h("bdi", {}, text);
  const classes = new Classes({ page: "sentences", enough: 10, thumbnail, controls }, signal);
  const network = learning(classes, (workspace) => {
    const input = inputCard(workspace, h("h2", {}, "Try a sentence"));
    return workbench(workspace, input, answerCard(workspace));
  });

  const save = () => download("sentences/save", { classes: "sentences" });
  const buttons = h(
    "div",
    { class: "row" },
    button("Try the sample", () => classes.change("classes/open_sample")),
    fileButton("Open a table", ".csv,.tsv,.xlsx,.ods", classes.open),
    button("Save sentences", save, { icon: "download" }),
    button("Start again", () => classes.change("classes/clear"), { icon: "trash" }),
  );
  const card = h(
    "section",
    { class: "card", "aria-label": "Sentences" },
    h("div", { class: "row spread" }, h("h2", {}, "Sentences"), buttons),
    h(
      "p",
      { class: "hint" },
      "Give examples of each class. It learns only the words that you use.",
    ),
    classes.element,
    h("div", { class: "row" }, network.learn, classes.another, classes.notes),
  );
  const parts = [acceptDrops(card, classes.open, true), network.element];
  fill(root, h("div", { class: "stack sentences" }, ...parts));
  await classes.refresh();
}
