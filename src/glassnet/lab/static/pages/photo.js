/** The photo page: drop a picture of numbers, check what was read, and download the table. */

import { call, download } from "../shell/api.js";
import { acceptDrops, button, card, fileButton } from "../shell/controls.js";
import { fill, h, setText } from "../shell/dom.js";
import { followUndo } from "../shell/undo.js";
import { Pictures } from "./photo/pictures.js";

/**
 * @typedef {{text: string, unsure: boolean, word: boolean, page: number, box: number[] | null}} Cell
 * @typedef {{address: string, size: number[]}} Sheet
 * @typedef {{name: string, pages: Sheet[], columns: string[], rows: Cell[][]}} Reading
 */

/**
 * @param {HTMLElement} root
 * @param {AbortSignal} signal
 */
export async function mount(root, signal) {
  const content = h("div", { class: "stack" });

  /** @param {File} file */
  const take = async (file) => show(await call("photo/upload", { file }));

  /** @param {Reading | null} reading */
  const show = (reading) => {
    if (signal.aborted) return;
    const chooser = fileButton(reading ? "Another photo" : "Choose a photo", "image/*,.heic", take);
    fill(content, reading ? checker(reading, chooser) : invitation(chooser));
  };

  fill(root, acceptDrops(content, take));
  const refresh = async () => show(await call("photo/current"));
  followUndo("photo", refresh, signal);
  await refresh();
}

/** @param {HTMLElement} chooser */
function invitation(chooser) {
  const element = card(
    "Turn a photo of handwritten numbers into a table",
    h("p", {}, "Drop a photo or scan here: a list of marks, a table of measurements, a few sums."),
    chooser,
    h("p", { class: "hint" }, "It is read on this computer. Words are left out."),
  );
  element.classList.add("invitation");
  return element;
}

/**
 * The picture beside its table.
 * @param {Reading} reading
 * @param {HTMLElement} chooser
 */
function checker(reading, chooser) {
  /** @type {Map<Cell, HTMLInputElement>} */
  const inputs = new Map();
  const cells = reading.rows.flat();
  const pictures = new Pictures(reading.pages, cells, (cell) => inputs.get(cell)?.focus());
  const status = h("p", { role: "status" });
  const notes = h("p", { class: "hint", role: "status" });

  const count = () => {
    const left = cells.filter((cell) => cell.unsure).length;
    const advice = "Correct each, or press Enter if it is right.";
    setText(status, left ? `Unsure cells: ${left}. ${advice}` : "No cell is marked as unsure.");
  };

  /** @param {Cell} cell @param {number} row @param {number} column */
  const editor = (cell, row, column) => {
    const input = h("input", {
      value: cell.text,
      maxlength: 200,
      size: Math.max(cell.text.length, 6),
      placeholder: cell.word && "word",
      autocomplete: "off",
      "aria-label": `${reading.columns[column]}${row + 1}`,
      "aria-invalid": cell.unsure,
    });
    const confirm = () => {
      Object.assign(cell, { text: input.value.trim(), unsure: false });
      input.setAttribute("aria-invalid", "false");
      pictures.update(cell);
      count();
      return call("photo/correct", { row, column, text: cell.text });
    };
    input.addEventListener("input", confirm);
    input.addEventListener("focus", () => {
      input.select();
      pictures.point(cell);
    });
    input.addEventListener("keydown", (event) => {
      if (event.key !== "Enter") return;
      confirm();
      const later = [...cells.slice(cells.indexOf(cell)), ...cells];
      const next = later.find((other) => other.unsure) ?? reading.rows[row + 1]?.[column];
      inputs.get(next)?.focus();
    });
    inputs.set(cell, input);
    return h("td", {}, input);
  };

  const header = h("tr", {}, h("td"), ...reading.columns.map((name) => h("th", {}, name)));
  const rows = reading.rows.map((row, number) =>
    h("tr", {}, h("th", {}, number + 1), ...row.map((cell, at) => editor(cell, number, at))),
  );
  const save = async () => {
    const unsure = cells.some((cell) => cell.unsure) ? ["Unsure cells end in a ?."] : [];
    setText(notes, [...unsure, ...(await download("photo/save"))].join(" "));
  };
  count();

  /** @param {string} title @param {HTMLElement} control @param {HTMLElement[]} parts */
  const panel = (title, control, ...parts) => {
    const heading = h("div", { class: "row spread" }, h("h2", {}, title), control);
    return h("section", { class: "card" }, heading, ...parts);
  };
  return h(
    "div",
    { class: "columns" },
    panel(reading.name, chooser, pictures.element),
    panel(
      "Table",
      button("Download CSV", save, { icon: "download", primary: true }),
      status,
      pictures.closeUp,
      h("div", { class: "grid" }, h("table", {}, h("thead", {}, header), h("tbody", {}, ...rows))),
      notes,
    ),
  );
}
