/** The recording that the network is looking at, and the features that it becomes. */

import { download } from "../../shell/api.js";
import { button } from "../../shell/controls.js";
import { h, setText } from "../../shell/dom.js";
import { staleNotice } from "../../views/training.js";
import { Trace } from "./drawing.js";

/** @import { Workspace } from "../../views/workspace.js" */
/** @import { Sensor } from "./sensor.js" */

const LIVE_MS = 200;
const FULL_BAR = 4; // in the network's units

/**
 * @param {Workspace} workspace
 * @param {() => Sensor | null} sensor
 */
export function tryingCard(workspace, sensor) {
  const { length } = workspace.state.details;
  const trace = new Trace("The recording that the network is looking at");
  const live = h("input", { type: "checkbox", checked: true });
  const liveLabel = h("label", { class: "row" }, live, "Live");
  const isLive = () => live.checked && sensor() !== null;

  const follow = setInterval(() => {
    liveLabel.hidden = sensor() === null;
    const readings = sensor()?.readings.slice(-length) ?? [];
    if (!isLive() || readings.length < length || document.hidden) return;
    trace.show(readings);
    return workspace.tryInput("recording", { readings }).catch((error) => {
      live.checked = false;
      throw error;
    });
  }, LIVE_MS);
  workspace.signal.addEventListener("abort", () => clearInterval(follow));
  liveLabel.hidden = sensor() === null;

  /** @type {number | null} */
  let shown = null;
  workspace.watch(["look"], async () => {
    const [before, { row }] = [shown, workspace.state.look];
    shown = row;
    if (row === null || row === before) return;
    if (workspace.tried === "example") live.checked = false; // or it would be gone at once
    const readings = await workspace.ask("gestures/example", { row });
    if (row === shown) trace.show(readings);
  });

  const example = button("Example", () => workspace.tryInput("example", {}), { icon: "shuffle" });
  const hex = button(
    "Get the .hex",
    async () => {
      await download("gestures/board", { workspace: workspace.name });
      setText(advice, "Copy gestures.hex to the MICROBIT drive. It suits a V1 and a V2.");
    },
    { icon: "download" },
  );
  const unfinished = h(
    "p",
    { class: "hint" },
    "A board needs a network that has finished training.",
  );
  const advice = h("p", { class: "hint", role: "status" });
  workspace.watch(["state"], () => {
    const { status, stale } = workspace.state;
    hex.disabled = stale || status !== "finished";
    hex.classList.toggle("primary", !hex.disabled);
    if (hex.disabled) setText(advice, "");
    unfinished.hidden = stale || !hex.disabled;
  });
  return h(
    "section",
    { class: "card trying", "aria-label": "Input" },
    h("div", { class: "toolbar" }, h("h2", {}, "Try it"), liveLabel, example),
    trace.element,
    features(workspace),
    hex,
    staleNotice(workspace),
    unfinished,
    advice,
  );
}

/** @param {Workspace} workspace */
function features(workspace) {
  const rows = workspace.state.form.map(({ name }) => ({ name, bar: h("i"), value: h("span") }));
  workspace.watch(["look"], () => {
    const { activity, values } = workspace.state.look;
    for (const [i, { bar, value }] of rows.entries()) {
      const input = activity.values[0][i];
      bar.className = input < 0 ? "negative" : "positive";
      bar.style.scale = `${Math.max(-1, Math.min(input / FULL_BAR, 1))} 1`;
      setText(value, Number(values[i]).toFixed(2));
    }
  });
  const cells = rows.flatMap(({ name, bar, value }) => [
    h("span", { title: name }, name),
    bar,
    value,
  ]);
  const title = "The features. A bar shows how far each is from the usual.";
  const attributes = { role: "group", "aria-label": "Features", title, tabindex: 0 };
  return h("div", { class: "credits features", ...attributes }, ...cells);
}
