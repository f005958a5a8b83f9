/** The weights between two columns: blue if positive, red if negative, and thicker if larger. */

import { colour } from "../../shell/theme.js";

/** @import { Block } from "./layout.js" */
/** @import { Scene } from "./view.js" */

/**
 * @typedef {object} Wire One edge, as it is to be drawn.
 * @property {[x0: number, y0: number, x1: number, y1: number]} ends
 * @property {boolean} isCurved
 * @property {boolean} isPositive
 * @property {number} width
 * @property {number} opacity
 * @property {number} flow how much passes along it, from 0 to 1
 */

const EDGES_PER_REM = 28; // of the gap between columns. More would merge, so they are drawn lighter
const SPARKS = 24; // between two columns, on the edges that carry most
const SPARK_LENGTH = 0.35; // as a part of an edge

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Scene} scene
 * @param {number} place of the column that the edges lead to
 */
export function paintEdges(context, scene, place) {
  const [positive, negative] = [colour("positive"), colour("negative")];
  for (const wire of wiresTo(scene, place)) {
    context.strokeStyle = wire.isPositive ? positive : negative;
    context.globalAlpha = wire.opacity;
    stroke(context, wire, 0, 1);
  }
  context.globalAlpha = 1;
}

/**
 * What an Add takes: each value of the column before, and an arrow from the shortcut's start.
 * @param {CanvasRenderingContext2D} context
 * @param {Scene} scene
 */
export function paintShortcuts(context, { diagram, layout: { blocks, shortcuts }, rem }) {
  for (const { from, to, y } of shortcuts) {
    context.beginPath();
    for (const height of new Set(blocks[to].nodes.map((node) => node.y))) {
      context.moveTo(blocks[to - 1].right, height);
      context.lineTo(blocks[to].left, height);
    }
    Object.assign(context, { strokeStyle: colour("muted", 0.6), lineWidth: 1 });
    context.stroke();

    // It leaves a little to the right of the middle, where another may arrive.
    const [start, end] = [foot(blocks[from], 0.3 * rem), foot(blocks[to], -0.1 * rem)];
    const radius = Math.min(0.6 * rem, (end.x - start.x) / 2);
    context.beginPath();
    context.moveTo(start.x, start.y);
    context.arcTo(start.x, y, end.x, y, radius);
    context.arcTo(end.x, y, end.x, end.y, radius);
    context.lineTo(end.x, end.y);
    // Blame goes back along it.
    const tip = diagram.columns[to].blamed ? start : end;
    context.moveTo(tip.x - 0.25 * rem, tip.y + 0.3 * rem);
    context.lineTo(tip.x, tip.y);
    context.lineTo(tip.x + 0.25 * rem, tip.y + 0.3 * rem);
    Object.assign(context, { strokeStyle: colour("text", 0.8), lineWidth: 1.5 });
    context.stroke();
  }
}

/**
 * A point just under a column's neurons.
 * @param {Block} block
 * @param {number} aside
 */
function foot({ nodes }, aside) {
  const middle = (nodes[0].x + nodes[nodes.length - 1].x) / 2;
  return { x: middle + aside, y: Math.max(...nodes.map(({ y, size }) => y + size / 2)) + 4 };
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Scene} scene
 * @param {number} place
 * @param {number} part how far along the edges the sparks are, from 0 to 1
 */
export function paintSparks(context, scene, place, part) {
  const head = part * (1 + SPARK_LENGTH);
  const busiest = wiresTo(scene, place).sort((a, b) => b.flow - a.flow);
  context.strokeStyle = colour("lit");
  for (const wire of busiest.slice(0, SPARKS)) {
    context.globalAlpha = Math.min(1.5 * wire.flow, 1);
    stroke(context, wire, Math.max(head - SPARK_LENGTH, 0), Math.min(head, 1));
  }
  context.globalAlpha = 1;
}

/**
 * @param {Scene} scene
 * @param {number} place
 * @returns {Wire[]}
 */
function wiresTo(scene, place) {
  const { edges, blamed, planes } = scene.diagram.columns[place];
  if (!edges) return [];
  const [from, to] = scene.layout.blocks.slice(place - 1);
  const source = scene.diagram.columns[place - 1];
  const isFromPicture = source.kind === "picture";
  const crowd = Math.min(Math.sqrt(edges.lines.length / 40), 2.4);
  const room = (EDGES_PER_REM * (to.left - from.right)) / scene.rem / edges.lines.length;
  const lightness =
    Math.min(Math.sqrt(room), 1) * (source.shape.length > 1 && !isFromPicture ? 0.7 : 1);
  const thickest = (scene.rem * 0.34 * lightness) / Math.max(crowd, 0.8);
  const { focus } = scene;

  return edges.lines.flatMap(([start, end, weight]) => {
    const strength = Math.min(Math.abs(weight) / edges.scale, 1);
    const isCut = scene.isOff(place, end) || scene.isOff(place - 1, start);
    if (isCut || strength < 0.02) return [];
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
    return {
      ends: [from.right, y0, to.left, to.nodes[end].y],
      isCurved: isFromPicture || to.isSquare,
      isPositive: weight > 0,
      width: 0.4 + thickest * strength * (isFromPicture ? 0.5 : 1),
      opacity,
      flow: strength * (blamed || isFromPicture ? 1 : signal),
    };
  });
}

/**
 * Draw the stretch of a wire between two parts of its way.
 * @param {CanvasRenderingContext2D} context
 * @param {Wire} wire
 * @param {number} first
 * @param {number} last
 */
function stroke(context, { ends: [x0, y0, x1, y1], isCurved, width }, first, last) {
  const pieces = isCurved ? Math.ceil(14 * (last - first)) || 1 : 1;
  context.beginPath();
  for (let piece = 0; piece <= pieces; piece++) {
    const t = first + ((last - first) * piece) / pieces;
    // The curve is a Bézier that leaves and arrives level.
    const [across, down] = isCurved ? [t * (1.5 - 1.5 * t + t * t), t * t * (3 - 2 * t)] : [t, t];
    context.lineTo(x0 + (x1 - x0) * across, y0 + (y1 - y0) * down);
  }
  context.lineWidth = width;
  context.stroke();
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
