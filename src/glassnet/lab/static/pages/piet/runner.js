/** Running the picture. The server records a bounded run, and this plays it back. */

import { call } from "../../shell/api.js";
import { button, card, field, iconButton, select } from "../../shell/controls.js";
import { fill, h, setText } from "../../shell/dom.js";
import { icon } from "../../shell/icons.js";
import { recall, remember } from "../../shell/memory.js";
import { Clock } from "./clock.js";

/** @import { Easel, Place } from "./easel.js" */
/**
 * @typedef {object} Replay
 * @property {number[]} path the first moves of the run
 * @property {Record<number, {command: string, value: number, route: Place[]}>} moves
 * @property {[written: number, height: number, top: string[]][]} frames
 * @property {number[]} output
 * @property {number} steps
 * @property {string | null} fault
 */

/** @type {[stepsASecond: string, title: string][]} */
const SPEEDS = [
  ["6", "Slow"],
  ["120", "Steady"],
  ["3000", "Fast"],
  ["1000000", "At once"],
];

export class Runner {
  #easel;
  #clock;
  /** @type {Replay | null} */
  #replay = null;
  #step = 0;
  #resets = 0;
  #input = h(
    "textarea",
    { class: "given", rows: 2, maxlength: 10000, autocapitalize: "off" },
    recall("piet input", "Piet"),
  );
  #one = iconButton("step", "One step", () => this.#stepOnce());
  #speed = select(SPEEDS, "120", () => {});
  #play = button("Run", () => this.#toggle(), { icon: "play", primary: true });
  #status = h("p", { class: "hint" });
  #stack = h("p", { class: "values" });
  #output = h("pre", { class: "well code", tabindex: 0, role: "log", "aria-label": "Output" });

  /**
   * @param {Easel} easel
   * @param {AbortSignal} signal
   */
  constructor(easel, signal) {
    this.#easel = easel;
    this.#clock = new Clock(signal);
    this.#input.addEventListener("input", () => {
      remember("piet input", this.#input.value);
      this.reset();
    });
    this.#speed.setAttribute("aria-label", "Speed");
    this.element = card(
      "Run the picture",
      field("Input", this.#input),
      h(
        "div",
        { class: "row" },
        this.#play,
        this.#one,
        iconButton("reset", "Back to the start", () => this.reset()),
        this.#speed,
      ),
      this.#status,
      this.#stack,
      this.#output,
    );
  }

  reset(hasPicture = !this.#play.disabled) {
    for (const each of [this.#play, this.#one]) each.disabled = !hasPicture;
    this.#resets += 1;
    this.#replay = null;
    this.#rewind();
  }

  pause() {
    this.#clock.stop();
    fill(this.#play, icon("play"), "Run");
  }

  #rewind() {
    this.pause();
    this.#step = 0;
    this.#easel.clearPath();
    setText(this.#status, "Each change of colour is a command.");
    this.#showStack(0, []);
    setText(this.#output, "");
  }

  async #toggle() {
    if (this.#clock.isRunning) return this.pause();
    const replay = await this.#ready();
    if (!replay) return;
    fill(this.#play, icon("pause"), "Pause");
    this.#clock.start(
      () => Number(this.#speed.value),
      (steps) => this.#advance(replay, steps),
    );
  }

  async #stepOnce() {
    this.pause();
    const replay = await this.#ready();
    if (replay) this.#advance(replay, 1);
  }

  /** The recorded run, with steps left to play. Null if the picture or input changed meanwhile. */
  async #ready() {
    const resets = this.#resets;
    /** @type {Replay} */
    const replay = this.#replay ?? (await call("piet/run", { given: this.#input.value }));
    if (resets !== this.#resets) return null;
    if (this.#step === replay.path.length) this.#rewind();
    this.#replay = replay;
    return replay;
  }

  /**
   * @param {Replay} replay
   * @param {number} steps
   */
  #advance(replay, steps) {
    const { path, moves, frames, output } = replay;
    const before = this.#step;
    this.#step = Math.min(before + steps, path.length);
    const from = before ? moves[path[before - 1]].route.slice(-1) : [[0, 0]];
    const onward = path.slice(before, this.#step).flatMap((move) => moves[move].route);
    this.#easel.extendPath(/** @type {Place[]} */ ([...from, ...onward]));

    const [written, height, top] = frames[this.#step];
    this.#showStack(height, top);
    setText(this.#output, new TextDecoder().decode(Uint8Array.from(output.slice(0, written))));
    this.#output.scrollTop = this.#output.scrollHeight;
    if (this.#step < path.length) {
      const { command, value } = moves[path[this.#step - 1]];
      const action = command === "noop" ? "slide through white" : command.replace("_", " ");
      setText(this.#status, `Step ${this.#step.toLocaleString("en")}: ${action} ${value || ""}`);
    } else {
      this.pause();
      setText(this.#status, ending(replay));
    }
  }

  /**
   * @param {number} height
   * @param {string[]} top
   */
  #showStack(height, top) {
    const hidden = height - top.length;
    fill(
      this.#stack,
      h("span", { class: "hint" }, height ? "Stack" : "The stack is empty."),
      hidden > 0 && h("span", { class: "hint" }, `${hidden.toLocaleString("en")} more…`),
      ...top.map((value) => h("span", { class: "badge" }, value)),
    );
  }
}

/** @param {Replay} replay */
function ending({ fault, steps, path }) {
  const why = fault ? `Stopped. ${fault}` : `Ended after ${steps.toLocaleString("en")} steps.`;
  const drawn = path.length.toLocaleString("en");
  return steps > path.length ? `${why} The first ${drawn} are drawn.` : why;
}
