/** The latest photo and its features, since a program often asks several things about one. */
let latest = { pixels: [], inputs: [] };

function inputsFrom(example) {
  const { side } = BASE;
  const picture = pictureOf(example);
  const flat = (value) => (value?.length === undefined ? [value] : Array.from(value).flatMap(flat));
  const given = picture ? resizeQuickly(picture, [side, side]).data : example;
  const pixels = ArrayBuffer.isView(given) ? given : flat(given);
  if (pixels.length === 4 * side * side) {
    return inputsFrom({ data: pixels, width: side, height: side });
  }
  if (pixels.length !== 3 * side * side || !pixels.every((pixel) => pixel >= 0 && pixel <= 255)) {
    throw new Error(
      "This model takes a photo: a canvas, an image, a video, { data, width, height } in RGBA," +
        ` or ${side} by ${side} by 3 numbers from 0 to 255.`,
    );
  }
  if (!pixels.every((pixel, i) => pixel === latest.pixels[i])) {
    const inputs = featuresOf(pixels).map((value, i) => value - encoder.centre[i]);
    latest = { pixels: Float32Array.from(pixels), inputs };
  }
  return latest.inputs;
}

function featuresOf(pixels) {
  const white = pixels.every((pixel) => pixel <= 1) && !(pixels.BYTES_PER_ELEMENT === 1) ? 255 : 1;
  let x = new Float32Array(pixels.length).map((_, i) => pixels[i] * white - BASE.mean[i % 3]);
  return BASE.stages.flatMap(({ layers, cells, paired, length }) => {
    const values = [x];
    for (const layer of layers) {
      x = BASE_LAYERS[layer.kind](layer, ...layer.inputs.map((n) => values[n]));
      if (layer.activation === "relu") for (let i = 0; i < x.length; i++) x[i] = Math.max(x[i], 0);
      else x = ACTIVATIONS[layer.activation](x);
      values.push(x);
    }
    const channels = layers.at(-1).output_shape[2];
    const mapsIn = (places) =>
      Array.from({ length: channels }, (_, c) => places.map((at) => x[at * channels + c]));
    const moments = paired
      ? covariances(mapsIn(cells[0]), paired)
      : cells.flatMap(mapsIn).map((map) => sumOfProducts(map, map));
    const squares = moments.map((moment) => Math.abs(moment) ** BASE.power);
    const total = squares.reduce((a, b) => a + b) || 1;
    return squares.map((square, i) => length * Math.sign(moments[i]) * Math.sqrt(square / total));
  });
}

const sumOfProducts = (a, b) => a.reduce((sum, value, i) => sum + value * b[i], 0);

/** Of each of the first `paired` maps with each of the others. */
function covariances(maps, paired) {
  const centred = maps.map((map) => {
    const mean = map.reduce((a, b) => a + b) / map.length;
    return map.map((value) => value - mean);
  });
  const others = centred.slice(paired);
  return centred.slice(0, paired).flatMap((a) => others.map((b) => sumOfProducts(a, b)));
}

/** For each place of the window, the values that it covers, in one row. */
function patchesOf(layer, x) {
  if (sizeOf(layer.size) * sizeOf(layer.stride) === 1) return x;
  const channels = layer.input_shape[2];
  const shape = layer.output_shape.with(2, sizeOf(layer.size) * channels);
  return slide({ ...layer, output_shape: shape }, new Float32Array(sizeOf(shape)), (row, at, tap) => {
    for (let c = 0; c < channels; c++) row[tap * channels + c] = x[at + c];
  });
}

/** Four neurons at two places, so that each number that is fetched is used several times. */
function multiply(x, weights, biases, sums) {
  const [neurons, depth] = [biases.length, weights.length / biases.length];
  const places = x.length / depth;
  for (let j = 0; j < neurons; j += 4) {
    for (let p = 0; p < places; p += 2) {
      const q = Math.min(p + 1, places - 1);
      let [a0, a1, a2, a3, b0, b1, b2, b3] = [0, 0, 0, 0, 0, 0, 0, 0];
      for (let i = 0, at = j * depth; i < depth; i++, at += 4) {
        const a = x[p * depth + i];
        const b = x[q * depth + i];
        const w0 = weights[at];
        const w1 = weights[at + 1];
        const w2 = weights[at + 2];
        const w3 = weights[at + 3];
        a0 += a * w0;
        a1 += a * w1;
        a2 += a * w2;
        a3 += a * w3;
        b0 += b * w0;
        b1 += b * w1;
        b2 += b * w2;
        b3 += b * w3;
      }
      keep(sums, p * neurons + j, biases, j, a0, a1, a2, a3);
      keep(sums, q * neurons + j, biases, j, b0, b1, b2, b3);
    }
  }
  return sums;
}

function keep(sums, at, biases, j, s0, s1, s2, s3) {
  sums[at] = s0 + biases[j];
  sums[at + 1] = s1 + biases[j + 1];
  sums[at + 2] = s2 + biases[j + 2];
  sums[at + 3] = s3 + biases[j + 3];
}

const outputOf = (layer) => new Float32Array(sizeOf(layer.output_shape));

const BASE_LAYERS = {
  conv: (layer, x) => multiply(patchesOf(layer, x), layer.weights, layer.biases, outputOf(layer)),
  depthwise(layer, x) {
    const { weights, biases } = layer;
    const sums = outputOf(layer);
    for (let at = 0; at < sums.length; at += biases.length) sums.set(biases, at);
    return slide(layer, sums, (here, at, tap) => {
      for (let c = 0; c < here.length; c++) here[c] += x[at + c] * weights[tap * here.length + c];
    });
  },
  "avg-pool": (layer, x) => Float32Array.from(LAYERS["avg-pool"](layer, x)),
  add: (layer, x, shortcut) => LAYERS.add(layer, x, shortcut),
};

// The base's weights are in half precision. `multiply` wants those of four neurons together.
{
  const text = atob(BASE.values);
  const halves = new Float32Array(2 ** 16).map((_, bits) => {
    const [exponent, fraction] = [(bits >> 10) & 31, (bits & 1023) / 1024];
    return (bits >> 15 ? -1 : 1) * (Math.sign(exponent) + fraction) * 2 ** ((exponent || 1) - 15);
  });
  let used = 0;
  const take = (count, placeOf = (i) => i) => {
    const taken = new Float32Array(count);
    for (let i = 0; i < count; i++, used += 2) {
      taken[placeOf(i)] = halves[text.charCodeAt(used) + 256 * text.charCodeAt(used + 1)];
    }
    return taken;
  };
  for (const layer of BASE.stages.flatMap(({ layers }) => layers)) {
    const [isFull, neurons] = [layer.kind === "conv", layer.output_shape[2]];
    if (!isFull && layer.kind !== "depthwise") continue;
    const depth = layer.size[0] * layer.size[1] * (isFull ? layer.input_shape[2] : 1);
    const inFours = (i) => ((i % neurons) & ~3) * depth + 4 * Math.floor(i / neurons) + (i & 3);
    layer.weights = take(depth * neurons, isFull ? inFours : undefined);
    layer.biases = take(neurons);
  }
  BASE.values = "";
}
