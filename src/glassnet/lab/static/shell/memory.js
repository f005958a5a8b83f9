/** Small things that the pages' controls remember. They are kept in the project. */

import { call } from "./api.js";

/** @type {Map<string, string>} */
let values = new Map();
/** @type {Promise<unknown>} */
let sent = Promise.resolve();

/**
 * Fetch them, at the start and whenever the project has been replaced.
 * @param {boolean} anywhere whether the address names no page
 * @returns {Promise<string | null>} the page of the model that the lab was started with
 */
export async function arrive(anywhere = false) {
  await sent;
  const { page, memory } = await call("start/arrive", { anywhere });
  values = new Map(Object.entries(memory));
  return page;
}

/** A page that is shown early waits for this before it recalls or remembers. */
export const arrived = arrive(!location.hash);

/**
 * @template Value
 * @param {string} key
 * @param {Value} otherwise
 * @returns {Value}
 */
export function recall(key, otherwise) {
  return JSON.parse(values.get(key) ?? "null") ?? otherwise;
}

/**
 * @param {string} key
 * @param {unknown} value
 */
export function remember(key, value) {
  const text = JSON.stringify(value ?? null);
  if (values.get(key) === text) return;
  values.set(key, text);
  // In order, and only the newest. If the lab is not answering, other calls will say so.
  const send = () => values.get(key) === text && call("project/remember", { key, value: text });
  sent = sent.then(send).catch(() => {});
}

/** Resolves when all that was remembered has reached the project. */
export function remembered() {
  return sent;
}
