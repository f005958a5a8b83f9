/** A text to type in, and the chances of its next letter, by the network and by counting. */

import { button, segmented } from "../../shell/controls.js";
import { fill, h, refill, setText } from "../../shell/dom.js";
import { icon } from "../../shell/icons.js";
import { MAX_LETTERS } from "./desk.js";
import { chanceBar, chanceText, nameOf, withCopiesMarked } from "./letters.js";

/** @import { Desk } from "./desk.js" */

const BARS = 8;

/**
 * @param {Desk} desk
 * @param {boolean} hasChoice of who writes
 */
export function guessingCard(desk, hasChoice = true) {
  const step = async () => {
    desk.stop();
    await desk.step();
    await desk.guess();
  };
  const write = h("button", { type: "button", class: "button primary" });
  write.addEventListener("click", () => (desk.isWriting ? desk.stop() : desk.write()));
  desk.watch(["writing"], () => {
    const [name, label] = desk.isWriting ? ["pause", "Stop"] : ["pen", "Write"];
    refill(write, label, () => [icon(/** @type {"pen"} */ (name)), label]);
  });
  const takeBack = button("Take back", () => desk.type(desk.typed), { icon: "undo" });
  takeBack.title = "Remove what was written for you";
  const choose = (/** @type {string} */ writer) => Object.assign(desk, { writer });
  const writers = segmented(
    "Who writes",
    [
      ["network", "Network"],
      ["counting", "Counting"],
    ],
    desk.writer,
    choose,
  );
  const hasText = desk.state.letters > 0;
  const buttons = [write, button("One letter", step, { icon: "step" }), takeBack];
  return h(
    "section",
    { class: "card guessing", "aria-label": "The next letter" },
    h("h2", {}, "Guess the next letter"),
    editor(desk),
    remarks(desk),
    h(
      "div",
      { class: "row spread" },
      h("div", { class: "row" }, ...buttons),
      hasText && hasChoice && writers,
    ),
    h(
      "div",
      { class: "pair guesses" },
      chart(desk, "network", "The network", "works out chances from its weights"),
      hasText && chart(desk, "counting", "Counting", "looks up the last few letters in the text"),
    ),
    temperature(desk),
  );
}

/**
 * A text box cannot mark its words, so it lies over a copy of them that can.
 * @param {Desk} desk
 */
function editor(desk) {
  const box = h("textarea", {
    "aria-label": "Your text",
    placeholder: desk.state.isList ? "Type the start of one…" : "Type the start of a sentence…",
    maxlength: MAX_LETTERS,
    dir: "auto",
    spellcheck: "false",
    autocapitalize: "off",
    autocomplete: "off",
    oninput: (event) => desk.type(event.target.value),
  });
  const marks = h("div", { "aria-hidden": true, dir: "auto" });
  const element = h("div", { class: "editor" }, h("div", {}, marks, box));
  desk.watch(["text", "look"], () => {
    const { text, look } = desk;
    const marked = look?.parts.map(([part]) => part).join("") ?? "";
    const parts = text.startsWith(marked) ? withCopiesMarked(look?.parts ?? []) : [];
    fill(marks, ...parts, text.slice(parts.length ? marked.length : 0), " ");
    if (box.value === text) return;
    box.value = text;
    element.scrollTop = element.scrollHeight;
  });
  return element;
}

/** @param {Desk} desk */
function remarks(desk) {
  const [said, copied] = [h("span"), h("span")];
  const { isList, copiedFrom, letters } = desk.state;
  const what = isList
    ? "marks what is in the list"
    : `marks ${copiedFrom} letters or more from the text`;
  if (letters) fill(copied, h("mark", {}, "Copied"), ` ${what}.`);
  desk.watch(["text", "look"], () => {
    const { drawn, look, text } = desk;
    const picked =
      drawn && `It picked ${nameOf(drawn[0])}, which had a chance of ${chanceText(drawn[1])}.`;
    const full = text.length >= MAX_LETTERS && "The box is full.";
    setText(said, full || look?.notes.join(" ") || picked || "");
  });
  return h("p", { class: "hint remarks" }, copied, said);
}

/**
 * @param {Desk} desk
 * @param {"network" | "counting"} writer
 * @param {string} title
 * @param {string} about
 */
function chart(desk, writer, title, about) {
  const add = (/** @type {string} */ letter) =>
    desk.text.length < MAX_LETTERS && desk.type(desk.text + letter);
  const bars = Array.from({ length: BARS }, () => chanceBar(add));
  desk.watch(["look"], () => {
    for (const [i, bar] of bars.entries()) bar.show(desk.look?.[writer]?.likeliest[i]);
  });
  return h(
    "div",
    { class: `chances by-${writer}`, role: "group", "aria-label": title },
    h("p", { class: "hint" }, h("b", {}, title), ` ${about}`),
    ...bars.map(({ element }) => element),
  );
}

/** @param {Desk} desk */
function temperature(desk) {
  const range = { type: "range", min: 0, max: 2, step: 0.1, value: desk.temperature };
  const [slider, value] = [h("input", { ...range, "aria-label": "Temperature" }), h("strong")];
  const meaning = h("span", { class: "hint" });
  const show = () => {
    const heat = desk.temperature;
    setText(value, heat.toFixed(1));
    if (heat === 0) setText(meaning, "It always picks the likeliest letter.");
    else if (heat === 1) setText(meaning, "The chances are just as it learned them.");
    else setText(meaning, `${heat < 1 ? "Likely" : "Unlikely"} letters get more of a chance.`);
  };
  slider.addEventListener("input", () => {
    desk.temperature = slider.valueAsNumber;
    show();
    return desk.guess();
  });
  show();
  return h("div", { class: "temperature" }, h("b", {}, "Temperature"), slider, value, meaning);
}
