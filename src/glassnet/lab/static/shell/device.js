/** What this browser keeps apart from any project, and what a frame or a setting may refuse. */

export const IS_APPLE = /iPhone|iPad|Macintosh/.test(navigator.userAgent);

/**
 * What to add to a refusal, if the lab is a frame in another page.
 * @param {string} features as that page must allow them, such as "camera"
 */
export function refusedInFrame(features) {
  if (window === top) return "";
  return ` The lab is inside another page, whose frame needs allow="${features}". Or open the lab in a tab of its own.`;
}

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
