/** Examples in classes that the user names. A page gives only what is particular to its kind. */

import { call, newestOnly } from "../shell/api.js";
import { acceptDrops, button, iconButton, whileBusy } from "../shell/controls.js";
import { h, keyedList, setText } from "../shell/dom.js";
import { followUndo } from "../shell/undo.js";

/** @import { Message } from "../shell/api.js" */
/** @import { Child } from "../shell/dom.js" */
/**
 * @typedef {{id: string, take: string}} Example
 * @typedef {{id: string, name: string, icon: string, examples: Example[]}} Class
 * @typedef {{classes: Class[], nouns: string[], hasSample: boolean, workspace: string, notes: string[]} & Record<string, any>} Report
 *
 * @typedef {object} Kind
 * @property {string} page whose module in lab/pages/ has the CLASSES
 * @property {number} enough examples of a class, for a start
 * @property {(data: any) => Child} thumbnail of what Python's `thumbnail` gives
 * @property {(id: string, signal: AbortSignal) => Controls} controls the signal aborts when the class goes
 * @property {string} [credit] for the sample
 *
 * @typedef {{adder: Child, badge?: Child, show?: (each: Class) => void}} Controls of one class
 */

export class Classes {
  element = h("div", { class: "classes" });
  notes = h("p", { class: "hint", role: "status" });
  another = button("Another class", () => this.change("classes/add_class"), { icon: "plus" });
  /** @type {Report} */
  report = { classes: [], nouns: [], hasSample: false, workspace: "", notes: [] };
  /** @type {Record<string, unknown>} */
  #thumbnails = {};
  /** @type {((report: Report) => unknown)[]} */
  #views = [];
  #showRows;

  /**
   * @param {Kind} kind
   * @param {AbortSignal} signal
   */
  constructor(kind, signal) {
    this.kind = kind;
    this.signal = signal;
    this.#showRows = keyedList(this.element, (id, gone) => this.#row(id, gone), signal);
    followUndo(kind.page, this.refresh, signal);
  }

  /**
   * @param {string} route which answers with the report
   * @param {Message} [message]
   */
  async change(route, message) {
    this.report = await call(route, { ...message, classes: this.kind.page });
    await this.#show();
    for (const view of this.#views) if (!this.signal.aborted) await view(this.report);
  }

  /** @param {(report: Report) => unknown} view to call after each change */
  watch(view) {
    this.#views.push(view);
  }

  refresh = () => this.change("classes/report");

  /** @type {(file: File, to?: string) => Promise<void>} */
  open = (file, to = "") => this.change("classes/open_file", { file, to });

  #show = newestOnly(async () => {
    const { classes, nouns, notes, hasSample } = this.report;
    const all = classes.flatMap(({ examples }) => examples.map(({ id }) => id));
    const ids = all.filter((id) => !(id in this.#thumbnails));
    const message = { classes: this.kind.page, ids };
    if (ids.length) Object.assign(this.#thumbnails, await call("classes/thumbnails", message));
    if (this.signal.aborted) return;
    this.#showRows(classes.map((each) => [each.id, each]));
    this.another.lastChild?.replaceWith(`Another ${nouns[1]}`);
    setText(this.notes, [...notes, hasSample ? this.kind.credit : ""].join(" ").trim());
  });

  /**
   * @param {string} id
   * @param {AbortSignal} signal
   */
  #row(id, signal) {
    const [noun, classNoun] = this.report.nouns;
    const name = h("input", { type: "text", maxlength: 40, autocomplete: "off" });
    name.addEventListener("change", () =>
      this.change("classes/rename", { id, name: name.value }).catch((error) => {
        name.value = name.defaultValue;
        throw error;
      }),
    );
    const remove = iconButton("trash", "", () => this.change("classes/remove", { ids: [id] }));
    const { adder, badge, show } = this.kind.controls(id, signal);
    const [count, takes] = [h("span", { class: "hint" }), h("div", { class: "takes" })];
    const showTakes = keyedList(takes, () => this.#take(element));
    const element = h(
      "div",
      { class: "class", role: "group", tabindex: -1 },
      h("div", { class: "toolbar" }, badge, name, remove),
      h("div", { class: "row" }, adder, count),
      takes,
    );

    /** @type {(each: Class, place: number) => void} */
    const update = (each, place) => {
      const label = `${classNoun} ${place + 1}`;
      [element.ariaLabel, name.ariaLabel] = [label, `Name of ${label}`];
      remove.title = remove.ariaLabel = `Remove ${label}`;
      if (name.defaultValue !== each.name) name.value = name.defaultValue = each.name;
      const [made, { enough }] = [each.examples.length, this.kind];
      setText(count, made < enough ? `${made} of ${enough} or more` : `${made} ${noun}s`);
      /** @type {Map<string, [id: string, label: string][]>} */
      const groups = new Map(each.examples.map(({ take }) => [take, []]));
      for (const [number, { id, take }] of each.examples.entries())
        groups.get(take)?.push([id, `${noun} ${number + 1} of ${each.name}`]);
      showTakes([...groups]);
      show?.(each);
    };
    return { element: acceptDrops(element, (file) => this.open(file, id), true), update };
  }

  /** @param {HTMLElement} row which takes the focus from what is removed */
  #take(row) {
    const remove = (/** @type {string[]} */ ids) => {
      row.focus({ preventScroll: true });
      return this.change("classes/remove", { ids });
    };
    const [examples, whole] = [h("div"), iconButton("trash", "", () => {})];
    const showExamples = keyedList(examples, (id) => {
      /** @type {HTMLElement} */
      const cross = iconButton("close", "", () => whileBusy(cross, () => remove([id])));
      const picture = h("div", { role: "group" }, this.kind.thumbnail(this.#thumbnails[id]));
      const update = (/** @type {string} */ label) => {
        picture.ariaLabel = label;
        cross.title = cross.ariaLabel = `Remove ${label}`;
      };
      return { element: h("div", { class: "example" }, picture, cross), update };
    });

    /** @param {[id: string, label: string][]} members */
    const update = (members) => {
      showExamples(members.filter(([id]) => id in this.#thumbnails));
      whole.hidden = members.length < 2;
      whole.title = whole.ariaLabel = `Remove these ${members.length}`;
      whole.onclick = () => remove(members.map(([id]) => id));
    };
    return { element: h("div", { class: "take" }, examples, whole), update };
  }
}
