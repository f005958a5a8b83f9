/** Text on five by five LEDs. */

const CHARACTERS = "0123456789abcdefghijklmnopqrstuvwxyz?-. ";
/** Each character is five rows of three dots, and each row is one octal digit. */
const SHAPES = `75557 26227 71747 71317 55711 74717 74757 71222 75757 75717 25755 65656 34443 65556
  74647 74644 34553 44755 20222 11152 55655 44447 57755 00655 00757 65644 25563 65655
  34216 27223 00557 55552 55775 55255 55222 71247 61202 00700 00002 00000`.split(/\s+/);
const SCROLL_MS = 100;

/**
 * The 25 brightnesses. One character stands still, and more scroll by.
 * @param {string} text
 * @param {number} milliseconds since the text appeared
 */
export function lettering(text, milliseconds) {
  const columns = [...text.toLowerCase()].flatMap(columnsOf);
  const start =
    text.length === 1 ? -1 : (Math.floor(milliseconds / SCROLL_MS) % (columns.length + 4)) - 4;
  return Array.from(
    { length: 25 },
    (_, i) => 9 * (columns[start + (i % 5)]?.[Math.floor(i / 5)] ?? 0),
  );
}

/** @param {string} character */
function columnsOf(character) {
  const shape = SHAPES[CHARACTERS.indexOf(CHARACTERS.includes(character) ? character : "?")];
  return [4, 2, 1, 0].map((dot) => [...shape].map((row) => (Number(row) & dot ? 1 : 0)));
}
