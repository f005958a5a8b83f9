/** A square for each pattern of the inputs, which is green once all seven segments are right. */

import { h, setText } from "../../shell/dom.js";
import { colour } from "../../shell/theme.js";
import { Surface } from "../../views/surface.js";
import { whole } from "../../views/words.js";

/** @import { Workspace } from "../../views/workspace.js" */
/** @typedef {{passed: number, rows: number[], passes: boolean[]}} Details */

/** @param {Workspace} workspace */
export function patternsCard(workspace) {
  const details = () => /** @type {Details} */ (workspace.state.details);
  const count = details().rows.length;
  const across = count > 64 ? 32 : 10;
  const surface = new Surface(workspace.signal, (context) => {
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
    return row !== undefined && workspace.tryInput("example", { row });
  });
  const squares = h("div", { class: "patterns" }, surface.element);
  squares.style.aspectRatio = `${across} / ${Math.ceil(count / across)}`;

  const title = h("h2");
  workspace.watch(["state"], () => {
    const [{ passed }, { examples }] = [details(), workspace.state];
    setText(
      title,
      `${passed === examples ? "All" : `${whole(passed)} of`} ${whole(examples)} patterns pass`,
    );
    title.classList.toggle("good", passed === examples);
    surface.repaint();
  });
  const sample = count < workspace.state.examples ? `These are ${count} of them. ` : "";
  return h(
    "section",
    { class: "card" },
    title,
    squares,
    h("p", { class: "hint" }, `${sample}Click one to try it.`),
  );
}
