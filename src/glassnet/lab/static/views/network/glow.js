/** How brightly each neuron shines. A change passes through the columns one after another. */

/** @import { Activity, Column, Diagram } from "../types.js" */

export const STEP_MS = 110; // from one column to the next
const FADE_MS = 55;

export const stillness = matchMedia("(prefers-reduced-motion: reduce)");

export class Glow {
  /** @type {number[][]} from -1 to 1 */
  levels = [];
  /** @type {{at: number, levels: number[][]}[]} */
  #coming = [];
  #paintedAt = 0;

  /**
   * @param {Diagram} diagram
   * @param {Activity} activity
   * @param {boolean} isGradual
   */
  aim({ columns }, activity, isGradual) {
    const levels = columns.map((column, place) => levelsOf(column, activity.values[place]));
    const fits =
      `${levels.map((each) => each.length)}` === `${this.levels.map((each) => each.length)}`;
    if (!this.#coming.length) this.#paintedAt = performance.now();
    if (isGradual && fits && !stillness.matches) {
      this.#coming.push({ at: performance.now(), levels });
    } else {
      [this.levels, this.#coming] = [levels, []];
    }
  }

  /**
   * Move on to this moment, and tell whether anything was still changing.
   * @param {number} now
   */
  advance(now) {
    const newest = this.#coming.at(-1);
    if (!newest) return false;
    const part = 1 - Math.exp((this.#paintedAt - now) / FADE_MS);
    this.#paintedAt = now;
    this.levels = this.levels.map((levels, place) => {
      const goal = this.#coming.findLast(({ at }) => at + place * STEP_MS <= now)?.levels[place];
      return goal ? levels.map((level, i) => level + (goal[i] - level) * part) : levels;
    });
    const passage = this.levels.length * STEP_MS + 3 * FADE_MS;
    this.#coming = this.#coming.filter(({ at }) => at + passage > now);
    if (!this.#coming.length) this.levels = newest.levels;
    return true;
  }
}

/**
 * Values that have no natural limit are drawn against the column's largest.
 * @param {Column} column
 * @param {number[]} values
 */
export function levelsOf(column, values) {
  if (column.ranges && !column.blamed) {
    const parts = column.ranges.map(([dark, lit], i) => (values[i] - dark) / (lit - dark));
    return parts.map((part) => Math.min(Math.max(part, 0), 1));
  }
  const full = Math.max(column.blamed ? 1e-30 : 1, ...values.map(Math.abs));
  return values.map((value) => value / full);
}
