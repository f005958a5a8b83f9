/** The page's side of working offline. Browsers allow it only over HTTPS, and on localhost. */

const LATER_MS = 10_000; // the larger bundles wait, so that a class's first minute is quick

export async function keepForOffline() {
  try {
    await navigator.serviceWorker.register("service-worker.js");
  } catch {
    return; // plain HTTP, a private window, or no connection
  }
  setTimeout(() => tell({ when: "later" }), LATER_MS);
}

/**
 * On a first visit, downloads do not yet pass through the service worker.
 * @param {[path: string, size: number][]} pieces
 */
export function keepPieces(pieces) {
  tell({ pieces });
}

/** @param {object} message */
async function tell(message) {
  try {
    (await navigator.serviceWorker.ready).active?.postMessage(message);
  } catch {
    // there is none over plain HTTP, or in a frame that may keep nothing
  }
}
