/** The network view of a workspace. It follows the workspace, unless a lesson has borrowed it. */

import { NetworkView } from "./network/view.js";

/** @import { Workspace } from "./workspace.js" */

export class Stage {
  isLent = false;
  #workspace;
  /** @type {unknown} */
  #shownState = null;

  /** @param {Workspace} workspace */
  constructor(workspace) {
    this.#workspace = workspace;
    this.view = new NetworkView(workspace.signal, (neuron) => workspace.select(neuron));
    workspace.watch(["look"], () => this.isLent || this.#refresh());
    workspace.watch(["state", "select"], () =>
      this.view.mark(workspace.selected, workspace.state.off),
    );
  }

  giveBack() {
    this.isLent = false;
    this.#refresh();
  }

  #refresh() {
    const { state } = this.#workspace;
    this.view.show(state.diagram);
    // A new input spreads through the layers. New weights change all of them at once.
    this.view.light(state.look.activity, state === this.#shownState);
    this.#shownState = state;
  }
}
