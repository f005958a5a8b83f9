/** A network that the learner trains, on a truth table or on digits. */

import { button, segmented, stat } from "../../../shell/controls.js";
import { fill, h, setText } from "../../../shell/dom.js";
import { visits } from "../../../shell/visits.js";
import { enter } from "../pieces.js";
import { word } from "../text.js";
import { digitScores } from "./train/scores.js";
import { truthTable } from "./train/truth.js";

/** @import { Workspace } from "../../../views/workspace.js" */
/** @import { Activity } from "../step.js" */
/** @typedef {{experiments: string[], show: string[]}} Settings */

/**
 * @param {Settings} settings
 * @param {AbortSignal} signal
 * @returns {Promise<Activity>}
 */
export async function start({ experiments, show }, signal) {
  const nextVisit = visits(signal);
  const [body, trainer] = [h("div"), h("div", { class: "row trainer" })];

  /** @param {string} name */
  async function open(name) {
    const workspace = await enter(name, nextVisit());
    const view = (workspace.state.drawable ? digitScores : truthTable)(workspace, show);
    if (!workspace.signal.aborted) {
      fill(trainer, ...trainButton(workspace));
      fill(body, view.element);
    }
    return { workspace, view };
  }

  let opening = open(experiments[0]);
  const label = (/** @type {string} */ name) => word(name.replace(/^leaning/, "from_leaning"));
  const chooser = segmented(
    word("learn_from"),
    experiments.map((name) => [name, label(name)]),
    experiments[0],
    (name) => {
      opening = open(name);
      return opening;
    },
  );
  await opening;
  const bar = h("div", { class: "card row spread" }, trainer, experiments.length > 1 && chooser);
  return {
    element: h("div", { class: "stack" }, show.includes("button") && bar, body),
    async read() {
      const { workspace, view } = await opening;
      await workspace.act("training/state");
      return { trained: Number(workspace.state.status === "finished"), ...(await view.read()) };
    },
  };
}

/** @param {Workspace} workspace */
function trainButton(workspace) {
  const press = () => workspace.isTraining || workspace.act("training/train");
  const [trainer, rounds] = [button("", press, { primary: true }), stat(word("rounds"))];
  const problem = h("p", { class: "bad", role: "status" });
  workspace.watch(["state"], () => {
    const { status, epochs } = workspace.state;
    const name = workspace.isTraining
      ? "training"
      : status === "finished"
        ? "train_again"
        : "train";
    setText(trainer, word(name));
    trainer.classList.toggle("primary", name === "train");
    setText(rounds.value, `${Math.floor(epochs)}`);
    setText(problem, workspace.state.problem);
  });
  return [trainer, rounds.element, problem];
}
