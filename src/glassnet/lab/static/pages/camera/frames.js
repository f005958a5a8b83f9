/** Pictures on their way to the lab's logic, which takes them as pages/camera.py says. */

import { context2d, h } from "../../shell/dom.js";

const SIDE = 224;

/**
 * The whole of a picture, stretched to the square that the base takes.
 * @param {CanvasImageSource} source
 */
export function squared(source) {
  const canvas = h("canvas", { width: SIDE, height: SIDE });
  const context = /** @type {CanvasRenderingContext2D} */ (
    canvas.getContext("2d", { willReadFrequently: true })
  );
  [context.fillStyle, context.imageSmoothingQuality] = ["white", "high"];
  context.fillRect(0, 0, SIDE, SIDE);
  context.drawImage(source, 0, 0, SIDE, SIDE);
  return canvas;
}

/**
 * @param {HTMLCanvasElement} square
 * @param {boolean} isKept whether a JPEG of it should follow its pixels
 */
export function frameFile(square, isKept = false) {
  const { data } = context2d(square).getImageData(0, 0, SIDE, SIDE);
  const jpeg = isKept ? atob(square.toDataURL("image/jpeg", 0.9).split(",")[1]) : "";
  return new File([data, Uint8Array.from(jpeg, (letter) => letter.charCodeAt(0))], "frame");
}

/**
 * @param {File} file
 * @returns {Promise<{square: HTMLCanvasElement, shape: number} | null>} null if the browser cannot
 */
export async function opened(file) {
  const bitmap = await createImageBitmap(file).catch(() => null);
  if (!bitmap) return null;
  const picture = { square: squared(bitmap), shape: bitmap.width / bitmap.height };
  bitmap.close();
  return picture;
}
