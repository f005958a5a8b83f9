// A picture here is { data, width, height, channels }, with its values row by row.

/** A canvas, image, video, ImageData or p5.js picture, in RGB. Anything else gives undefined. */
function pictureOf(source) {
  if (source?.data?.length !== undefined) return opaque(source);
  const drawn =
    source?.elt?.videoWidth !== undefined ? source.elt : (source?.canvas ?? source?.elt);
  const element = drawn ?? source;
  const width =
    element?.videoWidth ?? element?.naturalWidth ?? element?.displayWidth ?? element?.width;
  const height =
    element?.videoHeight ?? element?.naturalHeight ?? element?.displayHeight ?? element?.height;
  if (width === undefined) return undefined;
  if (!width || !height || element.readyState < 2 || element.complete === false) {
    throw new Error("The picture has not loaded yet.");
  }
  const context = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true });
  context.drawImage(element, 0, 0, width, height);
  return opaque(context.getImageData(0, 0, width, height));
}

/** White goes behind what is transparent, or black if it is drawn in white or near it. */
function opaque({ data, width, height }) {
  if (data.length !== 4 * width * height) {
    throw new Error("RGBA pixels are { data, width, height }, with four values for each pixel.");
  }
  let isOpaque = true;
  const over = (backdrop) => {
    const rgb = new Uint8ClampedArray(3 * width * height);
    for (let from = 0, to = 0; from < data.length; from += 4) {
      const share = data[from + 3] / 255;
      isOpaque &&= share === 1;
      for (let c = 0; c < 3; c++) rgb[to++] = data[from + c] * share + backdrop * (1 - share);
    }
    return { data: rgb, width, height, channels: 3 };
  };
  const onWhite = over(255);
  if (isOpaque) return onWhite;
  const onBlack = over(0);
  const darkest = lowest(grey(onWhite).data);
  return darkest >= 160 && highest(grey(onBlack).data) > 255 - darkest ? onBlack : onWhite;
}

const lowest = (values) => values.reduce((a, b) => (b < a ? b : a));
const highest = (values) => values.reduce((a, b) => (b > a ? b : a));

function grey({ data, width, height }) {
  const tones = new Uint8ClampedArray(width * height);
  for (let i = 0, at = 0; i < tones.length; i++, at += 3) {
    tones[i] = (19595 * data[at] + 38470 * data[at + 1] + 7471 * data[at + 2] + 32768) >> 16;
  }
  return { data: tones, width, height, channels: 1 };
}

// How far each filter reaches, in pixels, and its weight at a distance.
const FILTERS = {
  bilinear: [1, (x) => 1 - x],
  hamming: [
    1,
    (x) => (x ? Math.sin(Math.PI * x) / (Math.PI * x) : 1) * (0.54 + 0.46 * Math.cos(Math.PI * x)),
  ],
  bicubic: [2, (x) => (x < 1 ? (1.5 * x - 2.5) * x * x + 1 : ((2.5 - x / 2) * x - 4) * x + 2)],
};

/** As glassnet resizes. `extent` is the true size, if the last row or column is only partial. */
function resize(picture, size, filter, extent = [picture.height, picture.width]) {
  const axes = size[0] < picture.height ? [0, 1] : [1, 0];
  return axes.reduce((p, axis) => resizeAlong(p, axis, size[axis], extent[axis], filter), picture);
}

function resizeAlong({ data, width, height, channels }, axis, wanted, span, filter) {
  const [radius, weightAt] = FILTERS[filter];
  const [groups, length, step] = axis ? [height, width, channels] : [1, height, width * channels];
  const resized = new data.constructor(groups * wanted * step);
  const unit = 2 ** 22; // Bytes are weighted in whole numbers, so that every machine agrees.
  const isBytes = data.BYTES_PER_ELEMENT === 1;
  const stretch = Math.max(span / wanted, 1);
  for (let place = 0; place < wanted; place++) {
    const centre = (place + 0.5) * (span / wanted);
    const first = Math.max(Math.floor(centre - radius * stretch + 0.5), 0);
    const count = Math.min(Math.floor(centre + radius * stretch + 0.5), length) - first;
    const distance = (i) => Math.min(Math.abs(first + i - centre + 0.5) / stretch, radius);
    const weights = shares(Array.from({ length: count }, (_, i) => weightAt(distance(i)))).map(
      (weight) => (isBytes ? Math.round(weight * unit) / unit : weight),
    );
    for (let group = 0; group < groups; group++) {
      for (let k = 0; k < step; k++) {
        let sum = 0;
        for (let i = 0; i < count; i++)
          sum += weights[i] * data[(group * length + first + i) * step + k];
        resized[(group * wanted + place) * step + k] = isBytes ? Math.floor(sum + 0.5) : sum;
      }
    }
  }
  return { data: resized, width: axis ? wanted : width, height: axis ? height : wanted, channels };
}

/** Bicubic, after `shrink` has brought a large picture down to a few times that size. */
function resizeQuickly(picture, size) {
  const { height, width } = picture;
  const [down, across] = [height, width].map((side, i) => Math.floor(side / size[i] / 3) || 1);
  return resize(shrink(picture, down, across), size, "bicubic", [height / down, width / across]);
}

/** The mean of each block of bytes. Blocks at the far edges may be smaller. */
function shrink({ data, width, height, channels }, down, across) {
  const [rows, columns] = [Math.ceil(height / down), Math.ceil(width / across)];
  const means = new Uint8ClampedArray(rows * columns * channels);
  const line = width * channels;
  const scaled = (sum, by) => (by === 1 ? sum : nearestEven(sum * by));
  for (let row = 0; row < rows; row++) {
    const [sums, count] = [new Uint32Array(line), Math.min(down, height - row * down)];
    for (let start = row * down * line, i = 0; i < count; i++, start += line) {
      for (let k = 0; k < line; k++) sums[k] += data[start + k];
    }
    for (let k = 0; k < columns * channels; k++) {
      const left = Math.floor(k / channels) * across;
      const wide = Math.min(across, width - left);
      let sum = 0;
      for (let x = left; x < left + wide; x++)
        sum += scaled(sums[x * channels + (k % channels)], down / count);
      means[row * columns * channels + k] = Math.floor(
        scaled(sum, across / wide) / (down * across) + 0.5,
      );
    }
  }
  return { data: means, width: columns, height: rows, channels };
}

/** Rounded as Python does it. */
function nearestEven(value) {
  return value % 1 === 0.5 ? 2 * Math.round(value / 2) : Math.round(value);
}
