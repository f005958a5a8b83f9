/** What was brought, how each of a table's columns was understood, and ways to correct that. */

import { call } from "../../shell/api.js";
import { select, whileBusy } from "../../shell/controls.js";
import { fill, h, setText } from "../../shell/dom.js";
import { recall, remember } from "../../shell/memory.js";
import { answering } from "./answering.js";
import { FILE_CONTROLS, readingFields } from "./reading.js";

/** @import { Control, Reading } from "./reading.js" */
/** @import { Child } from "../../shell/dom.js" */
/** @import { Workspace } from "../../views/workspace.js" */
/** @import { State } from "../../views/types.js" */

/**
 * @typedef {{name: string, role: string, detail: string}} Decision
 * @typedef {{options: Reading, keys: [key: string, name: string][], columns: Decision[], sheets: string[]}} Table
 * @typedef {object} Summary
 * @property {boolean} isDrawn
 * @property {string} name
 * @property {string[]} notes
 * @property {string | null} split
 * @property {boolean} hasFile
 * @property {string} problem
 * @property {Table | null} table
 * @property {[workspace: string, about: string][]} earlier
 * @property {State | null} state
 */

const COLUMNS_SHOWN = 200;
/** @type {Control} */
const TASK = ["task", "Task", { classification: "Classification", regression: "Regression" }];

/**
 * @param {Summary} summary
 * @param {Workspace | null} workspace
 * @param {(summary: Summary) => void} show
 * @param {Child[]} buttons
 */
export function sourceCard(summary, workspace, show, ...buttons) {
  const { name, notes, problem, table } = summary;
  const element = h("section", { class: "card source", "aria-label": "Data" });
  const saved = h("p", { class: "hint good" });
  workspace?.watch(["state"], () =>
    setText(
      saved,
      workspace.state.details.saved && `The model is saved as ${workspace.state.details.saved}`,
    ),
  );

  /** @param {Reading} change */
  const reread = (change) =>
    whileBusy(element, async () =>
      show(
        await call("data/read_again", {
          options: { split: summary.split, ...table?.options, ...change },
        }),
      ),
    );

  const takesRows = table || workspace?.state.form.length || !workspace?.state.trainable;
  const answers = takesRows && workspace ? answering(workspace) : null;
  const targets =
    table?.options.target &&
    select(table.keys, table.options.target, (target) => reread({ target, task: null }));
  if (targets) targets.id = "target";
  /** @type {[string, string][]} */
  const sheets = table?.sheets.map((each) => [each, each]) ?? [];
  const sheet =
    sheets.length > 1 &&
    select([["", "Automatic"], ...sheets], table?.options.sheet ?? "", (name) =>
      reread({ sheet: name || null }),
    );
  if (sheet) sheet.id = "sheet";
  fill(
    element,
    h(
      "div",
      { class: "row spread" },
      h(
        "div",
        { class: "row" },
        h("h2", {}, name || workspace?.state.name),
        sheet && h("label", { class: "row target" }, "Sheet", sheet),
        targets && h("label", { class: "row target" }, "Target", targets),
      ),
      h("div", { class: "row" }, answers?.button, ...buttons),
    ),
    problem && h("p", { class: "notice bad", role: "alert" }, problem),
    table && understanding(table, Boolean(problem), reread),
    notes.length > 0 && h("p", { class: "hint" }, notes.join(" ")),
    summary.hasFile && splitting(summary, reread),
    saved,
    answers?.panel,
  );
  return element;
}

/**
 * How the score is kept fair, in the sentence that `glassnet train` prints.
 * @param {Summary} summary
 * @param {(change: Reading) => unknown} reread
 */
function splitting({ table, split, state }, reread) {
  const kinds = { random: "At random", group: "By group", ...(table && { time: "By time" }) };
  const columns = table?.keys.filter(([key]) => key !== table.options.target) ?? [];
  /** @type {Control[]} */
  const controls = [["split", "Split", kinds]];
  if (table) controls.push(["group", "Group", new Map(columns)]);
  const fields = readingFields(controls, table?.options ?? { split }, "read", (change) =>
    reread("split" in change ? { ...change, group: null } : { ...change, split: null }),
  );
  return h("div", { class: "row splitting" }, ...fields, h("p", { class: "hint" }, state?.split));
}

/**
 * @param {Table} table
 * @param {boolean} hasProblem
 * @param {(change: Reading) => unknown} reread
 */
function understanding({ options: reading, columns, keys }, hasProblem, reread) {
  // A table that was refused has no decisions, but leaving a column out may be the remedy.
  const undecided = keys.map(([key, name]) => {
    const role =
      key === reading.target ? "target" : reading.ignore?.includes(key) ? "set aside" : "column";
    return { name, role, detail: "" };
  });
  const listed = columns.length ? columns : undecided;
  const tiles = listed.slice(0, COLUMNS_SHOWN).map((column, i) => {
    const key = listed.length === keys.length ? keys[i][0] : column.name;
    return columnTile(column, key, reading, reread);
  });
  const more =
    listed.length > tiles.length && h("li", {}, `and ${listed.length - tiles.length} more`);

  const options = h(
    "details",
    {
      open: hasProblem || recall("reading open", false),
      ontoggle: (event) => hasProblem || remember("reading open", event.target.open),
    },
    h("summary", { class: "hint" }, "How the file is read"),
    h(
      "div",
      { class: "row" },
      ...readingFields(
        [TASK, ...FILE_CONTROLS.filter(([name]) => name !== "sheet")],
        reading,
        "read",
        reread,
      ),
    ),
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
 * @param {string} key what the options call it
 * @param {Reading} reading
 * @param {(change: Reading) => unknown} reread
 */
function columnTile({ name, role, detail }, key, reading, reread) {
  const isUsed = role !== "set aside";
  const [ignore, keep] = [reading.ignore, reading.keep].map((names) =>
    (names ?? []).filter((/** @type {string} */ each) => each !== key),
  );
  // Undoing the user's own choice goes back to what glassnet would decide.
  const wasChosen = reading.ignore?.includes(key) || reading.keep?.includes(key);
  const flipped = isUsed ? { ignore: [...ignore, key], keep } : { ignore, keep: [...keep, key] };
  const onchange = () => reread(wasChosen ? { ignore, keep } : flipped);
  const isChoice = role !== "target" && role !== "pixels";
  const box =
    isChoice &&
    h("input", {
      type: "checkbox",
      id: `column-${encodeURIComponent(key)}`,
      checked: isUsed,
      onchange,
    });
  return h(
    "li",
    { class: role.replace(" ", "-") },
    h(box ? "label" : "p", {}, box, h("b", {}, name), h("span", { class: "badge" }, role)),
    h("p", { class: "hint" }, detail),
  );
}
