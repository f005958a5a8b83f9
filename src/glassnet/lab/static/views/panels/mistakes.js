/** The confusion matrix, and the examples that the network finds hardest. */

import { h, refill, setText } from "../../shell/dom.js";
import { inWords, whole } from "../words.js";
import { showGallery } from "./gallery.js";

/** @import { Workspace } from "../workspace.js" */
/** @import { Examples } from "../types.js" */
/** @typedef {{classes: string[], confusion: number[][], examples: Examples | null}} Mistakes */
/** @typedef {{truth: string, answer: string}} Cell */

const LEGIBLE = 11; // with more classes than this, a cell has no room for its count

/**
 * @param {Workspace} workspace
 * @param {AbortSignal} signal
 */
export function mistakesPanel(workspace, signal) {
  const [matrix, gallery, lead] = [h("div", { class: "stack" }), h("div"), h("h3", {}, "Scoring…")];
  /** @type {Cell | null} */
  let cell = null;

  /** @param {Cell | null} chosen */
  function choose(chosen) {
    cell = chosen;
    return refresh();
  }
  const back = h(
    "button",
    { type: "button", class: "link", hidden: true, onclick: () => choose(null) },
    "Hardest",
  );

  const words = "It learned from these examples, so it does better here than on new ones.";
  const learned = h("p", { class: "hint", hidden: true }, words);

  const refresh = workspace.follow(["state"], signal, async () => {
    const asked = cell;
    // Scoring a large network takes seconds, and what shows meanwhile is the last one's.
    for (const part of [matrix, gallery]) part.ariaBusy = `${!workspace.isTraining}`;
    /** @type {Mistakes} */
    const { classes, confusion, examples } = await workspace.ask("looking/mistakes", {
      cell: asked && [asked.truth, asked.answer],
    });
    const { noun, tested } = workspace.state;
    const named = (/** @type {string} */ answer) => inWords(workspace.state, answer);
    const group = `${tested ? "test " : ""}${noun}`;
    refill(matrix, JSON.stringify([classes, confusion]), () =>
      classes.length ? confusionTable(classes, named, confusion, examples && choose) : [],
    );
    for (const button of matrix.querySelectorAll("button")) {
      button.ariaPressed = `${button.value === JSON.stringify(asked)}`;
    }
    const title = asked
      ? `“${named(asked.truth)}” answered as “${named(asked.answer)}”`
      : `The hardest ${group}`;
    setText(lead, examples ? title : "There are no examples here to look through.");
    learned.hidden = tested || !workspace.state.heldOut || !examples;
    back.hidden = !asked;
    showGallery(gallery, workspace, examples);
    for (const part of [matrix, gallery]) part.ariaBusy = null;
  });
  return [matrix, learned, h("div", { class: "toolbar" }, lead, back), gallery];
}

/**
 * @param {string[]} classes
 * @param {(answer: string) => string} named
 * @param {number[][]} confusion
 * @param {((cell: Cell) => unknown) | null} choose
 */
function confusionTable(classes, named, confusion, choose) {
  const worst = Math.max(1, ...confusion.flatMap((row, i) => row.filter((_, j) => i !== j)));
  // Where the names do not fit, the table has numbers, and a key says what they are.
  const names = classes.map(named);
  const isKeyed = names.some((name) => name.length > Math.max(36 / (names.length + 1), 1));
  const heading = (/** @type {number} */ i, /** @type {string} */ scope) =>
    h("th", { scope, title: names[i] }, isKeyed ? i + 1 : names[i]);
  const key = names.map((name, i) => h("span", {}, h("b", {}, i + 1), ` ${name}`));
  const rows = confusion.map((counts, i) => {
    const cells = counts.map((count, j) => {
      if (!count) return h("td");
      const cell = { truth: classes[i], answer: classes[j] };
      const label = `${whole(count)} of “${named(cell.truth)}” answered as “${named(cell.answer)}”`;
      const attributes = {
        type: "button",
        title: label,
        "aria-label": label,
        value: JSON.stringify(cell),
      };
      const text = classes.length <= LEGIBLE && count;
      const button = h("button", { ...attributes, onclick: () => choose?.(cell) }, text);
      button.style.setProperty("--share", `${i === j ? 0.6 : Math.sqrt(count / worst)}`);
      return h("td", { class: i === j ? "right" : "wrong" }, button);
    });
    return h("tr", {}, heading(i, "row"), ...cells);
  });
  const head = h("tr", {}, h("td"), ...classes.map((_, i) => heading(i, "col")));
  return [
    h("p", { class: "hint" }, "Each row is a right answer, and each column the network's."),
    h(
      "table",
      { class: "confusion", "aria-label": "Confusion matrix" },
      h("thead", {}, head),
      h("tbody", {}, ...rows),
    ),
    isKeyed && h("p", { class: "hint class-key" }, ...key),
  ];
}
