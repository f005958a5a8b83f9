/** A stream of accelerometer readings, 50 a second, wherever they come from. */

/** @typedef {[x: number, y: number, z: number]} Reading in g, along a micro:bit's axes */

export const RATE = 50;
const KEPT = 500;
const LONGEST_GAP = 4; // in readings. A shorter one is filled in
const SILENCE_MS = 3000;

/** It announces "reading", "gap" when readings were lost, and "end". */
export class Sensor extends EventTarget {
  /** @type {Reading[]} the latest, with the oldest first */
  readings = [];
  /** @type {string | null} why it has stopped, which is empty if the user stopped it */
  ended = null;
  /** @type {{time: number, reading: Reading} | null} */
  #last = null;
  #due = 0;
  #watchdog = 0;

  /**
   * @param {string} name
   * @param {{never: string, lost: string}} messages for when no reading comes, or no more do
   */
  constructor(name, messages) {
    super();
    this.name = name;
    this.messages = messages;
    this.#expectMore();
  }

  /**
   * Take a measurement, which need not fall on one of the 50 moments a second.
   * @param {number} time in readings
   * @param {Reading} reading
   */
  measure(time, reading) {
    if (this.ended !== null) return;
    let last = this.#last;
    if (!last || time < last.time || time - last.time > LONGEST_GAP) {
      last = { time: time - 1, reading };
      this.#due = time;
      this.dispatchEvent(new Event("gap"));
    }
    for (; this.#due <= time; this.#due++) {
      const [from, part] = [last.reading, (this.#due - last.time) / (time - last.time)];
      const between = reading.map((value, axis) => from[axis] + (value - from[axis]) * part);
      this.readings.push(/** @type {Reading} */ (between));
      if (this.readings.length > KEPT) this.readings.shift();
      this.dispatchEvent(new Event("reading"));
    }
    this.#last = { time, reading };
    this.#expectMore();
  }

  /** @param {string} reason */
  end(reason = "") {
    if (this.ended !== null) return;
    this.ended = reason;
    clearTimeout(this.#watchdog);
    this.dispatchEvent(new Event("end"));
  }

  /**
   * The next readings.
   * @param {number} count
   * @param {boolean} isWhole whether it fails if some are lost
   * @returns {Promise<Reading[]>}
   */
  next(count, isWhole = false) {
    const done = new AbortController();
    const { signal } = done;
    let left = count;
    /** @type {Promise<Reading[]>} */
    const taken = new Promise((resolve, reject) => {
      const fail = (/** @type {string} */ why) =>
        reject(new Error(`${why} That recording was not made. All the others are kept.`));
      const stop = () => fail(this.ended || "The sensor was disconnected.");
      if (this.ended !== null) stop();
      this.addEventListener("end", stop, { signal });
      this.addEventListener("gap", () => isWhole && fail("Some readings were lost."), { signal });
      this.addEventListener("reading", () => --left || resolve(this.readings.slice(-count)), {
        signal,
      });
    });
    return taken.finally(() => done.abort());
  }

  #expectMore() {
    clearTimeout(this.#watchdog);
    const { never, lost } = this.messages;
    // A phone sends no readings to a page that is out of sight.
    const check = () =>
      document.hidden ? this.#expectMore() : this.end(this.#last ? lost : never);
    this.#watchdog = setTimeout(check, SILENCE_MS);
  }
}
