/** An audio worklet, which hands the microphone's samples to the page in blocks. */

const { AudioWorkletProcessor, registerProcessor } = /** @type {any} */ (globalThis);
const BLOCK = 2048;

class Tap extends AudioWorkletProcessor {
  block = new Float32Array(BLOCK);
  filled = 0;

  /** @param {Float32Array[][]} inputs */
  process([[samples = new Float32Array()]]) {
    for (const sample of samples) {
      this.block[this.filled++] = sample;
      if (this.filled < BLOCK) continue;
      this.port.postMessage(this.block);
      this.filled = 0;
    }
    return true;
  }
}

registerProcessor("tap", Tap);
