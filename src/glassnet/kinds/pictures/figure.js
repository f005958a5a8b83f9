// A figure is cut out as MNIST's digits were: light on dark, 20 pixels large, centred in 28 by 28.

function cutOut(tones) {
  const { data, width, height } = tones;
  const paper = median(edgeOf(tones));
  const isScreen = paper === 0 || paper === 255; // A photo's paper is never pure.
  const ink = isScreen
    ? plane(width, height, (x, y) => Math.abs(data[y * width + x] - paper))
    : inkInPhoto(tones);
  const strongest = highest(ink.data);
  let marks = marksIn(ink, isScreen ? 64 : Math.max(0.35 * strongest, 30));
  if (!marks.length) throw new Error(`No ${encoder.style} was found: the picture looks blank.`);
  if (!isScreen) marks = withoutDirt(marks, ink);
  if (encoder.style === "digit") marks = mainFigure(marks, ink);
  const { left, top, right, bottom } = boxAround(marks);
  const patch = plane(right - left, bottom - top, () => 0);
  const full = isScreen ? strongest : 0.7 * highest(marks.map((mark) => mark.peak));
  for (const at of marks.flatMap((mark) => mark.places)) {
    const [x, y] = [(at % ink.width) - left, Math.floor(at / ink.width) - top];
    patch.data[y * patch.width + x] = Math.min(ink.data[at] / full, 1);
  }
  return asMnist(patch);
}

function plane(width, height, valueAt) {
  const data = new Float32Array(width * height);
  for (let y = 0; y < height; y++)
    for (let x = 0; x < width; x++) data[y * width + x] = valueAt(x, y);
  return { data, width, height, channels: 1 };
}

function pixelAt({ data, width, height }, x, y, outside = 0) {
  return x < 0 || y < 0 || x >= width || y >= height ? outside : data[y * width + x];
}

/** How much darker each pixel is than the paper around it, or lighter, as chalk is. */
function inkInPhoto(photo) {
  const factor = Math.ceil(Math.max(photo.width, photo.height) / 400);
  const tones = shrink(photo, factor, factor);
  const { width, height } = tones;
  const reach = Math.ceil(Math.max(width, height) / 12);
  const spread = (picture, extreme) =>
    [0, 1].reduce(
      (p, down) =>
        plane(width, height, (x, y) => {
          const [here, length, step] = down ? [y, height, width] : [x, width, 1];
          let value = p.data[y * width + x];
          for (let i = Math.max(-reach, -here); i <= Math.min(reach, length - 1 - here); i++) {
            value = extreme(value, p.data[y * width + x + i * step]);
          }
          return value;
        }),
      picture,
    );
  const sorted = tones.data.slice().sort();
  const [low, middle, high] = [0.002, 0.5, 0.998].map(
    (part) => sorted[Math.floor(part * sorted.length)],
  );
  const isChalk = middle < 128 && high - middle > 2 * (middle - low);
  const [first, second] = isChalk ? [Math.min, Math.max] : [Math.max, Math.min];
  const paper = spread(spread(tones, first), second).data;
  const gain = (at) => (isChalk ? 1 : 255 / Math.max(paper[at], 64));
  return { ...tones, data: paper.map((tone, at) => Math.abs(tone - tones.data[at]) * gain(at)) };
}

/** The patches of ink that hang together, each with its box. */
function marksIn({ data, width, height }, faintest) {
  const [marks, isTaken] = [[], new Uint8Array(data.length)];
  for (let start = 0; start < data.length; start++) {
    if (isTaken[start] || data[start] < faintest) continue;
    const mark = { places: [start], peak: 0, left: width, top: height, right: 0, bottom: 0 };
    isTaken[start] = 1;
    for (const at of mark.places) {
      const [x, y] = [at % width, Math.floor(at / width)];
      mark.peak = Math.max(mark.peak, data[at]);
      [mark.left, mark.right] = [Math.min(mark.left, x), Math.max(mark.right, x + 1)];
      [mark.top, mark.bottom] = [Math.min(mark.top, y), Math.max(mark.bottom, y + 1)];
      for (let row = Math.max(y - 1, 0); row < Math.min(y + 2, height); row++) {
        for (let column = Math.max(x - 1, 0); column < Math.min(x + 2, width); column++) {
          const next = row * width + column;
          if (isTaken[next] || data[next] < faintest) continue;
          isTaken[next] = 1;
          mark.places.push(next);
        }
      }
    }
    marks.push(mark);
  }
  return marks;
}

const longerSide = (box) => Math.max(box.right - box.left, box.bottom - box.top);

function boxAround(marks) {
  const [left, top] = ["left", "top"].map((side) => lowest(marks.map((mark) => mark[side])));
  const [right, bottom] = ["right", "bottom"].map((side) =>
    highest(marks.map((mark) => mark[side])),
  );
  return { left, top, right, bottom };
}

/** Without specks, and without what reaches in from the edge, if that leaves a figure. */
function withoutDirt(marks, { width, height }) {
  const inside = marks.filter((m) => m.left && m.top && m.right < width && m.bottom < height);
  const kept = inside.some((m) => longerSide(m) > Math.min(width, height) / 5) ? inside : marks;
  const largest = highest(kept.map(longerSide));
  return kept.filter((mark) => longerSide(mark) > 0.08 * largest);
}

/** The most prominent mark, with the other pieces of the same digit. */
function mainFigure(marks, { width, height }) {
  const prominence = ({ left, top, right, bottom, places }) =>
    (bottom - top) *
    Math.sqrt(places.length) *
    (1 - Math.hypot((left + right) / width - 1, (top + bottom) / height - 1) / 2);
  const others = [...marks].sort((a, b) => prominence(b) - prominence(a)).slice(0, 40);
  const figure = others.splice(0, 1);
  const belongs = (piece) => {
    const box = boxAround(figure);
    const across = Math.max(piece.left - box.right, box.left - piece.right, 0);
    const down = Math.max(piece.top - box.bottom, box.top - piece.bottom, 0);
    return Math.hypot(across, down) <= Math.min(0.35 * longerSide(box), longerSide(piece));
  };
  for (let i; (i = others.findIndex(belongs)) >= 0; ) figure.push(...others.splice(i, 1));
  return figure;
}

function asMnist(patch) {
  let fine = fitted(patch, 60); // Strokes are adjusted on a grid three times finer.
  const pen = penWidth(fine);
  if (pen < 6.6) fine = thickened(fine, (6.6 - pen) / 2, Math.max);
  if (pen > 10.8) fine = thickened(fine, Math.min((pen - 10.8) / 2, 2), Math.min);
  const small = toSide(trimmed(fine), 20, "hamming");
  const brightest = highest(small.data);
  small.data = small.data.map((value) => Math.round(Math.max(value, 0) * (255 / brightest)));
  const [left, top] = centreOfMass(small).map((centre, axis) =>
    Math.min(Math.max(nearestEven(14 - centre), 0), 28 - [small.width, small.height][axis]),
  );
  return plane(28, 28, (x, y) => pixelAt(small, x - left, y - top)).data;
}

/** Whether a picture of the model's own size needs nothing more. */
function isCutOut(picture) {
  const { width, height } = trimmed(picture);
  const isCentred = centreOfMass(picture).every((centre) => Math.abs(centre - 14) < 1.5);
  return isCentred && Math.abs(Math.max(width, height) - 19) <= 3 && !median(edgeOf(picture));
}

function centreOfMass({ data, width }) {
  const moment = (arm) => data.reduce((sum, value, at) => sum + value * arm(at), 0);
  return [(at) => at % width, (at) => Math.floor(at / width)].map(
    (arm) => moment(arm) / moment(() => 1),
  );
}

/** A stroke's area is its width times half of its outline. */
function penWidth(patch) {
  let [area, outline] = [0, 0];
  for (let y = -1; y < patch.height; y++) {
    for (let x = -1; x < patch.width; x++) {
      const here = pixelAt(patch, x, y);
      area += here;
      outline += Math.sqrt(
        (pixelAt(patch, x, y + 1) - here) ** 2 + (pixelAt(patch, x + 1, y) - here) ** 2,
      );
    }
  }
  return (2 * area) / outline;
}

/** Resized to that longer side. A stroke too thin for the new pixels still fills one. */
function fitted(patch, side) {
  const { data, width, height } = patch;
  const cell = Math.max(width, height) / side;
  if (cell <= 1.5 || penWidth(patch) >= 2 * cell) return toSide(patch, side, "bilinear");
  const [across, down] = [width, height].map((length) => Math.ceil((length - 0.5) / cell));
  const small = plane(across, down, () => 0);
  const cellOf = (place, count) => Math.min(Math.ceil((place + 1) / cell) - 1, count - 1);
  data.forEach((value, at) => {
    const to = cellOf(Math.floor(at / width), down) * across + cellOf(at % width, across);
    small.data[to] = Math.max(small.data[to], value);
  });
  return small;
}

function toSide(patch, side, filter) {
  const sides = [patch.height, patch.width];
  return resize(
    patch,
    sides.map((n) => nearestEven((n * side) / highest(sides)) || 1),
    filter,
  );
}

/** With Math.min, it is thinned. */
function thickened(patch, radius, extreme) {
  const reach = Math.floor(radius + 0.5);
  return plane(patch.width + 2 * reach, patch.height + 2 * reach, (x, y) => {
    let value = pixelAt(patch, x - reach, y - reach);
    for (let i = -reach; i <= reach; i++) {
      for (let j = -reach; j <= reach; j++) {
        if (Math.sqrt(i * i + j * j) > radius + 0.5) continue;
        value = extreme(value, pixelAt(patch, x - reach + i, y - reach + j));
      }
    }
    return value;
  });
}

function trimmed(patch) {
  const { left, top, right, bottom } = boxAround(marksIn(patch, highest(patch.data) / 4));
  return plane(right - left, bottom - top, (x, y) => pixelAt(patch, left + x, top + y));
}
