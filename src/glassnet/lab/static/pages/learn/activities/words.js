/** One card of the Words page, on a network that is the lessons' own. */

import { call } from "../../../shell/api.js";
import { h } from "../../../shell/dom.js";
import { attentionCard } from "../../words/attention.js";
import { countingCard } from "../../words/counting.js";
import { Desk } from "../../words/desk.js";
import { guessingCard } from "../../words/guessing.js";
import { trainingCard } from "../../words/training.js";

/** @import { Head } from "../../words/desk.js" */
/** @import { Followers } from "../../words/counting.js" */
/** @import { Activity } from "../step.js" */

/**
 * @param {{show: "counting" | "training" | "guessing" | "attention" | "heads", text: string, start: string, fixed: boolean}} settings
 * @param {AbortSignal} signal
 * @returns {Promise<Activity>}
 */
export async function start({ show, text, start, fixed }, signal) {
  const workspace = `words/${text}/${show === "training" ? "lesson" : "ready"}`;
  const desk = new Desk(await call("words/state", { workspace }), signal);
  desk.isFixed = fixed;
  await desk.type(start);
  const cards = {
    counting: () => countingCard(desk),
    training: () => trainingCard(desk),
    guessing: () => guessingCard(desk, false),
    attention: () => attentionCard(desk, { hasSwitches: false }),
    heads: () => attentionCard(desk, { isWorked: false }),
  };
  return {
    element: h("div", { class: "words in-lesson" }, cards[show]()),
    async read() {
      await desk.guess();
      /** @type {Followers} */
      const { counts, strangers } = await desk.ask("followers", { text: desk.text });
      const finds = counts.reduce((sum, [, count]) => sum + count, 0);
      const counted = finds && counts[0][1] / finds;
      const chance = show === "counting" ? counted : (desk.look?.network.likeliest[0][1] ?? 0);
      const { status, loss, baseline } = desk.state;
      return {
        typed: [...desk.text].length,
        words: desk.text.match(/\p{L}[\p{L}'’]*/gu)?.length ?? 0,
        strangers: strangers.length,
        finds,
        chance: Math.round(100 * chance),
        trained: Number(status === "finished"),
        loss: loss ?? 0,
        counting_loss: baseline ?? 0,
        ...writing(desk),
        ...(await heads(desk)),
      };
    },
  };
}

/** @param {Desk} desk */
function writing({ goes, temperature, text, typed, look }) {
  const alike = goes.map((go) =>
    goes.filter(({ start, temperature }) => start === go.start && temperature === go.temperature),
  );
  /** @type {(count: (group: typeof goes, place: number) => number) => number} */
  const most = (count) => Math.max(0, ...alike.map(count));
  let end = 0;
  // Only what it has written itself counts, and of a list, only whole items.
  const written = (look?.parts ?? []).filter(([part]) => {
    end += part.length;
    return end > typed.length && part.trim() && (end < text.length || part.endsWith("\n"));
  });
  return {
    temperature,
    goes: most((group) => group.length),
    different: most((group) => new Set(group.map(({ written }) => written)).size),
    same: most((group, i) => group.filter(({ written }) => written === goes[i].written).length),
    copied: written.filter(([, isCopy]) => isCopy).length,
    invented: written.filter(([, isCopy]) => !isCopy).length,
  };
}

/** @param {Desk} desk */
async function heads(desk) {
  const shares = desk.look?.attention.shares ?? [];
  const all = shares.flatMap((block, b) => block.map((_, n) => /** @type {Head} */ ([b, n])));
  // As the page shows them, so that two heads that look equal are equal.
  const without = async (/** @type {Head[]} */ off) =>
    Number((await desk.ask("loss", { off })).toFixed(2));
  const sets = desk.off.length ? [desk.off, ...all.map((head) => [head])] : [];
  const [own, ...others] = await Promise.all(sets.map(without));
  return {
    sharpest: Math.min(Math.round(100 * Math.max(...shares.flat(2))), 99),
    off: desk.off.length,
    worse_heads: others.filter((loss) => loss > own).length,
  };
}
