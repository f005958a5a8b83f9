/** Collecting drawings in classes that the user names. */

import { call, download } from "../../shell/api.js";
import { button, card } from "../../shell/controls.js";
import { h } from "../../shell/dom.js";
import { Classes } from "../../views/classes.js";
import { Pad } from "../../views/pad.js";
import { pictureCanvas } from "../../views/pictures.js";

/** @import { Summary } from "./source.js" */

/**
 * @param {(summary: Summary) => unknown} show
 * @param {AbortSignal} signal
 */
export function drawingsCard(show, signal) {
  const pad = new Pad();
  /** @param {string} to */
  function controls(to) {
    const add = async () => {
      const { drawing } = pad;
      await classes.change("drawings/add", { to, drawing });
      if (pad.drawing.ink === drawing.ink) pad.clear(); // unless the next one is under way
    };
    return { adder: button("Add the drawing", add, { icon: "plus" }) };
  }
  const thumbnail = (/** @type {any} */ picture) => pictureCanvas(picture);
  const classes = new Classes({ page: "data", enough: 5, thumbnail, controls }, signal);

  const save = () => download("drawings/save_zip", { classes: "data" });
  const learn = async () => show(await call("data/learn_drawings"));
  const buttons = h(
    "div",
    { class: "row" },
    button("Learn from these", learn, { icon: "play", primary: true }),
    classes.another,
    button("Save zip", save, { icon: "download" }),
    classes.notes,
  );
  const element = card(
    "Or draw your own classes",
    h("p", { class: "hint" }, "Draw something, and add it to its class. Or drop pictures on one."),
    h(
      "div",
      { class: "studio" },
      h("div", { class: "stack" }, pad.element, pad.tools),
      h("div", { class: "stack" }, classes.element, buttons),
    ),
  );
  return { element, refresh: classes.refresh };
}
