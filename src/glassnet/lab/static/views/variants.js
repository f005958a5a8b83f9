/** For a page that has several workspaces, such as the Counter's machines. */

import { call } from "../shell/api.js";
import { segmented } from "../shell/controls.js";
import { followUndo } from "../shell/undo.js";
import { visits } from "../shell/visits.js";
import { Workspace } from "./workspace.js";

/** @import { Options } from "../shell/controls.js" */

/**
 * Show the workspace that the page showed last, or its first, and any that the user then chooses.
 * @param {string} label of the chooser
 * @param {Options} options the workspaces' names, with their labels
 * @param {AbortSignal} pageSignal
 * @param {(workspace: Workspace, chooser: HTMLElement) => unknown} show which places the chooser
 * @param {(variant: string) => string} titleOf one that only a saved model brings
 */
export function showVariants(label, options, pageSignal, show, titleOf = (name) => name) {
  const nextVisit = visits(pageSignal);
  const offered = new Map(options);

  /** @param {string} name */
  async function enter(name, resume = false) {
    const signal = nextVisit();
    const state = await call("start/enter", { name, resume });
    if (signal.aborted) return;
    for (const name of state.variants)
      offered.set(name, offered.get(name) ?? titleOf(name.split("/")[1]));
    const hadFocus = document.activeElement?.closest(`[aria-label="${label}"]`);
    const chooser = segmented(label, [...offered], state.workspace, enter);
    const workspace = new Workspace(state, signal);
    show(workspace, chooser);
    followUndo(name.split("/")[0], () => workspace.act("training/state"), signal);
    if (hadFocus) chooser.querySelector(/** @type {"input"} */ (":checked"))?.focus();
  }
  return enter(options[0][0], true);
}
