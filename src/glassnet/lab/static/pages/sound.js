/** The Sound page: record sounds, learn them, and see which part of each gave its answer. */

import { download } from "../shell/api.js";
import { acceptDrops, button, fileButton, whileBusy } from "../shell/controls.js";
import { fill, h, setText } from "../shell/dom.js";
import { answerCard } from "../views/answer.js";
import { Classes } from "../views/classes.js";
import { learning } from "../views/learning.js";
import { pictureCanvas } from "../views/pictures.js";
import { workbench } from "../views/workbench.js";
import { forLab, packed, play, TYPES } from "./sound/files.js";
import { Microphone } from "./sound/microphone.js";
import { liveSpectrogram } from "./sound/spectrogram.js";
import { grounds, listenButton, tryingCard } from "./sound/trying.js";

/** @import { Class } from "../views/classes.js" */

const CREDIT = "The sample’s words are from the Free Spoken Digit Dataset, under CC BY-SA 4.0.";
const [WAIT, TAKE, ROOM] = [0.6, 2, 6]; // seconds: for the click to die away, and to record

/**
 * @param {HTMLElement} root
 * @param {AbortSignal} signal
 */
export async function mount(root, signal) {
  const microphone = new Microphone(signal);
  const cue = h("p", { class: "cue", role: "status", "aria-label": "Countdown" });
  /** @type {AudioBufferSourceNode | undefined} */
  let playing;
  signal.addEventListener("abort", () => playing?.stop());

  /** @type {(id: string, gone: AbortSignal) => import("../views/classes.js").Controls} */
  const controls = (id, gone) => {
    let name = "";
    async function record() {
      const isRoom = name.toLowerCase() === "background";
      await microphone.start();
      try {
        setText(cue, "Ready…");
        await microphone.next(WAIT);
        setText(cue, isRoom ? "Let it hear the room" : `${name}, now!`);
        const samples = await microphone.next(isRoom ? ROOM : TAKE);
        if (!samples || gone.aborted) return;
        const file = new File([packed(samples)], "take");
        await classes.change("sound/add", { to: id, file, rate: microphone.rate });
      } finally {
        setText(cue, "");
      }
    }
    const recording = button("Record", () => whileBusy(cue, record), { icon: "plus" });
    const opening = fileButton("File", TYPES, (file) => classes.open(file, id));
    return {
      adder: h("div", { class: "row" }, recording, opening),
      show(/** @type {Class} */ each) {
        name = each.name;
      },
    };
  };
  /** @param {{picture: import("../views/types.js").Pictures, key: string}} take */
  const thumbnail = ({ picture, key }) => {
    const onclick = async () => {
      playing?.stop();
      playing = await play(key);
    };
    return h("button", { type: "button", title: "Play it", onclick }, pictureCanvas(picture));
  };
  /** @type {Classes} */
  const classes = new Classes(
    { page: "sound", enough: 5, credit: CREDIT, thumbnail, controls },
    signal,
  );
  classes.open = async (file, to = "") =>
    classes.change("classes/open_file", { file: await forLab(file), to });
  const network = learning(classes, (workspace) => {
    const answer = answerCard(workspace, grounds(workspace));
    return workbench(workspace, tryingCard(workspace, microphone), answer);
  });

  const sample = async () => classes.change("classes/open_sample", { file: await forLab() });
  const buttons = h(
    "div",
    { class: "row" },
    button("Try the sample", sample),
    fileButton("Open a zip", ".zip", classes.open),
    button("Save sounds", () => download("sound/save", { classes: "sound" }), { icon: "download" }),
    button("Start again", () => classes.change("classes/clear"), { icon: "trash" }),
  );
  const takes = h(
    "section",
    { class: "card", "aria-label": "Takes" },
    h("div", { class: "row spread" }, h("h2", {}, "Takes"), buttons),
    classes.element,
    h("div", { class: "row" }, network.learn, classes.another, classes.notes),
  );
  const listening = h(
    "section",
    { class: "card microphone", "aria-label": "Microphone" },
    h("div", { class: "toolbar" }, h("h2", {}, "Microphone"), listenButton(microphone, signal)),
    liveSpectrogram(microphone, signal),
    h("p", { class: "hint" }, "Press Record, and make the sound once. Press a take to hear it."),
    h("p", { class: "hint" }, "Sound never leaves this device."),
    cue,
  );
  const top = h(
    "div",
    { class: "with-sidebar" },
    listening,
    acceptDrops(takes, classes.open, true),
  );
  fill(root, h("div", { class: "stack sound" }, top, network.element));
  await classes.refresh();
}
