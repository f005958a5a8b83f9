/** The training control, which every page shares: start, pause, scrub back and compare. */

import { newestOnly } from "../shell/api.js";
import { button, iconButton, segmented, select } from "../shell/controls.js";
import { h, refill, setText } from "../shell/dom.js";
import { icon } from "../shell/icons.js";
import { curves } from "./curves.js";
import { epochText, scoreText, whole } from "./words.js";

/** @import { Options } from "../shell/controls.js" */
/** @import { Workspace } from "./workspace.js" */
/** @import { Curves, State } from "./types.js" */

/** @type {Options} */
const PACES = [
  ["slow", "Slow"],
  ["steady", "Steady"],
  ["full", "Full speed"],
];

/** @param {Workspace} workspace */
export function trainingCard(workspace) {
  const problem = h("p", { class: "hint bad", role: "alert" });
  const heldOut = h("p", { class: "hint held-out" });
  workspace.watch(["state"], () => {
    setText(problem, workspace.state.problem);
    const [score, ...rest] = workspace.state.verdict;
    const words = [...rest, ...workspace.state.notes].join(" ");
    refill(heldOut, `${score} ${words}`, () => [score && h("b", {}, `${score} `), words || null]);
  });
  return h(
    "section",
    { class: "card training", "aria-label": "Training" },
    workspace.state.trainable && transport(workspace),
    problem,
    staleNotice(workspace),
    curves(workspace),
    heldOut,
    comparison(workspace),
  );
}

/**
 * It goes beside a score or a download, and shows when the examples have changed since training.
 * @param {Workspace} workspace
 */
export function staleNotice(workspace) {
  const element = h("p", { class: "hint bad stale" });
  workspace.watch(["state"], () => {
    const { stale, noun } = workspace.state;
    element.hidden = !stale;
    setText(element, `The ${noun} have changed since this network learned. Train it again.`);
  });
  return element;
}

/** @param {Workspace} workspace */
function transport(workspace) {
  const go = button(
    "",
    () => workspace.act(workspace.isTraining ? "training/pause" : "training/train"),
    { primary: true },
  );
  const scrub = newestOnly((/** @type {number} */ number) =>
    workspace.act("training/scrub", { number }),
  );
  let scrubs = 0;
  const slider = h("input", { type: "range", min: 0, "aria-label": "Scrub through the run" });
  slider.addEventListener("input", async () => {
    scrubs++;
    await scrub(slider.valueAsNumber).finally(() => scrubs--);
  });
  const progress = h("span", { class: "hint progress" });

  workspace.watch(["state"], () => {
    const { state, isTraining } = workspace;
    const resting = { paused: "Resume", untrained: "Train" }[
      /** @type {"paused"} */ (state.status)
    ];
    const label = isTraining ? "Pause" : ((state.stale ? null : resting) ?? "Train again");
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
    iconButton("reset", "Start again from random weights", () => workspace.act("training/reset")),
    h("div", { class: "timeline" }, progress, slider),
    segmented("Pace", PACES, workspace.state.pace, (pace) =>
      workspace.act("training/set_pace", { pace }),
    ),
  );
}

/** @param {State} state */
function progressText({ status, epochs, frame, frames, restarts, run }) {
  if (status === "finished" && frames === 1) return "Already trained";
  const place = `epoch ${epochText(epochs)} of ${whole(run.settings.epochs)}${restarts ? `, attempt ${restarts + 1}` : ""}`;
  if (frame !== null) return `Looking back at ${place}`;
  return {
    untrained: "Untrained: random weights",
    starting: epochs ? `Catching up to ${place}` : "Starting",
    running: `Training: ${place}`,
    pausing: `Pausing at ${place}`,
    paused: `Paused at ${place}`,
    testing: "Testing on examples that it has not seen",
    finished: `Finished at ${place}`,
    failed: `Stopped at ${place}`,
  }[status];
}

/** @param {Workspace} workspace */
function comparison(workspace) {
  const text = h("span");
  const swap = h(
    "button",
    { type: "button", class: "link", onclick: () => workspace.act("training/bring_back") },
    "Bring it back",
  );
  const older = select([], "", (number) => workspace.act("training/bring_back", { number }));
  older.ariaLabel = "Older runs";
  const element = h("p", { class: "hint before" }, text, " ", swap, older);
  workspace.watch(["state"], () => {
    const { state } = workspace;
    const runs = state.earlier.map(
      (run) => `${scoreText(state, run.score)} with ${recipeText(run)}`,
    );
    [element.hidden, older.hidden] = [!runs.length, runs.length < 2];
    setText(text, `Run before: ${runs[0]}.`);
    refill(older, `${runs}`, () =>
      runs.map((run, value) => h("option", { value }, value ? run : "Older runs")),
    );
    if (older.selectedIndex) older.selectedIndex = 0;
  });
  return element;
}

/** @param {Curves} run */
function recipeText({ filters, settings: { sizes, activation, learning_rate } }) {
  const front = filters.length ? `${filters.join("-")} filters and ` : "";
  const back = sizes.length ? `${sizes.join("-")} ${activation}` : "no hidden layer";
  return `${front}${back} at a rate of ${learning_rate}`;
}
