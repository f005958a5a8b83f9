/** The selected neuron: what it looks for, its arithmetic, and the network without it. */

import { button, field } from "../../shell/controls.js";
import { fill, h, refill, setText } from "../../shell/dom.js";
import { icon } from "../../shell/icons.js";
import { captioned } from "../pictures.js";
import { inWords, metricName, neuronName, scoreText, whole } from "../words.js";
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
  /** @type {Portrait | null} */
  let portrait = null;

  /**
   * Ask about the neuron, and drop the answer if another has been selected meanwhile.
   * @param {string} route
   * @param {HTMLElement[]} parts which will show it
   */
  async function ask(route, parts) {
    const { selected } = bench;
    const answer = await bench.ask(route, { layer: selected[0], number: selected[1] });
    if (selected !== bench.selected) return null;
    for (const part of parts) part.ariaBusy = null;
    return answer;
  }

  /** @type {unknown} */
  let shown = null;
  const markStale = () => {
    if (shown !== bench.selected)
      for (const part of [sums, pictures, favourites]) part.ariaBusy = "true";
    shown = bench.selected;
  };
  bench.watch(["state", "select"], markStale, signal);

  const showPictures = () => fill(pictures, ...picturesOf(bench, portrait));
  const showTitle = () =>
    setText(title, neuronName(bench.state.diagram, placeOf(bench), bench.selected[1]));
  bench.watch(["state", "select"], showTitle, signal);
  bench.watch(["state", "select"], showPictures, signal);
  bench.follow(["look", "select"], signal, async () => {
    const worked = await ask("sums", [sums]);
    if (!worked) return;
    fill(sums, ...arithmetic(worked));
    if (bench.state.look.activity.maps[placeOf(bench)]) showPictures();
  });
  bench.follow(["state", "select"], signal, async () => {
    const found = /** @type {Portrait | null} */ (await ask("portrait", [pictures, favourites]));
    if (!found) return;
    portrait = found;
    const { noun, examples } = bench.state;
    const among = found.searched < examples ? `, among ${whole(found.searched)}` : "";
    setText(lead, found.favourites ? `The ${noun} that excite it most${among}` : "");
    showGallery(favourites, bench, found.favourites);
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
    isDrawn && planes && captioned(planes, number, "Its output map"),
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
    const [was, is] = [state.look.answerAllOn, state.look.answer].map((each) =>
      inWords(state, each),
    );
    const answer = was === is ? `stays ${is}` : `goes from ${was} to ${is}`;
    setText(text, `With ${state.off.length} switched off, the answer ${answer}.${change}`);
  };
  bench.watch(["look", "select"], show, signal);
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
