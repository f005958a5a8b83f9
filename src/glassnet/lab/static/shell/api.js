/** Calls to the lab's logic. A failure throws an Error in plain words; uncaught, it is shown. */

import { h } from "./dom.js";
import { clearError, showError } from "./errors.js";
import { send } from "./transport.js";
import { leave, WINDOW } from "./windows.js";

/** @typedef {Record<string, unknown> & {file?: File}} Message a route's arguments */

const LONG_WAIT_MS = 700;
const PEN_REST_MS = 120;
const [MAX_UPLOAD_MB, MAX_PROJECT_MB] = [100, 500];

const waitingLine = document.body.appendChild(h("div", { class: "waiting-line", hidden: true }));
let overdue = 0;
let drawnAt = Number.NEGATIVE_INFINITY;
let drawnMs = 0;
/** @type {Promise<unknown>} Messages go one at a time, except those of `callAhead`. */
let turn = Promise.resolve();
/** @type {Promise<unknown>} All long work shares one place among them. */
let longWork = Promise.resolve();

/**
 * @param {string} route a module of lab/pages/ and a function in it, such as "piet/run"
 * @param {Message} message
 */
export async function call(route, message = {}) {
  return (await exchange(route, message)).result;
}

/**
 * For a question whose answer is awaited at every key or stroke. It may overtake other messages,
 * each of which could wait for a slice of training.
 * @param {string} route
 * @param {Message} message
 */
export async function callAhead(route, message) {
  return (await exchange(route, message, true)).result;
}

export function notePen() {
  drawnMs += Math.min(performance.now() - drawnAt, PEN_REST_MS);
  drawnAt = performance.now();
}

/** In ms. Like long work, it stands still while the pen moves. */
export function workClock() {
  return performance.now() - drawnMs;
}

/** While the pen moves, only the network and its answer follow it, so that they keep up. */
export async function penRest() {
  while (performance.now() < drawnAt + PEN_REST_MS)
    await new Promise((wake) => setTimeout(wake, PEN_REST_MS / 2));
}

/**
 * For what a page asks again and again. It tries until it has an answer, and says if that lasts.
 * @template Reply
 * @param {() => Promise<Reply>} ask
 * @param {AbortSignal} signal
 * @returns {Promise<Reply | undefined>} undefined once the signal has aborted
 */
export async function persistently(ask, signal) {
  for (let failures = 0; !signal.aborted; failures++) {
    try {
      const reply = await ask();
      if (failures > 1) clearError();
      return reply;
    } catch (error) {
      if (failures === 1 && !signal.aborted) showError(error);
      await new Promise((wake) => setTimeout(wake, Math.min(300 * 2 ** failures, 2000)));
    }
  }
}

/**
 * The file that a route answers with, which has any notes about it.
 * @param {string} route
 * @param {Message} message
 */
export async function callForFile(route, message) {
  const { result, content } = await exchange(route, message);
  return Object.assign(new File([content], result.name), { notes: result.notes });
}

/**
 * Save the file that a route answers with.
 * @param {string} route
 * @param {Message} message
 * @returns {Promise<string[]>} notes about it
 */
export async function download(route, message = {}) {
  const { result, content } = await exchange(route, message);
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  h("a", { href, download: result.name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  return result.notes;
}

/**
 * Wrap a task that may be asked for faster than it can be done. One runs at a time, and all the
 * requests made meanwhile are met by one more run, with the newest arguments.
 * @template {unknown[]} Arguments
 * @param {(...parts: Arguments) => Promise<unknown>} task
 * @returns {(...parts: Arguments) => Promise<void>}
 */
export function newestOnly(task) {
  /** @type {Arguments | null} */
  let waiting = null;
  /** @type {Promise<void> | null} */
  let running = null;
  const drain = async () => {
    try {
      while (waiting) {
        const parts = waiting;
        waiting = null;
        await task(...parts).catch((error) => {
          if (!waiting) throw error;
        });
      }
    } finally {
      running = null;
    }
  };
  return (...parts) => {
    waiting = parts;
    running ??= drain();
    return running;
  };
}

/**
 * @param {string} route
 * @param {Message} message
 */
async function exchange(route, { file, ...message }, overtakes = false) {
  const answer = await showingWait(sendUntilDone(route, message, overtakes, file));
  const { result, error, project, isElsewhere, content } = answer;
  if (isElsewhere) await leave();
  if (project) dispatchEvent(new CustomEvent("project", { detail: project }));
  if (error) throw new Error(error);
  return { result, content };
}

/**
 * Long work answers with a ticket, which goes to the back of the queue to have more done.
 * @param {string} route
 * @param {Message} message
 * @param {boolean} overtakes
 * @param {File} [file]
 */
async function sendUntilDone(route, message, overtakes, file) {
  const limit = route === "project/open_file" ? MAX_PROJECT_MB : MAX_UPLOAD_MB;
  const ask = async (/** @type {Message} */ fields, /** @type {File | void} */ file) => {
    const text = JSON.stringify({ ...fields, window: WINDOW, file: file?.name });
    const go = async () => send(route, text, file ? await read(file, limit) : null);
    const sent = overtakes ? go() : turn.then(go);
    if (!overtakes) turn = sent.catch(() => {});
    const { reply, content } = await sent;
    return { ...JSON.parse(reply), content };
  };
  let answer = await ask(message, file);
  while (answer.ticket) {
    const { ticket } = answer;
    const more = longWork.then(penRest).then(() => ask({ ticket }));
    longWork = more.catch(() => {});
    answer = await more;
  }
  return answer;
}

/**
 * @param {File} file
 * @param {number} limit in MB
 */
function read(file, limit) {
  if (file.size > limit * 1e6) {
    const size = (file.size / 1e6).toFixed(1);
    throw new Error(`${file.name} is ${size} MB, and the lab's limit is ${limit} MB.`);
  }
  return file.arrayBuffer().catch(() => {
    throw new Error(`${file.name} cannot be read. If it is a folder, zip it first.`);
  });
}

/**
 * A wait that lasts shows as a line along the top of the window.
 * @template Reply
 * @param {Promise<Reply>} response
 */
function showingWait(response) {
  let isOverdue = false;
  const timer = setTimeout(() => {
    isOverdue = true;
    overdue++;
    waitingLine.hidden = false;
  }, LONG_WAIT_MS);
  return response.finally(() => {
    clearTimeout(timer);
    if (isOverdue) overdue--;
    waitingLine.hidden = !overdue;
  });
}
