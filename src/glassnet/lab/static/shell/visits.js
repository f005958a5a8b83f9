/** For a part of a page that is replaced while the page stays. */

/**
 * Each call of the result ends the visit before, and gives the signal of a new one.
 * @param {AbortSignal} signal of the whole page
 */
export function visits(signal) {
  let visit = new AbortController();
  return () => {
    visit.abort();
    visit = new AbortController();
    return AbortSignal.any([signal, visit.signal]);
  };
}
