/** The Gestures page: record movements, learn them, and carry the network onto a micro:bit. */

import { download } from "../shell/api.js";
import { acceptDrops, button, fileButton } from "../shell/controls.js";
import { fill, h } from "../shell/dom.js";
import { showError } from "../shell/errors.js";
import { answerCard } from "../views/answer.js";
import { Classes } from "../views/classes.js";
import { learning } from "../views/learning.js";
import { workbench } from "../views/workbench.js";
import { axesKey, Trace } from "./gestures/drawing.js";
import { recorder } from "./gestures/recorder.js";
import { RATE } from "./gestures/sensor.js";
import { microbit, ownSensor } from "./gestures/sources.js";
import { tryingCard } from "./gestures/trying.js";

/** @import { Sensor } from "./gestures/sensor.js" */

const CREDIT =
  "The sample is from micro:bit CreateAI: © Micro:bit Educational Foundation, MIT licence.";

/** @type {Sensor | null} It stays connected through an undo, and a look at another page. */
let connected = null;

/**
 * @param {HTMLElement} root
 * @param {AbortSignal} signal
 * @param {typeof workbench} layOut the network with its cards. A lesson shows less of it
 */
export async function mount(root, signal, layOut = workbench) {
  const cue = h("p", { class: "cue", role: "status", "aria-label": "Countdown" });
  const sensor = () => {
    if (connected) return connected;
    throw new Error("Connect a micro:bit or this device's sensor first. Or try the sample.");
  };
  /** @type {Classes} */
  const classes = new Classes(
    {
      page: "gestures",
      enough: 3,
      credit: CREDIT,
      thumbnail: (readings) => new Trace("Its readings", readings).element,
      controls: (id, gone) => recorder({ classes, sensor, cue }, id, gone),
    },
    signal,
  );
  const network = learning(classes, (workspace) => {
    const trying = tryingCard(workspace, () => connected);
    return layOut(workspace, trying, answerCard(workspace));
  });

  const save = () => download("gestures/save", { classes: "gestures" });
  const buttons = h(
    "div",
    { class: "row" },
    button("Try the sample", () => classes.change("classes/open_sample")),
    fileButton("Open a file", ".json,.hex,.zip,.csv,.npz", classes.open),
    button("Save recordings", save, { icon: "download" }),
    button("Start again", () => classes.change("classes/clear"), { icon: "trash" }),
  );
  const recordings = h(
    "section",
    { class: "card", "aria-label": "Recordings" },
    h("div", { class: "row spread" }, h("h2", {}, "Recordings"), buttons),
    classes.element,
    h("div", { class: "row" }, network.learn, classes.another, classes.notes),
  );
  const top = [sensorCard(cue, signal), acceptDrops(recordings, classes.open, true)];
  const parts = [h("div", { class: "with-sidebar" }, ...top), network.element];
  fill(root, h("div", { class: "stack gestures" }, ...parts));
  await classes.refresh();
  return classes;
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
