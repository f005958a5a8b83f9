/** The square from -2 to 2, with the decision surface, the points and the probe. */

import { h } from "../../shell/dom.js";
import { colour } from "../../shell/theme.js";
import { drawPicture } from "../../views/pictures.js";
import { Surface } from "../../views/surface.js";

/** @import { Workspace } from "../../views/workspace.js" */
/** @typedef {[x: number, y: number, answer: number, share: number]} Point */

/** @type {Record<string, number[]>} */
const KEYS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const REACH = 2;
const KEY_STEP = 0.2;

/**
 * @param {Workspace} workspace
 * @param {() => Point[]} points
 * @param {(x: number, y: number, isDragging: boolean) => unknown} touch
 */
export function plane(workspace, points, touch) {
  const isTest = (/** @type {Point} */ point) => point[3] > workspace.state.details.setup.share;
  /** @type {number[]} where the user last sent the probe */
  let sent = workspace.state.details.probe ?? workspace.state.look.values.map(Number);

  /** An example that is being tried is a test point, if there are any. */
  function probe() {
    const { details, look, tested } = workspace.state;
    return look.row === null
      ? sent
      : details.points.filter(tested ? isTest : Array.isArray)[look.row];
  }

  /** @param {number[]} place */
  function moveProbe([x, y]) {
    sent = [x, y];
    return workspace.tryInput("playground/probe", { x, y });
  }

  const surface = new Surface(workspace.signal, (context) => {
    const side = surface.width;
    context.globalAlpha = 0.42;
    drawPicture(context, workspace.state.details.surface, 0, 0, 0, side, side);
    context.globalAlpha = 1;
    /**
     * @param {number[]} point
     * @param {number} radius
     */
    const ring = ([x, y], radius, isSquare = false) => {
      const [left, top] = [(x / REACH + 1) / 2 - radius, (1 - y / REACH) / 2 - radius];
      context.beginPath();
      context.roundRect(
        left * side,
        top * side,
        2 * radius * side,
        2 * radius * side,
        isSquare ? 0 : side,
      );
      context.stroke();
    };
    for (const point of points()) {
      const [ink, strength] = inkOf(point[2], workspace.name);
      // A point to learn from is filled, and a test point is hollow.
      const edge = isTest(point) ? colour(ink, 0.3 + 0.7 * strength) : colour("on-screen");
      Object.assign(context, { strokeStyle: edge, lineWidth: side / (isTest(point) ? 280 : 150) });
      ring(point, isTest(point) ? 0.007 : 0.012, ink === "good"); // not everyone can tell green from red
      for (const fill of isTest(point) ? [] : [colour("on-screen"), colour(ink, strength)]) {
        context.fillStyle = fill;
        context.fill();
      }
    }
    for (const [ink, width] of Object.entries({ screen: 60, lit: 130 })) {
      Object.assign(context, { strokeStyle: colour(ink), lineWidth: side / width });
      ring(probe(), 0.028);
    }
  });
  workspace.watch(["look"], () => surface.repaint());

  /** @param {PointerEvent} event */
  function point({ clientX, clientY, type, pointerId }) {
    if (type === "pointerdown") element.setPointerCapture(pointerId);
    if (!element.hasPointerCapture(pointerId)) return;
    const { left, top, width, height } = surface.element.getBoundingClientRect();
    const [x, y] = [(2 * (clientX - left)) / width - 1, 1 - (2 * (clientY - top)) / height];
    return touch(inside(x * REACH), inside(y * REACH), type === "pointermove");
  }

  /** @type {number[] | null} where the keys have sent the probe, until the server has it too */
  let steered = null;
  /** @param {KeyboardEvent} event */
  async function key(event) {
    const [x, y] = steered ?? probe();
    if (event.key === "Enter") return touch(x, y, false);
    if (!(event.key in KEYS)) return;
    event.preventDefault();
    const [across, up] = KEYS[event.key];
    steered = [inside(x + across * KEY_STEP), inside(y + up * KEY_STEP)];
    await moveProbe(steered);
    steered = null;
  }

  const element = h(
    "div",
    {
      class: "plane",
      role: "application",
      tabindex: 0,
      "aria-label":
        "Decision surface. The arrow keys move the probe, and Enter uses the tool there.",
      onpointerdown: point,
      onpointermove: point,
      onkeydown: key,
    },
    surface.element,
  );
  return { element, probe, moveProbe, repaint: () => surface.repaint() };
}

/**
 * The colour of a point's answer, and its strength. A height is blue above 0, and red below.
 * @param {number} answer
 * @param {string} problem
 * @returns {[token: string, strength: number]}
 */
export function inkOf(answer, problem) {
  if (!problem.endsWith("hills")) return [["negative", "positive", "good"][answer], 1];
  return [answer > 0 ? "positive" : "negative", Math.min(Math.abs(answer), 1)];
}

/** @param {number} coordinate */
function inside(coordinate) {
  return Math.round(Math.min(Math.max(coordinate, -REACH), REACH) * 1000) / 1000;
}
