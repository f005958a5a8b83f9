/** Counting by hand: where the typed letters are in the text, and what follows them. */

import { newestOnly } from "../../shell/api.js";
import { fill, h } from "../../shell/dom.js";
import { whole } from "../../views/words.js";
import { chanceBar, chanceText, signOf } from "./letters.js";

/** @import { Desk } from "./desk.js" */
/** @typedef {{counts: [letter: string, count: number][], finds: string[][], strangers: string[]}} Followers */

const [BARS, LONGEST] = [7, 40];

/** @param {Desk} desk */
export function countingCard(desk) {
  const box = h("input", {
    type: "text",
    "aria-label": "Context",
    placeholder: "Type here",
    maxlength: LONGEST,
    readonly: desk.isFixed,
    spellcheck: "false",
    autocapitalize: "off",
    autocomplete: "off",
    oninput: (event) => desk.type(event.target.value),
  });
  const add = (/** @type {string} */ letter) => desk.isFixed || desk.type(desk.text + letter);
  const bars = Array.from({ length: BARS }, () => chanceBar(add));
  const [total, places] = [h("p", { role: "status" }), h("div", { class: "finds" })];
  const rest = h("p", { class: "hint" });

  const count = newestOnly(async () => {
    const { text } = desk;
    /** @type {Followers} */
    const { counts, finds, strangers } = await desk.ask("followers", { text });
    const sum = (from = 0) => counts.slice(from).reduce((all, [, times]) => all + times, 0);
    const times = h("b", {}, sum() === 1 ? "once" : `${whole(sum())} times`);
    const missing = strangers.length ? ` It has no word “${strangers[0]}”.` : "";
    if (sum()) fill(total, "The book has this ", times, ". What comes next:");
    else fill(total, text && `The book never has this.${missing}`);
    for (const [i, bar] of bars.entries()) {
      const [letter, n] = counts[i] ?? ["", 0];
      const share = desk.isFixed ? "" : ` (${chanceText(n / sum())})`;
      bar.show(n ? [letter, n / sum()] : undefined, whole(n) + share);
    }
    fill(rest, sum(BARS) > 0 && `Something else: ${whole(sum(BARS))}`);
    const lines = finds.flatMap(([before, found, [next, ...after]]) => [
      h("span", {}, before),
      h("span", {}, h("mark", {}, found), h("b", {}, signOf(next)), after.join("")),
    ]);
    fill(places, ...lines);
  });
  desk.watch(["text"], () => {
    if (box.value !== desk.text) box.value = desk.text;
    return count();
  });
  return h(
    "section",
    { class: "card by-hand by-counting", "aria-label": "Counting" },
    h("h2", {}, desk.state.title),
    box,
    total,
    h("div", { class: "chances" }, ...bars.map(({ element }) => element)),
    rest,
    places,
  );
}
