/** A network that learns digits: what it learns from, how it scores, and one digit to try. */

import { button, card, stat } from "../../../../shell/controls.js";
import { fill, h, setText } from "../../../../shell/dom.js";
import { pictureCanvas } from "../../../../views/pictures.js";
import { toggle } from "../../pieces.js";
import { word } from "../../text.js";

/** @import { Workspace } from "../../../../views/workspace.js" */
/** @import { Activity } from "../../step.js" */

/**
 * @param {Workspace} workspace
 * @param {string[]} show
 * @returns {Activity}
 */
export function digitScores(workspace, show) {
  const { pictures, count } = workspace.state.details;
  const tiles = Array.from({ length: pictures.count }, (_, i) => pictureCanvas(pictures, i));
  const learned = card(
    word("training_set"),
    h("div", { class: tiles.length > 20 ? "tiles" : "tiles learned" }, ...tiles),
    count > tiles.length &&
      h("p", { class: "hint" }, word("some_examples", { shown: tiles.length, count })),
  );
  const groups = [
    "learned",
    ...(show.includes("test") ? ["tested"] : []),
    ...(show.includes("lean") ? ["leaning_right", "leaning_left"] : []),
  ];
  const meters = groups.map((group) => ({ group, bar: h("i"), ...stat(word(group)) }));
  const mark = toggle(word("add_mark"), () => tryDigit(workspace.state.look.row));
  const [digit, label, answer] = [h("div"), stat(word("really_is")), stat(word("it_says"))];

  /** @param {number | null} row */
  function tryDigit(row) {
    return workspace.act("learn/test_digit", { row, marked: mark.input.checked });
  }

  workspace.watch(["look"], () => {
    const { details, look, status } = workspace.state;
    for (const { group, bar, value } of meters) {
      const score = details.scores[group];
      setText(value, score === undefined ? "–" : `${score}%`);
      bar.style.scale = `${(score ?? 0) / 100} 1`;
    }
    fill(
      digit,
      look.activity.picture && pictureCanvas(look.activity.picture, 0, word("new_digit")),
    );
    setText(label.value, look.truth ?? "");
    setText(answer.value, status === "finished" ? look.answer : "–");
    answer.value.className =
      status !== "finished" ? "" : look.answer === look.truth ? "good" : "bad";
  });

  const trial = card(
    word("new_digit"),
    h("div", { class: "trial" }, digit, label.element, answer.element),
    h(
      "div",
      { class: "row" },
      button(word("another_digit"), () => tryDigit(null), { icon: "shuffle" }),
      show.includes("mark") && mark.element,
    ),
  );
  const hasTrial = show.includes("test") || show.includes("mark");
  if (hasTrial) tryDigit(workspace.state.look.row); // without a mark that was left on it
  const scores = meters.map(({ element, bar }) =>
    h("div", {}, element, h("p", { class: "bar" }, bar)),
  );
  const results = h(
    "div",
    { class: "stack" },
    h("div", { class: "card" }, ...scores),
    hasTrial && trial,
  );
  return {
    element: h("div", { class: "halves" }, learned, results),
    read() {
      const { details, look } = workspace.state;
      const marked = Number(mark.input.checked);
      return { ...details.scores, answer: look.answer, label: look.truth, marked };
    },
  };
}
