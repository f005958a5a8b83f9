/** The selected neuron: what it looks for, its arithmetic, and the network without it. */

import { button, field } from "../../shell/controls.js";
import { fill, h, refill, setText } from "../../shell/dom.js";
import { icon } from "../../shell/icons.js";
import { captioned } from "../pictures.js";
import { metricName, neuronName, scoreText, whole } from "../words.js";
import { arithmetic } from "./arithmetic.js";
import { showGallery } from "./gallery.js";

/** @import { Bench } from "../bench.js" */
/** @import { Examples, Pictures } from "../types.js" */
/** @typedef {{pictures: Pictures[], favourites: Examples | null, searched: number}} Portrait */

/**
 * @param {Bench} bench
 * @param {AbortSignal} signal
 */
export function neuronPanel(bench, signal) {
  const [title, sums] = [h("h2"), h("div", { class: "stack arithmetic" })];
  const [pictures, favourites, lead] = [h("div", { class: "portraits" }), h("div"), h("h3")];
  const query = () => ({ layer: bench.selected[0], number: bench.selected[1] });
  /** @type {Portrait | null} */
  let portrait = null;

  const showPictures = () => fill(pictures, ...picturesOf(bench, portrait));
  const showTitle = () =>
    setText(title, neuronName(bench.state.diagram, placeOf(bench), bench.selected[1]));
  bench.watch(["state", "select"], showTitle, signal);
  bench.watch(["look", "select"], showPictures, signal);
  bench.follow(["look", "select"], signal, async () => {
    fill(sums, ...arithmetic(await bench.ask("sums", query())));
  });
  bench.follow(["state", "select"], signal, async () => {
    portrait = /** @type {Portrait} */ (await bench.ask("portrait", query()));
    const { noun, examples } = bench.state;
    const among = portrait.searched < examples ? `, among ${whole(portrait.searched)}` : "";
    setText(lead, portrait.favourites ? `The ${noun} that excite it most${among}` : "");
    showGallery(favourites, bench, portrait.favourites);
    showPictures();
  });

  const [power, effect] = powerSwitch(bench, signal);
  const heading = h("div", { class: "toolbar" }, title, power);
  const own = h("h3", {}, "Its arithmetic for this input");
  return [heading, byNumber(bench, signal), effect, pictures, own, sums, lead, favourites];
}

/** @param {Bench} bench */
function placeOf({ state, selected }) {
  return state.diagram.columns.findIndex(({ layer }) => layer === selected[0]);
}

/**
 * @param {Bench} bench
 * @param {Portrait | null} portrait
 */
function picturesOf(bench, portrait) {
  const [place, number] = [placeOf(bench), bench.selected[1]];
  const { kind, tiles, planes, shown } = bench.state.diagram.columns[place];
  const maps = bench.state.look.activity.maps[place];
  const [weights, preferred] = portrait?.pictures ?? [];
  const isDrawn = number < shown;
  const own =
    isDrawn && tiles && captioned(tiles, number, kind === "filters" ? "Filter" : "Weights");
  return [
    isDrawn && planes && captioned(planes, number, "Its output at each point"),
    own || (weights && captioned(weights, 0, "Weights, traced to the pixels")),
    isDrawn && maps && captioned(maps, number, "Feature map"),
    preferred && captioned(preferred, 0, "Preferred input"),
  ];
}

/**
 * @param {Bench} bench
 * @param {AbortSignal} signal
 */
function powerSwitch(bench, signal) {
  const others = () => bench.state.off.filter((neuron) => `${neuron}` !== `${bench.selected}`);
  const isOff = () => others().length < bench.state.off.length;
  const power = button("", () =>
    bench.act("off", { neurons: isOff() ? others() : [...others(), bench.selected] }),
  );
  const text = h("span");
  const allOn = () => bench.act("off", { neurons: [] });
  const restore = h("button", { type: "button", class: "link", onclick: allOn }, "All on");
  const effect = h("p", { class: "notice", role: "status" }, text, " ", restore);

  const show = () => {
    const { state } = bench;
    const label = isOff() ? "Switch on" : "Switch off";
    refill(power, label, () => [icon("power"), label]);
    effect.hidden = !state.off.length;
    const [before, after] = [state.scoreAllOn, state.score].map((score) => scoreText(state, score));
    const change = state.examples
      ? ` The ${metricName(state)} goes from ${before} to ${after}.`
      : "";
    setText(text, `${state.off.length} switched off.${change}`);
  };
  bench.watch(["state", "select"], show, signal);
  return [power, effect];
}

/**
 * The way to the neurons of a layer that has too many to draw.
 * @param {Bench} bench
 * @param {AbortSignal} signal
 */
function byNumber(bench, signal) {
  const input = h("input", { type: "number", min: 1, required: true });
  input.addEventListener("change", () => {
    if (input.reportValidity()) bench.select([bench.selected[0], input.valueAsNumber - 1]);
  });
  const element = field("Not all of this layer is drawn. Go to number", input);
  const show = () => {
    const { size, shown } = bench.state.diagram.columns[placeOf(bench)];
    element.hidden = size === shown;
    input.max = `${size}`;
  };
  bench.watch(["state", "select"], show, signal);
  return element;
}
