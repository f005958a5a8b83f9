/** The microphone's spectrogram, which runs from right to left. */

import { context2d, h } from "../../shell/dom.js";

/** @import { Microphone } from "./microphone.js" */

const [WIDTH, HEIGHT] = [120, 64];
const [KNEE, HIGHEST] = [700, 7600]; // in Hz. Low notes get more room, as they do in the ear

/**
 * @param {Microphone} microphone
 * @param {AbortSignal} signal
 */
export function liveSpectrogram(microphone, signal) {
  const label = "What the microphone hears, with high notes at the top";
  const attributes = { class: "spectrogram", role: "img", "aria-label": label };
  const canvas = h("canvas", { width: WIDTH, height: HEIGHT, ...attributes });
  const [context, column] = [context2d(canvas), new ImageData(1, HEIGHT)];

  microphone.addEventListener("change", () => context.clearRect(0, 0, WIDTH, HEIGHT), { signal });
  const draw = () => {
    const analyser = microphone.on?.analyser;
    if (!analyser) return;
    const levels = new Uint8Array(analyser.frequencyBinCount);
    analyser.getByteFrequencyData(levels);
    const bin = (/** @type {number} */ row) => {
      const hertz = KNEE * Math.expm1((row / HEIGHT) * Math.log1p(HIGHEST / KNEE));
      return Math.round((hertz / microphone.rate) * analyser.fftSize);
    };
    for (let row = 0; row < HEIGHT; row++) {
      const level = Math.max(0, ...levels.subarray(bin(row), bin(row + 1) + 1));
      column.data.set([level, level, level, 255], 4 * (HEIGHT - 1 - row));
    }
    context.drawImage(canvas, -1, 0);
    context.putImageData(column, WIDTH - 1, 0);
  };
  microphone.addEventListener("samples", draw, { signal });
  return canvas;
}
