const SOUND = "SETTINGS";
const range = (count, f) => Array.from({ length: count }, (_, i) => f(i));
const sum = (values) => values.reduce((a, b) => a + b, 0);

/** A sound is an AudioBuffer, or {samples, rate}. */
function inputsFrom(sound) {
  const channels = sound?.getChannelData
    ? range(sound.numberOfChannels, (i) => sound.getChannelData(i))
    : [sound?.samples];
  if (!channels[0]?.length || !channels[0].every(Number.isFinite)) {
    throw new Error("Give a sound as an AudioBuffer, or as {samples, rate}.");
  }
  const samples = Float64Array.from(channels[0], (_, t) => sum(channels.map((x) => x[t])));
  const values = features(spectrogram(samples, sound.sampleRate ?? sound.rate));
  return values.map((value, i) => (value - encoder.centres[i]) / encoder.scales[i]);
}

/** The power in each band, for each frame. */
function spectrogram(samples, rate) {
  if (!(rate >= 1000 && rate <= 768000)) throw new Error(`${rate} a second is no rate of sound.`);
  const unit = Math.max(2 ** Math.floor(Math.log2(SOUND.frame * rate)) / 32, 1);
  const [size, step] = [Math.round((SOUND.frame * rate) / unit) * unit, SOUND.hop * rate];
  const mel = (hertz) => Math.log1p(hertz / SOUND.knee);
  const window = range(size, (t) => (0.5 - 0.5 * Math.cos((2 * Math.PI * t) / size)) / size);
  const frame = new Float64Array(size);
  const rows = [];
  for (let centre = 0; centre < samples.length; centre = Math.round(rows.length * step)) {
    for (let t = 0; t < size; t++) {
      frame[t] = samples[Math.min(Math.max(centre - (size >> 1) + t, 0), samples.length - 1)];
    }
    const mean = sum(frame) / size;
    for (let t = 0; t < size; t++) frame[t] = (frame[t] - mean) * window[t];
    const row = range(SOUND.bands, () => 0);
    for (let k = 0; k <= size / 2 && (k * rate) / size < SOUND.highest; k++) {
      const place = (mel((k * rate) / size) / mel(SOUND.highest)) * (SOUND.bands + 1) - 1;
      const [below, power] = [Math.floor(place), powerAt(frame, k)];
      if (below >= 0) row[below] += power * (below + 1 - place);
      if (below + 1 < SOUND.bands) row[below + 1] += power * (place - below);
    }
    rows.push(row);
  }
  return rows;
}

/** Of k waves to a frame, by Goertzel's algorithm, which takes a frame of any size. */
function powerAt(frame, k) {
  const twice = 2 * Math.cos((2 * Math.PI * k) / frame.length);
  let last = 0;
  let before = 0;
  for (let t = 0; t < frame.length; t++) {
    const next = frame[t] - before + twice * last;
    before = last;
    last = next;
  }
  return Math.max(last * last + before * before - twice * last * before, 0);
}

/** Each frame counts by how loud it is, and the sound is cut into parts that count equally. */
function features(powers) {
  const { bands, parts, reach } = SOUND;
  const loudness = powers.map((row) => sum(row) + SOUND.tiny);
  const loudest = loudness.reduce((a, b) => Math.max(a, b));
  const levels = powers.map((row) => row.map((p) => Math.log10(p / loudest / SOUND.depth + 1)));
  const weights = shares(loudness.map((x) => Math.max(Math.sqrt(x / loudest) - SOUND.quiet, 0)));
  const level = (t, b) => levels[t]?.[b] ?? 0;
  const pooled = (by, f) => range(bands, (b) => sum(by.map((share, t) => share * f(t, b))));
  const shapes = (spectrum) =>
    range(SOUND.shapes, (n) =>
      sum(spectrum.map((x, b) => (x * Math.cos((Math.PI * (b + 0.5) * n) / bands)) / 5)),
    );

  let time = 0;
  const clock = weights.map((weight) => {
    time += weight;
    return (time - weight / 2) * parts - 0.5;
  });
  const inParts = range(parts, (k) =>
    shares(weights.map((w, t) => w * (Math.exp(-2 * (clock[t] - k) ** 2) + SOUND.tiny))),
  );
  const average = pooled(weights, level);
  const squares = pooled(weights, (t, b) => (level(t, b) - average[b]) ** 2);
  const jitter = pooled(weights, (t, b) => Math.abs(level(t, b) - level(t - 1, b)));
  const middle = sum(weights.map((weight, t) => weight * t));
  const length = Math.sqrt(sum(weights.map((weight, t) => weight * (t - middle) ** 2)) + 1);
  const spectra = [
    ...inParts.map((part) => pooled(part, (t, b) => level(t, b) - SOUND.own_tone * average[b])),
    ...inParts.map((part) => pooled(part, (t, b) => level(t + 1, b) - level(t - 2, b))),
    pooled(inParts[0], (t, b) => level(t - reach, b)),
    pooled(inParts[parts - 1], (t, b) => level(t + reach, b)),
    average,
    squares.map((x) => Math.log(Math.sqrt(x) + SOUND.floor)),
    jitter.map((x) => Math.log(x + SOUND.floor)),
  ];
  return [
    ...spectra.flatMap(shapes),
    ...average.map((x) => x - sum(average) / bands),
    Math.log(Math.min(length, SOUND.longest)),
  ];
}
