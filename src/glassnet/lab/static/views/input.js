/** Ways to give a network an input: a drawing, a picture file, or a row of values. */

import { acceptDrops, button, field, fileButton } from "../shell/controls.js";
import { fill, h } from "../shell/dom.js";
import { Pad } from "./pad.js";
import { pictureCanvas } from "./pictures.js";

/** @import { Child } from "../shell/dom.js" */
/** @import { Bench } from "./bench.js" */
/** @import { Field } from "./types.js" */

const FIELDS_SHOWN = 100; // of a wider table, the other cells stay as they are

/**
 * @param {Bench} bench
 * @param {Child[]} heading
 */
export function inputCard(bench, ...heading) {
  const { drawable, form, examples } = bench.state;
  const example =
    examples > 0 && button("Example", () => bench.tryInput("example", {}), { icon: "shuffle" });
  const card = h("section", { class: "card input", "aria-label": "Input" }, ...heading);
  if (form.length) {
    card.append(valuesForm(bench), h("div", { class: "pair" }, example));
    return card;
  }
  const take = (/** @type {File} */ file) => bench.tryInput("picture", file);
  const buttons = h("div", { class: "pair" }, example, fileButton("Photo", "image/*,.heic", take));
  card.append(...(drawable ? drawingPad(bench) : [viewer(bench)]), buttons);
  return acceptDrops(card, take);
}

/** @param {Bench} bench */
function drawingPad(bench) {
  const pad = new Pad((drawing) => bench.tryInput("drawing", drawing));
  const { activity, row, blank } = bench.state.look;
  if (activity.picture) pad.load(activity.picture, blank || row !== null);
  let shown = bench.state.look;
  bench.watch(["look"], () => {
    const { look } = bench.state;
    const isLoaded = look !== shown && (bench.tried === "example" || bench.tried === "picture");
    if (isLoaded && look.activity.picture) pad.load(look.activity.picture);
    shown = look;
  });
  return [pad.element, pad.tools];
}

/** @param {Bench} bench */
function viewer(bench) {
  const element = h("div", { class: "viewer" });
  bench.watch(["look"], () => {
    const { picture } = bench.state.look.activity;
    fill(element, picture && pictureCanvas(picture, 0, "The input"));
  });
  return element;
}

/** @param {Bench} bench */
function valuesForm(bench) {
  const fields = bench.state.form.slice(0, FIELDS_SHOWN);
  const controls = fields.map(control);
  const typed = () => bench.state.look.values.map((value, i) => controls[i]?.value ?? value);
  const onchange = async () => {
    // Such a field reads as empty, and the answer would silently be for another row.
    const unreadable = controls.findIndex((each) => each.validity.badInput);
    if (unreadable >= 0)
      throw new Error(`“${fields[unreadable].name}” needs a ${fields[unreadable].kind}.`);
    return bench.tryInput("values", { values: typed() });
  };
  let isFirst = true;
  bench.watch(["look"], () => {
    if (!isFirst && bench.tried !== "example") return;
    isFirst = false;
    for (const [i, each] of controls.entries()) each.value = bench.state.look.values[i];
  });
  return h(
    "div",
    { class: "values-form", onchange },
    ...fields.map(({ name }, i) => field(name, controls[i])),
  );
}

/** @param {Field} wanted */
function control({ kind, categories }) {
  if (kind !== "category") return h("input", { type: kind, step: kind === "number" && "any" });
  const options = categories.map((value) => h("option", { value }, value));
  return h("select", {}, h("option", { value: "" }, "(empty)"), ...options);
}
