/** The Playground page: a network learns to part blue points from red ones. */

import { call, newestOnly } from "../shell/api.js";
import { button, iconButton, segmented } from "../shell/controls.js";
import { fill, h, svg } from "../shell/dom.js";
import { icon } from "../shell/icons.js";
import { showVariants } from "../views/variants.js";
import { figure, percent } from "../views/words.js";
import { workbench } from "../views/workbench.js";
import { plane } from "./playground/plane.js";

/** @import { Options } from "../shell/controls.js" */
/** @import { Workspace } from "../views/workspace.js" */
/** @import { Point } from "./playground/plane.js" */

/** @type {Options} */
const PROBLEMS = [
  ["playground/xor", "XOR"],
  ["playground/circle", "Circle"],
  ["playground/moons", "Moons"],
  ["playground/spiral", "Spiral"],
  ["playground/own", "Your own"],
];
/** @type {Options} */
const TOOLS = [
  ["probe", "Probe"],
  ["blue", "Blue"],
  ["red", "Red"],
  ["erase", "Erase"],
];
const SPACING = 0.18; // between the points that a drag leaves, on a plane that is 4 wide
const ERASER = 0.25;

/**
 * @param {HTMLElement} root
 * @param {AbortSignal} signal
 */
export async function mount(root, signal) {
  const samples = await call("playground/problems");
  await showVariants("Problem", PROBLEMS, signal, (workspace, problems) => {
    problems.classList.add("problems");
    for (const radio of problems.querySelectorAll("input"))
      radio.after(thumbnail(samples[radio.value.split("/")[1]]));
    fill(root, workbench(workspace, pointsCard(workspace, problems)));
  });
}

/**
 * @param {Workspace} workspace
 * @param {HTMLElement} problems
 */
function pointsCard(workspace, problems) {
  let tool = workspace.name === "playground/own" ? "blue" : "probe";
  /** @type {Point[] | null} the points, while the server has not yet had them all */
  let edited = null;
  /** @returns {Point[]} */
  const points = () => edited ?? workspace.state.details.points;
  let isNewEdit = true;
  const send = newestOnly(async () => {
    const [sent, goes_on] = [edited, !isNewEdit];
    isNewEdit = false;
    try {
      await workspace.act("playground/place", { points: sent, goes_on });
    } finally {
      if (edited === sent) edited = null;
      view.repaint();
    }
  });

  /** @param {Point[]} changed */
  function edit(changed) {
    if (changed.length === points().length) return;
    edited = changed;
    view.repaint();
    return send();
  }

  const view = plane(workspace, points, (x, y, isDragging) => {
    isNewEdit ||= !isDragging;
    const away = (/** @type {Point} */ point) => Math.hypot(point[0] - x, point[1] - y);
    if (tool === "probe") return workspace.tryInput("values", { values: [x, y] });
    if (tool === "erase") return edit(points().filter((point) => away(point) > ERASER));
    const isCrowded = isDragging && points().some((point) => away(point) < SPACING);
    return isCrowded || edit([...points(), [x, y, Number(tool === "blue")]]);
  });

  const tools = segmented("Tool", TOOLS, tool, (chosen) => {
    tool = chosen;
  });

  const restore = button("Back to this problem's points", () =>
    workspace.act("playground/place", { points: null }),
  );
  workspace.watch(["state"], () => {
    restore.hidden = !workspace.state.details.isChanged;
  });

  const reading = h("p");
  workspace.watch(["look"], () => {
    const { values, activity } = workspace.state.look;
    const [x, y] = values.map((value) => figure(Number(value)));
    const blue = percent(activity.values.at(-1)?.[0] ?? 0);
    fill(reading, h("strong", {}, `${blue} blue`), ` at the probe, (${x}, ${y})`);
  });

  return h(
    "section",
    { class: "card", "aria-label": "Input" },
    problems,
    view.element,
    h(
      "div",
      { class: "row tools" },
      tools,
      iconButton("trash", "Remove every point", () => {
        isNewEdit = true;
        return edit([]);
      }),
    ),
    reading,
    restore,
    h(
      "p",
      { class: "hint" },
      "Click or drag to use the tool. Each neuron shows its own output over the same square.",
    ),
  );
}

/** @param {Point[]} points */
function thumbnail(points) {
  const dots = points.map(([x, y, isBlue]) =>
    svg("circle", { cx: x, cy: -y, r: 0.1, class: isBlue ? "positive" : "negative" }),
  );
  return points.length
    ? svg("svg", { viewBox: "-2 -2 4 4", "aria-hidden": true }, ...dots)
    : icon("pen");
}
