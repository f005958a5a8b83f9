/** The letters' embeddings, as a map. */

import { newestOnly } from "../../shell/api.js";
import { fill, h, keyedList } from "../../shell/dom.js";
import { key, nameOf, signOf } from "./letters.js";

/** @import { Desk } from "./desk.js" */
/** @typedef {{letter: string, place: [number, number], near: string[]}} Point */

const APART = 0.15; // on a map from −1 to 1

/** @type {[name: string, label: string, members: RegExp][]} */
const SORTS = [
  ["capital", "capitals", /\p{Lu}/u],
  ["vowel", "vowels", /^(?!и\u0306)[aeiouıæøœаеиоуыэюяієαεηιουω]/u],
  ["letter", "other letters", /[\p{L}\p{M}]/u],
  ["sign", "signs", /^/],
];

/** @param {string} letter */
function sortOf(letter) {
  return SORTS.find(([, , members]) => members.test(letter.normalize("NFD")))?.[0];
}

/** @param {Desk} desk */
export function mapCard(desk) {
  const [map, legend] = [h("div", { class: "letter-map" }), h("p", { class: "legend" })];
  const alike = h("p", { class: "hint", role: "status" }, "Choose a letter.");
  let chosen = "";
  const show = keyedList(map, (letter) => {
    const attributes = { type: "button", class: sortOf(letter), "aria-label": nameOf(letter) };
    const element = h("button", attributes, signOf(letter));
    const update = (/** @type {Point} */ { place: [x, y], near }) => {
      Object.assign(element.style, { left: `${50 + 45 * x}%`, top: `${50 - 45 * y}%` });
      const choose = () => {
        chosen = letter;
        fill(alike, "By all their numbers, the most like ", key(letter), " are ", ...near.map(key));
      };
      element.onclick = choose;
      if (chosen === letter) choose();
    };
    return { element, update };
  });
  const refresh = newestOnly(async () => {
    /** @type {Point[]} */
    const points = await desk.ask("letter_map");
    spreadOut(points.map(({ place }) => place));
    show(points.map((point) => [point.letter, point]));
    const present = SORTS.filter(([name]) => points.some(({ letter }) => sortOf(letter) === name));
    fill(legend, ...present.map(([name, label]) => h("span", { class: `key ${name}` }, label)));
  });
  desk.watch(["network"], refresh);
  const about =
    "The network learns a list of numbers for each letter, called its embedding. Letters that are used alike drift together. Nobody told it what a vowel is.";
  return h(
    "section",
    { class: "card", "aria-label": "Map of the letters" },
    h("h2", {}, "Map of the letters"),
    h("p", { class: "hint" }, about),
    map,
    legend,
    alike,
  );
}

/**
 * Nudge places apart until each letter can be read.
 * @param {[number, number][]} places
 */
function spreadOut(places) {
  for (let round = 0; round < 40; round++) {
    for (const [i, a] of places.entries()) {
      for (const b of places.slice(0, i)) {
        const way = [a[0] - b[0] || 1e-3, a[1] - b[1]];
        const push = Math.max(APART / Math.hypot(...way) - 1, 0) / 2;
        for (const axis of push ? [0, 1] : []) {
          a[axis] = Math.max(-1, Math.min(a[axis] + push * way[axis], 1));
          b[axis] = Math.max(-1, Math.min(b[axis] - push * way[axis], 1));
        }
      }
    }
  }
}
