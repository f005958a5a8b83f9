/** What is shown beside the boards: their answer, and the radio's figures. */

import { card, stat } from "../../shell/controls.js";
import { h, setText } from "../../shell/dom.js";
import { SevenSegment } from "../../views/segments.js";

/** @import { Layout, Moment } from "./types.js" */

/**
 * What a computer would see on the last board's USB cable.
 * @param {Layout} layout
 */
export function serialCard({ layers }) {
  const last = layers.flat().at(-1);
  const lines = h("pre", { class: "well serial", role: "log", "aria-live": "off" });
  return {
    element: card(`Serial, from ${last?.label}`, lines),
    show: (/** @type {Moment} */ { serial }) => setText(lines, serial.join("\n")),
  };
}

/**
 * The seven output boards together.
 * @param {Layout} layout
 */
export function digitCard({ layers }) {
  const display = new SevenSegment();
  const outputs = layers[layers.length - 1];
  return {
    element: card("The outputs together", h("div", { class: "digit" }, display.element)),
    show(/** @type {Moment} */ { boards, symbol }) {
      display.show(
        outputs.map(({ name }) => Number(boards[name].text === "1")),
        symbol,
      );
    },
  };
}

/**
 * The clock and the radio's counts, and what the dots mean.
 * @param {Layout} layout
 */
export function tallies({ program, learns }) {
  const hasRadio = program === "neurons";
  const captions = ["board time", "packets sent", "collided", "XOR"];
  const stats = captions.slice(0, hasRadio ? (learns ? 4 : 3) : 1).map((caption) => stat(caption));
  const key = h(
    "ul",
    { class: "fates hint" },
    h("li", {}, "new value"),
    learns && h("li", { class: "back" }, "error, going back"),
    h("li", { class: "repeat" }, "repeat"),
    h("li", { class: "lost" }, "lost"),
  );
  const figures = h("div", { class: "tallies" }, ...stats.map(({ element }) => element));
  return {
    element: h("div", { class: "row spread" }, figures, hasRadio && key),
    show(/** @type {Moment} */ { time, sent, collided, progress }) {
      const counts = [sent, collided].map((count) => count.toLocaleString("en"));
      const texts = [`${(time / 1000).toFixed(1)} s`, ...counts, progress || "–"];
      for (const [i, { value }] of stats.entries()) setText(value, texts[i]);
    },
  };
}
