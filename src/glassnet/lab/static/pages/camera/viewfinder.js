/** The card that shows the camera, and the button that takes a burst from it. */

import { call } from "../../shell/api.js";
import { openCamera } from "../../shell/camera.js";
import { button } from "../../shell/controls.js";
import { fill, h, setText } from "../../shell/dom.js";
import { icon } from "../../shell/icons.js";
import { visits } from "../../shell/visits.js";
import { newName } from "./files.js";
import { frameFile, newSquare, squared, warmUp } from "./frames.js";
import { pretendCamera } from "./pretend.js";

/** @import { Wishes } from "../../shell/camera.js" */
/** @import { Classes } from "../../views/classes.js" */

const FRAME_MS = 100;
const LONGEST_BURST = 100; // frames, in case the release of the button is never heard
const PRIVATE = "Your photos stay on this device. A model that you download holds none of them.";

export class Viewfinder {
  /** @type {HTMLVideoElement | HTMLCanvasElement | null} */
  source = null;
  isCapturing = false;
  /** @type {Promise<void> | null} */
  #prepared = null;
  #view = h("div", { class: "view" });
  #controls = h("div", { class: "row" });
  #trouble = h("p", { class: "notice", role: "status" });
  #square = newSquare();
  #nextSource;
  element = h(
    "section",
    { class: "card viewfinder", "aria-label": "Camera" },
    this.#view,
    this.#controls,
    this.#trouble,
    h("p", { class: "hint" }, PRIVATE),
  );

  /** @param {AbortSignal} signal */
  constructor(signal) {
    this.#nextSource = visits(signal);
    this.#stop();
  }

  /** What it sees now, if it is on. It lasts until the next. */
  picture() {
    const { source } = this;
    if (!source) return null;
    const isVideo = source instanceof HTMLVideoElement;
    const shape = isVideo ? source.videoWidth / source.videoHeight : source.width / source.height;
    const square = squared(source, this.#square);
    return { square, shape, isMirrored: source.classList.contains("mirrored") };
  }

  /** The base is fetched only now that it is wanted. */
  prepare() {
    this.#prepared ??= call("camera/prepare").then(
      (trouble) => {
        setText(this.#trouble, trouble);
        warmUp();
      },
      (error) => {
        this.#prepared = null;
        throw error;
      },
    );
    return this.#prepared;
  }

  pretend = () => {
    const { canvas, controls } = pretendCamera(this.#nextSource());
    return this.#show(canvas, ...controls);
  };

  /** @param {Wishes} wishes */
  async #start(wishes) {
    this.#stop(); // a phone runs one camera at a time
    const signal = this.#nextSource();
    const { video, other, ended } = await openCamera(signal, wishes);
    if (ended.aborted) return;
    ended.addEventListener("abort", () => signal.aborted || this.#stop());
    const next = other && button("Other camera", () => this.#start(other), { icon: "reset" });
    await this.#show(video, next);
  }

  #stop() {
    this.#nextSource();
    this.source = null;
    fill(this.#view, icon("photo"));
    fill(
      this.#controls,
      button("Start the camera", () => this.#start({}), { primary: true }),
      button("Pretend camera", this.pretend),
    );
  }

  /**
   * @param {HTMLVideoElement | HTMLCanvasElement} source
   * @param {(HTMLElement | false)[]} controls
   */
  #show(source, ...controls) {
    this.source = source;
    fill(this.#view, source);
    fill(
      this.#controls,
      ...controls,
      button("Stop", () => this.#stop(), { icon: "power" }),
    );
    return this.prepare();
  }

  /**
   * @param {Classes} classes
   * @param {string} to the class's id
   * @param {AbortSignal} signal
   */
  shutter(classes, to, signal) {
    const attributes = { type: "button", class: "button shutter", "data-class": to };
    const element = h("button", attributes, icon("plus"), "Hold to capture");
    let isHeld = false;

    const burst = async () => {
      if (!this.source) throw new Error("Start the camera first, or add photos from files.");
      isHeld = true;
      if (this.isCapturing) return;
      const [take, square] = [newName(), newSquare()];
      this.isCapturing = element.classList.toggle("capturing", true);
      try {
        for (let count = 0; count < LONGEST_BURST && this.source && !signal.aborted; count++) {
          const due = new Promise((wake) => setTimeout(wake, FRAME_MS));
          const file = frameFile(squared(this.source, square), true);
          await classes.change("camera/add", { file, to, take });
          await due;
          if (!isHeld) break;
        }
      } finally {
        this.isCapturing = element.classList.toggle("capturing", false);
      }
    };
    const release = () => {
      isHeld = false;
    };
    element.addEventListener("pointerdown", (event) => {
      if (event.button) return;
      element.setPointerCapture(event.pointerId); // the rows move as they fill
      return burst();
    });
    element.addEventListener("keydown", (event) => {
      if ([" ", "Enter"].includes(event.key) && !event.repeat) return burst();
    });
    // A screen reader sends a click and nothing else.
    element.addEventListener("click", (event) => {
      if (!event.detail && !this.isCapturing) return Promise.all([burst(), release()]);
    });
    for (const end of ["lostpointercapture", "keyup", "blur"])
      element.addEventListener(end, release);
    element.addEventListener("contextmenu", (event) => event.preventDefault()); // a long touch
    return element;
  }
}
