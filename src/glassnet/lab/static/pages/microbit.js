/** The micro:bit page: virtual boards that run the very files which the download holds. */

import { call, download, newestOnly } from "../shell/api.js";
import { button, card, field, segmented, select } from "../shell/controls.js";
import { fill, h, setText } from "../shell/dom.js";
import { recall, remember } from "../shell/memory.js";
import { visits } from "../shell/visits.js";
import { digitCard, serialCard, tallies } from "./microbit/readouts.js";
import { keepRunning } from "./microbit/running.js";
import { sender } from "./microbit/sender.js";
import { Table } from "./microbit/table.js";

/** @import { Options } from "../shell/controls.js" */
/** @import { Layout, Network } from "./microbit/types.js" */

/** @type {Options} */
const MODES = [
  ["neurons", "A board per neuron"],
  ["single", "One board"],
];
/** @type {Options} */
const SPEEDS = [
  ["0.1", "Slow"],
  ["1", "Real time"],
  ["10", "Fast"],
];

/**
 * @param {HTMLElement} root
 * @param {AbortSignal} pageSignal
 */
export async function mount(root, pageSignal) {
  /** @type {Network[]} */
  const networks = await call("microbit/networks");
  const kept = recall("microbit", { network: "xor", mode: "neurons", loss: 0.1, speed: "1" });
  if (!networks.some(({ name, modes }) => name === kept.network && modes.length))
    kept.network = "xor";
  const nextVisit = visits(pageSignal);
  const stage = h("section", { class: "card stage", "aria-label": "Boards" });
  const readouts = h("div", { class: "stack" });

  /** @type {(forget?: boolean) => Promise<void>} */
  const open = newestOnly(async (forget = false) => {
    const signal = nextVisit();
    const { modes: fitting, problem } =
      networks.find(({ name }) => name === kept.network) ?? networks[0];
    if (!fitting.includes(kept.mode)) kept.mode = fitting[0];
    remember("microbit", kept);
    for (const radio of modes.querySelectorAll("input")) {
      Object.assign(radio, {
        checked: radio.value === kept.mode,
        disabled: !fitting.includes(radio.value),
      });
    }
    modes.title = problem;
    again.hidden = kept.network !== "learning";
    fill(readouts);
    loss.disabled = kept.mode === "single";
    fill(stage, h("p", { class: "hint instead" }, "Setting up the boards…"));
    const { network, mode } = kept;
    /** @type {Layout | null} */
    const layout = await call("microbit/set_up", { network, mode, forget }).catch((error) =>
      fill(
        stage,
        h("p", { class: "instead", role: "status" }, error.message),
        button("Try again", () => open()),
      ),
    );
    if (!layout || signal.aborted) return;

    const [table, tally] = [new Table(layout, signal), tallies(layout)];
    const hasDigit = layout.seven_segment && layout.program === "neurons";
    const cards = [...(hasDigit ? [digitCard(layout)] : []), serialCard(layout)];
    const notes = layout.notes.map((note) => h("p", { class: "notice" }, note));
    const steps = layout.steps.map((step) => h("li", {}, step));
    const boards = h("div", { class: "boards" }, table.element, sender(layout));
    fill(stage, tally.element, ...notes, boards, h("ul", { class: "hint" }, ...steps));
    fill(readouts, ...cards.map(({ element }) => element));
    keepRunning(kept, signal, [table, tally, ...cards]).then(() =>
      signal.aborted ? undefined : open(),
    );
  });

  /** @param {Partial<typeof kept>} change */
  const keep = (change) => remember("microbit", Object.assign(kept, change));
  const modes = segmented("Boards", MODES, kept.mode, (mode) => {
    keep({ mode });
    return open();
  });
  const fit = networks.filter(({ modes }) => modes.length);
  const chooser = select(
    fit.map(({ name, title }) => [name, title]),
    kept.network,
    (network) => {
      keep({ network });
      return open();
    },
  );
  const unfit = networks.filter(({ modes }) => !modes.length);
  const reasons = h(
    "details",
    { class: "hint", hidden: !unfit.length },
    h("summary", {}, "Networks that do not fit"),
    ...unfit.map(({ title, problem }) => h("p", {}, h("b", {}, title), `. ${problem}`)),
  );
  const again = button("Forget, and learn again", () => open(true), { icon: "reset" });

  const lossText = h("output");
  const loss = h("input", { type: "range", min: 0, max: 90, step: 5, value: 100 * kept.loss });
  const showLoss = () => {
    keep({ loss: loss.valueAsNumber / 100 });
    setText(lossText, `${loss.value}%`);
  };
  loss.addEventListener("input", showLoss);
  showLoss();

  const teams = h("input", { type: "number", min: 1, max: 36, value: 1 });
  const save = () =>
    download("microbit/save", { network: kept.network, mode: kept.mode, teams: teams.value });

  const controls = card(
    "Network",
    field("What the boards run", chooser),
    reasons,
    modes,
    again,
    field("Packets lost", h("span", { class: "loss" }, loss, lossText)),
    segmented("Speed", SPEEDS, kept.speed, (speed) => keep({ speed })),
  );
  const saving = card(
    "For real boards",
    h(
      "div",
      { class: "row" },
      field("Teams", teams),
      button("Download .hex files", save, { icon: "download" }),
    ),
    h("p", { class: "hint" }, "With their source, and a sheet to print. For V1 and V2."),
  );
  fill(
    root,
    h(
      "div",
      { class: "classroom" },
      controls,
      stage,
      h("div", { class: "stack" }, readouts, saving),
    ),
  );
  await open();
}
