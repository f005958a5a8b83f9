/** The sound that the network is listening to, and which part of it gave the answer. */

import { acceptDrops, button, fileButton } from "../../shell/controls.js";
import { fill, h, setText } from "../../shell/dom.js";
import { pictureCanvas } from "../../views/pictures.js";
import { decoded, packed, RATE, TYPES } from "./files.js";
import { liveSpectrogram } from "./spectrogram.js";

/** @import { Workspace } from "../../views/workspace.js" */
/** @import { Microphone } from "./microphone.js" */

const LIVE_MS = 300;
const HEARD_SECONDS = 3; // for so long after a sound, its answer stays

/**
 * @param {Workspace} workspace
 * @param {Microphone} microphone
 */
export function tryingCard(workspace, microphone) {
  const { signal } = workspace;
  /** @type {(samples: Int16Array<ArrayBuffer>, rate: number, is_live: boolean) => Promise<unknown>} */
  const send = (samples, rate, is_live) =>
    workspace.tryInput("sound/listen", { file: new File([samples], "sound"), rate, is_live });
  const follow = setInterval(() => {
    const samples = microphone.latest(HEARD_SECONDS);
    if (!samples || document.hidden || workspace.isTraining) return;
    return send(packed(samples), microphone.rate, true).catch((error) => {
      microphone.stop();
      throw error;
    });
  }, LIVE_MS);
  signal.addEventListener("abort", () => clearInterval(follow));

  // Each stops the microphone, or the answer would be gone at once.
  const take = async (/** @type {File} */ file) => {
    microphone.stop();
    await send(await decoded(await file.arrayBuffer(), file.name), RATE, false);
  };
  const example = () => {
    microphone.stop();
    return workspace.tryInput("example", {});
  };
  const card = h(
    "section",
    { class: "card", "aria-label": "Input" },
    h("div", { class: "toolbar" }, h("h2", {}, "Try it"), listenButton(microphone, signal)),
    liveSpectrogram(microphone, signal),
    h(
      "div",
      { class: "pair" },
      button("Example", example, { icon: "shuffle" }),
      fileButton("A file", TYPES, take),
    ),
  );
  return acceptDrops(card, take);
}

/**
 * @param {Microphone} microphone
 * @param {AbortSignal} signal
 */
export function listenButton(microphone, signal) {
  const element = button("", () => (microphone.on ? microphone.stop() : microphone.start()));
  const show = () => setText(element, microphone.on ? "Stop listening" : "Listen");
  microphone.addEventListener("change", show, { signal });
  show();
  return element;
}

/** @param {Workspace} workspace */
export function grounds(workspace) {
  const body = h("div", { class: "heard" });
  workspace.follow(["look"], workspace.signal, async () => {
    const found = await workspace.ask("sound/why");
    const label = "The parts of the sound that argue for and against the answer";
    fill(
      body,
      ...(found ? [pictureCanvas(found.picture), pictureCanvas(found.heat, 0, label)] : []),
    );
  });
  const [yes, no] = [
    h("b", { class: "positive" }, "For"),
    h("b", { class: "negative" }, "against"),
  ];
  return h(
    "div",
    { class: "stack evidence" },
    h("span", {}, yes, " and ", no, " it"),
    body,
    h("p", { class: "hint" }, "Time runs to the right, and high notes are at the top."),
  );
}
