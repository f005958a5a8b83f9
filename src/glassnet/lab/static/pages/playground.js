/** The Playground page: a network learns to part blue points from red ones. */

import { newestOnly, post } from "../shell/api.js";
import { field, iconButton, segmented, select } from "../shell/controls.js";
import { fill, h, setText } from "../shell/dom.js";
import { Bench } from "../views/bench.js";
import { figure, percent } from "../views/words.js";
import { workbench } from "../views/workbench.js";
import { plane } from "./playground/plane.js";

/** @import { Options } from "../shell/controls.js" */
/** @import { Point } from "./playground/plane.js" */

/** @type {Options} */
const PROBLEMS = [
  ["xor", "XOR"],
  ["circle", "Circle"],
  ["moons", "Two moons"],
  ["spiral", "Spiral"],
  ["own", "Your own points"],
];
/** @type {Options} */
const TOOLS = [
  ["probe", "Probe"],
  ["blue", "Blue"],
  ["red", "Red"],
  ["erase", "Erase"],
];
const SPACING = 0.09; // between the points that a drag leaves, on a plane that is 2 wide
const ERASER = 0.12;

/**
 * @param {HTMLElement} root
 * @param {AbortSignal} signal
 */
export async function mount(root, signal) {
  const bench = new Bench("playground", await post("playground/open"), signal);
  let tool = "probe";
  /** @type {Point[] | null} the points, while the server has not yet had them all */
  let edited = null;
  /** @returns {Point[]} */
  const points = () => edited ?? bench.state.details.points;
  const send = newestOnly(async () => {
    const sent = edited;
    try {
      await bench.act("/playground/points", { points: sent });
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

  const view = plane(bench, points, (x, y, isDragging) => {
    const away = (/** @type {Point} */ point) => Math.hypot(point[0] - x, point[1] - y);
    if (tool === "probe") return bench.tryInput("values", { values: [x, y] });
    if (tool === "erase") return edit(points().filter((point) => away(point) > ERASER));
    const isCrowded = isDragging && points().some((point) => away(point) < SPACING);
    return isCrowded || edit([...points(), [x, y, Number(tool === "blue")]]);
  });

  const tools = segmented("Tool", TOOLS, tool, (chosen) => {
    tool = chosen;
  });
  const problems = select(PROBLEMS, "", (problem) => {
    if (problem === "own") tools.querySelectorAll("input")[1].click();
    return bench.act("/playground/problem", { problem });
  });
  const reading = h("p", { class: "hint" });
  let name = "";
  bench.watch(["look"], () => {
    const { values, activity } = bench.state.look;
    if (name !== bench.state.name) problems.value = bench.state.name;
    name = bench.state.name;
    const [x, y] = values.map((value) => figure(Number(value)));
    setText(
      reading,
      `At the probe, (${x}, ${y}), the network says ${percent(activity.values.at(-1)?.[0] ?? 0)} blue.`,
    );
  });

  const card = h(
    "section",
    { class: "card", "aria-label": "Input" },
    field("Problem", problems),
    view.element,
    h(
      "div",
      { class: "row tools" },
      tools,
      iconButton("trash", "Remove every point", () => edit([])),
    ),
    reading,
    h(
      "p",
      { class: "hint" },
      "Click or drag to use the tool. Each neuron shows its own output over the same square.",
    ),
  );
  fill(root, workbench(bench, card));
}
