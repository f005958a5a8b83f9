/** The picture, with the program's path and the network's reading drawn over it. */

import { fill, h, svg } from "../../shell/dom.js";

/** @typedef {{name: string, width: number, height: number, address: string, notes: string[]}} Picture */
/** @typedef {[x: number, y: number]} Place */

const SMALLEST_CODEL = 2; // pixels; a larger picture scrolls
const STRIP_CODEL = 11;
const LARGEST_CODEL = 28;
const LABEL_ROOM = 34; // pixels above the picture, for the commands that the network reads

export class Easel {
  #image = h("img", { class: "pixelated", alt: "The Piet program" });
  #halo = svg("path", { class: "halo" });
  #trail = svg("path", { class: "trail" });
  #head = svg("circle", { class: "head" });
  #scanner = svg("rect", { class: "scanner", width: 1, height: "100%" });
  // The drawing's unit is the codel, with whole numbers at the centres.
  #drawing = svg("svg", { "aria-hidden": true }, this.#halo, this.#trail, this.#head);
  #labels = h("div", { class: "labels", "aria-hidden": true });
  #sheet = h("div", { class: "painting" }, this.#labels, this.#image, this.#drawing);
  element = h(
    "div",
    { class: "easel", tabindex: 0, role: "group", "aria-label": "The picture, which scrolls" },
    this.#sheet,
  );
  width = 1;
  #height = 1;
  #codel = SMALLEST_CODEL;
  /** @type {Set<string>} */
  #lines = new Set();

  /** @param {AbortSignal} signal */
  constructor(signal) {
    const observer = new ResizeObserver(() => this.#fit());
    observer.observe(this.element, { box: "border-box" });
    signal.addEventListener("abort", () => observer.disconnect());
  }

  /** @param {Picture | null | undefined} picture */
  show(picture) {
    this.#sheet.hidden = !picture;
    if (!picture) return;
    const { width, height, address } = picture;
    [this.width, this.#height] = [width, height];
    this.#image.src = address;
    this.#drawing.setAttribute("viewBox", `-0.5 -0.5 ${width} ${height}`);
    this.#fit();
    this.label([]);
    this.scan(null);
  }

  clearPath() {
    this.#lines.clear();
    this.extendPath([[0, 0]], false);
  }

  /**
   * Draw lines through these codels, and put the head on the last. A line is kept only once.
   * @param {Place[]} places
   * @param {boolean} follow whether to scroll the head into view
   */
  extendPath(places, follow = true) {
    for (let i = 1; i < places.length; i++) this.#lines.add(`M${places[i - 1]}L${places[i]}`);
    const outline = [...this.#lines].join("");
    for (const line of [this.#halo, this.#trail]) line.setAttribute("d", outline);
    const [x, y] = places[places.length - 1];
    this.#head.setAttribute("cx", `${x}`);
    this.#head.setAttribute("cy", `${y}`);
    if (follow) this.#reveal(x, y);
  }

  /** @param {{command: string, column: number}[]} symbols written above their columns */
  label(symbols) {
    const labels = symbols.map(({ command, column }) => {
      const label = h("span", {}, command);
      label.style.left = `${(100 * (column + 0.5)) / this.width}%`;
      return label;
    });
    fill(this.#labels, ...labels);
  }

  /** @param {number | null} column the one that the network is looking at */
  scan(column) {
    if (column === null) return this.#scanner.remove();
    this.#scanner.setAttribute("transform", `translate(${column - 0.5} -0.5)`);
    this.#drawing.append(this.#scanner);
    this.#reveal(column, 0);
  }

  #fit() {
    const across = (this.element.offsetWidth - LABEL_ROOM) / this.width;
    const down = (this.element.offsetHeight - 2 * LABEL_ROOM) / this.#height;
    // A strip scrolls sideways at a size that shows its codels. A painting is shown whole if it can be.
    const isStrip = this.width > 4 * this.#height;
    const fitting = Math.min(isStrip ? Math.max(across, STRIP_CODEL) : across, down, LARGEST_CODEL);
    this.#codel = Math.max(isStrip ? STRIP_CODEL >> 1 : SMALLEST_CODEL, Math.floor(fitting));
    this.#sheet.style.width = `${this.width * this.#codel}px`;
    this.#sheet.style.height = `${this.#height * this.#codel}px`;
    this.#head.setAttribute("r", `${Math.max(0.45, 6 / this.#codel)}`);
  }

  /**
   * Scroll just enough to keep a codel in the middle three fifths of the view.
   * @param {number} x
   * @param {number} y
   */
  #reveal(x, y) {
    const view = this.element;
    /** @type {(scroll: number, place: number, room: number) => number} */
    const near = (scroll, place, room) =>
      Math.min(Math.max(scroll, place - 0.8 * room), place - 0.2 * room);
    const [left, top] = [this.#sheet.offsetLeft, this.#sheet.offsetTop];
    view.scrollLeft = near(view.scrollLeft, left + x * this.#codel, view.clientWidth);
    view.scrollTop = near(view.scrollTop, top + y * this.#codel, view.clientHeight);
  }
}
