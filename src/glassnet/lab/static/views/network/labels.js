/** The words around the network: headings, the inputs' names, and each output's name and value. */

import { context2d, fill, h, place, setText } from "../../shell/dom.js";
import { columnName, figure, percent, shortened, whole } from "../words.js";
import { hasNames } from "./layout.js";

/** @import { Activity, Column, Diagram } from "../types.js" */
/** @import { Layout } from "./layout.js" */

const HEADING_WIDTH = 4.3; // in rem. With less room, they become In, L1 and Out
const SLACK = 1.06; // the typeface may not have loaded yet
const ruler = context2d(h("canvas"));

export class Labels {
  element = h("div", { class: "labels" });
  /** @type {{row: HTMLElement, bar: HTMLElement, value: HTMLElement}[]} */
  #outputs = [];
  /** @type {{label: HTMLElement, at: number, number: number}[]} */
  #named = [];

  /**
   * @param {Diagram} diagram
   * @param {Layout} layout
   * @param {number} rem
   */
  arrange(diagram, { blocks, after }, rem) {
    const [first, last] = [diagram.columns[0], diagram.columns[blocks.length - 1]];
    const [inputs, outputs] = [blocks[0], blocks[blocks.length - 1]];
    const middles = blocks.map(({ left, right }) => (left + right) / 2);
    const isCrowded = middles.some((x, at) => x - middles[at - 1] < HEADING_WIDTH * rem);
    const headings = diagram.columns.map((column, at) => {
      const name = isCrowded ? shortName(diagram, at) : columnName(diagram, at);
      const lines = column.heading
        ? [h("b", {}, column.heading)]
        : [h("b", {}, name), h("span", {}, makeUp(diagram, column, isCrowded))];
      return place(h("p", { class: "heading" }, ...lines), { left: middles[at] });
    });
    const shortInputs = fitted(
      hasNames(first) ? first.names : [],
      `${0.75 * rem}px`,
      inputs.left - 0.5 * rem,
    );
    const inputNames = (hasNames(first) ? first.names : []).map((name, number) => {
      const box = { top: inputs.nodes[number].y, width: inputs.left };
      return place(h("span", { class: "input", title: name }, shortInputs[number]), box);
    });
    const names = hasNames(last) ? last.names : [];
    const short = fitted(names, `600 ${0.9375 * rem}px`, after - 3.4 * rem);
    const longest = Math.max(...short.map((name) => ruler.measureText(name).width));
    this.#outputs = names.map((name, number) => {
      const [bar, value] = [h("i"), h("span")];
      const parts = [
        h("b", { title: name }, short[number]),
        h("span", { class: "meter" }, bar),
        value,
      ];
      const row = h("p", { class: "output" }, ...parts);
      row.style.setProperty("--name", `${SLACK * longest + 2}px`);
      place(row, { left: outputs.right, top: outputs.nodes[number].y, width: after });
      return { row, bar, value };
    });
    this.#named = diagram.columns.flatMap((column, at) =>
      (at && column !== last && hasNames(column) ? blocks[at].nodes : []).map((node, number) => {
        const [{ x, y, size }, name] = [node, column.names[number] ?? ""];
        const box = { left: x + size / 2, top: y, width: blocks[at].right - x - size / 2 };
        return { label: place(h("span", { class: "part", title: name }, name), box), at, number };
      }),
    );
    const rows = [...this.#named.map(({ label }) => label), ...this.#outputs.map(({ row }) => row)];
    fill(this.element, ...headings, ...inputNames, ...rows);
  }

  /**
   * @param {Diagram} diagram
   * @param {Activity} activity
   */
  update({ columns }, activity) {
    const { activation, blamed } = columns[columns.length - 1];
    const values = activity.values[columns.length - 1];
    const isShare = !blamed && ["softmax", "sigmoid"].includes(activation);
    for (const { label, at, number } of this.#named)
      label.classList.toggle("chosen", !blamed && activity.values[at][number] >= 0.5);
    const least = activation === "softmax" ? Math.max(...values) : 0.5;
    for (const [number, { row, bar, value }] of this.#outputs.entries()) {
      const amount = values[number];
      row.classList.toggle("chosen", isShare && amount >= least);
      row.classList.toggle("plain", !isShare);
      bar.style.scale = `${amount} 1`;
      const share = activation === "softmax" ? percent(amount) : amount.toFixed(2);
      setText(value, isShare ? share : figure(amount));
    }
  }
}

/**
 * @param {Diagram} diagram
 * @param {number} place
 */
function shortName(diagram, place) {
  return columnName(diagram, place).replace(/put|ayer |dd /, "");
}

/**
 * @param {Diagram} diagram
 * @param {Column} column
 * @param {boolean} isBrief
 */
function makeUp(diagram, { kind, sources, size, shape, activation }, isBrief) {
  if (kind === "sums") {
    const sum = `${shortName(diagram, sources[1])}+${shortName(diagram, sources[0])}`;
    return isBrief || activation === "linear" ? sum : `${activation}(${sum})`;
  }
  if (isBrief) return size;
  if (kind === "picture") return `${shape[0]} × ${shape[1]}`;
  if (kind === "inputs") return whole(size);
  return `${whole(size)} ${kind === "filters" ? "filters" : activation}`;
}

/**
 * @param {string[]} names
 * @param {string} font its weight and size
 * @param {number} width in pixels
 */
function fitted(names, font, width) {
  ruler.font = `${font} Inter, sans-serif`;
  for (let room = 60; ; room -= Math.ceil(room / 12)) {
    const short = shortened(names, room);
    if (room <= 3 || short.every((name) => SLACK * ruler.measureText(name).width <= width))
      return short;
  }
}
