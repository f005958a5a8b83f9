/** Live answers, with their reasons and the network's score. */

import { download } from "../../shell/api.js";
import { acceptDrops, button, fileButton, menu } from "../../shell/controls.js";
import { context2d, fill, h, refill, setText } from "../../shell/dom.js";
import { showError } from "../../shell/errors.js";
import { drawPicture, pictureCanvas } from "../../views/pictures.js";
import { percent } from "../../views/words.js";
import { frameFile, opened } from "./frames.js";

/** @import { Pictures } from "../../views/types.js" */
/** @import { Workspace } from "../../views/workspace.js" */
/** @import { Viewfinder } from "./viewfinder.js" */
/**
 * @typedef {{square: HTMLCanvasElement, shape: number, isMirrored?: boolean}} Picture
 * @typedef {{names: string[], shares: number[], unfamiliar?: boolean}} Answer
 * @typedef {{heat?: Pictures, early: Pictures, late: Pictures, nearest: [string, string][]}} Reasons
 */

const [FRAME_MS, WAITING_MS] = [100, 20];
const FORMATS = [
  ["safetensors", "Model file"],
  ["onnx", "ONNX"],
  ["js", "JavaScript"],
];

/**
 * @param {Workspace} workspace
 * @param {Viewfinder} viewfinder
 * @param {(isPretend: boolean) => (best: string) => void} onLook called as a frame is taken
 */
export function answers(workspace, viewfinder, onLook) {
  const [answer, reasons] = [answerCard(workspace, tryFile), reasonsCard()];
  let hasFile = false; // whose answer then stays until the camera is started again
  let source = viewfinder.source;

  /** @param {Picture} picture */
  async function look(picture) {
    const heard = onLook(!hasFile && viewfinder.source instanceof HTMLCanvasElement);
    /** @type {(Answer & Reasons) | null} */
    const found = await workspace.ask("camera/look", { file: frameFile(picture.square) });
    if (!found) return false;
    heard(answer.show(found));
    reasons.show(found, picture);
    return true;
  }

  /** @param {File} file */
  async function tryFile(file) {
    const picture = await opened(file);
    [hasFile, source] = [true, viewfinder.source];
    await look(picture);
    if (source) setTimeout(() => (hasFile = false), 5000);
  }

  async function watch() {
    while (!workspace.signal.aborted) {
      const isReady = workspace.isTraining || workspace.state.status === "finished";
      hasFile &&= source === viewfinder.source;
      const isFree = isReady && !hasFile && !viewfinder.isCapturing && !document.hidden;
      const picture = isFree && viewfinder.picture();
      const [soon, due] = [WAITING_MS, FRAME_MS].map(
        (ms) => new Promise((go) => setTimeout(go, ms)),
      );
      await (picture && (await look(picture)) ? due : soon);
    }
  }
  // An Undo can take the network away while a frame is on its way to it.
  watch().catch((error) => setTimeout(() => workspace.signal.aborted || showError(error), 1000));
  // The answer belongs under the view, where both can be seen while something is held up.
  viewfinder.element.after(acceptDrops(answer.element, tryFile));
  workspace.signal.addEventListener("abort", () => answer.element.remove());
  return acceptDrops(reasons.element, tryFile);
}

/**
 * @param {Workspace} workspace
 * @param {(file: File) => unknown} tryFile
 */
function answerCard(workspace, tryFile) {
  const [best, remark] = [h("strong", { class: "long" }, "–"), h("span", { class: "hint" })];
  const [bars, score] = [h("div", { class: "shares" }), h("p", { role: "status" })];
  const [split, stale] = [h("p", { class: "hint" }), h("p", { class: "notice", role: "status" })];
  setText(remark, "Waiting for a picture.");
  workspace.watch(["state"], () => {
    const { state } = workspace;
    const isDone = state.status === "finished";
    const scored = state.heldOut
      ? `It named ${percent(state.heldOut.score)} of unseen photos correctly.`
      : state.split;
    setText(score, workspace.isTraining ? "Learning…" : isDone ? scored : state.problem);
    setText(split, isDone && state.heldOut ? `${state.split} ${state.verdict[1] ?? ""}` : "");
    const changed = state.stale ? "The photos have changed." : "It has not finished learning.";
    const isOld = state.stale || !(isDone || workspace.isTraining);
    setText(stale, isOld ? `${changed} Press “Learn from these”.` : "");
  });
  const downloads = FORMATS.map(([format, label]) =>
    button(label, () => download("training/download", { workspace: workspace.name, format })),
  );
  const element = h(
    "section",
    { class: "card live-answer", "aria-label": "Answers" },
    h("p", { class: "verdict", role: "status", "aria-label": "Answer" }, best, remark),
    bars,
    stale,
    score,
    split,
    h(
      "div",
      { class: "toolbar" },
      fileButton("Try a photo", "image/*,.heic", tryFile),
      menu("download", "Download", ...downloads),
    ),
  );

  /** @param {Answer} found */
  function show({ names, shares, unfamiliar }) {
    const name = names[shares.indexOf(Math.max(...shares))];
    setText(best, unfamiliar ? "Unfamiliar" : name);
    setText(remark, unfamiliar ? `It has seen nothing like this.\nIts best guess is ${name}.` : "");
    bars.classList.toggle("unsure", Boolean(unfamiliar));
    refill(bars, JSON.stringify(names), () =>
      names.flatMap((each) => [h("span", {}, each), h("meter", { "aria-label": each }), h("span")]),
    );
    for (const [i, meter] of bars.querySelectorAll("meter").entries()) {
      meter.value = shares[i];
      setText(/** @type {Element} */ (meter.nextElementSibling), percent(shares[i]));
    }
    return name;
  }
  return { element, show };
}

function reasonsCard() {
  const label = "The photo, with the parts that argue for and against the answer";
  const canvas = h("canvas", { width: 224, height: 224, role: "img", "aria-label": label });
  const [nearest, early, late] = [0, 1, 2].map(() => h("div", { class: "strip" }));
  /** @type {(title: string, body: Element, ...hint: (string | Node)[]) => HTMLElement} */
  const part = (title, body, ...hint) =>
    h("div", {}, h("h3", {}, title), body, h("p", { class: "hint" }, ...hint));
  const key = [
    h("b", { class: "positive" }, "For"),
    " and ",
    h("b", { class: "negative" }, "against"),
  ];
  const element = h(
    "section",
    { class: "card reasons", "aria-label": "Reasons", hidden: true },
    part("Where the answer came from", canvas, ...key, " the answer."),
    part("The nearest examples", nearest),
    part("An early layer", early, "Each filter lights up at one kind of edge or colour."),
    part("A late layer", late, "These respond to whole parts of things, and count most here."),
  );

  /**
   * @param {Reasons} found
   * @param {Picture} picture
   */
  function show(found, { square, shape, isMirrored }) {
    element.hidden = !found.heat;
    if (!found.heat) return;
    element.style.setProperty("--shape", `${Math.min(Math.max(shape, 0.75), 2)}`);
    element.style.setProperty("--flip", isMirrored ? "-1 1" : "1");
    const context = context2d(canvas);
    // On a colourless photo, the two colours of the evidence cannot be mistaken for its own.
    context.drawImage(square, 0, 0);
    [context.fillStyle, context.globalCompositeOperation] = ["grey", "saturation"];
    context.fillRect(0, 0, canvas.width, canvas.height);
    [context.globalAlpha, context.globalCompositeOperation] = [0.75, "source-over"];
    drawPicture(context, found.heat, 0, 0, 0, canvas.width, canvas.height);
    context.globalAlpha = 1;
    refill(nearest, `${found.nearest}`, () =>
      found.nearest.map(([name, src]) =>
        h("figure", {}, h("img", { src, alt: "" }), h("figcaption", {}, name)),
      ),
    );
    for (const [strip, maps] of /** @type {const} */ ([
      [early, found.early],
      [late, found.late],
    ])) {
      fill(strip, ...Array.from({ length: maps.count }, (_, i) => pictureCanvas(maps, i)));
    }
  }
  return { element, show };
}
