/** Training, and what the network writes at each stage of it. */

import { download, newestOnly } from "../../shell/api.js";
import { button, menu } from "../../shell/controls.js";
import { fill, h, keyedList, refill, setText } from "../../shell/dom.js";
import { icon } from "../../shell/icons.js";
import { percent, whole } from "../../views/words.js";
import { withCopiesMarked } from "./letters.js";

/** @import { Child } from "../../shell/dom.js" */
/** @import { Desk, Stage, State } from "./desk.js" */

const FORMATS = [
  ["safetensors", "Model file"],
  ["onnx", "ONNX"],
  ["js", "JavaScript"],
];
const REPEATS =
  "A model can repeat parts of the text that it learned from. Share it only with people who may read that text.";

/**
 * @param {Desk} desk
 * @param {Child[]} source what chooses the text. A lesson has none, and no extras
 */
export function trainingCard(desk, ...source) {
  const go = button("", () => desk.act(desk.isTraining ? "pause" : "train"), { primary: true });
  const longer = button("Train for longer", () => desk.act("train", { longer: true }));
  const ready = button("Use a ready-made one", () => desk.act("ready_made"));
  const [progress, said] = [h("progress", { "aria-label": "Training" }), h("span")];
  const problem = h("p", { class: "hint bad", role: "alert" });
  const result = h("div", { class: "contest", role: "status" });
  desk.watch(["state"], () => {
    const { state, isTraining } = desk;
    const resting = { paused: "Resume", untrained: "Train" }[state.status] ?? "Train again";
    const label = isTraining ? "Pause" : resting;
    refill(go, label, () => [icon(isTraining ? "pause" : "play"), label]);
    go.hidden = !state.letters;
    longer.hidden = !source.length || !state.letters || state.status !== "finished";
    ready.hidden = !source.length || !state.hasReadyMade || state.status !== "untrained";
    [progress.hidden, progress.value] = [!isTraining && state.status !== "paused", state.done];
    setText(said, progressText(state));
    setText(problem, state.problem);
    refill(result, `${state.status} ${state.loss}`, () => contest(state));
  });
  const save = (/** @type {string} */ format) =>
    download("training/download", { workspace: desk.state.workspace, format });
  const saves = FORMATS.map(([format, label]) => button(label, () => save(format)));
  const holds = h("p", { class: "hint" });
  desk.watch(["state", "look"], () => setText(holds, downloadText(desk)));
  const saving = menu("download", "Download", holds, h("p", { class: "hint" }, REPEATS), ...saves);
  return h(
    "section",
    { class: "card learning", "aria-label": "Learning" },
    h("div", { class: "toolbar" }, h("h2", {}, "Learn from a text"), source.length > 0 && saving),
    ...source,
    opening(desk.state),
    h("div", { class: "row" }, go, longer, ready, h("p", { class: "hint pace" }, said, progress)),
    problem,
    stages(desk),
    result,
  );
}

/** @param {Desk} desk */
function downloadText({ state: { status, done, frame }, off }) {
  if (status === "untrained") return "Train the network first.";
  const weights =
    status === "finished"
      ? "the trained network"
      : `the network after ${percent(done)} of training`;
  const earlier = frame === null ? "" : ", not the earlier one that you are trying";
  return `The file holds ${weights}${earlier}.${off.length ? " All its heads are on." : ""}`;
}

/** @param {State} state */
function opening({ title, letters, opening, isList }) {
  if (!letters)
    return h("p", { class: "hint" }, `${title} is a saved model. Its text is not in the file.`);
  const what = `${title}: ${whole(letters)} letters${isList ? ", in a list" : ""}. `;
  const start = opening.trim().replace(/\s*\n\s*/g, isList ? ", " : " ");
  return h("p", { class: "hint opening" }, h("b", {}, what), h("bdi", {}, start));
}

/** @param {State} state */
function progressText({ status, done, parameters }) {
  const weights = `${whole(parameters)} weights`;
  const texts = {
    untrained: `${weights}, all untrained`,
    finished: weights,
    paused: `Paused at ${percent(done)}`,
    testing: "Testing",
    failed: "Stopped",
  };
  return texts[/** @type {"paused"} */ (status)] ?? `Learning: ${percent(done)}`;
}

/** @param {Desk} desk */
function stages(desk) {
  const list = h("div", { class: "stages" });
  /** @type {Map<string, HTMLElement>} the places of the samples that are not yet whole */
  const unwritten = new Map();
  const show = keyedList(list, (id) => {
    const [when, loss, bar] = [h("b"), h("span"), h("i")];
    const sample = h("span", { class: desk.state.isList ? "sample items" : "sample", dir: "auto" });
    const about = h("span", { class: "when" }, when, loss, h("span", {}, bar));
    const element = h("button", { type: "button", class: "milestone" }, about, sample);
    unwritten.set(id, sample);
    const update = (/** @type {Stage} */ { frame, done, loss: found }) => {
      const { state } = desk;
      const isLast = state.status === "finished" && frame === state.stages.at(-1)?.frame;
      const part = done < 0.01 ? percent(done, 1) : percent(done);
      setText(when, isLast ? "Trained" : done ? `After ${part}` : "Untrained");
      const amount = isLast && state.stages.length === 1 ? null : (found ?? state.guessing);
      setText(loss, amount === null ? "" : `loss ${amount.toFixed(2)}`);
      bar.style.scale = `${Math.min((amount ?? 0) / state.guessing, 1)} 1`;
      element.ariaPressed = `${id === state.network && state.stages.length > 1}`;
      element.title = "Try the network as it was then";
      element.onclick = () => desk.act("go_back", { frame });
    };
    return { element, update };
  });

  // A few letters at a time, so that typing never waits long.
  const writeSamples = newestOnly(async () => {
    for (;;) {
      const stage = desk.state.stages.find(({ id }) => unwritten.has(id));
      if (!stage || desk.signal.aborted) return;
      const { parts, isAll, id } = await desk.ask("sample", { frame: stage.frame });
      if (id !== stage.id) return; // another run has begun
      const lines = desk.state.isList ? ", " : " ";
      for (const part of parts) part[0] = part[0].replace(/\n+/g, lines);
      fill(/** @type {HTMLElement} */ (unwritten.get(id)), ...withCopiesMarked(parts));
      if (isAll) unwritten.delete(id);
    }
  });
  desk.watch(["state"], () => {
    show(desk.state.stages.map((stage) => [stage.id, stage]));
    return writeSamples();
  });
  const about = "What it writes as it learns. The loss is its surprise at the text’s letters.";
  return h("div", { class: "stack" }, h("p", { class: "hint" }, about), list);
}

/** @param {State} state */
function contest({ status, loss, baseline, notes }) {
  if (status !== "finished" || loss === null || baseline === null) return [];
  const [ours, theirs] = [loss, baseline].map((each) => each.toFixed(2));
  const winner = ours === theirs ? null : loss < baseline ? "The network" : "Counting";
  /** @type {(name: string, text: string, kind: string) => Child} */
  const score = (name, text, kind) =>
    h("p", { class: `stat ${kind}` }, h("strong", {}, text), h("span", {}, name));
  const rule =
    " This is the test loss, on a tenth of the text that neither has seen. Lower is better.";
  return [
    score("Network", ours, "by-network"),
    score("Counting", theirs, "by-counting"),
    h(
      "p",
      { class: "hint" },
      h("b", {}, winner ? `${winner} wins.` : "It is a draw."),
      rule,
      ` ${notes.join(" ")}`,
    ),
  ];
}
