function inputsFrom(picture) {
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
