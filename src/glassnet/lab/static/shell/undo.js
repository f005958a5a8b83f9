/** Undo and Redo. They act on the page that is showing, and say what they did. */

import { call } from "./api.js";
import { iconButton } from "./controls.js";
import { h, setText } from "./dom.js";
import { clearError } from "./errors.js";
import { remembered } from "./memory.js";

const SAID_MS = 5000;
const TEXT_FIELDS =
  "textarea, input:not([type=checkbox], [type=radio], [type=range], [type=file]), [contenteditable]";

/** @type {Set<{page: string, refresh: () => unknown}>} */
const followers = new Set();
const buttons = { undo: stepButton("undo"), redo: stepButton("redo") };
const said = h("p", { class: "undone", role: "status" });
/** @type {Record<string, Record<string, string>>} the action that each page can undo, and redo */
let offered = { undo: {}, redo: {} };
let steps = Promise.resolve();
let timer = 0;

/**
 * Show a page's work anew after each undo. A page that does not ask for this is mounted again.
 * @param {string} page whose work it is, which a lesson may be showing
 * @param {() => unknown} refresh
 * @param {AbortSignal} signal
 */
export function followUndo(page, refresh, signal) {
  if (signal.aborted) return;
  const follower = { page, refresh };
  followers.add(follower);
  signal.addEventListener("abort", () => followers.delete(follower) && showOffered());
  showOffered();
}

/** @param {string} text that shows for a moment */
export function say(text) {
  setText(said, text);
  clearTimeout(timer);
  timer = setTimeout(() => setText(said, ""), SAID_MS);
}

export function undoButtons() {
  document.body.append(said);
  addEventListener("project", (event) => {
    offered = /** @type {CustomEvent} */ (event).detail;
    showOffered();
  });
  addEventListener("hashchange", showOffered);
  addEventListener("keydown", (event) => {
    const key = (event.ctrlKey || event.metaKey) && !event.altKey && event.key.toLowerCase();
    const isBusy = document.activeElement?.matches(TEXT_FIELDS) || document.querySelector("dialog");
    if (isBusy || !(key === "z" || (key === "y" && event.ctrlKey))) return;
    event.preventDefault();
    (event.shiftKey || key === "y" ? buttons.redo : buttons.undo).click();
  });
  showOffered();
  return [buttons.undo, buttons.redo];
}

function pageShowing() {
  return [...followers][0]?.page ?? location.hash.slice(1).split("/")[0];
}

function showOffered() {
  for (const [way, element] of Object.entries(buttons)) {
    const action = offered[way][pageShowing()];
    element.disabled = !action;
    element.title = action ? `${element.ariaLabel}: ${action}` : `${element.ariaLabel}`;
  }
}

/** @param {"undo" | "redo"} way */
function stepButton(way) {
  return iconButton(way, way === "undo" ? "Undo" : "Redo", () => {
    const page = pageShowing();
    const done = steps.then(() => step(way, page));
    steps = done.catch(() => {});
    return done;
  });
}

/**
 * @param {"undo" | "redo"} way
 * @param {string} page
 */
async function step(way, page) {
  await remembered();
  if (page !== pageShowing() || !offered[way][page]) return;
  const { action, hasMoved } = await call("project/undo", { page, redo: way === "redo" });
  const main = /** @type {HTMLElement} */ (document.querySelector("main"));
  // Or the window would scroll up while the page is empty.
  main.style.minHeight = `${main.offsetHeight}px`;
  try {
    if (page !== pageShowing()) return;
    if (hasMoved || !followers.size) await mountAgain(main);
    else await Promise.all([...followers].map(({ refresh }) => refresh()));
    clearError(); // of a question that was on its way about what has gone
  } finally {
    main.style.minHeight = "";
    say(`${way === "undo" ? "Undone" : "Redone"}: ${action}.`);
  }
}

/** @param {HTMLElement} main */
async function mountAgain(main) {
  dispatchEvent(new HashChangeEvent("hashchange"));
  while (main.ariaBusy === "true") await new Promise((wake) => setTimeout(wake, 20));
}
