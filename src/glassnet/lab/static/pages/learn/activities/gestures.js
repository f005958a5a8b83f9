/** The Gestures page itself, with the learner's own recordings, but without its closer looks. */

import { stat } from "../../../shell/controls.js";
import { h, setText } from "../../../shell/dom.js";
import { mount } from "../../gestures.js";
import { word } from "../text.js";

/** @import { Child } from "../../../shell/dom.js" */
/** @import { Workspace } from "../../../views/workspace.js" */
/** @import { Activity } from "../step.js" */

/**
 * @param {{show: "recordings" | "network" | "trying"}} settings what comes first
 * @param {AbortSignal} signal
 * @returns {Promise<Activity>}
 */
export async function start({ show }, signal) {
  const element = h("div", { class: `recording-studio ${show}-first` });
  /** @type {Workspace | null} */
  let shown = null;
  const answers = new Set();

  /**
   * @param {Workspace} workspace
   * @param {Child[]} cards
   */
  function layOut(workspace, ...cards) {
    const score = stat(word("unseen_recordings"));
    shown = workspace;
    workspace.watch(["look"], () => {
      const { status, look } = workspace.state;
      const isTrained = status === "finished";
      setText(score.value, workspace.isTraining ? word("training") : `${scoreOf(workspace)}%`);
      if (isTrained && workspace.tried) answers.add(look.answer);
    });
    if (workspace.isTraining) workspace.act("training/set_pace", { pace: "full" });
    const results = h(
      "div",
      { class: "stack" },
      h("div", { class: "card" }, score.element),
      cards[1],
    );
    return h("div", { class: "halves" }, cards[0], results);
  }

  const classes = await mount(element, signal, layOut);
  return {
    element,
    async read() {
      await classes.refresh();
      const counts = classes.report.classes.map(({ examples }) => examples.length).filter(Boolean);
      return {
        recordings: counts.reduce((sum, count) => sum + count, 0),
        gestures: counts.length,
        fewest: counts.length && Math.min(...counts),
        trained: Number(shown?.state.status === "finished" && !shown.state.stale),
        score: shown ? scoreOf(shown) : 0,
        answers: answers.size,
        // The page says what to do with the file once it has been saved.
        downloaded: Number(Boolean(element.querySelector(".trying [role=status]")?.textContent)),
      };
    },
  };
}

/** @param {Workspace} workspace */
function scoreOf({ state }) {
  return Math.round(100 * (state.heldOut?.score ?? 0));
}
