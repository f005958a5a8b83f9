/** For a page, or a part of one, that is replaced by another. */

/**
 * Each call of the result ends the visit before, and gives the signal of a new one.
 * @param {AbortSignal} [around] the signal of what it is a part of
 */
export function visits(around) {
  let visit = new AbortController();
  around?.addEventListener("abort", () => visit.abort());
  return () => {
    visit.abort();
    visit = new AbortController();
    if (around?.aborted) visit.abort();
    return visit.signal;
  };
}
