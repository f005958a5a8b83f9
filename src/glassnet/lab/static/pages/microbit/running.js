/** Keeps the virtual boards going, and their views up to date. */

import { call, persistently } from "../../shell/api.js";

/** @import { Moment } from "./types.js" */

const LOOK_EVERY_MS = 60;
const LONGEST_LOOK_MS = 200;

/**
 * The boards' time passes only while the page asks for it. This ends if the lab has lost the boards.
 * @param {{loss: number, speed: string}} settings
 * @param {AbortSignal} signal
 * @param {{show: (moment: Moment) => void}[]} views
 */
export async function keepRunning(settings, signal, views) {
  let before = performance.now();
  while (!signal.aborted) {
    const now = performance.now();
    const milliseconds = Math.min(now - before, LONGEST_LOOK_MS) * Number(settings.speed);
    before = now;
    const moment = await persistently(
      () => call("microbit/run", { milliseconds, loss: settings.loss }),
      signal,
    );
    if (signal.aborted || !moment) return;
    for (const view of views) view.show(moment);
    await new Promise((wake) => setTimeout(wake, now + LOOK_EVERY_MS - performance.now()));
    await new Promise(requestAnimationFrame); // which waits while the tab is hidden
  }
}
