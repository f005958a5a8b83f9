/** Small things that the pages' controls remember. They are kept in the project. */

import { call } from "./api.js";
import { keep, kept } from "./device.js";

// A lesson starts before the project has opened. So the device has a copy of its progress, and
// holds what is done meanwhile, in case the tab closes first.
const [COPY, UNSENT] = ["progress", "unsent"].map(
  (name) => `${name} ${new URL(".", location.href)}`,
);
const LESSONS = "learn-";

/** @type {Map<string, string>} */
let values = new Map(JSON.parse(kept(COPY) ?? "[]"));
/** @type {[key: string, value: unknown, isAdded: boolean][] | null} until the project has opened */
let unsent = JSON.parse(kept(UNSENT) ?? "[]");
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
  const early = unsent ?? [];
  [values, unsent] = [new Map(Object.entries(memory)), null];
  for (const change of early) remember(...change);
  sent.then(() => keep(UNSENT, null));
  keepCopy();
  return page;
}

/** Until then, a page that is shown early recalls only the lessons' progress. */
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
 * @param {boolean} isAdded to the list of that key, and not put in its place
 */
export function remember(key, value, isAdded = false) {
  const text = JSON.stringify(
    isAdded ? [...new Set([...recall(key, []), value])] : (value ?? null),
  );
  unsent?.push([key, value, isAdded]);
  if (unsent) keep(UNSENT, JSON.stringify(unsent));
  if (values.get(key) === text) return;
  values.set(key, text);
  if (key.startsWith(LESSONS)) keepCopy();
  if (unsent) return;
  // In order, and only the newest. If the lab is not answering, other calls will say so.
  const send = () => values.get(key) === text && call("project/remember", { key, value: text });
  sent = sent.then(send).catch(() => {});
}

function keepCopy() {
  keep(COPY, JSON.stringify([...values].filter(([key]) => key.startsWith(LESSONS))));
}

/** Resolves when all that was remembered has reached the project. */
export function remembered() {
  return sent;
}
