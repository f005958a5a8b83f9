import { card } from "../shell/controls.js";

/** @param {HTMLElement} root */
export function mount(root) {
  root.append(card("Digits"));
}
