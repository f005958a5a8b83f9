/** Where each head looks, from the last letter, and the arithmetic behind it. */

import { newestOnly } from "../../shell/api.js";
import { fill, h, refill, setText } from "../../shell/dom.js";
import { chanceText, key, nameOf, signOf } from "./letters.js";

/** @import { Child } from "../../shell/dom.js" */
/** @import { Attention, Desk, Head } from "./desk.js" */

const LETTERS_WORKED = 3;

/** @type {(a: Head, b: Head) => boolean} */
const isSame = (a, b) => a[0] === b[0] && a[1] === b[1];

/** @param {number} value */
const decimal = (value) => value.toFixed(2).replace("-", "−");

/**
 * @param {Desk} desk
 * @param {{isWorked?: boolean, hasSwitches?: boolean}} parts a lesson leaves some out
 */
export function attentionCard(desk, { isWorked = true, hasSwitches = true } = {}) {
  const [heads, sums] = [h("div", { class: "heads" }), h("div", { class: "stack working" })];
  const worth = h("p", { class: "hint", role: "status" });
  const weigh = newestOnly(async () => {
    const { off } = desk;
    if (!off.length || !desk.state.letters || desk.isTraining) return setText(worth, "");
    const [all, now] = [await desk.ask("loss"), await desk.ask("loss", { off })];
    const loss = h("b", {}, `from ${decimal(all)} to ${decimal(now)}`);
    const what = off.length > 1 ? `these ${off.length} heads` : "this head";
    fill(worth, `Without ${what}, the loss on some unseen text goes `, loss, ".");
  });
  desk.watch(["state"], weigh);

  /** @type {((attention: Attention) => void)[]} */
  let rows = [];
  desk.watch(["look"], () => {
    const attention = desk.look?.attention;
    if (!attention) return;
    refill(heads, `${attention.shares.map(({ length }) => length)}`, () => {
      const made = attention.shares.flatMap((block, b) =>
        block.map((_, number) => headRow(desk, [b, number], weigh)),
      );
      rows = made.map(({ show }) => show);
      return made.map(({ element }) => element);
    });
    for (const show of rows) show(attention);
    if (isWorked) fill(sums, ...working(attention, desk.head));
  });
  const about =
    "To guess what comes next, the last letter looks back. Each head shares out its attention among the letters: the brighter, the more.";
  const advice = [
    isWorked && "Choose a head to see its sums.",
    hasSwitches && "Try switching one off.",
  ];
  return h(
    "section",
    {
      class: hasSwitches ? "card attention" : "card attention unswitched",
      "aria-label": "Attention",
    },
    h("h2", {}, "Attention"),
    h("p", { class: "hint" }, [about, ...advice].filter(Boolean).join(" ")),
    heads,
    worth,
    isWorked && sums,
  );
}

/** @param {Head} head */
function headName([block, number]) {
  return `${block + 1}${String.fromCharCode(65 + number)}`;
}

/**
 * @param {Desk} desk
 * @param {Head} head
 * @param {() => unknown} switched
 */
function headRow(desk, head, switched) {
  const name = `Head ${headName(head)}`;
  const onchange = () => {
    const others = desk.off.filter((each) => !isSame(each, head));
    desk.off = power.checked ? others : [...others, head];
    return Promise.all([desk.guess(), switched()]);
  };
  const power = h("input", {
    type: "checkbox",
    role: "switch",
    "aria-label": `${name} on`,
    onchange,
  });
  const choose = () => {
    desk.head = head;
    return desk.guess();
  };
  const [strip, most] = [h("span", { class: "strip", dir: "auto" }), h("span", { class: "hint" })];
  const chooser = h("button", { type: "button", onclick: choose }, h("b", {}, name), strip, most);
  const element = h("div", { class: head[1] || !head[0] ? "head" : "head first" }, power, chooser);

  const show = (/** @type {Attention} */ { letters, shares }) => {
    const own = shares[head[0]][head[1]];
    const top = own.indexOf(Math.max(...own));
    power.checked = !desk.off.some((each) => isSame(each, head));
    chooser.ariaPressed = `${isSame(desk.head, head)}`;
    while (strip.children.length > letters.length) strip.lastChild?.remove();
    while (strip.children.length < letters.length) strip.append(h("span"));
    for (const [i, letter] of letters.entries()) {
      const cell = /** @type {HTMLElement} */ (strip.children[i]);
      setText(cell, letter === " " ? "\u00a0" : signOf(letter));
      cell.style.setProperty("--share", `${Math.round(100 * own[i] ** 0.7)}%`);
      cell.classList.toggle("bright", own[i] > 0.3);
    }
    fill(most, key(letters[top]), ` ${chanceText(own[top])}`);
    chooser.ariaLabel = `${name} gives ${chanceText(own[top])} to ${nameOf(letters[top])}`;
  };
  return { element, show };
}

/**
 * Its numbers as a row of squares: blue is positive, and red is negative.
 * @param {number[]} numbers
 * @param {number} largest
 */
function vector(numbers, largest) {
  const squares = numbers.map((value) => {
    const square = h("i", { class: value < 0 ? "negative" : "positive", title: decimal(value) });
    square.style.opacity = `${0.08 + (0.92 * Math.abs(value)) / largest}`;
    return square;
  });
  return h("span", { class: "vector" }, ...squares);
}

/**
 * @param {Attention} attention
 * @param {Head} head
 * @returns {Child[]}
 */
function working({ letters, shares, working }, head) {
  const own = shares[head[0]]?.[head[1]];
  if (!working || !own) return [];
  const { query, keys, scores } = working;
  const ranked = [...scores.keys()].sort((a, b) => scores[b] - scores[a]);
  const [best, rest] = [ranked.slice(0, LETTERS_WORKED), ranked.slice(LETTERS_WORKED)];
  const largest = Math.max(1e-9, ...[query, ...best.map((i) => keys[i])].flat().map(Math.abs));
  /** @type {(places: number[], value: (i: number) => number) => number} */
  const total = (places, value) => places.reduce((sum, i) => sum + value(i), 0);
  const power = (/** @type {number} */ i) => Math.exp(scores[i]);
  const big = (/** @type {number} */ value) =>
    value >= 1e6 || value < 0.01
      ? value.toPrecision(2).replace("-", "−")
      : value.toFixed(value < 100 ? 2 : 0);
  /** @type {(...cells: Child[]) => Child} */
  const row = (...cells) => h("tr", {}, ...cells.map((cell) => h("td", {}, cell)));
  const place = (/** @type {number} */ i) => {
    const back = letters.length - 1 - i;
    return h("span", {}, key(letters[i]), back ? ` ${back} back` : " itself");
  };
  const headings = ["Letter", "Key", "Score", h("span", {}, "e", h("sup", {}, "score")), "Share"];
  const table = h(
    "table",
    {},
    h("tr", {}, ...headings.map((text) => h("th", {}, text))),
    ...best.map((i) =>
      row(
        place(i),
        vector(keys[i], largest),
        decimal(scores[i]),
        big(power(i)),
        chanceText(own[i]),
      ),
    ),
    rest.length > 0 &&
      row(
        `${rest.length} more`,
        "",
        "",
        big(total(rest, power)),
        chanceText(total(rest, (i) => own[i])),
      ),
    row("Total", "", "", big(total(ranked, power)), "100%"),
  );
  const [top] = best;
  /** @param {number} value */
  const factor = (value) => (value < 0 ? `(${decimal(value)})` : decimal(value));
  const products = query
    .slice(0, 2)
    .map((value, i) => `${factor(value)} × ${factor(keys[top][i])}`);
  const divisor = Number(Math.sqrt(query.length).toFixed(2));
  const sum = `(${products.join(" + ")} + …) ÷ ${divisor} = ${decimal(scores[top])}`;
  return [
    h("h3", {}, `The arithmetic of head ${headName(head)}`),
    h(
      "p",
      { class: "hint" },
      `The last letter makes a query: ${query.length} numbers that say what it looks for. `,
      vector(query, largest),
      " Every letter has a key. The better a key matches the query, the higher its score. For ",
      nameOf(letters[top]),
      `, multiply them pair by pair, add up, and divide by √${query.length}: `,
      h("b", {}, sum),
    ),
    table,
    h(
      "p",
      { class: "hint" },
      "Each letter also has a value. The head mixes the values in these shares, and passes the mixture on.",
    ),
  ];
}
