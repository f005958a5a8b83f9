/** Pictures on their way to the lab's logic, which takes them as pages/camera.py says. */

import { call, callForFile } from "../../shell/api.js";
import { context2d, h } from "../../shell/dom.js";

export const SIDE = 224;
const FOR_THE_LAB = /\.(heic|heif|tiff?|p[bgpn]m|avif)$/i;

export const newSquare = () => h("canvas", { width: SIDE, height: SIDE });

/**
 * The whole of a picture, stretched to the square that the base takes.
 * @param {CanvasImageSource} source
 * @param {HTMLCanvasElement} canvas Frames share one, since a browser is slow to free them.
 */
export function squared(source, canvas = newSquare()) {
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
  const file = new File([data, Uint8Array.from(jpeg, (letter) => letter.charCodeAt(0))], "frame");
  // Taken from their ImageData, the pixels are freed without waiting for a full collection.
  structuredClone(data.buffer, { transfer: [data.buffer] });
  return file;
}

/**
 * The browser opens those that it can, which is quickest, and the lab opens the others.
 * @param {File} file
 */
export async function opened(file) {
  const bitmap = await createImageBitmap(file).catch(async () => {
    if (!FOR_THE_LAB.test(file.name))
      throw new Error(`${file.name} is not a photo, or is damaged.`);
    return createImageBitmap(await callForFile("camera/as_png", { file }));
  });
  const picture = { square: squared(bitmap), shape: bitmap.width / bitmap.height };
  bitmap.close();
  return picture;
}

let isWarm = false;

/** The first learning loads much, so the lab does that while the user is still collecting. */
export async function warmUp() {
  if (isWarm) return;
  isWarm = true;
  await call("camera/warm_up");
}
