/** One window at a time has the project. A new one asks the others to save it and leave. */

// A tab that the browser has frozen cannot answer. The host then refuses whatever it sends later.
const REPLY_MS = 300;
const SAVING_MS = 10_000;

/** What the lab's logic knows this window by. */
export const WINDOW = crypto.getRandomValues(new Uint32Array(2)).join("-");

/**
 * @param {() => Promise<void>} save for when a later window asks
 * @returns {Promise<void>} when the saved work is up to date
 */
export function claim(save) {
  /** @type {BroadcastChannel} */
  let channel;
  try {
    channel = new BroadcastChannel(new URL(".", location.href).href);
  } catch {
    return Promise.resolve(); // a frame that may keep nothing has nothing to share
  }
  // A page that comes back from the browser's history has missed whatever happened since.
  addEventListener("pageshow", (event) => event.persisted && location.reload());
  return new Promise((resolve) => {
    let timer = setTimeout(resolve, REPLY_MS);
    channel.onmessage = async ({ data }) => {
      if (data === "claim" && !document.documentElement.hidden) {
        document.documentElement.hidden = true;
        channel.postMessage("saving");
        await save();
        channel.postMessage("saved");
        leave();
      } else if (data === "saving") {
        clearTimeout(timer);
        timer = setTimeout(resolve, SAVING_MS);
      } else if (data === "saved") resolve();
    };
    channel.postMessage("claim");
  });
}

/**
 * Going to another page leaves none of the work in this window, and frees a camera or a board.
 * @returns {Promise<never>}
 */
export function leave() {
  document.documentElement.hidden = true;
  location.replace("elsewhere.html");
  return new Promise(() => {});
}
