/** Collecting drawings in classes that the user names. */

import { call, download } from "../../shell/api.js";
import { button, card, iconButton } from "../../shell/controls.js";
import { fill, h, refill } from "../../shell/dom.js";
import { Pad } from "../../views/pad.js";
import { pictureCanvas } from "../../views/pictures.js";

/** @import { Pictures } from "../../views/types.js" */
/** @import { Summary } from "./source.js" */
/** @typedef {{classes: string[], mostClasses: number, labels: string[], pictures: Pictures | null}} Drawings */

const DOUBLE_CLICK_MS = 500;

/**
 * @param {Drawings} drawings
 * @param {(summary: Summary) => void} show
 */
export function drawingsCard(drawings, show) {
  const [pad, list] = [new Pad(), h("div", { class: "stack" })];
  /** @type {ReturnType<typeof classRow>[]} */
  let rows = [];
  /** @type {Promise<unknown>} */
  let queue = Promise.resolve();
  let removedAt = Number.NEGATIVE_INFINITY;

  /**
   * One change at a time, each worded when its turn comes, as the one before may rename a class.
   * @param {string} route
   * @param {() => Record<string, unknown>} message
   */
  function change(route, message = () => ({})) {
    const done = queue.then(async () => {
      drawings = await call(`drawings/${route}`, message());
    });
    queue = done.catch(() => {});
    return done.finally(refresh);
  }

  /**
   * What is removed makes way for another, which the second half of a double click would hit.
   * @param {() => unknown} remove
   */
  const once =
    (remove) =>
    (/** @type {Event} */ { timeStamp }) => {
      if (timeStamp - removedAt < DOUBLE_CLICK_MS) return;
      removedAt = timeStamp;
      return remove();
    };

  /** @param {number} place among the classes */
  function classRow(place) {
    const label = () => drawings.classes[place];
    const name = h("input", {
      type: "text",
      maxlength: 40,
      "aria-label": `Name of class ${place + 1}`,
    });
    name.addEventListener("change", () => {
      const typed = name.value;
      return change("rename", () => ({ old: label(), name: typed })).finally(() => {
        name.value = label();
      });
    });
    const add = async () => {
      const { drawing } = pad;
      await change("add", () => ({ label: label(), drawing }));
      if (pad.drawing.ink === drawing.ink) pad.clear(); // unless the next one is under way
    };
    const remove = iconButton("trash", `Remove class ${place + 1}`, () => {});
    remove.addEventListener(
      "click",
      once(() => change("remove_class", () => ({ label: label() }))),
    );
    const thumbnails = h("div", { class: "gallery" });
    const element = h(
      "div",
      { class: "class", role: "group", "aria-label": `Class ${place + 1}` },
      h(
        "div",
        { class: "toolbar" },
        name,
        button("Add the drawing", add, { icon: "plus" }),
        remove,
      ),
      thumbnails,
    );
    name.value = label();
    return { element, thumbnails };
  }

  function refresh() {
    const { classes, mostClasses, labels, pictures } = drawings;
    refill(list, `${classes.length}`, () => {
      rows = classes.map((_, place) => classRow(place));
      return rows.map(({ element }) => element);
    });
    for (const [place, { thumbnails }] of rows.entries()) {
      const numbers = [...labels.keys()].filter((number) => labels[number] === classes[place]);
      const buttons = numbers.map((number) => {
        const title = `Remove drawing ${number + 1}`;
        const onclick = once(() => change("remove", () => ({ number })));
        const picture = pictures && pictureCanvas(pictures, number, title);
        return h("button", { type: "button", title, onclick }, picture);
      });
      fill(thumbnails, ...buttons);
    }
    another.disabled = classes.length >= mostClasses;
  }

  const another = button("Another class", () => change("add_class"));
  const save = button("Save zip", () => queue.then(() => download("drawings/save_zip")), {
    icon: "download",
  });
  const learn = button(
    "Learn from these",
    () => queue.then(() => call("data/learn_drawings")).then(show),
    {
      primary: true,
    },
  );
  refresh();
  return card(
    "Or draw your own classes",
    h(
      "p",
      { class: "hint" },
      "Draw something, and add it to its class. Five of each is a start. Click a drawing to remove it.",
    ),
    h(
      "div",
      { class: "studio" },
      h("div", { class: "stack" }, pad.element, pad.tools),
      h("div", { class: "stack" }, list, h("div", { class: "row" }, learn, another, save)),
    ),
  );
}
