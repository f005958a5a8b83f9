/** The learner's XOR on five virtual micro:bits. */

import { call, download } from "../../../shell/api.js";
import { button } from "../../../shell/controls.js";
import { h } from "../../../shell/dom.js";
import { arrived, recall } from "../../../shell/memory.js";
import { keepRunning } from "../../microbit/running.js";
import { Table } from "../../microbit/table.js";
import { word } from "../text.js";
import { OWN_XOR } from "./wire.js";

/** @import { Layout, Look, Moment } from "../../microbit/types.js" */
/** @import { Wiring } from "../course.js" */
/** @import { Activity } from "../step.js" */

/**
 * @param {{wiring: Wiring}} settings
 * @param {AbortSignal} signal
 * @returns {Promise<Activity>}
 */
export async function start(settings, signal) {
  await arrived;
  const own = recall(OWN_XOR, null);
  const network = await call("learn/wire", { wiring: own ?? settings.wiring });
  const kit = { network, mode: "neurons" };
  /** @type {Layout} */
  const layout = await call("microbit/set_up", kit);
  const boards = new Table(layout, signal);
  const seen = new Set();
  /** @type {Look[]} the inputs first, and the output last */
  let looks = [];
  const watcher = {
    show(/** @type {Moment} */ moment) {
      looks = layout.layers.flat().map(({ name }) => moment.boards[name]);
      const inputs = looks[0].text + looks[1].text;
      if (/^[01]{2}$/.test(inputs)) seen.add(inputs);
    },
  };
  keepRunning({ loss: 0, speed: "1" }, signal, [boards, watcher]);

  const save = button(word("real_boards"), () => download("microbit/save", kit), {
    icon: "download",
  });
  const whose = h("p", { class: "hint" }, word(own ? "own_boards" : "other_boards"));
  return {
    element: h(
      "div",
      { class: "card stage boards microbit-page" },
      boards.element,
      h("div", { class: "row spread" }, whose, save),
    ),
    read: () => ({
      output: looks.at(-1)?.text ?? "",
      seen: seen.size,
      unplugged: looks.slice(2, -1).filter(({ plugged }) => !plugged).length,
      waiting: looks.filter(({ text }) => /^\?./.test(text)).length,
    }),
  };
}
