function inputsFrom(example) {
  const { width, height, channels } = encoder;
  const flat = (value) => (value?.length === undefined ? [value] : Array.from(value).flatMap(flat));
  const picture = pictureOf(example);
  if (picture) return Array.from(pixelsIn(picture), (pixel) => pixel / 255);
  let pixels = ArrayBuffer.isView(example) ? Array.from(example) : flat(example);
  if (!pixels.every((pixel) => typeof pixel === "number" && pixel >= 0 && pixel <= 255)) {
    throw new Error("Pixels are numbers from 0 to 255.");
  }
  if (pixels.length === 4 * width * height) return inputsFrom({ data: pixels, width, height });
  if (pixels.length !== width * height * channels) {
    throw new Error(
      `This model takes ${width * height * channels} pixel values, not ${pixels.length}.` +
        " For another size, give the canvas itself, or { data, width, height } in RGBA.",
    );
  }
  if (pixels.includes(1) && example.BYTES_PER_ELEMENT === 1 && pixels.every((pixel) => pixel < 2)) {
    throw new Error("Bytes run from 0 to 255, but none is over 1. If 1 is white, multiply by 255.");
  }
  if (pixels.every((pixel) => pixel <= 1)) pixels = pixels.map((pixel) => pixel * 255);
  return (encoder.style === "picture" ? pixels : lightOnDark(pixels)).map((pixel) => pixel / 255);
}

/** A picture of any size, prepared as the model's examples were. */
function pixelsIn(picture) {
  const { width, height, channels, style } = encoder;
  if (style === "picture") {
    const small = resizeQuickly(picture, [height, width]);
    return (channels === 1 ? grey(small) : small).data;
  }
  const tones = grey(picture);
  if (tones.width !== width || tones.height !== height) return cutOut(tones);
  const turned = { ...tones, data: lightOnDark(tones.data) };
  return isCutOut(turned) ? turned.data : cutOut(tones);
}

function lightOnDark(pixels) {
  const edge = edgeOf({ data: pixels, width: encoder.width, height: encoder.height });
  const isLight = (pixel) => pixel > 127;
  const hasLightCorner = isLight(pixels[0]) || isLight(pixels.at(-1));
  if (!hasLightCorner || edge.filter(isLight).length <= 0.85 * edge.length) return pixels;
  const paper = median(edge);
  return pixels.map((pixel) => Math.round(Math.max(paper - pixel, 0) * (255 / paper)));
}

function edgeOf({ data, width, height }) {
  const edge = [...data.slice(0, width), ...data.slice(-width)];
  for (let row = 0; row < height; row++) edge.push(data[row * width], data[(row + 1) * width - 1]);
  return edge;
}

/** Of an even count of numbers. */
function median(values) {
  const sorted = Float64Array.from(values).sort();
  return (sorted[values.length / 2 - 1] + sorted[values.length / 2]) / 2;
}
