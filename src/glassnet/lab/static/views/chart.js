/** A small line chart of a run, over the run before. */

import { colour } from "../shell/theme.js";
import { rem, Surface } from "./surface.js";

/** @typedef {[epochs: number, value: number][]} Line */
/**
 * @typedef {object} Plot
 * @property {Line} line
 * @property {Line} before
 * @property {Line} [test] the same measure, on examples that are not learned
 * @property {number} end the epochs at the right edge
 * @property {number | null} marker the epochs to which the user has scrubbed
 * @property {[low: number, high: number]} range
 * @property {(value: number) => string} write
 */

export class Chart {
  /** @type {Plot | null} */
  #plot = null;
  #surface;
  #ink;

  /**
   * @param {AbortSignal} signal
   * @param {string} ink a colour's token
   */
  constructor(signal, ink) {
    this.#surface = new Surface(
      signal,
      (context) => this.#plot && this.#paint(context, this.#plot),
    );
    this.#ink = ink;
    this.element = this.#surface.element;
  }

  /** @param {Plot} plot */
  show(plot) {
    this.#plot = plot;
    this.#surface.repaint();
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {Plot} plot
   */
  #paint(context, { line, before, test = [], end, marker, range: [low, high], write }) {
    const unit = rem();
    const [left, right] = [2.4 * unit, this.#surface.width - 0.3 * unit];
    const [top, bottom] = [0.45 * unit, this.#surface.height - 0.45 * unit];
    const x = (/** @type {number} */ epochs) => left + ((right - left) * epochs) / end;
    const y = (/** @type {number} */ value) =>
      bottom - ((bottom - top) * (value - low)) / (high - low);

    context.font = `${0.68 * unit}px Inter, sans-serif`;
    Object.assign(context, { textAlign: "right", textBaseline: "middle", lineJoin: "round" });
    for (const value of [low, (low + high) / 2, high]) {
      context.fillStyle = colour("line");
      context.fillRect(left, Math.round(y(value)), right - left, 1);
      context.fillStyle = colour("muted");
      context.fillText(write(value), left - 0.3 * unit, y(value));
    }
    if (marker !== null) context.fillRect(x(marker), top, 1, bottom - top);

    context.rect(left, 0, this.#surface.width, bottom + 1);
    context.clip();
    const path = (/** @type {Line} */ points) =>
      new Path2D(points.map(([at, value], i) => `${i ? "L" : "M"}${x(at)} ${y(value)}`).join(""));
    context.setLineDash([4, 3]);
    Object.assign(context, { strokeStyle: colour("muted"), lineWidth: 1.25 });
    context.stroke(path(before));
    context.setLineDash([]);
    Object.assign(context, { strokeStyle: colour("good"), lineWidth: 0.13 * unit });
    context.stroke(path(test));
    if (!line.length) return;

    const [lastAt, lastValue] = line[line.length - 1];
    context.fillStyle = colour(this.#ink, 0.1);
    context.fill(path([...line, [lastAt, low], [line[0][0], low]]));
    Object.assign(context, { strokeStyle: colour(this.#ink), lineWidth: 0.13 * unit });
    context.stroke(path(line));
    context.fillStyle = colour(this.#ink);
    context.beginPath();
    context.arc(x(lastAt), y(lastValue), 0.2 * unit, 0, 2 * Math.PI);
    context.fill();
  }
}
