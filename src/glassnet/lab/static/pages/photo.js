/** The photo page: drop a picture of numbers, check what was read, and download the table. */

import { call, download } from "../shell/api.js";
import { acceptDrops, button, card, fileButton, iconButton, menu } from "../shell/controls.js";
import { fill, h, setText } from "../shell/dom.js";
import { followUndo } from "../shell/undo.js";
import { Pictures } from "./photo/pictures.js";
import { takePicture } from "./photo/snapshot.js";

/**
 * @typedef {{text: string, unsure: boolean, word: boolean, page: number, box: number[] | null}} Cell
 * @typedef {{address: string, size: number[]}} Sheet
 * @typedef {{name: string, pages: Sheet[], columns: string[], rows: Cell[][], isTurned: boolean, isCutOff: boolean}} Reading
 * @typedef {{row: number, column: number}} Place
 * @typedef {(route: string, message?: Record<string, unknown>, place?: Place) => Promise<void>} Change
 */

const CUT_OFF = "The edge of the picture cuts through some writing, which is left out.";
const REARRANGEMENTS = [
  ["Insert a row above", "insert", "row"],
  ["Delete the row", "delete", "row"],
  ["Insert a column before", "insert", "column"],
  ["Delete the column", "delete", "column"],
  ["Insert a cell, and shift right", "insert", "cell in row"],
  ["Delete the cell, and shift left", "delete", "cell in row"],
  ["Insert a cell, and shift down", "insert", "cell in column"],
  ["Delete the cell, and shift up", "delete", "cell in column"],
];

/**
 * @param {HTMLElement} root
 * @param {AbortSignal} signal
 */
export async function mount(root, signal) {
  const content = h("div", { class: "stack" });

  /** Nothing can be typed meanwhile, or it would land in another table. @type {Change} */
  const change = async (route, message, place) => {
    content.inert = true;
    const reading = await call(route, message).finally(() => {
      content.inert = false;
    });
    show(reading, place);
  };
  const take = (/** @type {File} */ file) => change("photo/upload", { file });

  const shoot = async () => {
    const file = await takePicture(signal);
    if (file) await take(file);
  };

  /** @param {Reading | null} reading @param {Place} [place] of the cell to go back to */
  const show = (reading, place) => {
    if (signal.aborted) return;
    const turn = () => change("photo/turn");
    const chooser = h(
      "div",
      { class: "row" },
      fileButton(reading ? "Another photo" : "Choose a photo", "image/*,.heic", take),
      button("Use the camera", shoot, { icon: "photo" }),
      reading && iconButton("redo", "Turn the picture, and read it again", turn),
    );
    fill(content, reading ? checker(reading, chooser, change) : invitation(chooser));
    if (reading && place) {
      const row = Math.min(place.row, reading.rows.length - 1);
      const column = Math.min(place.column, reading.columns.length - 1);
      const inputs = content.querySelectorAll("table input");
      /** @type {HTMLElement} */ (inputs[row * reading.columns.length + column]).focus();
    }
  };

  fill(root, acceptDrops(content, take));
  const refresh = () => change("photo/current");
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
 * @param {Change} change
 */
function checker(reading, chooser, change) {
  /** @type {Place | null} of the cell that was chosen last */
  let chosen = null;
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
    next.hidden = !left;
  };

  /** @param {number} way 1 for the next unsure cell, or -1 for the one before */
  const unsureCell = (way) => {
    const at = chosen ? chosen.row * reading.columns.length + chosen.column : -1;
    const others = [...cells.slice(at + 1), ...cells.slice(0, Math.max(at, 0))];
    return (way > 0 ? others : others.reverse()).find((other) => other.unsure);
  };
  const goTo = (/** @type {Cell | undefined} */ cell) => cell && inputs.get(cell)?.focus();
  const next = button("Next unsure", () =>
    goTo(unsureCell(1) ?? cells.find((cell) => cell.unsure)),
  );
  next.title = "Alt and the down arrow. With the up arrow, it goes back.";

  /** @param {string} action @param {string} what */
  const rearrange = (action, what) => {
    if (!chosen) throw new Error("Choose a cell of the table first.");
    return change("photo/rearrange", { ...chosen, action, what }, chosen);
  };
  const changes = REARRANGEMENTS.map(([label, action, what]) =>
    button(label, () => rearrange(action, what)),
  );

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
      chosen = { row, column };
      input.select();
      pictures.point(cell);
    });
    input.addEventListener("keydown", (event) => {
      const way = { ArrowDown: 1, ArrowUp: -1, Enter: 1 }[event.key];
      if (!way) return;
      event.preventDefault();
      if (event.key === "Enter" && event.repeat) return; // it would confirm cells unseen
      if (event.key === "Enter") confirm();
      const skips = event.altKey || event.key === "Enter";
      goTo((skips && unsureCell(way)) || reading.rows[row + way]?.[column]);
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

  /** @param {string} title @param {HTMLElement} control @param {(HTMLElement | false)[]} parts */
  const panel = (title, control, ...parts) => {
    const heading = h("div", { class: "row spread" }, h("h2", {}, title), control);
    return h("section", { class: "card" }, heading, ...parts);
  };
  return h(
    "div",
    { class: "columns" },
    panel(
      reading.name,
      chooser,
      h("p", { class: "hint", role: "status" }, reading.isTurned && "It was turned to be read."),
      pictures.element,
    ),
    panel(
      "Table",
      h(
        "div",
        { class: "row" },
        next,
        menu("menu", "Rows, columns and cells", ...changes),
        button("Download CSV", save, { icon: "download", primary: true }),
      ),
      status,
      reading.isCutOff && h("p", {}, CUT_OFF),
      pictures.closeUp,
      h("div", { class: "grid" }, h("table", {}, h("thead", {}, header), h("tbody", {}, ...rows))),
      notes,
    ),
  );
}
