/** One virtual board: its LEDs, its two buttons and its plug. */

import { call } from "../../shell/api.js";
import { h, setText, svg } from "../../shell/dom.js";
import { icon } from "../../shell/icons.js";
import { lettering } from "./lettering.js";

/** @import { Look, Place } from "./types.js" */

export class Board {
  #leds = Array.from({ length: 25 }, (_, i) => led(i, "on"));
  #display;
  #plug;
  #caption;
  #place;
  #text = "";
  #textSince = 0;
  #shown = "";
  #isPlugged = true;

  /** @param {Place} place */
  constructor(place) {
    const { name, label, meaning } = place;
    this.#place = place;
    const sockets = this.#leds.map((_, i) => led(i, "off"));
    this.#display = svg(
      "svg",
      { class: "leds", viewBox: "0 0 50 50", role: "img" },
      ...sockets,
      ...this.#leds,
    );
    this.#display.ariaLabel = `${name} is dark`;
    this.#caption = h("span", { class: "meaning", title: meaning }, meaning);
    const toggle = () => call("microbit/plug", { board: name, plugged: !this.#isPlugged });
    this.#plug = h("button", { type: "button", class: "plug", onclick: toggle }, icon("power"));
    const face = h("div", { class: "face" }, key(name, "a"), this.#display, key(name, "b"));
    this.element = h(
      "div",
      { class: "board", role: "group", "aria-label": name },
      face,
      h("div", { class: "edge" }, h("b", {}, label), this.#caption, this.#plug),
    );
    this.#showPlug(true);
  }

  /**
   * @param {Look} look
   * @param {number} time of the boards
   */
  show({ plugged, pixels, text }, time) {
    if (text !== this.#text) [this.#text, this.#textSince] = [text, time];
    const levels = text ? lettering(text, time - this.#textSince) : [...pixels].map(Number);
    const look = `${plugged} ${text} ${levels}`;
    if (look === this.#shown) return;
    this.#shown = look;

    for (const [i, level] of levels.entries())
      this.#leds[i].setAttribute("opacity", `${level / 9}`);
    const brightest = Math.max(...levels);
    const words = text ? `shows ${text}` : brightest ? `glows at ${brightest} of 9` : "is dark";
    this.#display.ariaLabel = `${this.#place.name} ${words}`;
    const isWaiting = /^\?./.test(text);
    this.element.classList.toggle("waiting", isWaiting);
    setText(this.#caption, isWaiting ? `needs ${text.slice(1)}` : this.#place.meaning);
    this.#showPlug(plugged);
  }

  /** @param {boolean} plugged */
  #showPlug(plugged) {
    this.#isPlugged = plugged;
    this.element.classList.toggle("unplugged", !plugged);
    this.#plug.title = `${plugged ? "Unplug" : "Plug in"} ${this.#place.name}`;
    this.#plug.ariaLabel = this.#plug.title;
  }
}

/**
 * @param {number} i
 * @param {string} kind
 */
function led(i, kind) {
  const [x, y] = [10 * (i % 5) + 1.5, 10 * Math.floor(i / 5) + 1];
  return svg("rect", {
    class: kind,
    x,
    y,
    width: 7,
    height: 8,
    rx: 1.5,
    opacity: kind === "on" && 0,
  });
}

/**
 * @param {string} board
 * @param {"a" | "b"} button
 */
function key(board, button) {
  const letter = button.toUpperCase();
  const press = () => call("microbit/press", { board, button });
  return h(
    "button",
    { type: "button", class: "key", "aria-label": `${letter} on ${board}`, onclick: press },
    letter,
  );
}
