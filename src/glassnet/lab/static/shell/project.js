/** The masthead's controls for the whole project: undo, its file, and starting afresh. */

import { call, download } from "./api.js";
import { button, confirm, fileButton, menu } from "./controls.js";
import { h, refill, setText } from "./dom.js";
import { arrive, recall, remembered } from "./memory.js";
import { say, undoButtons } from "./undo.js";

let hasWork = false;

/** @param {File} file */
export async function openProject(file) {
  await remembered();
  const question =
    `Open ${file.name} in place of the work that is here?` +
    " The Project menu can bring that work back.";
  if (hasWork && !(await confirm(question, "Open it"))) return;
  await replace("project/open_file", { file });
  say(`Opened ${file.name}.`);
}

/**
 * @param {string} route which puts another project in the place of this one
 * @param {import("./api.js").Message} [message]
 */
async function replace(route, message) {
  await remembered();
  await call(route, message);
  await arrive();
  history.replaceState(null, "", `#${recall("page", location.hash.slice(1))}`);
  dispatchEvent(new HashChangeEvent("hashchange"));
}

async function startAfresh() {
  const question =
    "Remove every run, drawing and file from this device? This cannot be undone." +
    " To keep them, save the project first.";
  if (await confirm(question, "Remove everything")) await replace("project/start_afresh");
}

/**
 * @param {string} action that replaced it
 * @param {number} number
 */
function bringBack(action, number) {
  const bring = async () => {
    await replace("project/bring_back", { number });
    say(`Brought back the project from before ${action}.`);
  };
  return button(`Bring back the project from before ${action}`, bring, { icon: "undo" });
}

export function projectControls() {
  const problem = h("p", { class: "notice project-problem", role: "alert" });
  const replaced = h("div", { class: "contents replaced" });
  addEventListener("project", (event) => {
    const { detail } = /** @type {CustomEvent} */ (event);
    hasWork = detail.hasWork;
    refill(replaced, `${detail.replaced}`, () => detail.replaced.map(bringBack).reverse());
    setText(problem, detail.problem);
  });
  document.addEventListener("visibilitychange", () => {
    call("project/flush").catch(() => {}); // or, on coming back, hear that another window has it
  });

  const save = async () => {
    await remembered();
    for (const note of await download("project/save_file")) say(note);
  };
  const file = menu(
    "folder",
    "Project",
    h("p", { class: "hint" }, "Your work stays on this device. A file takes it to another."),
    button("Save the project", save, { icon: "download" }),
    fileButton("Open a project", "", openProject),
    replaced,
    button("Start afresh", startAfresh, { icon: "trash" }),
  );
  return { buttons: [...undoButtons(), file], problem };
}
