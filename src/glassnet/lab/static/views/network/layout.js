/** Where each neuron goes, for any network in a box of any size. */

/** @import { Column, Diagram } from "../types.js" */

/**
 * @typedef {{x: number, y: number, size: number}} Square by its centre
 * @typedef {Square & {tile: Square | null}} Node `tile` is for weights drawn beside a neuron
 *
 * @typedef {object} Block A column's place. Edges arrive at `left` and leave from `right`.
 * @property {Node[]} nodes
 * @property {boolean} isSquare whether its neurons are pictures rather than discs
 * @property {number} left
 * @property {number} right
 * @property {number} pitch from one row to the next
 *
 * @typedef {{from: number, to: number, y: number}} Shortcut two columns, and its height under them
 *
 * @typedef {object} Layout
 * @property {Block[]} blocks
 * @property {Shortcut[]} shortcuts
 * @property {number} before the room for the inputs' names
 * @property {number} after and for the outputs'
 */

const TALLEST = 32; // discs in one file. More are set side by side
const HEADING = 2.5; // in rem, as are the other lengths here
const LANE = 0.55; // under the columns, for one shortcut
const NAMED = 0.6; // the least disc whose neighbours leave a line's room for its name
const HIDDEN_NAMES = 0.84; // of the room that bolder names would need
const NARROW = 30; // where the style sheet drops the outputs' meters
const ROOM_FOR_EDGES = 0.4; // as a part of the width
const ROOM_BETWEEN_MAPS = 0.28; // the same where there are feature maps, which need it more
const ROOM_BESIDE_NAMES = 0.22; // and where hidden neurons have names

/**
 * @param {Diagram} diagram
 * @param {number} width
 * @param {number} height
 * @param {number} rem
 * @returns {Layout}
 */
export function layOut({ columns }, width, height, rem) {
  const shortcuts = inLanes(columns);
  const lanes = Math.max(0, ...shortcuts.map(({ lane }) => lane + 2));
  const laneHeight = Math.min(LANE * rem, (0.25 * height) / lanes);
  const [top, room] = [HEADING * rem, height - HEADING * rem - 4 - lanes * laneHeight];
  const last = columns.length - 1;
  const before = Math.min(namesWidth(columns[0]) * rem, 0.22 * width) + 0.5 * rem;
  const after = Math.min(
    (namesWidth(columns[last]) + (width < NARROW * rem ? 3.7 : 6.2)) * rem,
    0.28 * width,
  );

  /** @param {number} zoom */
  const blocksAt = (zoom) =>
    columns.map((column, place) => {
      // The input and the answer are what a class looks at first, so they shrink least.
      const least = place === 0 || place === last ? Math.min(width / (75 * rem), 0.7) : 0;
      return block(column, room, rem, Math.max(zoom, least), place === last);
    });
  const free = (/** @type {Block[]} */ blocks) =>
    width - before - after - blocks.reduce((sum, { right }) => sum + right, 0);
  const hasMaps = columns[1].kind === "filters";
  const isNamed = columns.slice(1, -1).some(hasNames);
  const part = isNamed ? ROOM_BESIDE_NAMES : hasMaps ? ROOM_BETWEEN_MAPS : ROOM_FOR_EDGES;
  let zoom = 1;
  while (zoom > 0.1 && free(blocksAt(zoom)) < part * (width - before - after)) zoom *= 0.92;

  const blocks = blocksAt(zoom);
  // A picture's edges, and those into an Add, carry less to see than those between neurons.
  /** @type {number[]} */
  const shares = columns.map(({ kind }, place) => {
    if (place === last) return 0;
    return (kind === "picture" && !hasMaps) || columns[place + 1].kind === "sums" ? 0.45 : 1;
  });
  const gap = free(blocks) / shares.reduce((sum, share) => sum + share);
  let x = before;
  for (const [place, each] of blocks.entries()) {
    for (const square of each.nodes.flatMap((node) => (node.tile ? [node, node.tile] : [node]))) {
      square.x += x;
      square.y += top + room / 2;
    }
    Object.assign(each, { left: x, right: x + each.right });
    x = each.right + gap * shares[place];
  }
  const lowest = Math.max(...blocks.flatMap(({ nodes }) => nodes.map((n) => n.y + n.size / 2)));
  const heightOf = (/** @type {number} */ lane) => lowest + (lane + 2) * laneHeight;
  const placed = shortcuts.map(({ from, to, lane }) => ({ from, to, y: heightOf(lane) }));
  return { blocks, shortcuts: placed, before, after };
}

/**
 * Each shortcut runs one lane below those that it overlaps.
 * @param {Column[]} columns
 */
function inLanes(columns) {
  /** @type {{from: number, to: number, lane: number}[]} */
  const shortcuts = [];
  for (const [to, { kind, sources }] of columns.entries()) {
    if (kind !== "sums") continue;
    const taken = shortcuts.filter((other) => other.to > sources[1]).map(({ lane }) => lane);
    shortcuts.push({ from: sources[1], to, lane: Math.max(-1, ...taken) + 1 });
  }
  return shortcuts;
}

/**
 * A column whose left side is at 0, and its middle at the height of 0.
 * @param {Column} column
 * @param {number} room
 * @param {number} rem
 * @param {number} zoom under 1 where the box is too narrow
 * @param {boolean} isLast
 */
function block(column, room, rem, zoom, isLast) {
  const count = column.shown;
  if (column.kind === "picture") return grid(1, 1, room, Math.min(7.5 * rem * zoom, room), true);

  const hasTiles = column.tiles !== null;
  if (column.shape.length > 1 || column.planes || (hasTiles && count > TALLEST && !isLast)) {
    const largest = (column.planes ? 4.2 : 3.6) * rem * zoom;
    const wanted = (column.planes ? 2.2 : count > 64 ? 1.2 : 2.4) * rem * zoom;
    const files = Math.ceil(count / Math.floor(room / wanted));
    return grid(count, files, room, largest, true);
  }
  const files = Math.ceil(count / TALLEST);
  const largest = (files > 1 ? 0.8 : 2.2) * rem * zoom;
  const discs = grid(
    count,
    files,
    room,
    Math.max(largest, hasNames(column) ? NAMED * rem : 0),
    false,
  );
  if (hasTiles && files === 1) return withTiles(discs, 3.6 * rem * zoom);
  // A hidden neuron's name stands between it and the edges that leave it.
  const isHidden = column.kind === "neurons" && !isLast;
  return {
    ...discs,
    right: discs.right + (isHidden ? HIDDEN_NAMES * namesWidth(column) * rem : 0),
  };
}

/**
 * @param {number} count
 * @param {number} files
 * @param {number} room
 * @param {number} largest
 * @param {boolean} isSquare
 * @returns {Block}
 */
function grid(count, files, room, largest, isSquare) {
  const rows = Math.ceil(count / files);
  const pitch = Math.min(room / (rows + (isSquare ? 0 : 0.8)), largest * (files > 1 ? 1.2 : 1.9));
  const size = Math.min(pitch * (isSquare ? 0.86 : 0.76), largest);
  const across = size * 1.16;
  const nodes = Array.from({ length: count }, (_, number) => ({
    x: Math.floor(number / rows) * across + size / 2,
    y: ((number % rows) - (rows - 1) / 2) * pitch,
    size,
    tile: null,
  }));
  return { nodes, isSquare, left: 0, right: (files - 1) * across + size, pitch };
}

/**
 * Put each neuron's weights before it. Staggered in two files, they can be twice as large.
 * @param {Block} discs
 * @param {number} largest
 * @returns {Block}
 */
function withTiles(discs, largest) {
  const isStaggered = largest > 1.25 * discs.pitch;
  const size = Math.min(discs.pitch * (isStaggered ? 1.8 : 0.9), largest);
  const width = size * (isStaggered ? 2.3 : 1.2);
  for (const [number, node] of discs.nodes.entries()) {
    node.tile = { x: size * (isStaggered && number % 2 ? 1.6 : 0.5), y: node.y, size };
    node.x += width;
  }
  return { ...discs, right: discs.right + width };
}

/** @param {Column} column */
function namesWidth({ names }) {
  const longest = Math.max(0, ...names.map((name) => name.length));
  return longest && names.length <= TALLEST ? 0.5 + 0.5 * longest : 0;
}

/**
 * Whether there is room to write each neuron's name beside it.
 * @param {Column} column
 */
export function hasNames(column) {
  return namesWidth(column) > 0;
}
