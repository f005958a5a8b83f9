/** The network's answer, and which parts of the input argue for and against it. */

import { select } from "../shell/controls.js";
import { fill, h, refill, setText } from "../shell/dom.js";
import { pictureCanvas } from "./pictures.js";
import { figure, percent, shortened } from "./words.js";

/** @import { Workspace } from "./workspace.js" */
/** @import { Field, Pictures } from "./types.js" */
/** @typedef {{output: number, picture: Pictures | null, fields: number[], words: [string, number][][]}} Evidence */

const FIELDS_SHOWN = 5;

/**
 * @param {Workspace} workspace
 * @param {HTMLElement} grounds what argues for and against the answer
 */
export function answerCard(workspace, grounds = evidence(workspace)) {
  const [answer, remark] = [h("strong"), h("span", { class: "hint" })];
  const verdict = h(
    "p",
    { class: "verdict", role: "status", "aria-label": "Answer" },
    answer,
    remark,
  );
  const notes = h("p", { class: "notice", role: "status" });
  const reason = h("p", { class: "sentence" });
  workspace.watch(["look"], () => {
    const { look, decoder } = workspace.state;
    setText(reason, look.blank ? "" : (look.parts?.sentence ?? ""));
    setText(notes, look.notes.join(" "));
    const sureness = look.unfamiliar
      ? `It has seen nothing like this.\nIts best guess is ${look.answer}.`
      : look.confidence !== null && surenessOf(look.confidence);
    const label =
      look.truth === null
        ? ""
        : `${decoder === "number" ? "It was" : "The label is"} ${look.truth}`;
    setText(answer, look.blank ? "–" : look.unfamiliar ? "Unfamiliar" : look.answer);
    setText(remark, look.blank ? "The pad is blank" : [sureness, label].filter(Boolean).join("\n"));
    answer.classList.toggle("long", answer.textContent.length > 3);
    verdict.ariaLive = workspace.isTraining ? "off" : "polite";
  });
  return h("section", { class: "card answer" }, verdict, reason, notes, grounds);
}

/** @param {number} confidence */
function surenessOf(confidence) {
  return confidence > 0.999 ? "Over 99.9% sure" : `${percent(confidence, 1)} sure`;
}

/** @param {Workspace} workspace */
function evidence(workspace) {
  const body = h("div", { class: "grounds" });
  const outputs = select([], "", () => refresh());
  const refresh = workspace.follow(["look"], workspace.signal, async () => {
    const { diagram, form } = workspace.state;
    const { names } = diagram.columns[diagram.columns.length - 1];
    refill(outputs, `${names}`, () => [
      h("option", { value: "" }, "answer"),
      ...(names.length > 1 ? names : []).map((name, value) => h("option", { value }, name)),
    ]);
    /** @type {Evidence} */
    const found = await workspace.ask(
      "looking/evidence",
      outputs.value ? { output: outputs.value } : {},
    );
    const input = workspace.state.look.activity.picture;
    if (found.picture && input) {
      const label = `The pixels that argue for and against ${names[found.output] ?? "the answer"}`;
      fill(
        body,
        h(
          "div",
          { class: workspace.state.drawable ? "overlay ink" : "overlay" },
          pictureCanvas(input),
          pictureCanvas(found.picture, 0, label),
        ),
      );
    } else {
      const isText = form.length === 1 && found.words.length;
      fill(body, ...found.words.map(arguedWords), !isText && fieldBars(form, found.fields));
    }
  });
  const words = [
    h("b", { class: "positive" }, "For"),
    " and ",
    h("b", { class: "negative" }, "against"),
  ];
  return h(
    "div",
    { class: "stack evidence" },
    h("label", { class: "toolbar" }, h("span", {}, ...words), outputs),
    body,
  );
}

/** @param {[text: string, credit: number][]} parts of a free text */
function arguedWords(parts) {
  const largest = Math.max(...parts.map(([, credit]) => Math.abs(credit)), 0.5);
  const words = parts.map(([text, credit]) => {
    const word = h("span", { class: credit < 0 ? "negative" : "positive" }, text);
    word.title = figure(credit);
    word.style.setProperty("--share", `${Math.round((45 * Math.abs(credit)) / largest)}%`);
    return credit ? word : text;
  });
  return h("p", { class: "argued", dir: "auto" }, ...words);
}

/**
 * @param {Field[]} form
 * @param {number[]} credits
 */
function fieldBars(form, credits) {
  const ranked = [...credits.keys()].sort((a, b) => Math.abs(credits[b]) - Math.abs(credits[a]));
  const largest = Math.abs(credits[ranked[0]]) || 1;
  const short = shortened(
    form.map(({ name }) => name),
    26,
  );
  const rows = ranked.slice(0, FIELDS_SHOWN).flatMap((i) => {
    const bar = h("i", { class: credits[i] < 0 ? "negative" : "positive" });
    bar.style.scale = `${credits[i] / largest} 1`;
    return [h("span", { title: form[i].name }, short[i]), bar, h("span", {}, figure(credits[i]))];
  });
  return h("div", { class: "credits" }, ...rows);
}
