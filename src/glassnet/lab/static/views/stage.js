/** The network view of a bench. It follows the bench, unless a lesson has borrowed it. */

import { NetworkView } from "./network/view.js";

/** @import { Bench } from "./bench.js" */

export class Stage {
  isLent = false;
  #bench;
  /** @type {unknown} */
  #shownState = null;

  /** @param {Bench} bench */
  constructor(bench) {
    this.#bench = bench;
    this.view = new NetworkView(bench.signal, (neuron) => bench.select(neuron));
    bench.watch(["look"], () => this.isLent || this.#refresh());
    bench.watch(["state", "select"], () => this.view.mark(bench.selected, bench.state.off));
  }

  giveBack() {
    this.isLent = false;
    this.#refresh();
  }

  #refresh() {
    const { state } = this.#bench;
    this.view.show(state.diagram);
    // A new input spreads through the layers. New weights change all of them at once.
    this.view.light(state.look.activity, state === this.#shownState);
    this.#shownState = state;
  }
}
