/** What this browser keeps apart from any project. A frame or a strict setting may refuse it. */

/** @type {Map<string, string | null>} for as long as the page lasts, if it is refused */
const values = new Map();

/** @param {string} key */
export function kept(key) {
  try {
    return values.get(key) ?? localStorage.getItem(key);
  } catch {
    return null;
  }
}

/**
 * @param {string} key
 * @param {string | null} value
 */
export function keep(key, value) {
  try {
    if (value === null) localStorage.removeItem(key);
    else localStorage.setItem(key, value);
  } catch {
    values.set(key, value);
  }
}
