/** A canvas that fills its box at the screen's own sharpness. */

import { context2d, h } from "../shell/dom.js";

export class Surface {
  element = h("canvas", { class: "surface" });
  width = 0;
  height = 0;
  #isDue = false;
  #paintedAt = 0;
  /** @type {number | undefined} */
  #timer;
  #paint;

  /**
   * @param {AbortSignal} signal
   * @param {(context: CanvasRenderingContext2D, now: number) => void} paint
   */
  constructor(signal, paint) {
    this.#paint = paint;
    const observer = new ResizeObserver(([{ contentRect }]) => {
      ({ width: this.width, height: this.height } = contentRect);
      this.repaint();
    });
    observer.observe(this.element);
    signal.addEventListener("abort", () => observer.disconnect());
    addEventListener("themechange", () => this.repaint(), { signal });
  }

  /**
   * Paint before the screen's next refresh, once however often it is asked.
   * @param {number} restMs how long after the last painting to wait first
   */
  repaint(restMs = 0) {
    if (this.#isDue) return;
    clearTimeout(this.#timer);
    const wait = this.#paintedAt + restMs - performance.now();
    if (wait > 0) {
      this.#timer = setTimeout(() => this.repaint(), wait);
      return;
    }
    this.#isDue = true;
    requestAnimationFrame(() => {
      [this.#isDue, this.#paintedAt] = [false, performance.now()];
      if (this.width && this.height) this.#paint(this.#blank(), this.#paintedAt);
    });
  }

  #blank() {
    const canvas = this.element;
    const [width, height] = [this.width, this.height].map((n) => Math.round(n * devicePixelRatio));
    if (canvas.width !== width || canvas.height !== height)
      Object.assign(canvas, { width, height });
    const context = context2d(canvas);
    context.reset();
    context.scale(devicePixelRatio, devicePixelRatio);
    return context;
  }
}

/** The page's unit of length in pixels. It is larger on a projector. */
export function rem() {
  return Number.parseFloat(getComputedStyle(document.documentElement).fontSize);
}
