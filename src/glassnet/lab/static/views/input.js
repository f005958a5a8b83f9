/** Ways to give a network an input: a drawing, a picture file, or a row of values. */

import { acceptDrops, button, field, fileButton } from "../shell/controls.js";
import { fill, h } from "../shell/dom.js";
import { Pad } from "./pad.js";
import { pictureCanvas } from "./pictures.js";

/** @import { Child } from "../shell/dom.js" */
/** @import { Workspace } from "./workspace.js" */
/** @import { Field } from "./types.js" */

const FIELDS_SHOWN = 100; // of a wider table, the other cells stay as they are

/**
 * @param {Workspace} workspace
 * @param {Child[]} heading
 */
export function inputCard(workspace, ...heading) {
  const { drawable, form, examples } = workspace.state;
  const example =
    examples > 0 && button("Example", () => workspace.tryInput("example", {}), { icon: "shuffle" });
  const card = h("section", { class: "card input", "aria-label": "Input" }, ...heading);
  if (form.length) {
    card.append(valuesForm(workspace), h("div", { class: "pair" }, example));
    return card;
  }
  const take = (/** @type {File} */ file) => workspace.tryInput("picture", { file });
  const buttons = h("div", { class: "pair" }, example, fileButton("Photo", "image/*,.heic", take));
  card.append(...(drawable ? drawingPad(workspace) : [viewer(workspace)]), buttons);
  return acceptDrops(card, take);
}

/** @param {Workspace} workspace */
function drawingPad(workspace) {
  const pad = new Pad((drawing) => workspace.tryInput("drawing", { drawing }));
  const { activity, row, blank } = workspace.state.look;
  if (activity.picture) pad.load(activity.picture, blank || row !== null);
  let shown = workspace.state.look;
  workspace.watch(["look"], () => {
    const { look } = workspace.state;
    const isLoaded =
      look !== shown && (workspace.tried === "example" || workspace.tried === "picture");
    if (isLoaded && look.activity.picture) pad.load(look.activity.picture);
    shown = look;
  });
  return [pad.element, pad.tools];
}

/** @param {Workspace} workspace */
function viewer(workspace) {
  const element = h("div", { class: "viewer" });
  workspace.watch(["look"], () => {
    const { picture } = workspace.state.look.activity;
    fill(element, picture && pictureCanvas(picture, 0, "The input"));
  });
  return element;
}

/** @param {Workspace} workspace */
function valuesForm(workspace) {
  const fields = workspace.state.form.slice(0, FIELDS_SHOWN);
  const controls = fields.map(control);
  const typed = () => workspace.state.look.values.map((value, i) => controls[i]?.value ?? value);
  const onchange = async () => {
    // Such a field reads as empty, and the answer would silently be for another row.
    const unreadable = controls.findIndex((each) => each.validity.badInput);
    if (unreadable >= 0)
      throw new Error(`“${fields[unreadable].name}” needs a ${fields[unreadable].kind}.`);
    return workspace.tryInput("values", { values: typed() });
  };
  /** @type {number | null | undefined} */
  let row;
  workspace.watch(["look"], () => {
    const before = row;
    row = workspace.state.look.row;
    const isExample = workspace.tried === "example" || (row !== null && row !== before);
    if (before !== undefined && !isExample) return;
    for (const [i, each] of controls.entries()) each.value = workspace.state.look.values[i];
  });
  const oninput = (/** @type {Event} */ { target }) =>
    target instanceof HTMLTextAreaElement && onchange();
  return h(
    "div",
    { class: "values-form", onchange, oninput },
    ...fields.map(({ name }, i) => field(name, controls[i])),
  );
}

/** @param {Field} wanted */
function control({ kind, categories }) {
  if (kind === "sentence") return h("textarea", { rows: 3, dir: "auto", maxlength: 10_000 });
  if (kind !== "category") return h("input", { type: kind, step: kind === "number" && "any" });
  const options = categories.map((value) => h("option", { value }, value));
  return h("select", {}, h("option", { value: "" }, "(empty)"), ...options);
}
