
const SIGNS =
  "\\p{White_Space}\\x1c-\\x1f!-/:-@\\[-`{-~\\xa1-\\xbf\\u060c\\u061f\\u0964\\u2010-\\u2bff\\u2e00-\\u9fff\\u{1f000}-\\u{3ffff}";
const WORD = new RegExp(`[^${SIGNS}]{1,40}(?:['\\u2019][^${SIGNS}]{1,20})?|[^\\p{White_Space}\\x1c-\\x1f]`, "gu");

/** Free text: its words, its pairs of words, and the runs of 2 to 5 characters in each word. */
function fromSentence({ weights }, cell) {
  const found = String(cell ?? "").normalize("NFKC").match(WORD) ?? [];
  const words = found.map((word) => word.toLowerCase().replaceAll("\u2019", "'"));
  const pieces = new Set();
  for (const [i, word] of words.entries()) {
    pieces.add(pieceHash(word) | 1);
    if (i) pieces.add(pieceHash(`${words[i - 1]} ${word}`) | 1);
    const padded = [...word].length > 1 ? [...` ${word} `] : [];
    for (const length of [2, 3, 4, 5]) {
      for (let at = 0; at + length <= padded.length; at++) {
        pieces.add(pieceHash(padded.slice(at, at + length).join("")) & ~1);
      }
    }
  }
  // An object lists keys that are whole numbers in rising order.
  const inputs = Object.entries(weights).map(([hash, w]) => (pieces.has(Number(hash)) ? w : 0));
  const length = Math.sqrt(inputs.reduce((sum, input) => sum + input * input, 0)) || 1;
  return inputs.map((input) => input / length);
}

/** The last 20 bits of its CRC-32. */
function pieceHash(piece) {
  let crc = -1;
  for (const byte of new TextEncoder().encode(piece)) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  }
  return ~crc & 0xfffff;
}
