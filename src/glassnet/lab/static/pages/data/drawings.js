/** Collecting drawings in classes that the user names. */

import { call, download } from "../../shell/api.js";
import { button, card } from "../../shell/controls.js";
import { fill, h } from "../../shell/dom.js";
import { recall, remember } from "../../shell/memory.js";
import { Pad } from "../../views/pad.js";
import { pictureCanvas } from "../../views/pictures.js";

/** @import { Pictures } from "../../views/types.js" */
/** @import { Summary } from "./source.js" */
/** @typedef {{labels: string[], pictures: Pictures | null}} Drawings */

/**
 * @param {Drawings} drawings
 * @param {(summary: Summary) => void} show
 */
export function drawingsCard(drawings, show) {
  const names = [...new Set([...recall("classes", ["circle", "cross"]), ...drawings.labels])];
  const [pad, list] = [new Pad(), h("div", { class: "stack" })];
  /** @type {(() => void)[]} */
  const refreshers = [];

  /**
   * @param {string} route
   * @param {Record<string, unknown>} message
   */
  async function change(route, message) {
    drawings = await call(`drawings/${route}`, message);
    for (const refresh of refreshers) refresh();
  }

  /** @param {number} place among the names */
  function addClass(place) {
    const name = h("input", {
      type: "text",
      value: names[place],
      maxlength: 40,
      "aria-label": `Name of class ${place + 1}`,
    });
    name.addEventListener("change", async () => {
      const [old, label] = [names[place], name.value.trim()];
      if (
        !label ||
        names.some((each, i) => i !== place && each.toLowerCase() === label.toLowerCase())
      ) {
        name.value = old;
        throw new Error("Each class needs a name of its own.");
      }
      names[place] = label;
      remember("classes", names);
      renamed = change("rename", { old, label });
      await renamed.finally(() => {
        renamed = undefined;
      });
    });
    /** @type {Promise<void> | undefined} */
    let renamed;
    const add = button(
      "Add the drawing",
      async () => {
        const { drawing } = pad;
        await renamed;
        await change("add", { label: names[place], drawing });
        if (pad.drawing.ink === drawing.ink) pad.clear(); // unless the next one is under way
      },
      { icon: "plus" },
    );
    const thumbnails = h("div", { class: "gallery" });
    const refresh = () => {
      const { labels, pictures } = drawings;
      const numbers = [...labels.keys()].filter((number) => labels[number] === names[place]);
      const thumbnail = (/** @type {number} */ number) => {
        const title = `Remove drawing ${number + 1}`;
        const onclick = () => change("remove", { number });
        return (
          pictures &&
          h("button", { type: "button", title, onclick }, pictureCanvas(pictures, number, title))
        );
      };
      fill(thumbnails, ...numbers.map(thumbnail));
    };
    refreshers.push(refresh);
    refresh();
    list.append(
      h(
        "div",
        { class: "class", role: "group", "aria-label": `Class ${place + 1}` },
        h("div", { class: "toolbar" }, name, add),
        thumbnails,
      ),
    );
  }

  for (const place of names.keys()) addClass(place);
  const another = button("Another class", () => {
    let number = names.length + 1;
    while (names.includes(`class ${number}`)) number++;
    addClass(names.push(`class ${number}`) - 1);
    remember("classes", names);
  });
  const save = button("Save zip", () => download("drawings/save_zip"), { icon: "download" });
  const learn = button("Learn from these", async () => show(await call("data/learn_drawings")), {
    primary: true,
  });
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
