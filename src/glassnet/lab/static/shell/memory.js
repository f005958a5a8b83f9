/** What this tab remembers across a reload, and the name by which the server knows it. */

/**
 * @template Value
 * @param {string} key
 * @param {Value} otherwise
 * @returns {Value}
 */
export function recall(key, otherwise) {
  return JSON.parse(sessionStorage.getItem(key) ?? "null") ?? otherwise;
}

/**
 * @param {string} key
 * @param {unknown} value
 */
export function remember(key, value) {
  sessionStorage.setItem(key, JSON.stringify(value));
}

/**
 * Hold a lock on a name while this page lives. A duplicated tab inherits the original's name,
 * finds it locked, and takes a new one. After a reload, the old page lets go within moments.
 * @param {string} name
 * @returns {Promise<string>}
 */
function claim(name) {
  return new Promise((resolve) => {
    const hold = () => {
      remember("tab", name);
      resolve(name);
      return new Promise(() => {});
    };
    const isReload = performance
      .getEntriesByType("navigation")
      .some((entry) => /** @type {PerformanceNavigationTiming} */ (entry).type === "reload");
    navigator.locks
      .request(name, { signal: AbortSignal.timeout(isReload ? 5000 : 700) }, hold)
      .catch(() => resolve(claim(crypto.randomUUID())));
  });
}

export const tabName = claim(recall("tab", crypto.randomUUID()));
