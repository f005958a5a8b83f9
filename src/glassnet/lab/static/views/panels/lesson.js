/** One update of backpropagation on the current input, a step at a time. */

import { button, field, select } from "../../shell/controls.js";
import { fill, h, refill, setText } from "../../shell/dom.js";
import { inWords } from "../words.js";
import { stepsOf } from "./steps.js";

/** @import { Workspace } from "../workspace.js" */
/** @import { Stage } from "../stage.js" */
/** @import { Step } from "./steps.js" */

const RATES = [0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1];

/**
 * @param {Workspace} workspace
 * @param {Stage} stage
 * @param {AbortSignal} signal
 */
export function lessonPanel(workspace, stage, signal) {
  const [title, body] = [h("h2"), h("div", { class: "stack" })];
  const dots = h("div", { class: "steps", "aria-hidden": true });
  /** @type {Step[]} */
  let steps = [];
  let [at, rate, wanted] = [0, 0.01, ""];

  /** @param {boolean} isNews */
  function show(isNews) {
    const step = steps[at];
    stage.isLent = true;
    stage.view.show(step.diagram);
    stage.view.light(step.activity, isNews && step.spreads);
    if (isNews) for (const place of step.pulses) stage.view.pulse(place, true);
    setText(title, `${at + 1}. ${step.title}`);
    fill(body, ...step.body);
    fill(dots, ...steps.map((_, number) => h("i", { class: number <= at ? "done" : "" })));
    // A disabled button would drop the keyboard's focus.
    back.ariaDisabled = `${at === 0}`;
    next.ariaDisabled = `${at === steps.length - 1}`;
  }

  /** @param {number} by */
  function move(by) {
    if (!steps[at + by]) return;
    at += by;
    show(true);
  }
  const back = button("Back", () => move(-1), { icon: "back" });
  const next = button("Next step", () => move(1), { icon: "forward", primary: true });

  // A right answer that the user chose was for that input. The pen only changes the same one.
  const forget = () => {
    const { tried, state } = workspace;
    if (tried && (tried !== "drawing" || state.look.blank || wasExample))
      [wanted, answers.value] = ["", ""];
    wasExample = state.look.row !== null;
  };
  let wasExample = false;
  const answers = select([], "", (value) => {
    wanted = value;
    return refresh();
  });
  workspace.watch(["look"], forget, signal);

  const refresh = workspace.follow(["look"], signal, async () => {
    const lesson = await workspace.ask("looking/lesson", wanted ? { rate, wanted } : { rate });
    if (signal.aborted) return;
    for (const side of [lesson.before, lesson.after])
      side.answer = inWords(workspace.state, side.answer);
    steps = stepsOf({ ...lesson, truth: inWords(workspace.state, lesson.truth) });
    at = Math.min(at, steps.length - 1);
    show(!workspace.isTraining);
  });
  signal.addEventListener("abort", () => stage.giveBack());

  const rates = select(
    RATES.map((each) => [`${each}`, `${each}`]),
    `${rate}`,
    (value) => {
      rate = Number(value);
      return refresh();
    },
  );
  const offerAnswers = () => {
    const { diagram, look } = workspace.state;
    const usual = look.truth ?? look.answer;
    const names = diagram.columns[diagram.columns.length - 1].names;
    refill(answers, `${names}`, () => [
      h("option", { value: "" }),
      ...names.map((name, value) => h("option", { value }, name)),
    ]);
    setText(answers.options[0], `${usual} (${look.truth === null ? "its own" : "the label"})`);
  };
  workspace.watch(["look"], offerAnswers, signal);

  return [
    h(
      "div",
      { class: "pair" },
      workspace.state.decoder === "class" && field("Right answer", answers),
      field("Step size", rates),
    ),
    h("div", { class: "toolbar" }, back, dots, next),
    h("div", { role: "status" }, title),
    body,
  ];
}
