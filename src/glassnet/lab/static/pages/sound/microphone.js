/** The microphone. It remembers only its last few seconds, and stops when its page is left. */

import { refusedInFrame } from "../../shell/device.js";

const KEPT_SECONDS = 8;
// These are made for calls, and would take a steady or a sudden sound for noise.
const RAW = { echoCancellation: false, noiseSuppression: false, autoGainControl: false };

/** Its events are "change", when it starts or stops, and "samples". */
export class Microphone extends EventTarget {
  /** @type {{context: AudioContext, stream: MediaStream, analyser: AnalyserNode} | null} */
  on = null;
  /** @type {Float32Array[]} */
  #blocks = [];
  #count = 0;
  #stops = 0;
  /** @type {Promise<void> | null} */
  #starting = null;

  /** @param {AbortSignal} signal */
  constructor(signal) {
    super();
    this.signal = signal;
    signal.addEventListener("abort", this.stop);
  }

  get rate() {
    return this.on?.context.sampleRate ?? 0;
  }

  start = () => {
    this.#starting ??= this.#open().catch((error) => {
      this.stop();
      throw error;
    });
    return this.#starting;
  };

  stop = () => {
    this.#stops++;
    for (const track of this.on?.stream.getTracks() ?? []) track.stop();
    this.on?.context.close();
    [this.on, this.#starting, this.#blocks] = [null, null, []];
    this.dispatchEvent(new Event("change"));
  };

  async #open() {
    if (!navigator.mediaDevices)
      throw new Error("A microphone needs an https:// address. Or open files, or try the sample.");
    const stops = this.#stops;
    const context = new AudioContext(); // now, while a tablet still counts it as a tap
    const stream = await navigator.mediaDevices.getUserMedia({ audio: RAW }).catch((error) => {
      context.close();
      throw new Error(refusal(error));
    });
    // It was stopped while the browser asked, and may have been started again.
    if (stops !== this.#stops) {
      for (const track of stream.getTracks()) track.stop();
      return context.close();
    }
    const analyser = new AnalyserNode(context, { fftSize: 2048, smoothingTimeConstant: 0 });
    this.on = { context, stream, analyser };
    await context.audioWorklet.addModule("workers/microphone.js");
    if (this.signal.aborted || !this.on) return this.stop();
    const mono = /** @type {const} */ ({ channelCount: 1, channelCountMode: "explicit" });
    const tap = new AudioWorkletNode(context, "tap", mono);
    tap.port.onmessage = ({ data }) => this.#take(data);
    context.createMediaStreamSource(stream).connect(analyser).connect(tap);
    tap.connect(context.destination); // It gives silence, but some browsers run it only so.
    stream.getTracks()[0].addEventListener("ended", this.stop);
    this.dispatchEvent(new Event("change"));
  }

  /** @param {Float32Array} block */
  #take(block) {
    if (!this.on) return;
    this.#blocks.push(block);
    this.#count += block.length;
    if (this.#blocks.length * block.length > KEPT_SECONDS * this.rate) this.#blocks.shift();
    this.dispatchEvent(new Event("samples"));
  }

  /** @param {number} seconds or null, if it has not heard so many */
  latest(seconds) {
    const size = this.#blocks[0]?.length ?? 1;
    const count = Math.ceil((seconds * this.rate) / size);
    if (!count || count > this.#blocks.length) return null;
    const samples = new Float32Array(count * size);
    for (const [i, block] of this.#blocks.slice(-count).entries()) samples.set(block, i * size);
    return samples;
  }

  /** @param {number} seconds */
  async next(seconds) {
    const end = this.#count + seconds * this.rate;
    while (this.on && this.#count < end) {
      const heard = new AbortController();
      await new Promise((wake) => {
        for (const name of ["samples", "change"])
          this.addEventListener(name, wake, { signal: heard.signal });
      });
      heard.abort();
    }
    return this.latest(seconds);
  }
}

/** @param {Error} error */
function refusal({ name }) {
  if (name === "NotFoundError") return "There is no microphone. Open files, or try the sample.";
  if (name !== "NotAllowedError") return "The microphone would not start. Is another app using it?";
  const advice = "Allow it beside the address, and try again.";
  return `The microphone was refused. ${advice}${refusedInFrame("microphone")}`;
}
