/** What was brought, how each of a table's columns was understood, and ways to correct that. */

import { call, download } from "../../shell/api.js";
import { field, fileButton, select, whileBusy } from "../../shell/controls.js";
import { fill, h, setText } from "../../shell/dom.js";
import { recall, remember } from "../../shell/memory.js";

/** @import { Options } from "../../shell/controls.js" */
/** @import { Child } from "../../shell/dom.js" */
/** @import { Workspace } from "../../views/workspace.js" */
/** @import { State } from "../../views/types.js" */
/** @import { Drawings } from "./drawings.js" */

/**
 * @typedef {{ignore: string[] | null, keep: string[] | null} & Record<string, any>} Reading
 * @typedef {{name: string, role: string, detail: string}} Decision
 * @typedef {{options: Reading, names: string[], columns: Decision[]}} Table
 * @typedef {object} Summary
 * @property {boolean} isDrawn
 * @property {string} name
 * @property {string[]} notes
 * @property {string} problem
 * @property {Table | null} table
 * @property {Drawings} drawings
 * @property {State | null} state
 */

const COLUMNS_SHOWN = 200;
/** @type {[name: string, label: string, options: Options][]} */
const CHOICES = [
  [
    "task",
    "Task",
    [
      ["classification", "Classification"],
      ["regression", "Regression"],
    ],
  ],
  [
    "decimal",
    "Decimal",
    [
      ["point", "Point: 1.5"],
      ["comma", "Comma: 1,5"],
    ],
  ],
  [
    "dates",
    "Dates",
    [
      ["day-first", "Day first"],
      ["month-first", "Month first"],
    ],
  ],
];

/**
 * @param {Summary} summary
 * @param {Workspace | null} workspace
 * @param {(summary: Summary) => void} show
 * @param {Child[]} buttons
 */
export function sourceCard(summary, workspace, show, ...buttons) {
  const { name, notes, problem, table } = summary;
  const element = h("section", { class: "card source", "aria-label": "Data" });
  const [saved, answered] = [
    h("p", { class: "hint good" }),
    h("p", { class: "hint", role: "status" }),
  ];
  workspace?.watch(["state"], () =>
    setText(
      saved,
      workspace.state.details.saved && `The model is saved as ${workspace.state.details.saved}`,
    ),
  );

  /** @param {File} file */
  async function answer(file) {
    const remarks = await download("data/answer", { workspace: workspace?.name, file });
    setText(answered, [`Answered ${file.name}.`, ...remarks].join(" "));
  }

  /** @param {Partial<Reading>} change */
  const reread = (change) =>
    whileBusy(element, async () =>
      show(await call("data/read_again", { options: { ...table?.options, ...change } })),
    );

  const takesRows = Boolean(workspace?.state.form.length);
  const targets =
    table?.options.target &&
    select(
      table.names.map((each) => [each, each]),
      table.options.target,
      (target) =>
        reread({
          target,
          task: null,
          ignore: table.options.ignore?.filter((each) => each !== target),
        }),
    );
  if (targets) targets.id = "target";
  fill(
    element,
    h(
      "div",
      { class: "row spread" },
      h(
        "div",
        { class: "row" },
        h("h2", {}, name || workspace?.state.name),
        targets && h("label", { class: "row target" }, "Target", targets),
      ),
      h("div", { class: "row" }, takesRows && fileButton("Answer a table", "", answer), ...buttons),
    ),
    problem && h("p", { class: "notice bad", role: "alert" }, problem),
    table && understanding(table, Boolean(problem), reread),
    notes.length > 0 && h("p", { class: "hint" }, notes.join(" ")),
    saved,
    answered,
  );
  return element;
}

/**
 * @param {Table} table
 * @param {boolean} hasProblem
 * @param {(change: Partial<Reading>) => unknown} reread
 */
function understanding({ options: reading, columns, names }, hasProblem, reread) {
  // A table that was refused has no decisions, but leaving a column out may be the remedy.
  const undecided = names.map((name) => {
    const role =
      name === reading.target ? "target" : reading.ignore?.includes(name) ? "set aside" : "column";
    return { name, role, detail: "" };
  });
  const listed = columns.length ? columns : undecided;
  const tiles = listed
    .slice(0, COLUMNS_SHOWN)
    .map((column, i) => columnTile(column, i, reading, reread));
  const more =
    listed.length > tiles.length && h("li", {}, `and ${listed.length - tiles.length} more`);

  const choices = CHOICES.map(([name, label, options]) => {
    const choice = select([["", "Automatic"], ...options], reading[name] ?? "", (value) =>
      reread({ [name]: value || null }),
    );
    return field(label, Object.assign(choice, { id: name }));
  });
  const texts = Object.entries({ sheet: "Sheet", encoding: "Encoding" }).map(([name, label]) => {
    const onchange = (/** @type {any} */ event) =>
      reread({ [name]: event.target.value.trim() || null });
    return field(
      label,
      h("input", {
        type: "text",
        id: name,
        placeholder: "Automatic",
        value: reading[name] ?? "",
        onchange,
      }),
    );
  });
  const options = h(
    "details",
    {
      open: hasProblem || recall("reading open", false),
      ontoggle: (event) => remember("reading open", event.target.open),
    },
    h("summary", { class: "hint" }, "How the file is read"),
    h("div", { class: "row" }, ...choices, ...texts),
  );
  return h(
    "div",
    { class: "stack" },
    h("ul", { class: "decisions", "aria-label": "Columns" }, ...tiles, more),
    options,
  );
}

/**
 * @param {Decision} column
 * @param {number} number
 * @param {Reading} reading
 * @param {(change: Partial<Reading>) => unknown} reread
 */
function columnTile({ name, role, detail }, number, reading, reread) {
  const isUsed = role !== "set aside";
  const [ignore, keep] = [reading.ignore, reading.keep].map((names) =>
    (names ?? []).filter((each) => each !== name),
  );
  // Undoing the user's own choice goes back to what glassnet would decide.
  const wasChosen = reading.ignore?.includes(name) || reading.keep?.includes(name);
  const flipped = isUsed ? { ignore: [...ignore, name], keep } : { ignore, keep: [...keep, name] };
  const onchange = () => reread(wasChosen ? { ignore, keep } : flipped);
  const isChoice = role !== "target" && role !== "pixels";
  const box =
    isChoice && h("input", { type: "checkbox", id: `column-${number}`, checked: isUsed, onchange });
  return h(
    "li",
    { class: role.replace(" ", "-") },
    h(box ? "label" : "p", {}, box, h("b", {}, name), h("span", { class: "badge" }, role)),
    h("p", { class: "hint" }, detail),
  );
}
