/** What a computer sends to one board over USB: a typed row, a drawing, or an example. */

import { call } from "../../shell/api.js";
import { button, field } from "../../shell/controls.js";
import { fill, h } from "../../shell/dom.js";
import { Pad } from "../../views/pad.js";
import { pictureCanvas } from "../../views/pictures.js";

/** @import { Layout } from "./types.js" */

/** @param {Layout} layout */
export function sender({ program, columns, drawable }) {
  if (program !== "rows" && program !== "pictures") return null;
  const sent = h("p", { class: "hint sent", role: "status" });
  const parts = program === "rows" ? rows(columns, sent) : pictures(drawable, sent);
  return h("div", { class: "stack sender" }, ...parts, sent);
}

/**
 * @param {string[]} columns
 * @param {HTMLElement} sent
 */
function rows(columns, sent) {
  const typed = h("input", { type: "text", autocapitalize: "off" });
  /** @param {string} [row] */
  async function send(row) {
    typed.value = await call("microbit/send_row", { row });
    fill(sent, `Sent ${typed.value}`);
  }
  typed.addEventListener("keydown", (event) => event.key === "Enter" && send(typed.value));
  const buttons = [
    button("Send the row", () => send(typed.value), { primary: true }),
    button("Example", () => send(), { icon: "shuffle" }),
  ];
  return [field(`A row of ${columns.join(", ")}`, typed), h("div", { class: "pair" }, ...buttons)];
}

/**
 * @param {boolean} drawable
 * @param {HTMLElement} sent
 */
function pictures(drawable, sent) {
  /** @param {unknown} [drawing] */
  async function send(drawing) {
    const { label, picture } = await call("microbit/send_picture", { drawing });
    fill(sent, pictureCanvas(picture, 0, "The picture that was sent"), `Sent ${label}`);
  }
  const example = button("Example", () => send(), { icon: "shuffle" });
  if (!drawable) return [example];
  const pad = new Pad();
  const drawn = button("Send the drawing", () => send(pad.drawing), { primary: true });
  return [pad.element, pad.tools, h("div", { class: "row" }, drawn, example)];
}
