/** The page's end of a network that writes: its run, the text being typed, and its next guess. */

import { call, callAhead, newestOnly, persistently } from "../../shell/api.js";

/** @import { Message } from "../../shell/api.js" */
/**
 * As lab/pages/words.py sends them.
 * @typedef {[text: string, isCopy: boolean][]} Parts
 * @typedef {[block: number, head: number]} Head
 * @typedef {[letter: string, chance: number]} Chance
 * @typedef {{likeliest: Chance[], drawn: Chance}} Guess
 * @typedef {{query: number[], keys: number[][], scores: number[]}} Working
 * @typedef {{letters: string[], shares: number[][][], working: Working | null}} Attention
 * @typedef {{network: Guess, counting: Guess | null, attention: Attention, parts: Parts, notes: string[]}} Look
 * @typedef {{frame: number, id: string, done: number, loss: number | null}} Stage
 *
 * @typedef {object} State
 * @property {string} workspace
 * @property {string} title
 * @property {boolean} isList
 * @property {number} letters that it learns from. A saved model has none
 * @property {string} opening
 * @property {number} copiedFrom how many letters in a row count as a copy
 * @property {boolean} hasReadyMade
 * @property {string} status
 * @property {string} problem
 * @property {string[]} notes
 * @property {number} done the part of the run
 * @property {string} network changes when the weights that are shown do
 * @property {number | null} frame the earlier snapshot that is shown, if one is
 * @property {Stage[]} stages
 * @property {number} guessing the loss of a guess that knows nothing
 * @property {number | null} loss on the text that was held back, once training has ended
 * @property {number | null} baseline counting's loss on the same
 * @property {number} parameters
 *
 * @typedef {{start: string, written: string, temperature: number, writer: string}} Go at writing
 * @typedef {"state" | "network" | "text" | "look" | "writing"} Change
 */

export const MAX_LETTERS = 2000;
const POLL_MS = 150;
const LETTER_MS = 25; // slow enough to see that each letter is a guess of its own
const [LETTERS_A_GO, ITEMS_A_GO] = [80, 3];

export class Desk {
  /** @type {Look | null} */
  look = null;
  text = "";
  /** The start of the text that the user typed. The rest was written for them. */
  typed = "";
  temperature = 1;
  /** @type {"network" | "counting"} */
  writer = "network";
  /** @type {Head[]} */
  off = [];
  /** @type {Head} */
  head = [0, 0];
  /** @type {Chance | null} the letter that was last drawn, until the user types */
  drawn = null;
  /** @type {Go[]} */
  goes = [];
  isWriting = false;
  /** A lesson may keep the text as it is. */
  isFixed = false;
  #edits = 0;
  #looksAsked = 0;
  #lookShown = 0;
  #isPolling = false;
  #changes = new EventTarget();
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();

  /**
   * @param {State} state
   * @param {AbortSignal} signal
   */
  constructor(state, signal) {
    this.state = state;
    this.signal = signal;
    this.#poll();
  }

  get isTraining() {
    return ["starting", "running", "pausing", "testing"].includes(this.state.status);
  }

  /**
   * Call a view now, and after each such change.
   * @param {Change[]} changes
   * @param {() => unknown} view
   */
  watch(changes, view) {
    const { signal } = this;
    for (const change of changes) this.#changes.addEventListener(change, () => view(), { signal });
    view();
  }

  /**
   * @param {string} route of lab/pages/words.py
   * @param {Message} [message]
   */
  ask(route, message) {
    return call(`words/${route}`, { ...message, workspace: this.state.workspace });
  }

  /**
   * One at a time, so that an old state can never overwrite a newer one.
   * @param {string} route which answers with the new state
   * @param {Message} [message]
   */
  act(route, message) {
    const done = this.#queue.then(async () => {
      const { network: before, parameters } = this.state;
      this.state = await this.ask(route, message);
      if (this.signal.aborted) return;
      if (parameters !== this.state.parameters) [this.off, this.head] = [[], [0, 0]];
      this.#announce("state");
      this.#poll();
      if (before === this.state.network) return;
      await this.#look(); // beside any key's guess, which must not wait for it
      this.#announce("network");
    });
    this.#queue = done.catch(() => {});
    return done;
  }

  /** Ask for the next letter's chances, and for a new draw. */
  guess = newestOnly(() => this.#look());

  async #look() {
    const { text, temperature, off, head } = this;
    const [{ workspace }, number] = [this.state, ++this.#looksAsked];
    const look = await callAhead("words/look", { workspace, text, temperature, off, head });
    if (number < this.#lookShown) return;
    [this.look, this.#lookShown] = [look, number];
    this.#announce("look");
  }

  /** @param {string} text as the user has left it */
  type(text) {
    [this.text, this.typed, this.drawn] = [text, text, null];
    this.#edits++;
    this.#announce("text");
    return this.guess();
  }

  /** Add the letter that chance has picked. */
  async step() {
    const edits = this.#edits;
    await this.guess();
    const guess = this.look?.[this.writer];
    if (!guess || edits !== this.#edits || this.text.length >= MAX_LETTERS) return false;
    this.drawn = guess.drawn;
    this.text += guess.drawn[0];
    this.#announce("text");
    return true;
  }

  /** Step on for a while, or until the user stops it. */
  async write() {
    const { text: start, temperature, writer } = this;
    const [edits, { isList }] = [++this.#edits, this.state];
    const written = () => this.text.slice(start.length);
    const isEnough = () =>
      [...written()].length >= LETTERS_A_GO ||
      (isList && written().split("\n").length > ITEMS_A_GO);
    const goesOn = () => edits === this.#edits && !this.signal.aborted;
    const isCalm = matchMedia("(prefers-reduced-motion: reduce)").matches;
    this.isWriting = true;
    this.#announce("writing");
    try {
      while (goesOn() && !isEnough()) {
        const pause = new Promise((wake) => setTimeout(wake, isCalm ? 0 : LETTER_MS));
        if (!(await this.step())) break;
        await pause;
      }
      if (goesOn() && temperature === this.temperature && writer === this.writer)
        this.goes.push({ start, written: written(), temperature, writer });
      await this.guess();
    } finally {
      this.isWriting = false;
      this.#announce("writing");
    }
  }

  stop() {
    this.#edits++;
  }

  async #poll() {
    if (this.#isPolling) return;
    this.#isPolling = true;
    while (this.isTraining && !this.signal.aborted) {
      await new Promise((wake) => setTimeout(wake, document.hidden ? 1000 : POLL_MS));
      await persistently(() => this.act("state"), this.signal);
    }
    this.#isPolling = false;
  }

  /** @param {Change} change */
  #announce(change) {
    this.#changes.dispatchEvent(new Event(change));
  }
}
