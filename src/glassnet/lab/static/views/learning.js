/** The network that learns a page's classes. */

import { call } from "../shell/api.js";
import { button } from "../shell/controls.js";
import { fill, h } from "../shell/dom.js";
import { visits } from "../shell/visits.js";
import { Workspace } from "./workspace.js";

/** @import { Classes } from "./classes.js" */
/** @import { State } from "./types.js" */

/**
 * @param {Classes} classes
 * @param {(workspace: Workspace) => HTMLElement} layOut called anew when it learns other examples
 * @returns {{element: HTMLElement, learn: HTMLElement}} its place, and the button that starts it
 */
export function learning(classes, layOut) {
  const [element, nextVisit] = [h("div"), visits(classes.signal)];
  /** @type {Workspace | null} */
  let shown = null;

  /** @param {State | null} state */
  function open(state) {
    const signal = nextVisit();
    const workspace = state && new Workspace(state, signal);
    shown = workspace;
    if (!signal.aborted) fill(element, workspace && layOut(workspace));
    const basis = state?.basis;
    workspace?.watch(["state"], () => workspace.state.basis === basis || open(workspace.state));
  }

  classes.watch(async ({ workspace }) => {
    if (workspace && shown) await shown.act("training/state");
    else open(workspace ? await call("training/state", { workspace }) : null);
  });
  const start = async () => {
    await classes.change("classes/learn");
    element.scrollIntoView({ block: "end" });
  };
  return { element, learn: button("Learn from these", start, { icon: "play", primary: true }) };
}
