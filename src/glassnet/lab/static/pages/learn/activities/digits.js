/** A digit that the learner draws, on its way through the network of strokes and parts. */

import { call } from "../../../shell/api.js";
import { button, card, stat } from "../../../shell/controls.js";
import { fill, h, setText } from "../../../shell/dom.js";
import { levelsOf } from "../../../views/network/glow.js";
import { Pad } from "../../../views/pad.js";
import { pictureCanvas } from "../../../views/pictures.js";
import { enter } from "../pieces.js";
import { numeral, word } from "../text.js";

/** @import { Drawing } from "../../../views/pad.js" */
/** @import { Look, Pictures } from "../../../views/types.js" */
/** @import { Workspace } from "../../../views/workspace.js" */
/** @import { Activity } from "../step.js" */

const CLOSE_UP = 7; // pixels a side
const FIRING = 0.5;
const RUBBED = 0.97; // less than this part of the ink is left
const COMPARED = 16; // neurons of each network

/** @type {Drawing | null} it stays on the pad from one step to the next */
let kept = null;

/**
 * @param {{show: "pixels" | "strokes" | "parts" | "ordinary", example: number | null}} settings
 * @param {AbortSignal} signal
 * @returns {Promise<Activity>}
 */
export async function start({ show, example }, signal) {
  const names = show === "ordinary" ? ["parts", "ordinary"] : ["parts"];
  const workspaces = await Promise.all(names.map((name) => enter(name, signal)));
  const [workspace] = workspaces;
  let [ink, mostInk] = [0, 0];
  /** @type {Drawing} as it was before any of it was rubbed out */
  let whole;
  /** @type {Promise<unknown>} */
  let sent = Promise.resolve();

  /** @param {Drawing} drawing */
  function send(drawing) {
    ink = [...atob(drawing.ink)].filter((level) => level > "\x7f").length;
    kept = ink ? drawing : null;
    mostInk = ink && Math.max(ink, mostInk);
    if (ink === mostInk) whole = drawing;
    sent = Promise.all(workspaces.map((each) => each.tryInput("drawing", { drawing })));
    return sent;
  }
  const pad = new Pad(send);
  if (kept) {
    const { side, ink: data } = kept;
    pad.load({ count: 1, height: side, width: side, channels: 1, signed: false, data });
  }
  await send(pad.drawing);

  function useExample() {
    sent = call("learn/example", { digit: example }).then((picture) => {
      pad.load(picture);
      mostInk = 0;
      return send(pad.drawing);
    });
    return sent;
  }
  const offer = example !== null && button(word("use_example", { digit: example }), useExample);
  const drawing = h("div", { class: "card" }, pad.element, pad.tools, offer);
  const views = { pixels, strokes, parts, ordinary: () => comparison(workspaces) };
  const side = h("div", { class: "stack" }, drawing, show !== "ordinary" && answerCard(workspace));
  return {
    element: h("div", { class: "drawing" }, side, views[show](workspace)),
    async read() {
      await sent;
      /** @type {Look} */
      const before = await workspace.ask("looking/try_drawing", { drawing: whole });
      await send(pad.drawing);
      const { answer, activity, parts: found } = workspace.state.look;
      const levels = Object.entries(found?.levels ?? {}).map(([part, level]) => [
        part.replaceAll(" ", "_"),
        hundredths(level),
      ]);
      return {
        ...Object.fromEntries(levels),
        answer,
        ordinary_answer: workspaces[1]?.state.look.answer ?? "",
        ink,
        strokes: firing(workspace).filter(Boolean).length,
        ...(activity.picture && largestHole(activity.picture)),
        rubbed: Number(ink > 0 && ink < RUBBED * mostInk),
        answer_before: before.answer,
        upper_loop_before: hundredths(before.parts?.levels["upper loop"] ?? 0),
      };
    },
  };
}

/** Rounded down, so that a hint never shows a level that would have passed. */
const hundredths = (/** @type {number} */ level) => Math.floor(100 * level) / 100;

/**
 * How many pixels the ink's largest ring encloses, and how high its middle is, from 0 to 1.
 * @param {Pictures} picture
 */
function largestHole({ data, width, height }) {
  const isFree = [...atob(data)].map((level) => level <= "\x7f");
  const regions = isFree.map((_, start) => {
    const region = isFree[start] ? [start] : [];
    isFree[start] = false;
    for (const at of region) {
      for (const next of [at - 1, at + 1, at - width, at + width].filter((each) => isFree[each])) {
        isFree[next] = false;
        region.push(next);
      }
    }
    return region;
  });
  const [hole] = regions.slice(1).sort((a, b) => b.length - a.length); // the first is the outside
  const middle = hole.reduce((sum, at) => sum + at / width, 0) / hole.length;
  return { ring: hole.length, ring_height: 1 - middle / height || 0 };
}

/** @param {Workspace} workspace */
function answerCard(workspace) {
  return h("div", { class: "card" }, answerOf(workspace));
}

/** @param {Workspace} workspace */
function answerOf(workspace) {
  const { element, value } = stat(word("it_says"));
  element.classList.add("says");
  workspace.watch(["look"], () => {
    const { blank, answer } = workspace.state.look;
    setText(value, blank ? "–" : answer);
  });
  return element;
}

/** @param {Workspace} workspace */
function pixels(workspace) {
  const [whole, numbers] = [h("div", { class: "framed" }), h("div", { class: "close-up" })];
  workspace.watch(["look"], () => {
    const { picture } = workspace.state.look.activity;
    if (!picture) return;
    const [bytes, corner] = [atob(picture.data), Math.floor((picture.width - CLOSE_UP) / 2)];
    const cells = Array.from({ length: CLOSE_UP ** 2 }, (_, i) => {
      const [row, column] = [corner + Math.floor(i / CLOSE_UP), corner + (i % CLOSE_UP)];
      const level = bytes.charCodeAt(row * picture.width + column);
      const cell = h("span", {}, numeral(Math.round(level / 25.5) / 10));
      cell.style.background = `rgb(${level} ${level} ${level})`;
      cell.style.color = level > 116 ? "#000" : "#fff";
      return cell;
    });
    fill(whole, pictureCanvas(picture, 0, word("pixels_key")));
    fill(numbers, ...cells);
  });
  return h(
    "div",
    { class: "halves" },
    card(word("pixels_key"), whole),
    card(word("close_up"), numbers),
  );
}

/** @param {Workspace} workspace */
function strokes(workspace) {
  const together = h("div");
  workspace.watch(["look"], () => {
    const { parts: found } = workspace.state.look;
    fill(together, found && pictureCanvas(found.strokes, 0, word("lit_strokes")));
  });
  const count = workspace.state.diagram.columns[1].shown;
  return h(
    "div",
    { class: "halves uneven" },
    card(word("all_strokes", { count }), weights(workspace, count, true)),
    card(word("lit_strokes"), together),
  );
}

/** @param {Workspace} workspace */
function parts(workspace) {
  const [together, sentence] = [h("div"), h("p", { class: "sentence", lang: "en" })];
  const [hidden, last] = workspace.state.diagram.columns.slice(2);
  const names = Array.from({ length: hidden.size }, (_, i) =>
    word(hidden.names[i]?.replaceAll(" ", "_") ?? "unnamed"),
  );
  const layers = [names, last.names].map((labels) =>
    labels.map((label) => h("li", {}, h("i"), label)),
  );
  workspace.watch(["look"], () => {
    const { activity, blank, parts: found } = workspace.state.look;
    fill(together, found && pictureCanvas(found.strokes, 0, word("lit_strokes")));
    for (const [layer, lamps] of layers.entries()) {
      for (const [i, lamp] of lamps.entries()) {
        const level = blank ? 0 : activity.values[2 + layer][i];
        lamp.style.setProperty("--level", `${level}`);
        lamp.classList.toggle("firing", level >= 0.5);
      }
    }
    setText(sentence, blank ? "" : (found?.sentence ?? ""));
  });
  const columns = [together, ...layers.map((lamps) => h("ul", { class: "lamps" }, ...lamps))];
  const stages = ["strokes", "parts", "answer"].map((name, i) =>
    h("div", {}, h("h2", {}, word(name)), columns[i]),
  );
  return h("div", { class: "card" }, h("div", { class: "flow" }, ...stages), sentence);
}

/** @param {Workspace[]} workspaces */
function comparison(workspaces) {
  const cards = ["parts_network", "ordinary_network"].map((name, i) =>
    card(
      word(name),
      h("p", { class: "hint" }, word("first_neurons", { count: COMPARED })),
      weights(workspaces[i], COMPARED, false),
      answerOf(workspaces[i]),
    ),
  );
  return h("div", { class: "halves" }, ...cards);
}

/**
 * The first layer's weights, as a picture for each neuron.
 * @param {Workspace} workspace
 * @param {number} count
 * @param {boolean} showsFiring
 */
function weights(workspace, count, showsFiring) {
  const element = h("div", { class: "tiles" });
  element.style.setProperty("--across", `${Math.ceil(Math.sqrt(count))}`);
  workspace.watch(["state"], () => {
    const { tiles } = workspace.state.diagram.columns[1];
    if (tiles) fill(element, ...Array.from({ length: count }, (_, i) => pictureCanvas(tiles, i)));
  });
  workspace.watch(["look"], () => {
    const lit = firing(workspace);
    for (const [i, tile] of [...element.children].entries())
      tile.classList.toggle("firing", showsFiring && lit[i]);
  });
  return element;
}

/**
 * Which of the first layer's neurons fire.
 * @param {Workspace} workspace
 */
function firing({ state: { diagram, look } }) {
  return levelsOf(diagram.columns[1], look.activity.values[1]).map((level) => level >= FIRING);
}
