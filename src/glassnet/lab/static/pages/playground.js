/** The Playground page: a network learns the colours, or the heights, of points on a square. */

import { call, newestOnly } from "../shell/api.js";
import { button, iconButton, segmented } from "../shell/controls.js";
import { fill, h, svg } from "../shell/dom.js";
import { icon } from "../shell/icons.js";
import { showVariants } from "../views/variants.js";
import { figure, percent } from "../views/words.js";
import { workbench } from "../views/workbench.js";
import { inkOf, plane } from "./playground/plane.js";
import { readLink, setupForm } from "./playground/setup.js";

/** @import { Options } from "../shell/controls.js" */
/** @import { Workspace } from "../views/workspace.js" */
/** @import { Point } from "./playground/plane.js" */

/** @type {Options} */
const PROBLEMS = [
  ["playground/xor", "XOR"],
  ["playground/circle", "Circle"],
  ["playground/moons", "Moons"],
  ["playground/spiral", "Spiral"],
  ["playground/three", "Three"],
  ["playground/hills", "Hills"],
  ["playground/own", "Your own"],
];
/** @type {Record<string, number>[]} the answer that each pen gives a point */
const [COLOURS, HEIGHTS] = [
  { Blue: 1, Red: 0, Green: 2 },
  { High: 1, Low: -1 },
];
const SPACING = 0.18; // between the points that a drag leaves, on a plane that is 4 wide
const ERASER = 0.25;

/**
 * @param {HTMLElement} root
 * @param {AbortSignal} signal
 */
export async function mount(root, signal) {
  const { samples, features } = await call("playground/problems");
  await followLink();
  await showVariants("Problem", PROBLEMS, signal, (workspace, problems) => {
    problems.classList.add("problems");
    for (const radio of problems.querySelectorAll("input"))
      radio.after(thumbnail(samples[radio.value.split("/")[1]], radio.value));
    const setup = h("section", { class: "card setting-up", "aria-label": "Settings" });
    fill(setup, ...setupForm(workspace, features));
    fill(root, workbench(workspace, pointsCard(workspace, problems), setup));
  });
}

/** The address is then made plain, so that a reload does not undo what the pupil does next. */
async function followLink() {
  const [name, query] = location.hash.slice(1).split("?");
  if (!name.includes("/")) return;
  history.replaceState(null, "", "#playground");
  try {
    const state = await call("start/enter", { name });
    if (query) await call("playground/set_up", { workspace: name, ...readLink(query, state) });
  } catch (error) {
    reportError(new Error(`That link is damaged. ${error instanceof Error ? error.message : ""}`));
  }
}

/**
 * @param {Workspace} workspace
 * @param {HTMLElement} problems
 */
function pointsCard(workspace, problems) {
  const [isOwn, isHills] = ["own", "hills"].map((name) => workspace.name.endsWith(name));
  const pens = isHills ? HEIGHTS : COLOURS;
  let tool = isOwn ? "Blue" : "Probe";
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
    if (tool === "Probe") return view.moveProbe([x, y]);
    if (tool === "Erase") return edit(points().filter((point) => away(point) > ERASER));
    const isCrowded = isDragging && points().some((point) => away(point) < SPACING);
    // A point that is added to a problem is always learned. One's own are split by chance.
    return isCrowded || edit([...points(), [x, y, pens[tool], isOwn ? Math.random() : 0]]);
  });

  const tools = segmented(
    "Tool",
    ["Probe", ...Object.keys(pens), "Erase"].map((name) => [name, name]),
    tool,
    (chosen) => {
      tool = chosen;
    },
  );

  const restore = button("Back to this problem's points", () =>
    workspace.act("playground/place", { points: null }),
  );
  workspace.watch(["state"], () => {
    restore.hidden = !workspace.state.details.isChanged;
  });

  const reading = h("p");
  workspace.watch(["look"], () => {
    const { activity, answer, confidence } = workspace.state.look;
    const [x, y] = view.probe().map(figure);
    const output = activity.values.at(-1)?.[0] ?? 0;
    const colour = confidence ? `${percent(confidence)} ${answer}` : `${percent(output)} blue`;
    const said = isHills ? `Height ${figure(output)}` : colour;
    fill(reading, h("strong", {}, said), ` at the probe, (${x}, ${y})`);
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
    h("p", { class: "hint" }, "● is learned from, and ○ is kept for the test."),
    restore,
  );
}

/**
 * @param {Point[]} points
 * @param {string} problem
 */
function thumbnail(points, problem) {
  const dots = points.map(([x, y, answer]) => {
    const [ink, opacity] = inkOf(answer, problem);
    return svg("circle", { cx: x, cy: -y, r: 0.12, fill: `var(--${ink})`, opacity });
  });
  return points.length
    ? svg("svg", { viewBox: "-2 -2 4 4", "aria-hidden": true }, ...dots)
    : icon("pen");
}
