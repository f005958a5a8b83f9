/** The two ways from a picture back to BF: the network's reading, and the rules. */

import { call, download } from "../../shell/api.js";
import { button, select } from "../../shell/controls.js";
import { fill, h, setText } from "../../shell/dom.js";
import { recall, remember } from "../../shell/memory.js";
import { Clock } from "./clock.js";

/** @import { Easel } from "./easel.js" */
/** @typedef {{command: string, column: number, probability: number}} ReadSymbol */

const COLUMNS_A_SECOND = 70;
const LONGEST_READING_SECONDS = 15;
const DOUBTFUL = 0.9;
const BITS = [8, 16, 32, 64, 128, 256, 512];

/** What both panels have: a verdict, a text, and a note on where it came from. */
class Panel {
  verdict = h("span", { class: "badge" });
  notes = h("p", { class: "hint" });

  /**
   * @param {string} title
   * @param {HTMLButtonElement} action
   */
  constructor(title, action) {
    this.action = action;
    this.text = h("pre", { class: "well code", tabindex: 0, role: "group", "aria-label": title });
    const heading = h("div", { class: "row" }, h("h2", {}, title), this.verdict);
    this.element = h(
      "section",
      { class: "card" },
      h("div", { class: "row spread" }, heading, action),
      this.text,
      this.notes,
    );
  }

  /**
   * @param {string} verdict
   * @param {"good" | "bad" | "hint"} tone
   * @param {string[]} notes
   */
  judge(verdict, tone, notes) {
    setText(this.verdict, verdict);
    this.verdict.className = `badge ${tone}`;
    setText(this.notes, notes.join(" "));
  }

  clear() {
    this.action.disabled = true;
    fill(this.text);
    this.judge("no picture", "hint", []);
  }

  /**
   * Ask the server. The last picture's answer must not stay up, if this one has none.
   * @param {string} path
   */
  async ask(path, message = {}) {
    this.element.classList.add("busy");
    try {
      const answer = await call(path, message);
      this.action.disabled = false;
      return answer;
    } catch (error) {
      this.action.disabled = true;
      fill(this.text);
      this.judge("no answer", "bad", [error instanceof Error ? error.message : `${error}`]);
      return null;
    } finally {
      this.element.classList.remove("busy");
    }
  }
}

export class NetworkPanel extends Panel {
  #easel;
  #clock;
  /** @type {ReadSymbol[]} */
  #symbols = [];

  /**
   * @param {Easel} easel
   * @param {AbortSignal} signal
   * @param {() => void} beforeWatching
   */
  constructor(easel, signal, beforeWatching) {
    const watch = () => {
      beforeWatching();
      this.#watch();
    };
    super("The network", button("Watch it read", watch, { icon: "play" }));
    this.#easel = easel;
    this.#clock = new Clock(signal);
  }

  clear() {
    this.#clock.stop();
    super.clear();
  }

  async update() {
    this.#clock.stop();
    const reading = await this.ask("piet/read");
    if (!reading) return;
    this.#symbols = reading.symbols;
    this.#show(this.#symbols);
    this.action.disabled = !this.#symbols.length;
    if (reading.verdict === "unreadable") return this.judge("cannot read", "bad", reading.notes);
    const confidence = `Its own confidence is ${(100 * reading.confidence).toFixed(1)}%.`;
    const tone = reading.verdict === "verified" ? "good" : "bad";
    this.judge(reading.verdict, tone, [...reading.notes, confidence]);
  }

  #watch() {
    const width = this.#easel.width;
    let [column, shown] = [0, -1];
    this.#clock.start(
      () => Math.max(COLUMNS_A_SECOND, width / LONGEST_READING_SECONDS),
      (columns) => {
        column += columns;
        const read = this.#symbols.filter((symbol) => symbol.column <= column);
        if (read.length !== shown) this.#show(read);
        shown = read.length;
        this.#easel.scan(column < width ? column : null);
        if (column >= width) this.#clock.stop();
      },
    );
  }

  /** @param {ReadSymbol[]} symbols */
  #show(symbols) {
    this.#easel.label(symbols);
    const letters = symbols.map(({ command, column, probability }) => {
      const title = `Column ${column}, ${(100 * probability).toFixed(1)}% sure`;
      return h("span", { title, class: probability < DOUBTFUL && "doubtful" }, command);
    });
    fill(this.text, ...letters);
  }
}

export class ExactPanel extends Panel {
  #bits;

  constructor() {
    const save = () => download("piet/save_translation", { bits: recall("piet bits", 32) });
    super("The rules", button("Save BF", save, { icon: "download" }));
    const sizes = select(
      BITS.map((bits) => [`${bits}`, `${bits}`]),
      `${recall("piet bits", 32)}`,
      (bits) => {
        remember("piet bits", Number(bits));
        return this.update();
      },
    );
    this.#bits = h(
      "label",
      { class: "row hint", hidden: true },
      "Bits",
      sizes,
      "in each of the translation's numbers",
    );
    this.element.append(this.#bits);
  }

  async update() {
    const translation = await this.ask("piet/exact", {
      bits: recall("piet bits", 32),
      given: recall("piet input", "Piet"),
    });
    this.#bits.hidden = translation?.way === "recovered";
    if (!translation) return;
    const { way, start, length, notes, bitsNeeded } = translation;
    const isCut = start.length < length;
    setText(this.text, isCut ? `${start}…` : start);
    const size = `It has ${length.toLocaleString("en")} commands: save it to see them all.`;
    const overflow = `With this input, a number needs ${bitsNeeded} bits, so it stops with an error.`;
    const said = [bitsNeeded && overflow, ...notes, isCut && size].filter(Boolean);
    this.judge(bitsNeeded ? "overflows" : way, bitsNeeded ? "bad" : "good", said);
  }
}
