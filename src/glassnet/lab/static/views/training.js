/** The training control, which every page shares: start, pause, scrub back and compare. */

import { newestOnly } from "../shell/api.js";
import { button, iconButton, segmented } from "../shell/controls.js";
import { h, refill, setText } from "../shell/dom.js";
import { icon } from "../shell/icons.js";
import { curves } from "./curves.js";
import { metricName, scoreText, whole } from "./words.js";

/** @import { Options } from "../shell/controls.js" */
/** @import { Bench } from "./bench.js" */
/** @import { Curves, State } from "./types.js" */

/** @type {Options} */
const PACES = [
  ["slow", "Slow"],
  ["steady", "Steady"],
  ["full", "Full speed"],
];

/** @param {Bench} bench */
export function trainingCard(bench) {
  const problem = h("p", { class: "hint bad", role: "alert" });
  const heldOut = h("p", { class: "hint" });
  bench.watch(["state"], () => {
    setText(problem, bench.state.problem);
    setText(heldOut, heldOutText(bench.state));
  });
  return h(
    "section",
    { class: "card training", "aria-label": "Training" },
    bench.state.trainable && transport(bench),
    problem,
    curves(bench),
    heldOut,
    comparison(bench),
  );
}

/** @param {Bench} bench */
function transport(bench) {
  const go = button("", () => bench.act(bench.isTraining ? "pause" : "train"), { primary: true });
  const scrub = newestOnly((/** @type {number} */ number) => bench.act("frame", { number }));
  let scrubs = 0;
  const slider = h("input", { type: "range", min: 0, "aria-label": "Scrub through the run" });
  slider.addEventListener("input", async () => {
    scrubs++;
    await scrub(slider.valueAsNumber).finally(() => scrubs--);
  });
  const progress = h("span", { class: "hint progress" });

  bench.watch(["state"], () => {
    const { state, isTraining } = bench;
    const resting = { paused: "Resume", untrained: "Train" }[
      /** @type {"paused"} */ (state.status)
    ];
    const label = isTraining ? "Pause" : (resting ?? "Train again");
    refill(go, label, () => [icon(isTraining ? "pause" : "play"), label]);
    Object.assign(slider, { max: state.frames - 1, disabled: state.frames < 2 });
    if (!scrubs) slider.valueAsNumber = state.frame ?? state.frames - 1;
    slider.ariaValueText = progressText(state);
    setText(progress, progressText(state));
  });
  return h(
    "div",
    { class: "row transport" },
    go,
    iconButton("reset", "Start again from random weights", () => bench.act("reset")),
    h("div", { class: "timeline" }, progress, slider),
    segmented("Pace", PACES, bench.state.pace, (pace) => bench.act("pace", { pace })),
  );
}

/** @param {State} state */
function progressText({ status, epochs, frame, frames, restarts, run }) {
  if (status === "finished" && frames === 1) return "Already trained";
  const done = Number.isInteger(epochs)
    ? whole(epochs)
    : epochs.toFixed(epochs < 0.1 ? 3 : epochs < 10 ? 2 : 0);
  const place = `epoch ${done} of ${whole(run.settings.epochs)}${restarts ? `, attempt ${restarts + 1}` : ""}`;
  if (frame !== null) return `Looking back at ${place}`;
  return {
    untrained: "Untrained: random weights",
    starting: "Starting. The first run compiles the engine",
    running: `Training: ${place}`,
    paused: `Paused at ${place}`,
    testing: "Testing on examples that it has not seen",
    finished: `Finished at ${place}`,
    failed: `Stopped at ${place}`,
  }[status];
}

/** @param {State} state */
function heldOutText(state) {
  if (state.tested || !state.heldOut) return "";
  const { score, baseline } = state.heldOut;
  const fair = `On ${state.noun} held out of training, its ${metricName(state)} is ${scoreText(state, score)}.`;
  return state.metric === "r2"
    ? fair
    : `${fair} The commonest answer scores ${scoreText(state, baseline)}.`;
}

/** @param {Bench} bench */
function comparison(bench) {
  const text = h("span");
  const swap = h(
    "button",
    { type: "button", class: "link", onclick: () => bench.act("swap") },
    "Bring it back",
  );
  const element = h("p", { class: "hint before" }, text, " ", swap);
  bench.watch(["state"], () => {
    const { previous } = bench.state;
    element.hidden = !previous;
    if (previous)
      setText(
        text,
        `Run before: ${scoreText(bench.state, previous.score)} with ${recipeText(previous)}.`,
      );
  });
  return element;
}

/** @param {Curves} run */
function recipeText({ filters, settings: { sizes, activation, learning_rate } }) {
  const front = filters.length ? `${filters.join("-")} filters and ` : "";
  const back = sizes.length ? `${sizes.join("-")} ${activation}` : "no hidden layer";
  return `${front}${back} at a rate of ${learning_rate}`;
}
