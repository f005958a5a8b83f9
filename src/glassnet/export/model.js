// A neural network, exported by glassnet. It needs nothing else.
//
//   import { predict, probabilities, classes, columns } from "./THIS-FILE.js";
//
// Both functions take one example. A picture is its pixels from 0 to 255, row by row. A table's
// row is an object with a value for each of `columns`, or an array of those values in order.

const MODEL = JSON.parse("{}");

const { encoder, decoder } = MODEL;

/** The names of the classes or bits, in the order of `probabilities`. */
export const classes = decoder.names ?? [];

/** The names of a row's values. A picture has none. */
export const columns = encoder.names ?? encoder.columns?.map((column) => column.name) ?? [];

/** The answer: a class, an array of bits, a number, or an array of numbers. */
export function predict(example) {
  const a = outputs(example);
  if (decoder.kind === "class") return classes[a.indexOf(a.reduce((x, y) => Math.max(x, y)))];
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

function amount(quantity, output) {
  const [low, high] = quantity.limits ?? [Number.NEGATIVE_INFINITY, Number.POSITIVE_INFINITY];
  return Math.min(Math.max(output * quantity.scale + quantity.centre, low), high);
}

function outputs(example) {
  const inputs = encoder.kind === "pixels" ? fromPixels(example) : fromRow(example);
  const a = forward(Float64Array.from(inputs));
  if (!a.every(Number.isFinite)) throw new Error("The input is so large that the sums overflow.");
  return a;
}

// ---- From an example to the network's inputs

function fromPixels(picture) {
  const flat = (value) => (value?.length === undefined ? [value] : Array.from(value).flatMap(flat));
  let pixels = ArrayBuffer.isView(picture) ? Array.from(picture) : flat(picture);
  const count = encoder.height * encoder.width * encoder.channels;
  if (pixels.length !== count) {
    throw new Error(`This model takes ${count} pixel values, not ${pixels.length}.`);
  }
  if (!pixels.every((pixel) => typeof pixel === "number" && pixel >= 0 && pixel <= 255)) {
    throw new Error("Pixels are numbers from 0 to 255.");
  }
  if (pixels.every((pixel) => pixel <= 1)) pixels = pixels.map((pixel) => pixel * 255);
  return (encoder.style === "picture" ? pixels : lightOnDark(pixels)).map((pixel) => pixel / 255);
}

function lightOnDark(pixels) {
  const { width, height } = encoder;
  const edges = [...pixels.slice(0, width), ...pixels.slice(-width)];
  for (let row = 0; row < height; row++) {
    edges.push(pixels[row * width], pixels[row * width + width - 1]);
  }
  const isLight = (pixel) => pixel > 127;
  const hasLightCorner = isLight(pixels[0]) || isLight(pixels.at(-1));
  if (!hasLightCorner || edges.filter(isLight).length <= 0.85 * edges.length) return pixels;
  edges.sort((a, b) => a - b);
  const paper = (edges[edges.length / 2 - 1] + edges[edges.length / 2]) / 2;
  return pixels.map((pixel) => Math.round(Math.max(paper - pixel, 0) * (255 / paper)));
}

function fromRow(row) {
  const isList = Array.isArray(row) || ArrayBuffer.isView(row);
  const cells = isList ? Array.from(row) : columns.map((name) => cellNamed(row, name));
  if (cells.length !== columns.length) {
    throw new Error(`This model takes ${columns.length} values a row, not ${cells.length}.`);
  }
  if (encoder.kind === "table") {
    return encoder.columns.flatMap((column, i) => fromCell(column, cells[i]));
  }
  return cells.map((cell, i) => {
    const value = number(cell, columns[i]);
    if (Number.isNaN(value)) throw new Error(`${columns[i]} is empty, and must be a number.`);
    if (encoder.switches && !(value >= 0 && value <= 1)) {
      throw new Error(`${columns[i]} is a switch, from 0 (off) to 1 (on).`);
    }
    return (value - encoder.centre) / encoder.scale;
  });
}

function cellNamed(row, name) {
  if (Object.hasOwn(Object(row), name)) return row[name];
  throw new Error(`The row lacks ${JSON.stringify(name)}. Give null if that cell is empty.`);
}

/** The inputs that one column of a table becomes. */
function fromCell(column, cell) {
  if (column.kind === "category") {
    const place = placeAmong(column.categories, cell);
    return column.categories.map((_, i) => Number(i === place));
  }
  const value = number(column.kind === "date" ? days(cell) : cell, column.name);
  const isEmpty = Number.isNaN(value) || value === column.missing;
  return column.curves.map((curve) => (isEmpty ? curve.empty : along(curve, value)));
}

/** A curve is straight between its points, and flat beyond them. */
function along({ xs, ys, period }, value) {
  const x = period ? value - period * Math.floor(value / period) : value;
  const next = xs.findIndex((point) => point > x);
  if (next <= 0) return ys.at(next);
  const share = (x - xs[next - 1]) / (xs[next] - xs[next - 1]);
  return ys[next - 1] + share * (ys[next] - ys[next - 1]);
}

/** NaN stands for an empty cell. */
function number(cell, name) {
  if (Number.isNaN(cell) || String(cell ?? "").trim() === "") return Number.NaN;
  if (typeof cell !== "object" && Number.isFinite(Number(cell))) return Number(cell);
  throw new Error(`${name} takes a plain number, not ${JSON.stringify(String(cell))}.`);
}

function days(cell) {
  // The hour counts as it is written, in whatever time zone.
  const [, day, time] = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d)?))?$/.exec(cell) ?? [];
  const date = day ? new Date(`${day}T${time ?? "00:00"}Z`) : cell;
  return date instanceof Date && !Number.isNaN(date.getTime()) ? date.getTime() / 864e5 : cell;
}

const spellings = new Map();

/** Stray spaces, a final full stop and letter case do not count, unless case parts two names. */
function placeAmong(categories, cell) {
  if (!spellings.has(categories)) {
    const distinct = (key) => new Set(categories.map(key)).size;
    const key = distinct(caselessKey) < distinct(casedKey) ? casedKey : caselessKey;
    spellings.set(categories, [key, new Map(categories.map((name, i) => [key(name), i]))]);
  }
  const [key, places] = spellings.get(categories);
  const text = Number.isNaN(cell) ? "" : key(String(cell ?? ""));
  return text ? places.get(text) : undefined;
}

function casedKey(text) {
  const plain = text
    .normalize("NFKC")
    .replace(/[\u2018\u2019]/g, "'")
    .replace(/[\u201c\u201d]/g, '"')
    .replace(/[\u2010\u2011\u2013\u2014\u2212]/g, "-")
    .replace(/[\0\u200b\ufeff]/g, "")
    .replace(/[\s\x85]+/g, " ")
    .trim()
    .replace(/\.$/, "");
  return plain.length < 30 ? plain.replace(/^(-?)0*(\d+)([.,]00?)?$/, "$1$2") : plain;
}

function caselessKey(text) {
  return casedKey(text).toLowerCase().toUpperCase();
}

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
