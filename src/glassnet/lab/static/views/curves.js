/** The loss and the score of a run, as numbers and as curves. */

import { h, setText } from "../shell/dom.js";
import { Chart } from "./chart.js";
import { figure, metricName, percent, scoreText } from "./words.js";

/** @import { Workspace } from "./workspace.js" */
/** @import { Line } from "./chart.js" */
/** @import { Curves } from "./types.js" */

const [LOSS, SCORE] = [1, 2]; // their places in a point
const SCORE_FLOORS = [0.98, 0.96, 0.9, 0.8, 0.6];

/** @param {Workspace} workspace */
export function curves(workspace) {
  const [loss, score] = [panel(workspace, "lit"), panel(workspace, "good")];
  score.value.classList.add("score");
  const testLoss = h("span", { class: "test-loss" });
  loss.title.parentElement?.append(testLoss);

  workspace.watch(["state"], () => {
    const { state } = workspace;
    const [run, previous] = [state.run, state.earlier[0]];
    const lasts = [run, previous].map((each) => each?.points.at(-1)?.[0] ?? 0);
    const marker = state.frame === null ? null : state.epochs;
    const common = { end: Math.max(...lasts, 1e-3), marker };

    /** @type {Line} */
    const test = state.details?.testLosses ?? [];
    const losses = { line: lineOf(run, LOSS), before: lineOf(previous, LOSS), test };
    const highest = Math.max(1e-9, ...Object.values(losses).flatMap(settled));
    const [lossNow, testNow] = [losses.line, test].map(
      (line) => line.findLast(([epochs]) => epochs <= state.epochs)?.[1],
    );
    setText(testLoss, testNow === undefined ? "" : `test ${figure(testNow)}`);
    const ceiling = losses.line.length || losses.before.length ? roundedUp(highest) : 1;
    loss.chart.show({ ...losses, ...common, range: [0, ceiling], write: (value) => `${value}` });
    setText(loss.title, "Training loss");
    setText(loss.value, lossNow === undefined ? "–" : figure(lossNow));

    const scores = { line: lineOf(run, SCORE), before: lineOf(previous, SCORE) };
    const lowest = Math.min(...settled(scores.line), ...settled(scores.before));
    const floor = (lasts.some(Boolean) && SCORE_FLOORS.find((each) => each < lowest)) || 0;
    const write = state.metric === "r2" ? (/** @type {number} */ r2) => r2.toFixed(2) : percent;
    score.chart.show({ ...scores, ...common, range: [floor, 1], write });
    setText(score.title, `${state.tested ? "Test" : "Training"} ${metricName(state)}`);
    const scoreNow = state.score ?? (workspace.isTraining ? scores.line.at(-1)?.[1] : null);
    setText(score.value, scoreText(state, scoreNow ?? null));
  });
  return h("div", { class: "curves" }, loss.element, score.element);
}

/**
 * @param {Workspace} workspace
 * @param {string} ink
 */
function panel(workspace, ink) {
  const [title, value, chart] = [h("span"), h("strong"), new Chart(workspace.signal, ink)];
  const element = h("div", {}, h("p", {}, title, value), h("div", {}, chart.element));
  return { element, title, value, chart };
}

/**
 * @param {Curves | null} run
 * @param {number} place
 * @returns {Line}
 */
function lineOf(run, place) {
  return (run?.points ?? []).flatMap((point) =>
    point[place] === null ? [] : [[point[0], point[place]]],
  );
}

/**
 * The values that the axis must hold. The first moments of a run would flatten all the rest.
 * @param {Line} line
 */
function settled(line) {
  const end = line.at(-1)?.[0] ?? 0;
  return line.filter(([epochs]) => epochs >= end / 40).map(([, value]) => value);
}

/** @param {number} value */
function roundedUp(value) {
  const power = 10 ** Math.floor(Math.log10(value));
  const step = [1, 2, 4, 6, 10].find((each) => each * power >= value) ?? 10;
  return Number((step * power).toPrecision(1));
}
