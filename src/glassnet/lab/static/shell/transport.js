/** How a message reaches the lab's logic. The static site has its own version of this one file. */

import { keep, kept } from "./device.js";
import { claim, leave, WINDOW } from "./windows.js";

export const IS_SITE = false;

const NEWLINE = 10;
const CHECK_MS = 1000;

/** The server keeps each project under a key: the one that it gave, or this browser's own. */
const [given] = location.search.match(/(?<=project=)[a-z0-9-]+/) ?? [];
const key = given ?? kept("project") ?? crypto.getRandomValues(new Uint32Array(4)).join("-");
keep("project", key);
if (given) history.replaceState(null, "", location.pathname + location.hash);

claim(async () => {}); // the server has all that there is to save
// A window of another browser cannot tell this one that it has the project, but it takes the focus.
setInterval(async () => {
  if (document.hasFocus() || document.hidden) return;
  const asked = send("project/flush", JSON.stringify({ window: WINDOW }), null);
  if (await asked.then(({ reply }) => JSON.parse(reply).isElsewhere).catch(() => false)) leave();
}, CHECK_MS);

/**
 * @param {string} route such as "piet/run"
 * @param {string} message in JSON
 * @param {ArrayBuffer | null} content of a file that goes with it
 * @returns {Promise<{reply: string, content: ArrayBuffer}>}
 */
export async function send(route, message, content) {
  const body = content ? new Blob([message, "\n", content]) : message;
  const bytes = await fetch(`api/${route}`, { method: "POST", headers: { "X-Lab": key }, body })
    .then((response) => response.arrayBuffer())
    .catch(() => {
      throw new Error("The lab is not answering. If it was stopped, start it with “glassnet lab”.");
    });
  const found = new Uint8Array(bytes).indexOf(NEWLINE);
  const end = found < 0 ? bytes.byteLength : found;
  return { reply: new TextDecoder().decode(bytes.slice(0, end)), content: bytes.slice(end + 1) };
}
