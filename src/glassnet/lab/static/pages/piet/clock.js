/** An animation that counts at a steady rate, however often the screen is drawn. */

export class Clock {
  #request = 0;

  /** @param {AbortSignal} signal */
  constructor(signal) {
    signal.addEventListener("abort", () => this.stop());
  }

  get isRunning() {
    return this.#request !== 0;
  }

  /**
   * @param {() => number} rate in counts a second
   * @param {(counts: number) => void} advance which may stop the clock
   */
  start(rate, advance) {
    this.stop();
    let [last, owed] = [performance.now(), 1];
    const tick = () => {
      this.#request = requestAnimationFrame(tick);
      const now = performance.now();
      owed += (rate() * Math.min(now - last, 250)) / 1000;
      last = now;
      const counts = Math.floor(owed);
      owed -= counts;
      if (counts) advance(counts);
    };
    tick();
  }

  stop() {
    cancelAnimationFrame(this.#request);
    this.#request = 0;
  }
}
