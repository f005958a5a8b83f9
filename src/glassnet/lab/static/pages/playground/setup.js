/** The problem's settings, the network's inputs, and the link that restores them. */

import { field, select } from "../../shell/controls.js";
import { h } from "../../shell/dom.js";
import { percent } from "../../views/words.js";

/** @import { Workspace } from "../../views/workspace.js" */
/** @typedef {{count: number, noise: number, share: number, decay: number, inputs: string[]}} Setup */

/** @type {[name: "count" | "noise" | "share" | "decay", label: string, values: number[], write: (value: number) => string][]} */
const CHOICES = [
  ["count", "Points", [50, 100, 200, 400, 1000], String],
  ["noise", "Noise", [0, 0.1, 0.2, 0.3, 0.5, 0.7, 1], percent],
  ["share", "For training", [0.1, 0.2, 0.3, 0.5, 0.7, 0.9, 1], percent],
  ["decay", "Weight decay", [0, 0.01, 0.03, 0.1, 0.3, 1, 3], String],
];

/**
 * @param {Workspace} workspace
 * @param {string[]} features
 */
export function setupForm(workspace, features) {
  /** @type {Setup} what the controls hold, which is ahead of the lab while a change is on its way */
  let setup;
  let pending = 0;

  /** @param {Partial<Setup>} choice */
  async function change(choice) {
    setup = { ...setup, ...choice };
    pending++;
    await workspace.act("playground/set_up", { setup }).finally(() => {
      pending--;
      show();
    });
  }

  const lists = CHOICES.map(([name, , values, write]) => {
    const all = [...new Set([...values, workspace.state.details.setup[name]])].sort(
      (a, b) => a - b,
    );
    const options = all.map(
      (value) => /** @type {[string, string]} */ ([`${value}`, write(value)]),
    );
    return select(options, "", (value) => change({ [name]: Number(value) }));
  });
  const chips = features.map((name) => {
    const isOn = (/** @type {string} */ each) => setup.inputs.includes(each) !== (each === name);
    const onclick = () => features.some(isOn) && change({ inputs: features.filter(isOn) });
    return h("button", { type: "button", class: "button", onclick }, name);
  });
  const link = h("input", { type: "text", readonly: true, hidden: true, "aria-label": "Link" });
  async function copyLink() {
    link.hidden = false;
    link.select();
    await navigator.clipboard?.writeText(link.value).catch(() => {}); // it can be copied by hand
  }
  const share = h(
    "button",
    { type: "button", class: "link", onclick: copyLink },
    "Copy a link to all this",
  );

  function show() {
    if (!pending) setup = workspace.state.details.setup;
    for (const [i, [name]] of CHOICES.entries()) {
      if (lists[i].value !== `${setup[name]}`) lists[i].value = `${setup[name]}`;
      lists[i].disabled = workspace.name === "playground/own" && ["count", "noise"].includes(name);
    }
    for (const [i, name] of features.entries())
      chips[i].ariaPressed = `${setup.inputs.includes(name)}`;
    if (link.value !== linkTo(workspace)) link.value = linkTo(workspace);
  }
  workspace.watch(["state"], show);

  return [
    h("div", { class: "setup" }, ...CHOICES.map(([, label], i) => field(label, lists[i]))),
    h(
      "div",
      { class: "field", role: "group", "aria-label": "Inputs" },
      h("span", { class: "row spread" }, "Inputs", share),
      h("div", { class: "row features" }, ...chips),
    ),
    link,
  ];
}

/** @param {Workspace} workspace */
function linkTo({ name, state }) {
  const query = new URLSearchParams({ ...state.details.setup, ...state.run.settings });
  return `${location.origin}${location.pathname}#${name}?${query}`;
}

/**
 * What a link's query says, over the settings that are there. The lab checks the values.
 * @param {string} query
 * @param {import("../../views/types.js").State} state
 */
export function readLink(query, { details, run }) {
  const given = new URLSearchParams(query);
  const overlaid = (/** @type {object} */ now) =>
    Object.fromEntries(
      Object.entries(now).map(([name, value]) => {
        const text = given.get(name);
        const list = text?.split(",").filter(Boolean);
        return [name, text === null ? value : Array.isArray(value) ? list : text];
      }),
    );
  return { setup: overlaid(details.setup), settings: overlaid(run.settings) };
}
