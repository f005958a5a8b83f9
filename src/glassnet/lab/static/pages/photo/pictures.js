/** The photo with each reading written on it, and a close-up of the cell that is being checked. */

import { fill, h, setText, svg } from "../../shell/dom.js";

/** @import { Cell, Sheet } from "../photo.js" */

export class Pictures {
  /**
   * @param {Sheet[]} pages
   * @param {Cell[]} cells
   * @param {(cell: Cell) => void} choose
   */
  constructor(pages, cells, choose) {
    this.pages = pages;
    /** @type {Map<Cell, HTMLElement>} */
    this.boxes = new Map();
    const sheets = pages.map(({ address, size: [width, height] }, number) => {
      const sheet = h(
        "div",
        { class: "scan" },
        h("img", { src: address, alt: `Page ${number + 1}` }),
      );
      sheet.style.setProperty("--shape", `${width / height}`);
      return sheet;
    });
    for (const cell of cells) {
      if (!cell.box) continue;
      const [[left, top, right, bottom], [width, height]] = [cell.box, pages[cell.page].size];
      const box = h("div", { class: "reading", onclick: () => choose(cell) }, h("span"));
      const parts = [top / height, 1 - right / width, 1 - bottom / height, left / width];
      box.style.setProperty("inset", parts.map((part) => `${100 * part}%`).join(" "));
      sheets[cell.page].append(box);
      this.boxes.set(cell, box);
      this.update(cell);
    }
    this.element = h("div", { class: "sheets" }, ...sheets);
    this.closeUp = h("div", { class: "close-up hint" }, "Choose a cell to see it close up.");
  }

  /** @param {Cell} cell */
  update(cell) {
    const box = this.boxes.get(cell);
    if (!box?.firstElementChild) return;
    box.classList.toggle("unsure", cell.unsure);
    box.classList.toggle("word", !cell.text);
    setText(box.firstElementChild, cell.text + (cell.unsure ? "?" : ""));
  }

  /** @param {Cell} cell */
  point(cell) {
    for (const [other, box] of this.boxes) box.classList.toggle("chosen", other === cell);
    if (!cell.box) return fill(this.closeUp, "Nothing was found in this cell.");
    const [left, top, right, bottom] = cell.box;
    const margin = 0.3 * Math.max(bottom - top, Math.min(right - left, 40));
    const view = [
      left - margin,
      top - margin,
      right - left + 2 * margin,
      bottom - top + 2 * margin,
    ];
    const { address, size } = this.pages[cell.page];
    const image = svg("image", { href: address, width: size[0], height: size[1] });
    const label = { role: "img", "aria-label": "The cell in the photo" };
    const [x, y, width, height] = view;
    const frame = svg("rect", { x, y, width, height });
    fill(this.closeUp, svg("svg", { viewBox: view.join(" "), ...label }, image, frame));
  }
}
