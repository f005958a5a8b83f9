/** Letters on the page, where some cannot be seen, and some are copied. */

import { h } from "../../shell/dom.js";
import { percent } from "../../views/words.js";

/** @import { Chance, Parts } from "./desk.js" */

/** @type {Record<string, [sign: string, name: string]>} */
const UNSEEN = {
  " ": ["␣", "space"],
  "\n": ["↵", "new line"],
  "\t": ["⇥", "tab"],
  "\u00a0": ["⍽", "no-break space"],
  "\u3000": ["□", "wide space"],
  "\u200c": ["¦", "non-joiner"],
};

/**
 * A sign for it. An accent or a vowel sign gets a ring to sit on.
 * @param {string} letter
 */
export function signOf(letter) {
  return UNSEEN[letter]?.[0] ?? (/\p{M}/u.test(letter) ? `◌${letter}` : letter);
}

/** @param {string} letter */
export function nameOf(letter) {
  return UNSEEN[letter]?.[1] ?? `“${signOf(letter)}”`;
}

/** @param {string} letter */
export function key(letter) {
  return h("kbd", { class: letter in UNSEEN && "unseen" }, signOf(letter));
}

/** @param {number} chance */
export function chanceText(chance) {
  if (chance > 0 && chance < 0.005) return "<1%";
  return chance < 1 && chance >= 0.995 ? ">99%" : percent(chance);
}

/** @param {Parts} parts */
export function withCopiesMarked(parts) {
  return parts.map(([text, isCopy]) => (isCopy ? h("mark", {}, text) : text));
}

/**
 * A row of a chart of chances. Its bar slides, so it is kept and shown anew.
 * @param {(letter: string) => unknown} pick
 */
export function chanceBar(pick) {
  const [sign, bar, amount] = [h("span"), h("i"), h("span")];
  let shown = "";
  const attributes = { type: "button", class: "chance", onclick: () => pick(shown) };
  const element = h("button", attributes, sign, h("span", {}, bar), amount);
  return {
    element,
    /** @type {(chance: Chance | undefined, text?: string) => void} */
    show(found, text) {
      element.hidden = !found;
      if (!found) return;
      const [letter, chance] = found;
      if (shown !== letter) sign.replaceChildren(key(letter));
      shown = letter;
      bar.style.scale = `${chance} 1`;
      amount.textContent = text ?? chanceText(chance);
      element.ariaLabel = `Add ${nameOf(letter)}: ${amount.textContent}`;
    },
  };
}
