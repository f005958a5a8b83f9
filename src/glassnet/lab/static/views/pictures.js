/** The server's pictures, ready to draw. */

import { context2d, h } from "../shell/dom.js";
import { rgb } from "../shell/theme.js";

/** @import { Pictures } from "./types.js" */

/** @type {WeakMap<Pictures, HTMLCanvasElement>} */
let sheets = new WeakMap();
addEventListener("themechange", () => {
  sheets = new WeakMap();
});

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Pictures} pictures
 * @param {number} index
 * @param {[x: number, y: number, width: number, height: number]} box
 */
export function drawPicture(context, pictures, index, ...box) {
  const { width, height } = pictures;
  context.drawImage(sheetOf(pictures), 0, index * height, width, height, ...box);
}

/**
 * One of the pictures as an element. Without a label, it is decoration.
 * @param {Pictures} pictures
 * @param {number} index
 */
export function pictureCanvas(pictures, index = 0, label = "") {
  const { width, height } = pictures;
  const meaning = label ? { role: "img", "aria-label": label } : {};
  const canvas = h("canvas", { class: "tile pixelated", width, height, ...meaning });
  drawPicture(context2d(canvas), pictures, index, 0, 0, width, height);
  return canvas;
}

/**
 * A picture over its caption.
 * @param {Pictures} pictures
 * @param {number} index
 * @param {string} caption
 */
export function captioned(pictures, index, caption) {
  return h("figure", {}, pictureCanvas(pictures, index, caption), h("figcaption", {}, caption));
}

/**
 * All the pictures, one under another. A signed one is clear where it is zero.
 * @param {Pictures} pictures
 */
function sheetOf(pictures) {
  const known = sheets.get(pictures);
  if (known) return known;
  const { width, channels, signed } = pictures;
  const height = pictures.height * pictures.count;
  const [bytes, image] = [atob(pictures.data), new ImageData(width, height)];
  const [positive, negative] = [rgb("positive"), rgb("negative")];
  for (let pixel = 0; pixel < width * height; pixel++) {
    const level = bytes.charCodeAt(pixel * channels);
    const tint = level >= 128 ? positive : negative;
    for (let part = 0; part < 3; part++) {
      const plain = channels === 3 ? bytes.charCodeAt(pixel * 3 + part) : level;
      image.data[pixel * 4 + part] = signed ? tint[part] : plain;
    }
    image.data[pixel * 4 + 3] = signed ? 2 * Math.abs(level - 128) : 255;
  }
  const sheet = h("canvas", { width, height });
  context2d(sheet).putImageData(image, 0, 0);
  sheets.set(pictures, sheet);
  return sheet;
}
