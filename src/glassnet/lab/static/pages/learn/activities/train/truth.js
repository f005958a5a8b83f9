/** A network that learns a truth table: XOR, or the counter with its display. */

import { stat } from "../../../../shell/controls.js";
import { fill, h, refill, setText } from "../../../../shell/dom.js";
import { NetworkView } from "../../../../views/network/view.js";
import { SevenSegment } from "../../../../views/segments.js";
import { marked, plainly, table, toggle } from "../../pieces.js";
import { numeral, word } from "../../text.js";

/** @import { Workspace } from "../../../../views/workspace.js" */
/** @import { Activity } from "../../step.js" */
/** @typedef {[inputs: string, wanted: string, answer: string][]} Rows */

/**
 * @param {Workspace} workspace
 * @param {string[]} show
 * @returns {Activity}
 */
export function truthTable(workspace, show) {
  const { form, look } = workspace.state;
  const isCounter = form.length > 2;
  const names = form.map((_, i) => (isCounter ? word("box", { number: i + 1 }) : "AB"[i]));
  let sent = Promise.resolve();
  const given = () => switches.map(({ input }) => Number(input.checked));
  const send = () => {
    sent = workspace.tryInput("values", { values: given() });
    return sent;
  };
  const switches = names.map((name, i) => toggle(name, send, Number(look.values[i]) > 0.5));
  const [view, display] = [new NetworkView(workspace.signal), new SevenSegment()];
  const [cases, right, cost] = [h("div"), stat(word("rows_right")), stat(word("cost"))];
  /** @type {() => Rows} */
  const rows = () => workspace.state.details.rows;
  const rightRows = () => rows().filter(([, wanted, answer]) => wanted === answer).length;

  workspace.watch(["look"], () => {
    const { diagram, look, run } = workspace.state;
    const plain = plainly(diagram, ["inputs", "hidden", "output"]);
    plain.columns[0].names = [];
    if (!isCounter) plain.columns[2].names = [];
    view.show(plain);
    view.light(look.activity, false);
    display.show(look.activity.values.at(-1) ?? [], look.answer);
    setText(right.value, `${rightRows()} / ${rows().length}`);
    const loss = run.points.at(-1)?.[1];
    setText(cost.value, loss == null ? "–" : numeral(loss));
    const current = rows().findIndex(([inputs]) => inputs === given().join(""));
    refill(cases, `${current} ${rows()}`, () => [
      isCounter ? lookup(rows(), current) : xorTable(rows(), current),
    ]);
  });

  const controls = h("div", { class: "inputs" });
  fill(controls, ...switches.map(({ element }) => element));
  const figures = h("div", { class: "figures" }, right.element, cost.element);
  const side = h(
    "div",
    { class: "card" },
    isCounter && h("div", { class: "display" }, display.element),
    show.includes("button") && figures,
    show.includes("table") && cases,
  );
  const network = h(
    "div",
    { class: "card" },
    h("div", { class: "wiring" }, controls, view.element),
  );
  return {
    element: h("div", { class: isCounter ? "wire counting" : "wire" }, network, side),
    async read() {
      await sent;
      const ticked = given().filter(Boolean).length;
      return {
        right: rightRows(),
        rows: rows().length,
        ticked,
        answer: workspace.state.look.answer,
      };
    },
  };
}

/**
 * @param {Rows} rows
 * @param {number} current
 */
function xorTable(rows, current) {
  const lines = rows.map(([inputs, wanted, answer]) => [...inputs, marked(answer, wanted), wanted]);
  return table(["A", "B", word("output"), word("wanted")], lines, current);
}

/**
 * @param {Rows} rows
 * @param {number} current
 */
function lookup(rows, current) {
  const entries = rows.map(([inputs, wanted], place) =>
    h("li", { class: place === current && "current" }, `${inputs} `, h("b", {}, wanted)),
  );
  return h("div", {}, h("h3", {}, word("lookup_table")), h("ol", { class: "lookup" }, ...entries));
}
