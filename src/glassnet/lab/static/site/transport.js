/** How a message reaches the lab's logic on the static site. It replaces shell/transport.js. */

import { claim, leave } from "../shell/windows.js";
import { keepForOffline, keepPieces } from "./offline.js";
import { showBlocked, showProgress } from "./status.js";

/** @typedef {{reply: string, content: ArrayBuffer}} Answer */

export const IS_SITE = true;

const RESTARTED = "The lab stopped, and has started again from your saved work.";
const MAX_RESTARTS = 3;

/** @type {Map<number, {resolve: (answer: Answer) => void, reject: (error: Error) => void}>} */
const waiting = new Map();
let sent = 0;
let restarts = 0;
let isBlocked = false;
/** @type {(() => void) | undefined} */
let onClosed;
let worker = newWorker();
claim(giveWay).then(() => worker.postMessage({ type: "open" }));

/**
 * @param {string} route such as "piet/run"
 * @param {string} message in JSON
 * @param {ArrayBuffer | null} content of a file that goes with it
 * @returns {Promise<Answer>}
 */
export function send(route, message, content) {
  return new Promise((resolve, reject) => {
    if (isBlocked) return; // the page is covered, and says why
    waiting.set(++sent, { resolve, reject });
    const call = { type: "call", id: sent, route, message, content };
    worker.postMessage(call, content ? [content] : []);
  });
}

function newWorker() {
  const started = new Worker("site/worker.js", { type: "module" });
  started.onmessage = ({ data }) => receive(data);
  started.onerror = () => block("The lab could not be loaded. Check the connection.", "Try again");
  return started;
}

/** @param {any} news from worker.js */
function receive(news) {
  switch (news.type) {
    case "answer":
      waiting.get(news.id)?.resolve(news);
      return waiting.delete(news.id);
    case "progress":
      return showProgress(news.label, news.done, news.total);
    case "ready":
      return keepForOffline();
    case "fetched":
      return keepPieces(news.pieces);
    case "problem":
      return Promise.reject(new Error(news.message)); // which the shell shows
    case "failed":
      return block(news.message, "Try again");
    case "crashed":
      return restart();
    case "closed":
      return (onClosed ?? leave)(); // unasked, it has found that another window took the store
  }
}

function restart() {
  if (++restarts > MAX_RESTARTS) return block("The lab keeps stopping.", "Try again");
  worker.terminate();
  worker = newWorker();
  worker.postMessage({ type: "open" });
  for (const { reject } of waiting.values()) reject(new Error(RESTARTED));
  waiting.clear();
}

/** @returns {Promise<void>} when the work is saved */
function giveWay() {
  return new Promise((resolve) => {
    onClosed = resolve;
    if (isBlocked) resolve();
    else worker.postMessage({ type: "close" });
  });
}

/**
 * @param {string} reason
 * @param {string} remedy which is a reload
 */
function block(reason, remedy) {
  isBlocked = true;
  worker.terminate();
  showBlocked(reason, remedy);
}
