/** One weight and its cost: walked by hand, or by the gradient. */

import { call, newestOnly } from "../../../shell/api.js";
import { button, segmented, stat } from "../../../shell/controls.js";
import { fill, h, setText } from "../../../shell/dom.js";
import { slider, table } from "../pieces.js";
import { numeral, word } from "../text.js";
import { HEAVIEST, valley } from "../valley.js";

/** @import { Activity } from "../step.js" */
/** @import { Place } from "../valley.js" */

const EARLY_STEPS = 3;
const FURTHEST = 1e6; // a weight that has flown this far takes no more steps

/**
 * @param {{start: number, rates: number[]}} settings
 * @returns {Promise<Activity>}
 */
export async function start({ start: first, rates }) {
  /** @type {(weight: number) => Promise<Place & {rides: number[][]}>} */
  const placeAt = async (weight) => ({ weight, ...(await call("learn/fares", { weight })) });
  const byHand = !rates.length;
  const curve = byHand ? [] : await Promise.all([0, HEAVIEST].map(placeAt));
  const path = [await placeAt(first)];
  const here = () => path[path.length - 1];
  let rate = rates[0] ?? 0;
  /** @type {Promise<unknown>} */
  let moving = Promise.resolve();

  const [chart, sums, remark] = [h("div"), h("div"), h("p", { class: "hint" })];
  const names = byHand ? ["weight", "cost"] : ["weight", "cost", "gradient", "steps"];
  const stats = names.map((name) => stat(word(name)));

  function show() {
    const { weight, cost, gradient, rides } = here();
    const values = [weight, cost, gradient, path.length - 1];
    for (const [i, { value }] of stats.entries()) setText(value, numeral(values[i]));
    fill(chart, valley(path, curve, rate));
    const headings = ["distance", "fare", "guess", "miss", "miss_squared"].map((name) =>
      word(name),
    );
    const rows = rides.map(([distance, fare]) => {
      const miss = distance * weight - fare;
      return [distance, fare, distance * weight, miss, miss * miss].map(numeral);
    });
    fill(sums, byHand && table(headings, rows));
    const next = [weight, rate, gradient].map((n) => (n < 0 ? `(${numeral(n)})` : numeral(n)));
    const working = `${next[0]} − ${next[1]} × ${next[2]} = ${numeral(weight - rate * gradient)}`;
    const isOff = weight < 0 || weight > HEAVIEST;
    setText(remark, byHand ? "" : isOff ? word("flew_off") : word("next_weight", { working }));
  }

  /** @param {() => unknown} move which waits for those before it */
  function inTurn(move) {
    const done = moving.then(move).then(show);
    moving = done.catch(() => {});
    return done;
  }
  const drag = newestOnly((/** @type {number} */ weight) =>
    inTurn(async () => {
      const earlier = path.filter((place) => place.weight !== weight);
      path.splice(0, path.length, ...earlier, await placeAt(weight));
    }),
  );
  const step = () =>
    inTurn(async () => {
      const { weight, gradient } = here();
      if (Math.abs(weight) < FURTHEST) path.push(await placeAt(weight - rate * gradient));
    });
  const restart = () => inTurn(() => path.splice(1));

  const chooser = segmented(
    word("rate"),
    rates.map((each) => [`${each}`, `${each}`]),
    `${rate}`,
    (chosen) => {
      rate = Number(chosen);
      return restart();
    },
  );
  const controls = byHand
    ? slider(word("weight"), { min: 0, max: HEAVIEST, step: 0.1, value: first }, drag).element
    : h(
        "div",
        { class: "row" },
        rates.length > 1
          ? h("div", { class: "field" }, h("span", {}, word("rate")), chooser)
          : stat(word("rate"), `${rate}`).element,
        // Not `button`, which would ignore a quick second press.
        h("button", { type: "button", class: "button primary", onclick: step }, word("take_step")),
        button(word("start_again"), restart, { icon: "reset" }),
      );
  show();
  const figures = h("div", { class: "figures" }, ...stats.map(({ element }) => element));
  return {
    element: h("div", { class: "card slope" }, chart, controls, figures, remark, sums),
    async read() {
      for (let awaited; awaited !== moving; await awaited) awaited = moving;
      const { weight, cost, gradient } = here();
      const [first_cost, early_cost] = [path[0].cost, (path[EARLY_STEPS] ?? here()).cost];
      const jumped = Number(gradient * (path.at(-2)?.gradient ?? 0) < 0);
      return { weight, cost, first_cost, early_cost, steps: path.length - 1, rate, jumped };
    },
  };
}
