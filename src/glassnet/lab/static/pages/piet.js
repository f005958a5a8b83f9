/** The Piet page: Brainfuck becomes a picture, which runs, and is translated back in two ways. */

import { call, download, newestOnly } from "../shell/api.js";
import { acceptDrops, button, card, fileButton, segmented, select } from "../shell/controls.js";
import { fill, h, setText } from "../shell/dom.js";
import { recall, remember } from "../shell/memory.js";
import { Easel } from "./piet/easel.js";
import { Runner } from "./piet/runner.js";
import { ExactPanel, NetworkPanel } from "./piet/translations.js";

/** @import { Picture } from "./piet/easel.js" */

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
  const kept = recall("piet", { source: EXAMPLES[0][0], marked: false, uploaded: false });
  const easel = new Easel(signal);
  const runner = new Runner(easel, signal);
  const network = new NetworkPanel(easel, signal, () => runner.pause());
  const exact = new ExactPanel();
  const caption = h("span", { class: "hint" });
  const notes = h("p", { class: "hint", role: "status" });
  const fault = h("p", { class: "hint bad", role: "status" });

  /** The server has one picture for this tab, so each change is finished before the next. */
  const open = newestOnly(async (/** @type {() => Promise<Picture | null>} */ obtain) => {
    const picture = await obtain();
    remember("piet", kept);
    if (!picture || signal.aborted) return;
    setText(fault, "");
    const name = kept.uploaded ? `${picture.name}, ` : "";
    setText(caption, `${name}${picture.width} × ${picture.height} codels`);
    setText(notes, picture.notes.join(" "));
    easel.show(picture);
    runner.reset();
    await Promise.all([network.update(), exact.update()]);
  });

  /** A program that is half typed is no cause for the error banner. */
  const compiled = async () => {
    try {
      const picture = await call("piet/compile_source", {
        source: kept.source,
        marked: kept.marked,
      });
      kept.uploaded = false;
      return picture;
    } catch (error) {
      setText(fault, error instanceof Error ? error.message : `${error}`);
      return null;
    }
  };

  /** @param {Partial<typeof kept>} change */
  const compile = (change) => {
    Object.assign(kept, change);
    return open(compiled);
  };

  /** @param {File} file */
  const take = (file) =>
    open(async () => {
      const picture = await call("piet/upload", { file });
      kept.uploaded = true;
      return picture;
    });

  const editor = h("textarea", {
    "aria-label": "Brainfuck program",
    spellcheck: "false",
    autocapitalize: "off",
  });
  editor.addEventListener("input", () => compile({ source: editor.value }));
  editor.value = kept.source;

  const examples = select([["", "Examples"], ...EXAMPLES], "", (source) => {
    examples.value = "";
    editor.value = source;
    return compile({ source });
  });
  examples.setAttribute("aria-label", "Examples");

  /** @type {[string, string][]} */
  const styles = [
    ["plain", "Plain"],
    ["marked", "Marked"],
  ];
  const marks = segmented("Marks", styles, kept.marked ? "marked" : "plain", (style) =>
    compile({ marked: style === "marked" }),
  );

  const pictureCard = h(
    "section",
    { class: "card picture" },
    h(
      "div",
      { class: "row spread" },
      h("div", { class: "row" }, h("h2", {}, "Picture"), caption),
      h(
        "div",
        { class: "row" },
        fileButton("Upload a picture", "image/*,.ppm", take),
        button("Save picture", () => download("piet/save_picture"), { icon: "download" }),
      ),
    ),
    easel.element,
    notes,
  );

  fill(
    root,
    h(
      "div",
      { class: "with-sidebar" },
      card("Brainfuck", editor, fault, h("div", { class: "row spread" }, examples, marks)),
      acceptDrops(pictureCard, take),
    ),
    h(
      "div",
      { class: "with-sidebar" },
      runner.element,
      h("div", { class: "columns" }, network.element, exact.element),
    ),
  );
  await open(async () => (kept.uploaded && (await call("piet/current_picture"))) || compiled());
}
