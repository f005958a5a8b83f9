/** The Piet page: BF becomes a picture, which runs, and is translated back in two ways. */

import { call, download, newestOnly } from "../shell/api.js";
import { acceptDrops, button, card, fileButton, segmented, select } from "../shell/controls.js";
import { fill, h, setText } from "../shell/dom.js";
import { followUndo } from "../shell/undo.js";
import { Easel } from "./piet/easel.js";
import { Runner } from "./piet/runner.js";
import { ExactPanel, NetworkPanel } from "./piet/translations.js";

/** @import { Picture } from "./piet/easel.js" */
/** @typedef {{source: string, marked: boolean, uploaded: boolean, picture: Picture | null}} Program */

const TYPING_MS = 500;

/** @type {[source: string, title: string][]} */
const EXAMPLES = [
  ["++++++++[>+++++++++<-]>.+.", "Say HI"],
  [",[.,]", "Echo the input"],
  [">,[>,]<[.<]", "Reverse the input"],
  [
    "++++++++[>++++[>++>+++>+++>+<<<<-]>+>+>->>+[<]<-]>>.>---.+++++++..+++.>>.<-.<.+++.------.--------.>>+.>++.",
    "Hello World",
  ],
];

/**
 * @param {HTMLElement} root
 * @param {AbortSignal} signal
 */
export async function mount(root, signal) {
  /** @type {Program} */
  const kept = await call("piet/current");
  let { marked } = kept;
  let replaces = false; // which Undo then takes back apart from the typing before it
  const easel = new Easel(signal);
  const runner = new Runner(easel, signal);
  const network = new NetworkPanel(easel, signal, () => runner.pause());
  const exact = new ExactPanel();
  // Whether the translation overflows depends on the input.
  let timer = 0;
  runner.element.querySelector("textarea")?.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(() => signal.aborted || save.disabled || exact.update(), TYPING_MS);
  });
  const caption = h("span", { class: "hint" });
  const notes = h("p", { class: "hint", role: "status" });
  const fault = h("p", { class: "hint bad", role: "status" });

  /** The lab has one picture, so each change is finished before the next. */
  const open = newestOnly(async (/** @type {() => Promise<Program | null>} */ obtain) => {
    const { picture, uploaded } = (await obtain()) ?? {};
    if (signal.aborted) return;
    const name = uploaded ? `${picture?.name}, ` : "";
    setText(caption, picture ? `${name}${picture.width} × ${picture.height} codels` : "");
    setText(notes, picture?.notes.join(" ") ?? "");
    editor.placeholder = uploaded ? "This picture has no known source. Typing replaces it." : "";
    // An uploaded picture may have no source to compile again.
    for (const radio of marks.querySelectorAll("input"))
      Object.assign(radio, { disabled: uploaded, checked: (radio.value === "marked") === marked });
    easel.show(picture);
    runner.reset(Boolean(picture));
    save.disabled = !picture;
    if (picture) setText(fault, "");
    await Promise.all([network, exact].map((panel) => (picture ? panel.update() : panel.clear())));
  });

  /** A program that is half typed is no cause for the error banner. */
  const compile = () =>
    open(() => {
      const message = { source: editor.value, marked, replaces };
      replaces = false;
      return call("piet/compile_source", message).catch((error) => {
        setText(fault, error.message);
        return null;
      });
    });

  /** @param {File} file */
  const take = (file) => replace("piet/upload", { file });
  /** @type {(route: string, message?: {file: File}) => Promise<void>} */
  const replace = (route, message) =>
    open(async () => {
      const program = await call(route, message);
      [editor.value, marked] = [program.source, program.marked];
      return program;
    });
  const refresh = async () => {
    await replace("piet/current");
    if (save.disabled) await compile(); // which says what is wrong with it
  };
  followUndo("piet", refresh, signal);
  const save = button("Save picture", () => download("piet/save_picture"), { icon: "download" });

  const editor = h("textarea", {
    "aria-label": "BF program",
    spellcheck: "false",
    autocapitalize: "off",
  });
  editor.addEventListener("beforeinput", () => {
    replaces ||= editor.selectionStart !== editor.selectionEnd;
  });
  editor.addEventListener("input", () => compile());
  editor.value = kept.source;

  const examples = select([["", "Examples"], ...EXAMPLES], "", (source) => {
    examples.value = "";
    [editor.value, replaces] = [source, true];
    return compile();
  });
  examples.setAttribute("aria-label", "Examples");

  /** @type {[string, string][]} */
  const styles = [
    ["plain", "Plain"],
    ["marked", "Marked"],
  ];
  const marks = segmented("Marks", styles, kept.marked ? "marked" : "plain", (style) => {
    marked = style === "marked";
    return compile();
  });

  const pictureCard = h(
    "section",
    { class: "card picture" },
    h(
      "div",
      { class: "row spread" },
      h("div", { class: "row" }, h("h2", {}, "Picture"), caption),
      h("div", { class: "row" }, fileButton("Upload a picture", "image/*,.ppm", take), save),
    ),
    easel.element,
    notes,
  );

  fill(
    root,
    h(
      "div",
      { class: "with-sidebar" },
      card("BF program", editor, fault, h("div", { class: "row spread" }, examples, marks)),
      acceptDrops(pictureCard, take),
    ),
    h(
      "div",
      { class: "with-sidebar" },
      runner.element,
      h("div", { class: "columns" }, network.element, exact.element),
    ),
  );
  await (kept.picture ? open(async () => kept) : compile());
}
