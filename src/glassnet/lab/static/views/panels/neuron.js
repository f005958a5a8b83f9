/** The selected neuron: what it looks for, its arithmetic, and the network without it. */

import { button, field } from "../../shell/controls.js";
import { fill, h, refill, setText } from "../../shell/dom.js";
import { icon } from "../../shell/icons.js";
import { captioned } from "../pictures.js";
import { inWords, metricName, neuronName, scoreText, whole } from "../words.js";
import { arithmetic } from "./arithmetic.js";
import { showGallery } from "./gallery.js";

/** @import { Workspace } from "../workspace.js" */
/** @import { Examples, Pictures } from "../types.js" */
/** @typedef {{pictures: Pictures[], favourites: Examples | null, searched: number}} Portrait */

/**
 * @param {Workspace} workspace
 * @param {AbortSignal} signal
 */
export function neuronPanel(workspace, signal) {
  const [title, sums] = [h("h2"), h("div", { class: "stack arithmetic" })];
  const [pictures, favourites, lead] = [h("div", { class: "portraits" }), h("div"), h("h3")];
  /** @type {Portrait | null} */
  let portrait = null;

  /**
   * Ask about the neuron, and drop the answer if another has been selected meanwhile.
   * @param {string} route
   * @param {HTMLElement[]} parts which will show it
   */
  async function ask(route, parts) {
    const { selected } = workspace;
    const answer = await workspace.ask(`looking/${route}`, { neuron: selected });
    if (selected !== workspace.selected) return null;
    for (const part of parts) part.ariaBusy = null;
    return answer;
  }

  /** @type {unknown} */
  let shown = null;
  const markStale = () => {
    if (shown !== workspace.selected)
      for (const part of [sums, pictures, favourites]) part.ariaBusy = "true";
    shown = workspace.selected;
  };
  workspace.watch(["state", "select"], markStale, signal);

  const showPictures = () => fill(pictures, ...picturesOf(workspace, portrait));
  const showTitle = () =>
    setText(title, neuronName(workspace.state.diagram, placeOf(workspace), workspace.selected[1]));
  workspace.watch(["state", "select"], showTitle, signal);
  workspace.watch(["state", "select"], showPictures, signal);
  workspace.follow(["look", "select"], signal, async () => {
    const worked = await ask("sums", [sums]);
    if (!worked) return;
    fill(sums, ...arithmetic(worked));
    if (workspace.state.look.activity.maps[placeOf(workspace)]) showPictures();
  });
  workspace.follow(["state", "select"], signal, async () => {
    const found = /** @type {Portrait | null} */ (await ask("portrait", [pictures, favourites]));
    if (!found) return;
    portrait = found;
    const { noun, examples } = workspace.state;
    const among = found.searched < examples ? `, among ${whole(found.searched)}` : "";
    setText(lead, found.favourites ? `The ${noun} that excite it most${among}` : "");
    showGallery(favourites, workspace, found.favourites);
    showPictures();
  });

  const [power, effect] = powerSwitch(workspace, signal);
  const heading = h("div", { class: "toolbar" }, title, power);
  const own = h("h3", {}, "Its arithmetic for this input");
  return [heading, byNumber(workspace, signal), effect, pictures, own, sums, lead, favourites];
}

/** @param {Workspace} workspace */
function placeOf({ state, selected }) {
  return state.diagram.columns.findIndex(({ layer }) => layer === selected[0]);
}

/**
 * @param {Workspace} workspace
 * @param {Portrait | null} portrait
 */
function picturesOf(workspace, portrait) {
  const [place, number] = [placeOf(workspace), workspace.selected[1]];
  const { kind, tiles, planes, shown } = workspace.state.diagram.columns[place];
  const maps = workspace.state.look.activity.maps[place];
  const [weights, preferred] = portrait?.pictures ?? [];
  const isDrawn = number < shown;
  const own =
    isDrawn && tiles && captioned(tiles, number, kind === "filters" ? "Filter" : "Weights");
  return [
    isDrawn && planes && captioned(planes, number, "Its output map"),
    own || (weights && captioned(weights, 0, "Weights, traced to the pixels")),
    isDrawn && maps && captioned(maps, number, "Feature map"),
    preferred && captioned(preferred, 0, "Preferred input"),
  ];
}

/**
 * @param {Workspace} workspace
 * @param {AbortSignal} signal
 */
function powerSwitch(workspace, signal) {
  const others = () =>
    workspace.state.off.filter((neuron) => `${neuron}` !== `${workspace.selected}`);
  const isOff = () => others().length < workspace.state.off.length;
  const power = button("", () =>
    workspace.act("looking/switch_off", {
      neurons: isOff() ? others() : [...others(), workspace.selected],
    }),
  );
  const text = h("span");
  const allOn = () => workspace.act("looking/switch_off", { neurons: [] });
  const restore = h("button", { type: "button", class: "link", onclick: allOn }, "All on");
  const effect = h("p", { class: "notice", role: "status" }, text, " ", restore);

  const show = () => {
    const { state } = workspace;
    const label = isOff() ? "Switch on" : "Switch off";
    refill(power, label, () => [icon("power"), label]);
    power.hidden = state.diagram.columns[placeOf(workspace)].kind === "sums";
    effect.hidden = !state.off.length;
    const [before, after] = [state.scoreAllOn, state.score].map((score) => scoreText(state, score));
    const isScored = state.score !== null && state.scoreAllOn !== null;
    const unscored = state.scoring ? " Scoring…" : "";
    const change = isScored
      ? ` The ${metricName(state)} goes from ${before} to ${after}.`
      : unscored;
    const [was, is] = [state.look.answerAllOn, state.look.answer].map((each) =>
      inWords(state, each),
    );
    const answer = was === is ? `stays ${is}` : `goes from ${was} to ${is}`;
    setText(text, `With ${state.off.length} switched off, the answer ${answer}.${change}`);
  };
  workspace.watch(["look", "select"], show, signal);
  return [power, effect];
}

/**
 * The way to the neurons of a layer that has too many to draw.
 * @param {Workspace} workspace
 * @param {AbortSignal} signal
 */
function byNumber(workspace, signal) {
  const input = h("input", { type: "number", min: 1, required: true });
  input.addEventListener("change", () => {
    if (input.reportValidity()) workspace.select([workspace.selected[0], input.valueAsNumber - 1]);
  });
  const element = field("Not all of this layer is drawn. Go to number", input);
  const show = () => {
    const { size, shown } = workspace.state.diagram.columns[placeOf(workspace)];
    element.hidden = size === shown;
    input.max = `${size}`;
  };
  workspace.watch(["state", "select"], show, signal);
  return element;
}
