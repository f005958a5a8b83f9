/** A clear button over each neuron, for the pointer, the keyboard and screen readers. */

import { fill, h, place } from "../../shell/dom.js";
import { neuronName } from "../words.js";

/** @import { Diagram } from "../types.js" */
/** @import { Layout } from "./layout.js" */
/** @typedef {[place: number, number: number]} Spot a column, and a neuron in it */

/** @type {Record<string, Spot>} */
const MOVES = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export class Targets {
  element = h("div", { role: "group", "aria-label": "Neurons. The arrow keys move between them." });
  /** @type {HTMLButtonElement[][]} */
  #buttons = [];
  /** @type {HTMLButtonElement | undefined} */
  #chosen;
  #choose;
  #hover;

  /**
   * @param {(spot: Spot) => void} choose
   * @param {(spot: Spot | null) => void} hover
   */
  constructor(choose, hover) {
    this.#choose = choose;
    this.#hover = hover;
  }

  /**
   * @param {Diagram} diagram
   * @param {Layout} layout
   */
  arrange(diagram, { blocks }) {
    this.#buttons = blocks.map(({ nodes, isSquare }, at) =>
      (at ? nodes : []).map(({ x, y, size }, number) => {
        const name = neuronName(diagram, at, number);
        const button = h("button", {
          type: "button",
          class: isSquare ? "neuron square" : "neuron",
          tabindex: -1,
          title: name,
          "aria-label": name,
          onclick: () => this.#choose([at, number]),
          onpointerenter: (event) => event.pointerType === "mouse" && this.#hover([at, number]),
          onpointerleave: () => this.#hover(null),
          onkeydown: (event) => this.#move(event, [at, number]),
        });
        const { tile } = nodes[number];
        if (tile) {
          const box = { left: tile.x - x + size / 2, width: tile.size, height: tile.size };
          button.append(place(h("span"), box));
        }
        return place(button, { left: x, top: y, width: size, height: size });
      }),
    );
    fill(this.element, ...this.#buttons.flat());
  }

  /**
   * The chosen neuron is the group's one stop for the Tab key.
   * @param {Spot} spot
   */
  mark([at, number]) {
    const button = this.#buttons[at]?.[number] ?? this.#buttons[1]?.[0];
    if (this.#chosen && this.#chosen !== button)
      Object.assign(this.#chosen, { tabIndex: -1, ariaCurrent: null });
    const isShown = button === this.#buttons[at]?.[number];
    if (button) Object.assign(button, { tabIndex: 0, ariaCurrent: isShown ? "true" : null });
    this.#chosen = button;
  }

  /**
   * @param {KeyboardEvent} event
   * @param {Spot} spot
   */
  #move(event, [at, number]) {
    if (!(event.key in MOVES)) return;
    event.preventDefault();
    const [across, down] = MOVES[event.key];
    const column = this.#buttons[at + across] ?? [];
    const abreast = Math.floor(((number + 0.5) / this.#buttons[at].length) * column.length);
    column[abreast + down]?.focus();
    column[abreast + down]?.click();
  }
}
