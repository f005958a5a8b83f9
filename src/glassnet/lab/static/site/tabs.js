/** One tab at a time has the work. A new one asks the others to save it and stop. */

// A tab that the browser has frozen cannot answer. The store then refuses its later saves.
const REPLY_MS = 300;
const SAVING_MS = 10_000;

/**
 * @param {() => Promise<void>} giveWay for when a later tab asks
 * @returns {Promise<void>} when the saved work is up to date
 */
export function claim(giveWay) {
  const channel = new BroadcastChannel(new URL("..", import.meta.url).href);
  let hasGivenWay = false;
  return new Promise((resolve) => {
    let timer = setTimeout(resolve, REPLY_MS);
    channel.onmessage = async ({ data }) => {
      if (data === "claim" && !hasGivenWay) {
        hasGivenWay = true;
        channel.postMessage("saving");
        await giveWay();
        channel.postMessage("saved");
      } else if (data === "saving") {
        clearTimeout(timer);
        timer = setTimeout(resolve, SAVING_MS);
      } else if (data === "saved") resolve();
    };
    channel.postMessage("claim");
  });
}
