/** The Camera page itself, which starts on the pretend camera. */

import { h } from "../../../shell/dom.js";
import { scene } from "../../camera/pretend.js";
import { mount } from "../../camera.js";

/** @import { Workspace } from "../../../views/workspace.js" */
/** @import { Activity } from "../step.js" */

/**
 * @param {object} _ its settings, of which it has none
 * @param {AbortSignal} signal
 * @returns {Promise<Activity>}
 */
export async function start(_, signal) {
  const element = h("div", { class: "photo-studio" });
  /** @type {Workspace | null} */
  let shown = null;
  /** @type {Record<string, Record<string, string>>} Its latest guess for each thing and place. */
  let guesses = {};

  const { classes, viewfinder } = await mount(element, signal, (workspace) => {
    [shown, guesses] = [workspace, {}];
    return (isPretend) => {
      const { thing, place } = scene;
      return (best) => {
        if (isPretend) guesses[thing] = { ...guesses[thing], [place]: best };
      };
    };
  });
  viewfinder.pretend();
  return {
    element,
    async read() {
      await classes.refresh();
      const filled = classes.report.classes.map(({ examples }) => examples).filter((e) => e.length);
      const least = (/** @type {number[]} */ counts) =>
        counts.length > 1 ? Math.min(...counts) : 0;
      const [apple, banana] = ["apple", "banana"].map((thing) =>
        Object.values(guesses[thing] ?? {}),
      );
      const isSteady = [apple, banana].every(([one, other]) => one && one === other);
      return {
        fewest: least(filled.map((examples) => examples.length)),
        bursts: least(filled.map((examples) => new Set(examples.map(({ take }) => take)).size)),
        trained: Number(
          ["testing", "finished"].includes(`${shown?.state.status}`) && !shown?.state.stale,
        ),
        fooled: Number([apple, banana].some((names) => new Set(names).size > 1)),
        mended: Number(isSteady && apple[0] !== banana[0]),
      };
    },
  };
}
