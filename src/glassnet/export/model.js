const MODEL = JSON.parse("{}");

const { encoder, decoder } = MODEL;

/** The names of the classes, bits or letters, in the order of `probabilities`. */
export const classes = decoder.names ?? [...(decoder.alphabet ?? "")];

/** The names of a row's values. A picture has none. */
export const columns = encoder.names ?? encoder.columns?.map((column) => column.name) ?? [];

/** The answer: a class, an array of bits, a number, or an array of numbers. */
export function predict(example) {
  const a = outputs(example);
  const isChoice = decoder.kind === "class" || decoder.kind === "text";
  if (isChoice) return classes[a.indexOf(a.reduce((x, y) => Math.max(x, y)))];
  if (decoder.kind === "bits") return Array.from(a, (value) => Number(value > 0.5));
  if (decoder.kind === "number") return amount(decoder, a[0]);
  return decoder.parts.map((part, i) => amount(part, a[i]));
}

/** The probability of each class, or of each bit being 1. */
export function probabilities(example) {
  if (!classes.length) throw new Error("This model predicts numbers, and has no probabilities.");
  const a = outputs(example);
  return Array.from(decoder.kind === "class" ? shares(a) : a);
}

/** Whether it is unlike anything learned. Only models of photos, gestures and sounds can tell. */
export function unfamiliar(example) {
  if (!MODEL.familiar) return false;
  const { centres, reach } = MODEL.familiar;
  const x = inputsFrom(example);
  const squared = (centre) => centre.reduce((sum, value, i) => sum + (value - x[i]) ** 2, 0);
  return !centres.some((centre) => squared(centre) <= reach ** 2);
}

function amount(quantity, output) {
  const [low, high] = quantity.limits ?? [Number.NEGATIVE_INFINITY, Number.POSITIVE_INFINITY];
  return Math.min(Math.max(output * quantity.scale + quantity.centre, low), high);
}

function outputs(example) {
  if (decoder.kind === "text") return reader()(inputsFrom(example));
  const a = forward(Float64Array.from(inputsFrom(example)));
  if (!a.every(Number.isFinite)) throw new Error("The input is so large that the sums overflow.");
  return a;
}

// ---- From an example to the network's inputs

// INPUTS: the kind of input puts its function inputsFrom(example) here.

// ---- The network

const sigmoid = (z) => 1 / (1 + Math.exp(-Math.max(z, -80)));
const each = (f) => (sums) => sums.map(f);

const ACTIVATIONS = {
  linear: (sums) => sums,
  sigmoid: each(sigmoid),
  tanh: each(Math.tanh),
  relu: each((z) => Math.max(z, 0)),
  "leaky-relu": each((z) => Math.max(z, 0.01 * z)),
  gelu: each((z) => z * sigmoid(2 * Math.sqrt(2 / Math.PI) * (z + 0.044715 * z ** 3))),
  softmax(sums) {
    const largest = sums.reduce((a, b) => Math.max(a, b));
    return shares(sums.map((z) => Math.exp(z - largest)));
  },
};

function shares(values) {
  const total = values.reduce((a, b) => a + b);
  return values.map((value) => value / total);
}

/** Add `count` inputs, times their rows of weights, to one sum for each neuron. */
function accumulate(sums, x, first, count, weights, start) {
  const neurons = sums.length;
  for (let i = 0; i < count; i++) {
    const input = x[first + i];
    if (input === 0) continue;
    const row = start + i * neurons;
    for (let j = 0; j < neurons; j++) sums[j] += input * weights[row + j];
  }
}

/** Call `visit` for each pixel under the window, at each place where the window stops. */
function slide(layer, result, visit) {
  const [height, width, channels] = layer.input_shape;
  const [down, across, depth] = layer.output_shape;
  const { size, stride, dilation, padding_before: padding } = layer;
  for (let place = 0; place < down * across; place++) {
    const here = result.subarray(place * depth, (place + 1) * depth);
    const top = Math.floor(place / across) * stride[0] - padding[0];
    const left = (place % across) * stride[1] - padding[1];
    for (let tap = 0; tap < size[0] * size[1]; tap++) {
      const row = top + Math.floor(tap / size[1]) * dilation[0];
      const column = left + (tap % size[1]) * dilation[1];
      if (row >= 0 && row < height && column >= 0 && column < width) {
        visit(here, (row * width + column) * channels, tap);
      }
    }
  }
  return result;
}

const sizeOf = (shape) => shape.reduce((a, b) => a * b);

// Each takes a layer and its inputs, and gives its sums.
const LAYERS = {
  dense({ weights, biases }, x) {
    const sums = Float64Array.from(biases);
    accumulate(sums, x, 0, x.length, weights, 0);
    return sums;
  },
  conv(layer, x) {
    const { weights, biases } = layer;
    const channels = layer.input_shape[2];
    const sums = new Float64Array(sizeOf(layer.output_shape));
    for (let start = 0; start < sums.length; start += biases.length) sums.set(biases, start);
    return slide(layer, sums, (here, pixel, tap) => {
      accumulate(here, x, pixel, channels, weights, tap * channels * biases.length);
    });
  },
  "max-pool"(layer, x) {
    const largest = new Float64Array(sizeOf(layer.output_shape)).fill(Number.NEGATIVE_INFINITY);
    return slide(layer, largest, (here, pixel) => {
      for (let i = 0; i < here.length; i++) here[i] = Math.max(here[i], x[pixel + i]);
    });
  },
  "avg-pool"(layer, x) {
    const taps = sizeOf(layer.size);
    return slide(layer, new Float64Array(sizeOf(layer.output_shape)), (here, pixel) => {
      for (let i = 0; i < here.length; i++) here[i] += x[pixel + i] / taps;
    });
  },
  add: (_, x, shortcut) => x.map((value, i) => value + shortcut[i]),
};

/** A layer names its inputs by number: 0 is the network's, and n is the nth layer's output. */
function forward(x) {
  const values = [x];
  for (const layer of layers) {
    const sums = LAYERS[layer.kind](layer, ...layer.inputs.map((n) => values[n]));
    values.push(ACTIVATIONS[layer.activation](sums));
  }
  return values.at(-1);
}

function floats(base64 = "") {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return new Float32Array(bytes.buffer);
}

const layers = MODEL.layers.map((layer) => ({
  ...layer,
  weights: floats(layer.weights),
  biases: floats(layer.biases),
}));
