/** A square to draw on with a mouse, a pen, a finger or the arrow keys. */

import { iconButton, segmented } from "../shell/controls.js";
import { context2d, h } from "../shell/dom.js";
import { drawPicture } from "./pictures.js";

/** @import { Pictures } from "./types.js" */
/** @typedef {{side: number, ink: string}} Drawing */
/** @typedef {[x: number, y: number]} Position from 0 to 1 */

const SIDE = 448;
const SENT_SIDE = 112;
const [PEN, ERASER, KEY_STEP] = [0.07, 0.14, 0.05]; // as parts of the side
/** @type {Record<string, Position>} */
const KEYS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export class Pad {
  #canvas = h("canvas", { width: SIDE, height: SIDE });
  #context = context2d(this.#canvas);
  #small = h("canvas", { width: SENT_SIDE, height: SENT_SIDE }).getContext("2d", {
    willReadFrequently: true,
  });
  #cursor = h("i");
  /** @type {Position} */
  #at = [0.5, 0.5];
  #isErasing = false;
  #changed;

  element = h(
    "div",
    {
      class: "pad",
      role: "application",
      tabindex: 0,
      "aria-label": "Drawing pad. The arrow keys move the pen, and with Shift they draw.",
      onpointerdown: (event) => this.#press(event),
      onpointermove: (event) => this.#drag(event),
      onkeydown: (event) => this.#key(event),
    },
    this.#canvas,
    this.#cursor,
    h("span", { "aria-hidden": true }, "Draw here"),
  );

  tools = h(
    "div",
    { class: "row tools" },
    segmented(
      "Tool",
      [
        ["pen", "Pen"],
        ["eraser", "Eraser"],
      ],
      "pen",
      (tool) => {
        this.#isErasing = tool === "eraser";
      },
    ),
    iconButton("trash", "Clear the pad", () => this.clear()),
  );

  /** @param {(drawing: Drawing) => unknown} changed */
  constructor(changed = () => {}) {
    this.#changed = changed;
    this.#wipe(true);
  }

  /** @returns {Drawing} */
  get drawing() {
    const small = /** @type {CanvasRenderingContext2D} */ (this.#small);
    small.drawImage(this.#canvas, 0, 0, SENT_SIDE, SENT_SIDE);
    const { data } = small.getImageData(0, 0, SENT_SIDE, SENT_SIDE);
    let reds = "";
    for (let at = 0; at < data.length; at += 4) reds += String.fromCharCode(data[at]);
    return { side: SENT_SIDE, ink: btoa(reds) };
  }

  /**
   * Put a picture on the pad. A mere suggestion is dim, and gives way to the first stroke.
   * @param {Pictures} picture
   */
  load(picture, isSuggestion = false) {
    this.#wipe(isSuggestion);
    this.#context.imageSmoothingQuality = "high";
    drawPicture(this.#context, picture, 0, 0, 0, SIDE, SIDE);
  }

  clear() {
    this.#wipe(true);
    this.tools.querySelector("input")?.click(); // an eraser is no use on an empty pad
    return this.#changed(this.drawing);
  }

  /** @param {boolean} isInviting */
  #wipe(isInviting) {
    this.#context.fillRect(0, 0, SIDE, SIDE);
    this.element.classList.toggle("inviting", isInviting);
  }

  /** @param {PointerEvent} event */
  #press(event) {
    if (!event.isPrimary || event.button === 2) return;
    this.element.setPointerCapture(event.pointerId);
    this.#at = this.#position(event);
    return this.#drag(event);
  }

  /** @param {PointerEvent} event */
  #drag(event) {
    if (!this.element.hasPointerCapture(event.pointerId)) return;
    const isPenReversed = (event.buttons & 32) !== 0;
    const missed = event.getCoalescedEvents?.() ?? [];
    for (const each of [...missed, event]) this.#lineTo(this.#position(each), isPenReversed);
    return this.#changed(this.drawing);
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    if (!(event.key in KEYS)) return;
    event.preventDefault();
    const [x, y] = KEYS[event.key].map((step, axis) =>
      Math.min(Math.max(this.#at[axis] + step * KEY_STEP, 0), 1),
    );
    Object.assign(this.#cursor.style, { left: `${100 * x}%`, top: `${100 * y}%` });
    if (event.shiftKey) this.#lineTo([x, y], false);
    this.#at = [x, y];
    return event.shiftKey && this.#changed(this.drawing);
  }

  /**
   * @param {Position} to
   * @param {boolean} isPenReversed
   */
  #lineTo(to, isPenReversed) {
    if (this.element.classList.contains("inviting")) this.#wipe(false);
    const [context, erases] = [this.#context, this.#isErasing || isPenReversed];
    context.strokeStyle = erases ? "#000" : "#fff";
    context.lineWidth = SIDE * (erases ? ERASER : PEN);
    context.lineCap = "round";
    context.beginPath();
    context.moveTo(this.#at[0] * SIDE, this.#at[1] * SIDE);
    context.lineTo(to[0] * SIDE + 0.01, to[1] * SIDE); // a line of no length would leave no dot
    context.stroke();
    this.#at = to;
  }

  /**
   * @param {PointerEvent} event
   * @returns {Position}
   */
  #position({ clientX, clientY }) {
    const { left, top, width, height } = this.#canvas.getBoundingClientRect();
    return [(clientX - left) / width, (clientY - top) / height];
  }
}
