/** The square from -2 to 2, with the decision surface, the points and the probe. */

import { h } from "../../shell/dom.js";
import { colour } from "../../shell/theme.js";
import { drawPicture } from "../../views/pictures.js";
import { Surface } from "../../views/surface.js";

/** @import { Workspace } from "../../views/workspace.js" */
/** @typedef {[x: number, y: number, isBlue: number]} Point */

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
  const probe = () => workspace.state.look.values.map(Number);
  const surface = new Surface(workspace.signal, (context) => {
    const side = surface.width;
    context.globalAlpha = 0.42;
    drawPicture(context, workspace.state.details.surface, 0, 0, 0, side, side);
    context.globalAlpha = 1;
    /**
     * @param {number[]} point
     * @param {number} radius
     */
    const ring = ([x, y], radius) => {
      context.beginPath();
      context.arc(
        ((x / REACH + 1) / 2) * side,
        ((1 - y / REACH) / 2) * side,
        radius * side,
        0,
        2 * Math.PI,
      );
      context.stroke();
    };
    Object.assign(context, { strokeStyle: colour("on-screen"), lineWidth: side / 150 });
    for (const point of points()) {
      context.fillStyle = colour(point[2] ? "positive" : "negative");
      ring(point, 0.0105);
      context.fill();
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
    await workspace.tryInput("values", { values: steered });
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
  return { element, repaint: () => surface.repaint() };
}

/** @param {number} coordinate */
function inside(coordinate) {
  return Math.round(Math.min(Math.max(coordinate, -REACH), REACH) * 1000) / 1000;
}
