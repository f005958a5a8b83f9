/** The masthead's controls for the whole project: undo, its file, and starting afresh. */

import { call, download } from "./api.js";
import { button, confirm, fileButton, iconButton, menu, whileBusy } from "./controls.js";
import { h, setText } from "./dom.js";
import { arrive, recall, remembered } from "./memory.js";

/** @param {File} file */
export async function openProject(file) {
  await remembered();
  await call("project/open_file", { file });
  await refresh();
}

/**
 * Show the project as it now is.
 * @param {string} [page]
 */
async function refresh(page) {
  await arrive();
  history.replaceState(null, "", `#${page || recall("page", location.hash.slice(1))}`);
  dispatchEvent(new HashChangeEvent("hashchange"));
}

/** Tabs share the project, so a tab that comes back must show what another has done. */
function followOtherTabs() {
  const tabs = new BroadcastChannel(`tabs of ${location.pathname}`);
  let isStale = false;
  tabs.addEventListener("message", () => {
    isStale = true;
  });
  addEventListener("pointerdown", () => tabs.postMessage("in use"));
  document.addEventListener("visibilitychange", () => {
    if (document.hidden) return call("project/flush").catch(() => {});
    if (isStale) refresh(location.hash.slice(1));
    isStale = false;
  });
}

async function startAfresh() {
  const question =
    "Remove every run, drawing and file from this device? This cannot be undone." +
    " To keep them, save the project first.";
  if (!(await confirm(question, "Remove everything"))) return;
  await remembered();
  await call("project/start_afresh");
  await refresh();
}

export function projectControls() {
  const [undo, redo] = [false, true].map((redo) => {
    const step = async () => {
      await remembered();
      await refresh(await call("project/undo", { redo }));
    };
    const element = iconButton(redo ? "redo" : "undo", redo ? "Redo" : "Undo", () =>
      whileBusy(element, step),
    );
    element.disabled = true;
    return element;
  });
  const problem = h("p", { class: "notice project-problem", role: "alert" });
  addEventListener("project", (event) => {
    const { detail } = /** @type {CustomEvent} */ (event);
    for (const [word, element] of Object.entries({ Undo: undo, Redo: redo })) {
      const action = detail[word.toLowerCase()];
      element.disabled = !action;
      element.title = action ? `${word}: ${action}` : word;
    }
    setText(problem, detail.problem);
  });
  addEventListener("keydown", (event) => {
    const isTyping = document.activeElement?.matches("textarea, [type=text], [type=number]");
    if (!(event.ctrlKey || event.metaKey) || event.key.toLowerCase() !== "z" || isTyping) return;
    event.preventDefault();
    (event.shiftKey ? redo : undo).click();
  });
  followOtherTabs();

  const save = () => remembered().then(() => download("project/save_file"));
  const file = menu(
    "folder",
    "Project",
    h("p", { class: "hint" }, "Your work stays on this device. A file takes it to another."),
    button("Save the project", save, { icon: "download" }),
    fileButton("Open a project", "", openProject),
    button("Start afresh", startAfresh, { icon: "trash" }),
  );
  return { buttons: [undo, redo, file], problem };
}
