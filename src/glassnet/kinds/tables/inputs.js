function inputsFrom(row) {
  if (typeof row === "string" && columns.length === 1) return inputsFrom([row]);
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
  if (column.kind === "text") return fromSentence(column, cell);
  if (column.kind === "category") {
    const place = placeAmong(column, cell);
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
function placeAmong({ categories, hashing }, cell) {
  if (!spellings.has(categories)) {
    const distinct = (key) => new Set(categories.map(key)).size;
    const spelling = distinct(caselessKey) < distinct(casedKey) ? casedKey : caselessKey;
    const key = hashing ? (text) => hashed(hashing, text) : spelling;
    spellings.set(categories, [key, new Map(categories.map((name, i) => [key(name), i]))]);
  }
  const [key, places] = spellings.get(categories);
  const text = Number.isNaN(cell) ? "" : key(String(cell ?? ""));
  return text ? places.get(text) : undefined;
}

/** The model knows categories that could be people only by this. */
function hashed({ salt, letters }, text) {
  const numbers = Array.from(text, (char) => letters.findIndex((all) => all.includes(char)) + 1);
  return String(numbers.reduce((hash, n) => (n ? (hash * 36 + n) % 999983 : hash), salt));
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
