/** What this tab remembers across a reload. */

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
