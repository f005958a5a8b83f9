/** The neurons of one column: discs that light up, or little pictures. */

import { colour } from "../../shell/theme.js";
import { drawPicture } from "../pictures.js";

/** @import { Pictures } from "../types.js" */
/** @import { Square } from "./layout.js" */
/** @import { Scene } from "./view.js" */

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Scene} scene
 * @param {number} place
 */
export function paintNeurons(context, scene, place) {
  const { kind, names, tiles, planes, ranges, blamed } = scene.diagram.columns[place];
  const { nodes, isSquare, left } = scene.layout.blocks[place];
  const maps = kind === "picture" ? scene.activity.picture : scene.activity.maps[place];
  const isLast = place === scene.diagram.columns.length - 1; // whose values are written beside them
  const face = maps ?? planes ?? tiles;

  for (const [number, node] of nodes.entries()) {
    const isOff = scene.isOff(place, number);
    const level = isOff ? 0 : (scene.levels[place][number] ?? 0);
    const inks = blamed ? ["positive", "negative"] : ["lit", "unlit"];
    const ink = inks[level < 0 ? 1 : 0];
    context.globalAlpha = isOff ? 0.3 : 1;
    if (node.tile && tiles) {
      stroke(context, colour("outline", 0.7), 1, [left, node.y, node.x, node.y]);
      tile(context, node.tile, tiles, number, colour("line"));
    }
    if (isSquare && face) {
      const isLit = kind !== "picture" && (blamed || !planes);
      const glow = ranges && !blamed ? colour(ink, 0.75 * level ** 2) : "";
      tile(context, node, face, number, colour("outline", 0.7), planes !== null, glow);
      if (isLit && Math.abs(level) > 0.3)
        frame(context, node, colour(ink, Math.abs(level) ** 2), 1.5);
      if (maps && tiles && node.size > 1.3 * scene.rem)
        tile(context, corner(node), tiles, number, colour("outline"));
    } else {
      disc(context, node, ink, Math.abs(level));
      const value = scene.activity.values[place][number];
      if (node.size > 1.7 * scene.rem && !blamed && !(isLast && names.length))
        write(context, node, value, Math.abs(level));
    }
    context.globalAlpha = 1;
    if (isOff) cross(context, node);
  }
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Square} node
 * @param {string} ink
 * @param {number} level
 */
function disc(context, { x, y, size }, ink, level) {
  const radius = size / 2;
  if (level > 0.3 && size > 9) {
    const halo = context.createRadialGradient(x, y, radius * 0.8, x, y, radius * 2);
    halo.addColorStop(0, colour(ink, 0.42 * level ** 2));
    halo.addColorStop(1, colour(ink, 0));
    context.fillStyle = halo;
    context.fillRect(x - size, y - size, 2 * size, 2 * size);
  }
  context.beginPath();
  context.arc(x, y, radius, 0, 2 * Math.PI);
  for (const style of [colour("sunken"), colour(ink, level)]) {
    context.fillStyle = style;
    context.fill();
  }
  context.lineWidth = Math.min(size / 14, 1.5);
  context.strokeStyle = level > 0.6 ? colour(ink) : colour("muted", 0.75);
  context.stroke();
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Square} node
 * @param {number} value
 * @param {number} level
 */
function write(context, { x, y, size }, value, level) {
  context.font = `600 ${size * 0.33}px Inter, sans-serif`;
  context.textAlign = "center";
  context.textBaseline = "middle";
  context.fillStyle = colour(level > 0.55 ? "screen" : "text");
  const text = value.toFixed(Math.abs(value) < 10 ? 1 : 0).replace(/^-(?=0\.0)/, "");
  context.fillText(text.replace("-", "−"), x, y + 0.5, size * 0.9);
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Square} square
 * @param {Pictures} pictures
 * @param {number} index
 * @param {string} outline
 */
function tile(context, square, pictures, index, outline, isSmooth = false, glow = "") {
  const { size } = square;
  const [x, y] = [square.x - size / 2, square.y - size / 2];
  for (const style of [colour("sunken"), glow].filter(Boolean)) {
    context.fillStyle = style;
    context.fillRect(x, y, size, size);
  }
  // Enlarged pixels stay sharp. Reduced ones are blended, or some would go missing.
  context.imageSmoothingEnabled = isSmooth || size * devicePixelRatio < 2 * pictures.width;
  drawPicture(context, pictures, index, x, y, size, size);
  frame(context, square, outline, 1);
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Square} square
 * @param {string} style
 * @param {number} width
 */
function frame(context, { x, y, size }, style, width) {
  context.strokeStyle = style;
  context.lineWidth = width;
  context.strokeRect(x - size / 2 - 0.5, y - size / 2 - 0.5, size + 1, size + 1);
}

/**
 * Where a filter sits on its feature map.
 * @param {Square} square
 */
function corner({ x, y, size }) {
  return { x: x - 0.36 * size, y: y - 0.36 * size, size: 0.38 * size };
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Square} square
 */
function cross(context, { x, y, size }) {
  const arm = size * 0.3;
  stroke(context, colour("bad"), 2, [x - arm, y - arm, x + arm, y + arm]);
  stroke(context, colour("bad"), 2, [x - arm, y + arm, x + arm, y - arm]);
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {string} style
 * @param {number} width
 * @param {number[]} ends
 */
function stroke(context, style, width, [x0, y0, x1, y1]) {
  context.beginPath();
  context.moveTo(x0, y0);
  context.lineTo(x1, y1);
  context.strokeStyle = style;
  context.lineWidth = width;
  context.stroke();
}
