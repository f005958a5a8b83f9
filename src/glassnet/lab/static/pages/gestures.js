/** The Gestures page: record movements, learn them, and carry the network onto a micro:bit. */

import { call, download } from "../shell/api.js";
import { acceptDrops, button, fileButton } from "../shell/controls.js";
import { fill, h, setText } from "../shell/dom.js";
import { showError } from "../shell/errors.js";
import { visits } from "../shell/visits.js";
import { answerCard } from "../views/answer.js";
import { workbench } from "../views/workbench.js";
import { Workspace } from "../views/workspace.js";
import { axesKey, Trace } from "./gestures/drawing.js";
import { RATE } from "./gestures/sensor.js";
import { microbit, ownSensor } from "./gestures/sources.js";
import { Studio } from "./gestures/studio.js";
import { tryingCard } from "./gestures/trying.js";

/** @import { Message } from "../shell/api.js" */
/** @import { Sensor } from "./gestures/sensor.js" */
/** @import { Summary } from "./gestures/studio.js" */

const SAMPLE_NOTICE =
  "The sample is from micro:bit CreateAI: © Micro:bit Educational Foundation, MIT licence.";
const STALE = "The recordings have changed since the network below learned them.";

/** @type {Sensor | null} It stays connected through an undo, and a look at another page. */
let connected = null;

/**
 * @param {HTMLElement} root
 * @param {AbortSignal} signal
 * @param {typeof workbench} layOut the network with its cards. A lesson shows less of it
 */
export async function mount(root, signal, layOut = workbench) {
  const nextVisit = visits(signal);
  const [notes, network] = [h("p", { class: "hint", role: "status" }), h("div")];
  const studio = new Studio(change, () => {
    if (connected) return connected;
    throw new Error("Connect a micro:bit or this device's sensor first. Or try the sample.");
  });

  /**
   * @param {string} route
   * @param {Message} [message]
   */
  async function change(route, message) {
    /** @type {Summary} */
    const summary = await call(`gestures/${route}`, message);
    if (signal.aborted) return;
    studio.show(summary);
    const isStale = summary.workspace && !summary.isLearned;
    const said = [...summary.notes, summary.isSample && SAMPLE_NOTICE, isStale && STALE];
    setText(notes, said.filter(Boolean).join(" "));
    if (!summary.workspace || route === "summary" || route === "learn") await showNetwork(summary);
  }

  /** @param {Summary} summary */
  async function showNetwork({ workspace: name, learnedLength }) {
    const visit = nextVisit();
    if (!name) return fill(network);
    const workspace = new Workspace(await call("start/enter", { name }), visit);
    if (visit.aborted) return;
    const trying = tryingCard(workspace, () => connected, learnedLength);
    fill(network, layOut(workspace, trying, answerCard(workspace)));
  }

  async function learn() {
    await change("learn");
    network.scrollIntoView({ block: "end" });
  }

  const open = (/** @type {File} */ file) => change("open_file", { file });
  const recordings = h(
    "section",
    { class: "card", "aria-label": "Recordings" },
    h(
      "div",
      { class: "row spread" },
      h("h2", {}, "Recordings"),
      h(
        "div",
        { class: "row" },
        button("Try the sample", () => change("open_sample")),
        fileButton("Open a file", ".json,.hex,.zip,.csv,.npz", open),
        button("Save recordings", () => download("gestures/save"), { icon: "download" }),
        button("Start again", () => change("clear"), { icon: "trash" }),
      ),
    ),
    studio.element,
    h(
      "div",
      { class: "row" },
      button("Learn from these", learn, { icon: "play", primary: true }),
      button("Another gesture", () => change("add_gesture"), { icon: "plus" }),
      notes,
    ),
  );
  const top = h(
    "div",
    { class: "with-sidebar" },
    sensorCard(studio.cue, signal),
    acceptDrops(recordings, open),
  );
  fill(root, h("div", { class: "stack gestures" }, top, network));
  await change("summary");
}

/**
 * @param {HTMLElement} cue
 * @param {AbortSignal} signal
 */
function sensorCard(cue, signal) {
  const [trace, controls] = [
    new Trace("The sensor's latest readings"),
    h("div", { class: "stack" }),
  ];
  const connect = (/** @type {() => Promise<Sensor | null>} */ source) => async () => {
    const sensor = await source();
    connected?.end();
    connected = sensor;
    sensor?.addEventListener("end", () => {
      connected = null;
      if (sensor.ended) showError(sensor.ended);
    });
    refresh();
  };

  function refresh() {
    const sensor = connected;
    trace.show([]);
    if (!sensor) {
      fill(
        controls,
        button("Connect a micro:bit", connect(microbit)),
        button("Use this device's sensor", connect(ownSensor)),
        h("p", { class: "hint" }, "Before you connect a micro:bit, copy logger.hex to its drive."),
        button("Get logger.hex", () => download("gestures/logger"), { icon: "download" }),
      );
      return;
    }
    const draw = () => trace.show(sensor.readings.slice(-3 * RATE));
    sensor.addEventListener("reading", draw, { signal });
    sensor.addEventListener("end", refresh, { signal });
    const advice = `${sensor.name} is connected. Press Record, and move on “Go!”.`;
    fill(
      controls,
      h("p", { class: "hint" }, advice),
      button("Disconnect", () => sensor.end()),
    );
  }
  refresh();
  return h(
    "section",
    { class: "card sensor", "aria-label": "Sensor" },
    h("h2", {}, "Sensor"),
    trace.element,
    axesKey(),
    controls,
    cue,
  );
}
