/** A square for each pattern of the inputs, which is green once all seven segments are right. */

import { h, setText } from "../../shell/dom.js";
import { colour } from "../../shell/theme.js";
import { Surface } from "../../views/surface.js";
import { whole } from "../../views/words.js";

/** @import { Bench } from "../../views/bench.js" */
/** @typedef {{passed: number, rows: number[], passes: boolean[]}} Details */

/** @param {Bench} bench */
export function patternsCard(bench) {
  const details = () => /** @type {Details} */ (bench.state.details);
  const count = details().rows.length;
  const across = count > 64 ? 32 : 10;
  const surface = new Surface(bench.signal, (context) => {
    const pitch = surface.width / across;
    const inks = [colour("bad", 0.4), colour("good")];
    for (const [i, passes] of details().passes.entries()) {
      context.fillStyle = inks[Number(passes)];
      context.fillRect(
        (i % across) * pitch,
        Math.floor(i / across) * pitch,
        pitch * 0.82,
        pitch * 0.82,
      );
    }
  });
  surface.element.addEventListener("click", ({ offsetX, offsetY }) => {
    const [column, line] = [offsetX, offsetY].map((offset) =>
      Math.floor((offset / surface.width) * across),
    );
    const row = details().rows[line * across + column];
    return row !== undefined && bench.tryInput("example", { row });
  });
  const squares = h("div", { class: "patterns" }, surface.element);
  squares.style.aspectRatio = `${across} / ${Math.ceil(count / across)}`;

  const title = h("h2");
  bench.watch(["state"], () => {
    const [{ passed }, { examples }] = [details(), bench.state];
    setText(
      title,
      `${passed === examples ? "All" : `${whole(passed)} of`} ${whole(examples)} patterns pass`,
    );
    title.classList.toggle("good", passed === examples);
    surface.repaint();
  });
  const sample = count < bench.state.examples ? `These are ${count} of them. ` : "";
  return h(
    "section",
    { class: "card" },
    title,
    squares,
    h("p", { class: "hint" }, `${sample}Click one to try it.`),
  );
}
