/** The weights between two columns: blue if positive, red if negative, and thicker if larger. */

import { colour } from "../../shell/theme.js";

/** @import { Scene } from "./view.js" */

const PULSE_LENGTH = 0.35; // as a part of an edge
const EDGES_PER_REM = 28; // of the gap between columns. More would merge, so they are drawn lighter

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Scene} scene
 * @param {number} place of the column that the edges lead to
 * @param {{part: number, backward: boolean} | null} pulse
 */
export function paintEdges(context, scene, place, pulse) {
  const { edges, blamed, planes } = scene.diagram.columns[place];
  if (!edges) return;
  const [from, to] = scene.layout.blocks.slice(place - 1);
  const source = scene.diagram.columns[place - 1];
  const isFromPicture = source.kind === "picture";
  const crowd = Math.min(Math.sqrt(edges.lines.length / 40), 2.4);
  const room = (EDGES_PER_REM * (to.left - from.right)) / scene.rem / edges.lines.length;
  const lightness = Math.min(Math.sqrt(room), 1) * (source.kind === "filters" ? 0.7 : 1);
  const thickest = (scene.rem * 0.34 * lightness) / Math.max(crowd, 0.8);
  const inks = [colour("positive"), colour("negative")];
  const { focus } = scene;
  context.lineCap = "round";

  for (const [start, end, weight] of edges.lines) {
    const strength = Math.min(Math.abs(weight) / edges.scale, 1);
    const isCut = scene.isOff(place, end) || scene.isOff(place - 1, start);
    if (isCut || strength < 0.02) continue;
    // An edge is brighter while a signal passes along it.
    const signal = isFromPicture ? 0.25 : Math.abs(scene.levels[place - 1][start]);
    let opacity = (0.25 + 0.75 * strength) * (blamed || planes ? 0.9 : 0.2 + 0.8 * signal);
    opacity *= lightness;
    if (focus) {
      const touches =
        focus[0] === place ? focus[1] === end : `${focus}` === `${[place - 1, start]}`;
      opacity = touches ? 0.55 + 0.45 * strength : opacity * 0.2;
    }
    const y0 = isFromPicture ? pixelHeight(scene, place, start) : from.nodes[start].y;
    const [x0, x1, y1] = [from.right, to.left, to.nodes[end].y];
    const isCurved = isFromPicture || to.isSquare;

    context.strokeStyle = inks[weight > 0 ? 0 : 1];
    context.lineWidth = 0.4 + thickest * strength * (isFromPicture ? 0.5 : 1);
    context.globalAlpha = opacity;
    context.beginPath();
    context.moveTo(x0, y0);
    if (isCurved) context.bezierCurveTo((x0 + x1) / 2, y0, (x0 + x1) / 2, y1, x1, y1);
    else context.lineTo(x1, y1);
    context.stroke();

    if (pulse && strength * (blamed || isFromPicture ? 1 : signal) > 0.3) {
      const length = Math.hypot(x1 - x0, y1 - y0);
      const part = pulse.backward ? 1 - pulse.part : pulse.part;
      context.setLineDash([PULSE_LENGTH * length, 3 * length]);
      context.lineDashOffset = (PULSE_LENGTH - part * (1 + PULSE_LENGTH)) * length;
      context.strokeStyle = colour("lit");
      context.globalAlpha = strength * lightness;
      context.stroke();
      context.setLineDash([]);
    }
  }
  context.globalAlpha = 1;
}

/**
 * An edge leaves the picture beside its pixel's row. A filter's comes from all over.
 * @param {Scene} scene
 * @param {number} place
 * @param {number} pixel
 */
function pixelHeight({ diagram, layout }, place, pixel) {
  const { y, size } = layout.blocks[0].nodes[0];
  const [height, width] = diagram.columns[0].shape;
  if (diagram.columns[place].kind === "filters") return y;
  return y + size * ((Math.floor(pixel / width) + 0.5) / height - 0.5);
}
