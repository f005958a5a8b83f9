/** What the site shows of itself: a download's progress, and why it has stopped. */

import { button } from "../shell/controls.js";
import { fill, h } from "../shell/dom.js";

document.head.append(h("link", { rel: "stylesheet", href: "site/site.css" }));
const panel = document.body.appendChild(h("div", { class: "site-progress", hidden: true }));

/**
 * @param {string} label or nothing, when it is over
 * @param {number} done bytes
 * @param {number} total
 */
export function showProgress(label, done = 0, total = 0) {
  const megabytes = (/** @type {number} */ bytes) => (bytes / 1e6).toFixed(1);
  const isCounted = done < total;
  panel.hidden = !label;
  fill(
    panel,
    h("span", {}, label),
    h("progress", { "aria-label": label, max: total || 1, value: isCounted && `${done}` }),
    isCounted && h("small", {}, `${megabytes(done)} of ${megabytes(total)} MB`),
  );
}

/**
 * @param {string} reason
 * @param {string} remedy which is a reload
 */
export function showBlocked(reason, remedy) {
  const reload = button(remedy, () => location.reload(), { primary: true });
  const notice = h("main", { class: "card stopped" }, h("p", { role: "alert" }, reason), reload);
  fill(document.body, notice); // a page that cannot save must not take work
}
