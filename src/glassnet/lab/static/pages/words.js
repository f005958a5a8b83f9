/** The Words page: a small transformer learns a text, and shows how it chooses each letter. */

import { call } from "../shell/api.js";
import { acceptDrops, button, fileButton, segmented } from "../shell/controls.js";
import { fill, h } from "../shell/dom.js";
import { recall, remember } from "../shell/memory.js";
import { visits } from "../shell/visits.js";
import { attentionCard } from "./words/attention.js";
import { Desk } from "./words/desk.js";
import { guessingCard } from "./words/guessing.js";
import { mapCard } from "./words/map.js";
import { trainingCard } from "./words/training.js";

/** @import { Options } from "../shell/controls.js" */
/** @import { State } from "./words/desk.js" */

const REST_MS = 1500; // of typing, before the text is remembered
/** @type {Record<string, string>} */
const FIRST_TEXTS = { "words/alice": "‘Who are you?’ said the ", "words/names": "mar" };

/**
 * @param {HTMLElement} root
 * @param {AbortSignal} signal
 */
export async function mount(root, signal) {
  const nextVisit = visits(signal);
  const enter = async (/** @type {string} */ text) => show(await call("words/enter", { text }));
  const bring = async (/** @type {File} */ file) => show(await call("words/bring", { file }));

  /** @param {State & {hasOwn: boolean}} state */
  async function show(state) {
    const desk = new Desk(state, nextVisit());
    /** @type {Options} */
    const texts = [
      ["alice", "Alice"],
      ["names", "Names"],
    ];
    if (state.hasOwn) texts.push(["own", "Mine"]);
    const source = h(
      "div",
      { class: "row" },
      segmented("Text", texts, state.workspace.split("/")[1], enter),
      button("Paste a text", () => askForText(bring), { icon: "pen" }),
      fileButton("Open a file", ".txt,.md,.safetensors,text/plain", bring),
    );
    if (state.workspace === "words/own" && state.letters) {
      const [read_as, label] = state.isList ? ["text", "It is no list"] : ["list", "It is a list"];
      source.append(button(label, async () => show(await desk.ask("read_again", { read_as }))));
    }
    await resume(desk);
    if (desk.signal.aborted) return;
    const hadFocus = document.activeElement?.matches(".learning [type=radio]");
    const cards = [
      trainingCard(desk, source),
      guessingCard(desk),
      mapCard(desk),
      attentionCard(desk),
    ];
    fill(root, acceptDrops(h("div", { class: "words" }, ...cards), bring));
    if (hadFocus) /** @type {HTMLElement} */ (source.querySelector(":checked")).focus();
  }
  await show(await call("words/enter"));
}

/**
 * Take up the text that was typed last, and keep the next.
 * @param {Desk} desk
 */
async function resume(desk) {
  const { workspace } = desk.state;
  await desk.type(recall(workspace, FIRST_TEXTS[workspace] ?? ""));
  const [first, keep] = [desk.text, () => remember(workspace, desk.text)];
  let timer = 0;
  desk.watch(["text"], () => {
    clearTimeout(timer);
    if (timer || desk.text !== first) timer = setTimeout(keep, REST_MS);
  });
}

/** @param {(file: File) => Promise<void>} take */
function askForText(take) {
  const box = h("textarea", { rows: 10, dir: "auto", "aria-label": "The text to learn from" });
  const problem = h("p", { class: "hint bad", role: "alert" });
  const use = () =>
    take(new File([box.value], "My text.txt")).then(
      () => dialog.close(),
      (error) => fill(problem, error.message),
    );
  const advice =
    "A story, some songs, or a list with one item on each line. The longer the better: try ten pages or more. It stays on this device.";
  const answers = [
    button("Cancel", () => dialog.close()),
    button("Use this text", use, { primary: true }),
  ];
  /** @type {HTMLDialogElement} */
  const dialog = h(
    "dialog",
    { class: "pasting", "aria-label": "Paste a text", onclose: () => dialog.remove() },
    h(
      "div",
      { class: "stack" },
      h("h2", {}, "Paste a text"),
      h("p", { class: "hint" }, advice),
      box,
      problem,
    ),
    h("div", { class: "row" }, ...answers),
  );
  document.body.appendChild(dialog).showModal();
}
