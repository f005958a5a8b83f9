/** Calls to the server. A failure throws an Error in plain words; uncaught, it is shown. */

import { h } from "./dom.js";
import { tabName } from "./memory.js";

const LONG_WAIT_MS = 700;

const waitingLine = document.body.appendChild(h("div", { class: "waiting-line", hidden: true }));
let overdue = 0;

/**
 * @param {string} path under /api/
 * @param {Record<string, string | number>} query
 */
export async function get(path, query = {}) {
  const pairs = Object.entries(query).map(([name, value]) => [name, `${value}`]);
  return (await call("GET", `${path}?${new URLSearchParams(pairs)}`)).json();
}

/**
 * @param {string} path
 * @param {unknown} message
 */
export async function post(path, message = {}) {
  return (await call("POST", path, JSON.stringify(message))).json();
}

/**
 * @param {string} path
 * @param {File} file
 */
export async function upload(path, file) {
  return (await send(path, file)).json();
}

/**
 * Save the file that a POST route answers with.
 * @param {string} path
 * @param {unknown} message which may be a file to upload
 */
export async function download(path, message = {}) {
  const response = await (message instanceof File
    ? send(path, message)
    : call("POST", path, JSON.stringify(message)));
  const name = response.headers.get("Content-Disposition")?.split("''")[1] ?? "download";
  const href = URL.createObjectURL(await response.blob());
  h("a", { href, download: decodeURIComponent(name) }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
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
 * @param {string} path
 * @param {File} file
 */
async function send(path, file) {
  const { max_upload_bytes: limit } = await get("start");
  if (file.size > limit) {
    const size = (file.size / 1e6).toFixed(1);
    throw new Error(`${file.name} is ${size} MB, and the lab's limit is ${limit / 1e6} MB.`);
  }
  const content = await file.arrayBuffer().catch(() => {
    throw new Error(`${file.name} cannot be read. If it is a folder, zip it first.`);
  });
  return call("POST", `${path}?${new URLSearchParams({ name: file.name })}`, content);
}

/**
 * A wait that lasts shows as a line along the top of the window.
 * @param {Promise<Response>} response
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

/**
 * @param {string} method
 * @param {string} path
 * @param {string | ArrayBuffer} [body]
 */
async function call(method, path, body) {
  const headers = {
    "X-Lab-Tab": await tabName,
    "Content-Type": body instanceof ArrayBuffer ? "application/octet-stream" : "application/json",
  };
  const response = await showingWait(fetch(`api/${path}`, { method, headers, body })).catch(() => {
    throw new Error("The lab is not answering. Start it again with “glassnet lab”, then reload.");
  });
  if (response.ok) return response;
  const problem = await response.json().catch(() => ({}));
  throw new Error(problem.error ?? `The lab could not do that (${response.statusText}).`);
}
