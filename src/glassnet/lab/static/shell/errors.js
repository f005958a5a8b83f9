/** The one place where errors appear. */

import { iconButton } from "./controls.js";
import { fill, h } from "./dom.js";

const banner = h("div", { class: "error-banner", role: "alert" });

/** @param {unknown} error */
export function showError(error) {
  const message = error instanceof Error ? error.message : `${error}`;
  fill(banner, h("p", {}, message), iconButton("close", "Dismiss", clearError));
}

export function clearError() {
  fill(banner);
}

/** Show whatever no one catches, until the user's next action. */
export function watchForErrors() {
  document.body.append(banner);
  addEventListener("unhandledrejection", (event) => {
    showError(event.reason);
    // A plain Error is a message for the user. Anything else is a bug, which the console keeps.
    if (event.reason?.name === "Error") event.preventDefault();
  });
  addEventListener("error", (event) => event.error && showError(event.error));
  for (const action of ["click", "change", "drop"]) {
    document.querySelector("main")?.addEventListener(action, clearError, { capture: true });
  }
}
