/** The page's end of a workspace: one network, its run, and the input being tried. */

import {
  call,
  callAhead,
  newestOnly,
  notePen,
  penRest,
  persistently,
  workClock,
} from "../shell/api.js";
import { IS_SITE, send } from "../shell/transport.js";

/** @import { Message } from "../shell/api.js" */
/** @import { Look, Neuron, State } from "./types.js" */
/** @typedef {"state" | "look" | "select"} Change A new state brings a new look with it. */

const POLL_MS = 80;
const FULL_SPEED_POLL_MS = 500; // painting takes cores that the training could use
const POLLS_PER_CLOSER_LOOK = 5;
const CLOSER_LOOK_MS = 300; // the least rest between two
// While a network trains, a view rests this many times as long as its question took.
const POLL_REST = 3;
const CLOSER_LOOK_REST = 12;

export class Workspace {
  /** @type {Neuron} */
  selected;
  /** @type {string | null} the kind of input that the newest look answers, if it was just tried */
  tried = null;
  #changes = new EventTarget();
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();
  #isPolling = false;
  #actsUnderWay = 0;
  #tries = 0;

  /**
   * @param {State} state
   * @param {AbortSignal} signal aborts when the workspace leaves the screen
   */
  constructor(state, signal) {
    this.name = state.workspace;
    this.state = state;
    this.signal = signal;
    this.selected = liveliestNeuron(state);
    this.#poll();
    if (state.scoring) this.#score();
  }

  get isTraining() {
    return ["starting", "running", "pausing", "testing"].includes(this.state.status);
  }

  get #pollMs() {
    if (document.hidden) return 1000;
    return this.state.pace === "full" ? FULL_SPEED_POLL_MS : POLL_MS;
  }

  /**
   * Call a view now, and after each of these changes.
   * @param {Change[]} changes
   * @param {() => unknown} view
   * @param {AbortSignal} signal for a view that leaves before the workspace does
   */
  watch(changes, view, signal = this.signal) {
    for (const change of changes) this.#changes.addEventListener(change, () => view(), { signal });
    addEventListener("themechange", () => view(), { signal });
    view();
  }

  /**
   * The same for a view that must ask the server, and so may skip some changes.
   * @param {Change[]} changes
   * @param {AbortSignal} signal
   * @param {() => Promise<unknown>} view
   */
  follow(changes, signal, view) {
    let [isStale, wasTraining] = [false, this.isTraining];
    const showsInput = changes.includes("look");
    const letItTrain = (spent = 0) =>
      this.#rest(
        Math.max(POLLS_PER_CLOSER_LOOK * this.#pollMs, CLOSER_LOOK_REST * spent),
        showsInput,
      );
    const refresh = newestOnly(async () => {
      // A run begins with random weights, which are not worth a closer look.
      if (this.isTraining && !wasTraining) await letItTrain();
      await penRest();
      await this.#queue;
      if (signal.aborted) return;
      const [started, tries] = [workClock(), this.#tries];
      [isStale, wasTraining] = [false, this.isTraining];
      await view().catch(async (error) => {
        await this.#queue; // it may have asked about a network that was just replaced
        if (!isStale && !signal.aborted) throw error;
      });
      // What shows the run before, or the input before, must not stay for long.
      const isOutdated = !wasTraining || (showsInput && tries !== this.#tries);
      if (this.isTraining && !isOutdated) await letItTrain(workClock() - started);
      else await this.#rest(CLOSER_LOOK_MS);
    });
    const ask = () => {
      isStale = true;
      return refresh();
    };
    this.watch(changes, ask, signal);
    return ask;
  }

  /**
   * Change the run or the network.
   * @param {string} route which answers with the new state
   * @param {Message} [message]
   */
  async act(route, message) {
    this.#actsUnderWay++;
    return this.#inTurn(async () => this.#take(await this.ask(route, message))).finally(
      () => this.#actsUnderWay--,
    );
  }

  /** Try a "drawing", "values", an "example" or a "picture", or an input for a page's own route. */
  tryInput = newestOnly((/** @type {string} */ kind, /** @type {Message} */ input) => {
    if (kind === "drawing") notePen();
    return this.#inTurn(async () => {
      const route = kind.includes("/") ? kind : `looking/try_${kind}`;
      const ask = ["drawing", "values"].includes(kind) ? callAhead : call;
      /** @type {Look} */
      const look = await ask(route, { ...input, workspace: this.name });
      [this.state.look, this.tried] = [look, kind];
      this.#tries++;
      if (kind === "drawing") notePen();
      this.#announce("look");
    });
  });

  /**
   * @param {string} route
   * @param {Message} [message]
   */
  ask(route, message) {
    return call(route, { ...message, workspace: this.name });
  }

  /** @param {Neuron} neuron */
  select(neuron) {
    this.selected = neuron;
    this.#announce("select");
  }

  /**
   * One request at a time, so that an old answer can never overwrite a newer one.
   * @param {() => Promise<void>} request
   */
  #inTurn(request) {
    const done = this.#queue.then(() => (this.signal.aborted ? undefined : request()));
    this.#queue = done.catch(() => {});
    return done;
  }

  /** @param {State} state */
  #take(state) {
    [this.state, this.tried] = [state, null];
    const [layer, number] = this.selected;
    if (!state.diagram.columns.some((column) => column.layer === layer && number < column.size)) {
      this.selected = liveliestNeuron(state);
    }
    this.#announce("state");
    this.#announce("look");
    this.#poll();
    if (state.scoring) this.#score();
  }

  /** A large network is scored in slices, outside the queue, so that inputs can pass. */
  #score = newestOnly(async () => {
    await this.ask("looking/score");
    await this.act("training/state");
  });

  async #poll() {
    if (this.#isPolling) return;
    this.#isPolling = true;
    let spent = 0;
    const look = async () => {
      await this.#whileTraining(Math.max(this.#pollMs - spent, POLL_REST * spent));
      await penRest();
      const started = performance.now();
      await this.#inTurn(async () => {
        const state = await this.ask("training/state");
        // Otherwise the control that the user has just set would jump back for a moment.
        if (!this.#actsUnderWay) this.#take(state);
      });
      spent = performance.now() - started;
    };
    while (this.isTraining && !this.signal.aborted) await persistently(look, this.signal);
    this.#isPolling = false;
  }

  /**
   * Wait that long, or until the run's status changes. A server tells of that, and a worker is asked.
   * @param {number} ms
   */
  async #whileTraining(ms) {
    if (!IS_SITE && ms > POLL_MS) {
      const known = { workspace: this.name, status: this.state.status, seconds: `${ms / 1000}` };
      await send(`wait?${new URLSearchParams(known)}`, "", null);
      return;
    }
    const end = performance.now() + ms;
    do await new Promise((wake) => setTimeout(wake, Math.min(end - performance.now(), POLL_MS)));
    while (performance.now() < end && (await this.ask("training/status")) === this.state.status);
  }

  /**
   * Wait that long, or until training stops or the user picks a neuron.
   * @param {number} ms
   * @param {boolean} untilInput whether trying an input ends it too
   */
  #rest(ms, untilInput = false) {
    return new Promise((resolve) => {
      const signal = AbortSignal.timeout(Math.ceil(ms));
      signal.addEventListener("abort", resolve);
      this.#changes.addEventListener("select", resolve, { signal });
      if (untilInput)
        this.#changes.addEventListener("look", () => this.tried && resolve(null), { signal });
      this.#changes.addEventListener("state", () => this.isTraining || resolve(null), { signal });
    });
  }

  /** @param {Change} change */
  #announce(change) {
    this.#changes.dispatchEvent(new Event(change));
  }
}

/**
 * @param {State} state
 * @returns {Neuron}
 */
function liveliestNeuron({ diagram, look }) {
  const values = look.activity.values[1];
  return [diagram.columns[1].layer, values.indexOf(Math.max(...values))];
}
