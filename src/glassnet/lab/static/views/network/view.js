/** The network as a picture, which every page shares. */

import { h } from "../../shell/dom.js";
import { rem, Surface } from "../surface.js";
import { paintEdges } from "./edges.js";
import { Glow, STEP_MS, stillness } from "./glow.js";
import { Labels } from "./labels.js";
import { layOut } from "./layout.js";
import { paintNeurons } from "./neurons.js";
import { Targets } from "./targets.js";

/** @import { Activity, Diagram, Neuron } from "../types.js" */
/** @import { Layout } from "./layout.js" */
/** @import { Spot } from "./targets.js" */

/**
 * @typedef {object} Scene All that one painting needs.
 * @property {Diagram} diagram
 * @property {Activity} activity
 * @property {Layout} layout
 * @property {number[][]} levels
 * @property {Spot | null} focus the neuron under the pointer
 * @property {(place: number, number: number) => boolean} isOff
 * @property {number} rem
 */

const PULSE_MS = 700;

export class NetworkView {
  /** @type {Diagram} */
  #diagram = { columns: [] };
  /** @type {Activity | null} */
  #activity = null;
  /** @type {{key: string, layout: Layout, rem: number} | null} */
  #arranged = null;
  /** @type {Map<number, {at: number, ms: number, backward: boolean}>} */
  #pulses = new Map();
  /** @type {Spot | null} */
  #focus = null;
  /** @type {Neuron | null} */
  #selected = null;
  #off = new Set();
  #glow = new Glow();
  #labels = new Labels();
  #surface;
  #targets;

  /**
   * @param {AbortSignal} signal
   * @param {(neuron: Neuron) => void} [select] makes the neurons clickable
   */
  constructor(signal, select) {
    this.#surface = new Surface(signal, (context, now) => this.#paint(context, now));
    this.#targets =
      select &&
      new Targets(
        ([place, number]) => select([this.#diagram.columns[place].layer, number]),
        (spot) => {
          this.#focus = spot;
          this.#surface.repaint();
        },
      );
    const parts = [this.#surface.element, this.#labels.element, this.#targets?.element];
    this.element = h("div", { class: "network" }, ...parts);
  }

  /**
   * Show these layers and weights.
   * @param {Diagram} diagram
   */
  show(diagram) {
    if (outline(diagram) !== outline(this.#diagram)) {
      const values = diagram.columns.map(({ shown }) => Array(shown).fill(0));
      this.#activity = { picture: null, values, maps: [] };
      this.#glow.aim(diagram, this.#activity, false);
    }
    this.#diagram = diagram;
    this.#surface.repaint();
  }

  /**
   * Show what the neurons do, spreading from the input unless it is to be immediate.
   * @param {Activity} activity
   */
  light(activity, isGradual = true) {
    this.#activity = activity;
    this.#glow.aim(this.#diagram, activity, isGradual);
    if (isGradual && !this.#pulses.size) {
      for (let place = 1; place < activity.values.length; place++) {
        this.pulse(place, false, 2 * STEP_MS, (place - 1) * STEP_MS);
      }
    }
    this.#surface.repaint();
  }

  /**
   * Send a spark along the edges that lead to a column.
   * @param {number} place
   */
  pulse(place, backward = false, ms = PULSE_MS, delayMs = 0) {
    if (!stillness.matches)
      this.#pulses.set(place, { at: performance.now() + delayMs, ms, backward });
    this.#surface.repaint();
  }

  /**
   * @param {Neuron | null} selected
   * @param {Neuron[]} off
   */
  mark(selected, off) {
    [this.#selected, this.#off] = [selected, new Set(off.map(String))];
    this.#surface.repaint();
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {number} now
   */
  #paint(context, now) {
    const [diagram, activity] = [this.#diagram, this.#activity];
    if (!activity) return;
    const isMoving = this.#glow.advance(now);
    /** @type {Scene} */
    const scene = {
      ...this.#arrange(),
      diagram,
      activity,
      levels: this.#glow.levels,
      focus: this.#focus,
      isOff: (place, number) => this.#off.has(`${diagram.columns[place].layer},${number}`),
    };
    for (const place of diagram.columns.keys()) {
      paintEdges(context, scene, place, this.#pulseAt(place, now));
    }
    for (const place of diagram.columns.keys()) paintNeurons(context, scene, place);
    this.#labels.update(diagram, activity);
    const [layer, number] = this.#selected ?? [Number.NaN, 0];
    this.#targets?.mark([diagram.columns.findIndex((column) => column.layer === layer), number]);
    if (isMoving || this.#pulses.size) this.#surface.repaint();
  }

  #arrange() {
    const [{ width, height }, diagram] = [this.#surface, this.#diagram];
    const key = `${width} ${height} ${outline(diagram)}`;
    if (this.#arranged?.key !== key) {
      const layout = layOut(diagram, width, height, rem());
      this.#labels.arrange(diagram, layout, rem());
      this.#targets?.arrange(diagram, layout);
      this.#arranged = { key, layout, rem: rem() };
      this.#focus = null;
      this.#pulses.clear();
    }
    return this.#arranged;
  }

  /**
   * @param {number} place
   * @param {number} now
   */
  #pulseAt(place, now) {
    const pulse = this.#pulses.get(place);
    if (!pulse || now < pulse.at) return null;
    const part = (now - pulse.at) / pulse.ms;
    if (part >= 1) this.#pulses.delete(place);
    return part < 1 ? { part, backward: pulse.backward } : null;
  }
}

/**
 * What stays the same while a network learns.
 * @param {Diagram} diagram
 */
function outline({ columns }) {
  return JSON.stringify(columns.map((c) => [c.kind, c.layer, c.shape, c.activation, c.names]));
}
