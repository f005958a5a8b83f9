/** Pictures of a recording, and of an icon on a micro:bit's LEDs. */

import { h, svg } from "../../shell/dom.js";

/** @import { Reading } from "./sensor.js" */

const AXES = ["x", "y", "z"];
const RANGE = 2.2; // in g

/** A line for each axis. */
export class Trace {
  #lines = AXES.map((axis) => svg("polyline", { class: `axis-${axis}` }));

  /**
   * @param {string} label
   * @param {Reading[]} readings
   */
  constructor(label, readings = []) {
    const box = { viewBox: `0 ${-RANGE} 1 ${2 * RANGE}`, preserveAspectRatio: "none" };
    const attributes = { class: "trace", role: "img", "aria-label": label, ...box };
    this.element = svg("svg", attributes, svg("path", { d: "M0 0H1" }), ...this.#lines);
    this.show(readings);
  }

  /** @param {Reading[]} readings */
  show(readings) {
    const step = 1 / Math.max(readings.length - 1, 1);
    for (const [axis, line] of this.#lines.entries()) {
      const points = readings.map((each, i) => `${(i * step).toFixed(3)},${-each[axis]}`);
      line.setAttribute("points", points.join(" "));
    }
  }
}

export function axesKey() {
  const keys = AXES.map((axis) => h("span", { class: `key axis-${axis}` }, axis));
  return h("p", { class: "legend" }, ...keys, h("span", {}, "from −2 g to 2 g"));
}

/** @param {string} picture such as "09090:99999:99999:09990:00900" */
export function leds(picture) {
  const dots = [...picture.replaceAll(":", "")].map((digit, i) =>
    digit === "0" ? "" : `M${i % 5} ${Math.floor(i / 5)}h.8v.8h-.8z`,
  );
  const attributes = { class: "leds", viewBox: "-.7 -.7 6.2 6.2", "aria-hidden": true };
  return svg("svg", attributes, svg("path", { d: dots.join("") }));
}
