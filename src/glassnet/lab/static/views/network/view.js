/** The network as a picture, which every page shares. */

import { h } from "../../shell/dom.js";
import { rem, Surface } from "../surface.js";
import { paintEdges, paintShortcuts, paintSparks } from "./edges.js";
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
// Between paintings while the network glows. Without a graphics card, more would hold up the pen.
const NEURONS_REST_MS = 28;
const EDGES_REST_MS = 300;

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
  #edges;
  #neurons;
  #targets;

  /**
   * @param {AbortSignal} signal
   * @param {(neuron: Neuron) => void} [select] makes the neurons clickable
   */
  constructor(signal, select) {
    this.#edges = new Surface(signal, (context) => this.#paintEdges(context));
    this.#neurons = new Surface(signal, (context, now) => this.#paintNeurons(context, now));
    this.#targets =
      select &&
      new Targets(
        ([place, number]) => select([this.#diagram.columns[place].layer, number]),
        (spot) => {
          this.#focus = spot;
          this.#edges.repaint();
        },
      );
    const parts = [this.#edges, this.#neurons, this.#labels, this.#targets];
    this.element = h("div", { class: "network" }, ...parts.map((part) => part?.element));
  }

  /**
   * Show these layers and weights.
   * @param {Diagram} diagram
   */
  show(diagram) {
    if (diagram === this.#diagram) return;
    if (outline(diagram) !== outline(this.#diagram)) {
      const values = diagram.columns.map(({ shown }) => Array(shown).fill(0));
      this.#activity = { picture: null, values, maps: [] };
      this.#glow.aim(diagram, this.#activity, false);
    }
    this.#diagram = diagram;
    this.#repaint();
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
    this.#repaint(isGradual);
  }

  /**
   * Send a spark along the edges that lead to a column.
   * @param {number} place
   */
  pulse(place, backward = false, ms = PULSE_MS, delayMs = 0) {
    if (!stillness.matches)
      this.#pulses.set(place, { at: performance.now() + delayMs, ms, backward });
    this.#neurons.repaint(NEURONS_REST_MS);
  }

  /**
   * @param {Neuron | null} selected
   * @param {Neuron[]} off
   */
  mark(selected, off) {
    [this.#selected, this.#off] = [selected, new Set(off.map(String))];
    this.#repaint();
  }

  #repaint(isGlowing = false) {
    this.#neurons.repaint(isGlowing ? NEURONS_REST_MS : 0);
    this.#edges.repaint(isGlowing ? EDGES_REST_MS : 0);
  }

  /** @param {CanvasRenderingContext2D} context */
  #paintEdges(context) {
    const scene = this.#scene(this.#edges);
    if (!scene) return;
    for (const place of scene.diagram.columns.keys()) paintEdges(context, scene, place);
    paintShortcuts(context, scene);
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {number} now
   */
  #paintNeurons(context, now) {
    const wasGlowing = this.#glow.advance(now);
    const scene = this.#scene(this.#neurons);
    if (!scene) return;
    const { columns } = scene.diagram;
    for (const [place, { at, ms, backward }] of this.#pulses) {
      const part = (now - at) / ms;
      if (part >= 1) this.#pulses.delete(place);
      else if (part > 0) paintSparks(context, scene, place, backward ? 1 - part : part);
    }
    for (const place of columns.keys()) paintNeurons(context, scene, place);
    this.#labels.update(scene.diagram, scene.activity);
    const [layer, number] = this.#selected ?? [Number.NaN, 0];
    this.#targets?.mark([columns.findIndex((column) => column.layer === layer), number]);
    if (wasGlowing) this.#repaint(true);
    else if (this.#pulses.size) this.#neurons.repaint(NEURONS_REST_MS);
  }

  /**
   * @param {Surface} surface
   * @returns {Scene | null}
   */
  #scene(surface) {
    const [diagram, activity] = [this.#diagram, this.#activity];
    return (
      activity && {
        ...this.#arrange(surface),
        diagram,
        activity,
        levels: this.#glow.levels,
        focus: this.#focus,
        isOff: (place, number) =>
          this.#off.size > 0 && this.#off.has(`${diagram.columns[place].layer},${number}`),
      }
    );
  }

  /** @param {Surface} surface */
  #arrange({ width, height }) {
    const diagram = this.#diagram;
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
}

/**
 * What stays the same while a network learns.
 * @param {Diagram} diagram
 */
function outline({ columns }) {
  return JSON.stringify(
    columns.map((c) => [c.kind, c.layer, c.sources, c.shape, c.activation, c.names]),
  );
}
