/** Sounds on their way to the lab, as 16-bit samples, and back to the loudspeaker. */

import { call } from "../../shell/api.js";

export const RATE = 16000;
export const TYPES = ".wav,.flac,.ogg,.mp3,.m4a";

/** @param {Float32Array} samples which are made louder, so that 16 bits lose nothing */
export function packed(samples) {
  const loudest = samples.reduce((most, x) => Math.max(most, Math.abs(x)), 0.03);
  return Int16Array.from(samples, (x) => Math.round((x / loudest) * 30000));
}

/** @param {string} base64 */
const bytesOf = (base64) => Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0)).buffer;

/**
 * @param {ArrayBuffer} content
 * @param {string} name
 */
export async function decoded(content, name) {
  const sound = await new OfflineAudioContext(1, 1, RATE).decodeAudioData(content).catch(() => {
    throw new Error(`This browser cannot open ${name}. Save it as WAV or MP3.`);
  });
  const mixed = new Float32Array(sound.length);
  for (let channel = 0; channel < sound.numberOfChannels; channel++)
    for (const [t, sample] of sound.getChannelData(channel).entries()) mixed[t] += sample;
  return packed(mixed);
}

/**
 * As `Sounds.read_file` takes it.
 * @param {File} [file] one sound, or a zip with a folder for each class. Without it, the sample
 */
export async function forLab(file) {
  /** @type {[label: string, samples: Int16Array<ArrayBuffer>][]} */
  const takes = [];
  if (file && !/\.zip$/i.test(file.name)) {
    takes.push(["", await decoded(await file.arrayBuffer(), file.name)]);
  } else {
    for (const [name, label, content] of await call("sound/unpack", { file, is_sample: !file }))
      takes.push([label, await decoded(bytesOf(content), name)]);
  }
  const contents = JSON.stringify(takes.map(([label, samples]) => [label, samples.length]));
  const parts = [`${contents}\n`, ...takes.map(([, samples]) => samples)];
  return new File(parts, file?.name ?? "the sample");
}

/** @param {string} key of a take, from its thumbnail */
export async function play(key) {
  const context = new AudioContext();
  const samples = new Int16Array(bytesOf(await call("sound/samples", { classes: "sound", key })));
  const buffer = new AudioBuffer({ length: samples.length, sampleRate: RATE });
  buffer.copyToChannel(
    Float32Array.from(samples, (x) => x / 65536),
    0,
  );
  const source = new AudioBufferSourceNode(context, { buffer });
  source.connect(context.destination);
  source.addEventListener("ended", () => context.close());
  source.start();
  return source;
}
