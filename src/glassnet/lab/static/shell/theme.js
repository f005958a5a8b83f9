/** Light and dark. Canvases cannot use CSS variables, so they ask for the colours here. */

import { keep, kept } from "./device.js";
import { h } from "./dom.js";

/** @typedef {[red: number, green: number, blue: number]} Rgb */

const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
/** @type {Map<string, Rgb>} */
const known = new Map();

/**
 * A colour of styles/tokens.css, such as "positive". The window's "themechange" says to ask again.
 * @param {string} token
 */
export function rgb(token) {
  if (!known.has(token)) {
    const probe = document.body.appendChild(h("span"));
    probe.style.color = `var(--${token})`;
    const [red, green, blue] = (getComputedStyle(probe).color.match(/[\d.]+/g) ?? []).map(Number);
    known.set(token, [red, green, blue]);
    probe.remove();
  }
  return /** @type {Rgb} */ (known.get(token));
}

/**
 * The same, as a canvas takes it.
 * @param {string} token
 */
export function colour(token, opacity = 1) {
  return `rgb(${rgb(token).join(" ")} / ${opacity.toFixed(3)})`;
}

export function toggleTheme() {
  keep("theme", isDark() ? "light" : "dark");
  applyTheme();
}

export function followTheme() {
  systemIsDark.addEventListener("change", applyTheme);
  applyTheme();
}

function isDark() {
  const chosen = kept("theme");
  return chosen ? chosen === "dark" : systemIsDark.matches;
}

function applyTheme() {
  document.documentElement.dataset.theme = isDark() ? "dark" : "light";
  known.clear();
  dispatchEvent(new Event("themechange"));
}
