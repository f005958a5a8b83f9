/** The boards laid out in their layers, with the packets that fly between them. */

import { h } from "../../shell/dom.js";
import { colour } from "../../shell/theme.js";
import { rem, Surface } from "../../views/surface.js";
import { Board } from "./board.js";

/** @import { Layout, Moment, Packet } from "./types.js" */
/** @typedef {{x: number, y: number}} Point */

const FLIGHT_MS = 420;
const MANY_BOARDS = 12;
const stillness = matchMedia("(prefers-reduced-motion: reduce)");

export class Table {
  /** @type {Map<string, Board>} */
  #boards = new Map();
  /** @type {{packet: Packet, start: number}[]} */
  #flights = [];
  #surface;
  #wires;
  #isCrowded;

  /**
   * @param {Layout} layout
   * @param {AbortSignal} signal
   */
  constructor({ layers, wires }, signal) {
    for (const place of layers.flat()) this.#boards.set(place.name, new Board(place));
    this.#wires = wires;
    this.#isCrowded = this.#boards.size > MANY_BOARDS;
    this.#surface = new Surface(signal, (context, now) => this.#paint(context, now));
    const size = this.#isCrowded ? "crowded" : wires.length ? "roomy" : "alone";
    const columns = layers.map((places) =>
      h("div", { class: "layer" }, ...places.map(({ name }) => this.#boards.get(name)?.element)),
    );
    this.element = h(
      "div",
      { class: "table" },
      h("div", { class: `layers ${size}` }, this.#surface.element, ...columns),
    );
  }

  /** @param {Moment} moment */
  show({ boards, packets, time }) {
    for (const [name, board] of this.#boards) board.show(boards[name], time);
    const start = performance.now();
    // Among many boards, the endless repeats would hide the news.
    const shown = packets.filter(([, , fate]) => fate === "new" || !this.#isCrowded);
    this.#flights = this.#flights.filter((flight) => start - flight.start < FLIGHT_MS);
    this.#flights.push(...shown.map((packet) => ({ packet, start })));
    if (this.#flights.length) this.#surface.repaint();
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {number} now
   */
  #paint(context, now) {
    const ends = this.#wireEnds();
    const order = [...this.#boards.keys()];
    context.strokeStyle = colour("outline", this.#isCrowded ? 0.35 : 0.8);
    context.beginPath();
    for (const [sender, receiver] of this.#wires) {
      const [from, to] = [ends[sender].out, ends[receiver].in];
      context.moveTo(from.x, from.y);
      context.lineTo(to.x, to.y);
    }
    context.stroke();

    const radius = rem() * (this.#isCrowded ? 0.16 : 0.4);
    this.#flights = this.#flights.filter(({ start }) => now - start < FLIGHT_MS);
    for (const { packet, start } of this.#flights) {
      const [sender, receiver, fate] = packet;
      const isBack = order.indexOf(sender) > order.indexOf(receiver);
      const from = isBack ? ends[sender].in : ends[sender].out;
      const to = isBack ? ends[receiver].out : ends[receiver].in;
      const flown = stillness.matches ? 0.4 : (now - start) / FLIGHT_MS;
      const along = fate === "lost" ? Math.min(flown, 0.4) : flown;
      const at = { x: from.x + along * (to.x - from.x), y: from.y + along * (to.y - from.y) };
      if (fate === "lost") cross(context, at, radius * 0.7, colour("bad", 1 - flown));
      else if (fate === "repeat") dot(context, at, radius * 0.4, colour("muted", 0.7));
      else dot(context, at, radius, colour(isBack ? "unlit" : "lit"));
    }
    if (this.#flights.length) this.#surface.repaint();
  }

  /** Where wires meet each board: at its sides, or at its top and bottom if the layers are rows. */
  #wireEnds() {
    const origin = this.#surface.element.getBoundingClientRect();
    const layers = /** @type {HTMLElement} */ (this.#surface.element.parentElement);
    const downwards = getComputedStyle(layers).flexDirection === "column";
    const entries = [...this.#boards].map(([name, board]) => {
      const { left, top, width, height } = board.element.getBoundingClientRect();
      const [x, y] = [left - origin.left + width / 2, top - origin.top + height / 2];
      const [dx, dy] = downwards ? [0, height / 2] : [width / 2, 0];
      return /** @type {const} */ ([
        name,
        { in: { x: x - dx, y: y - dy }, out: { x: x + dx, y: y + dy } },
      ]);
    });
    return Object.fromEntries(entries);
  }
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Point} at
 * @param {number} radius
 * @param {string} ink
 */
function dot(context, { x, y }, radius, ink) {
  context.fillStyle = ink;
  context.beginPath();
  context.arc(x, y, radius, 0, 2 * Math.PI);
  context.fill();
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Point} at
 * @param {number} arm
 * @param {string} ink
 */
function cross(context, { x, y }, arm, ink) {
  context.strokeStyle = ink;
  context.lineWidth = 2;
  context.beginPath();
  for (const side of [arm, -arm]) {
    context.moveTo(x - arm, y - side);
    context.lineTo(x + arm, y + side);
  }
  context.stroke();
}
