/** The controls that every page is made of. styles/controls.css dresses them. */

import { IS_APPLE } from "./device.js";
import { h } from "./dom.js";
import { icon } from "./icons.js";

/** @import { Child } from "./dom.js" */
/** @import { IconName } from "./icons.js" */
/** @typedef {[value: string, label: string][]} Options */

const [DOUBLE_TAP_MS, DOUBLE_TAP_PIXELS] = [400, 16];

let groups = 0;

/**
 * A titled panel.
 * @param {string} title
 * @param {Child[]} children
 */
export function card(title, ...children) {
  return h("section", { class: "card" }, h("h2", {}, title), ...children);
}

/**
 * @param {string} label
 * @param {() => unknown} action
 * @param {{icon?: IconName, primary?: boolean}} style
 */
export function button(label, action, style = {}) {
  const element = h(
    "button",
    { type: "button", class: style.primary ? "button primary" : "button" },
    style.icon && icon(style.icon),
    label,
  );
  element.addEventListener("click", () => whileBusy(element, action));
  return element;
}

/**
 * @param {IconName} name
 * @param {string} label
 * @param {() => unknown} action
 */
export function iconButton(name, label, action) {
  const attributes = { type: "button", class: "button square", title: label, "aria-label": label };
  return h("button", { ...attributes, onclick: () => action() }, icon(name));
}

/**
 * Buttons that drop down from an icon.
 * @param {IconName} name
 * @param {string} label
 * @param {Child[]} buttons
 */
export function menu(name, label, ...buttons) {
  const opener = h(
    "summary",
    { class: "button square", title: label, "aria-label": label },
    icon(name),
  );
  const list = h("div", {}, h("h3", {}, label), ...buttons);
  const element = h("details", { class: "menu" }, opener, list);
  const close = () => {
    element.open = false;
    opener.focus();
  };
  list.addEventListener("click", close);
  element.addEventListener("toggle", () => {
    /** @param {Event} event */
    const outside = (event) => {
      if (!event.composedPath().includes(element)) element.open = false;
    };
    if (element.open) addEventListener("pointerdown", outside, { once: true });
  });
  element.addEventListener("keydown", (event) => event.key === "Escape" && close());
  return element;
}

/**
 * Ask before something that cannot be undone.
 * @param {string} question
 * @param {string} action the label of the button that agrees
 * @returns {Promise<boolean>}
 */
export function confirm(question, action) {
  const dialog = h("dialog", { "aria-label": action }, h("p", {}, question));
  const answers = ["Cancel", action].map((label) => button(label, () => dialog.close(label)));
  dialog.append(h("div", { class: "row" }, ...answers));
  document.body.appendChild(dialog).showModal();
  return new Promise((resolve) =>
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(dialog.returnValue === action);
    }),
  );
}

/**
 * A control under its label.
 * @param {string} label
 * @param {Child[]} control
 */
export function field(label, ...control) {
  return h("label", { class: "field" }, h("span", {}, label), ...control);
}

/**
 * @param {Options} options
 * @param {string} chosen
 * @param {(value: string) => unknown} choose
 */
export function select(options, chosen, choose) {
  return h(
    "select",
    { onchange: (event) => choose(event.target.value) },
    ...options.map(([value, label]) => h("option", { value, selected: value === chosen }, label)),
  );
}

/**
 * A few choices side by side. They are radio buttons, so the arrow keys work.
 * @param {string} label for screen readers
 * @param {Options} options
 * @param {string} chosen
 * @param {(value: string) => unknown} choose
 */
export function segmented(label, options, chosen, choose) {
  const name = `choice-${groups++}`;
  const radios = options.map(([value, text]) => {
    const radio = { type: "radio", name, value, checked: value === chosen };
    return h("label", {}, h("input", { ...radio, onchange: () => choose(value) }), text);
  });
  return h("div", { class: "segmented", role: "radiogroup", "aria-label": label }, ...radios);
}

/**
 * A large figure over its caption. Change it through `value.textContent`.
 * @param {string} caption
 */
export function stat(caption, text = "–") {
  const value = h("strong", {}, text);
  const label = h("span", {}, caption);
  return { element: h("p", { class: "stat" }, value, label), value, label };
}

/**
 * A button that asks for a file.
 * @param {string} label
 * @param {string} accept such as "image/*", or "" for any
 * @param {(file: File) => unknown} take
 */
export function fileButton(label, accept, take) {
  const input = h("input", { type: "file", accept: fileTypes(accept), class: "visually-hidden" });
  const element = h("label", { class: "button" }, icon("upload"), label, input);
  input.addEventListener("change", () => {
    const file = input.files?.[0];
    input.value = "";
    return file && whileBusy(element, () => take(file));
  });
  return element;
}

/**
 * Given ".heic", Safari on a Mac turns a JPEG into one. An iPad greys out extensions that it does
 * not know. Its "image/*" has HEIC in it already.
 * @param {string} accept
 */
export function fileTypes(accept) {
  if (!IS_APPLE) return accept;
  const types = accept.split(",").filter((type) => !/^\.hei[cf]$/.test(type));
  return types.some((type) => type.startsWith(".")) ? "" : types.join();
}

/**
 * Let a file be dropped on an element.
 * @template {HTMLElement} Target
 * @param {Target} element
 * @param {(file: File) => unknown} take
 * @param {boolean} takesMany whether several may come at once, to be taken in turn
 */
export function acceptDrops(element, take, takesMany = false) {
  element.addEventListener("dragover", () => element.classList.add("drop-ready"));
  element.addEventListener("dragleave", () => element.classList.remove("drop-ready"));
  element.addEventListener("drop", (event) => {
    for (const each of document.querySelectorAll(".drop-ready"))
      each.classList.remove("drop-ready");
    if (event.defaultPrevented) return; // a target inside this one has taken it
    event.preventDefault();
    const files = [...(event.dataTransfer?.files ?? [])];
    return whileBusy(element, async () => {
      if (files.length > 1 && !takesMany) throw new Error("Drop one file at a time.");
      await Promise.all(files.map((file) => take(file)));
    });
  });
  return element;
}

/** The second click of a double click must not hit whatever has taken the first one's place. */
export function guardDoubleClicks() {
  /** @type {{control: Element | null, event: MouseEvent} | undefined} */
  let first;
  /** @param {MouseEvent & {pointerType?: string}} event */
  const onClick = (event) => {
    if (!event.detail) return; // from the keyboard
    const control = /** @type {Element} */ (event.target).closest("button, label, a");
    const { x, y, timeStamp } = first?.event ?? { x: 0, y: 0, timeStamp: -DOUBLE_TAP_MS };
    const isNear = Math.hypot(event.x - x, event.y - y) < DOUBLE_TAP_PIXELS;
    const isTap = event.pointerType !== "mouse" && event.timeStamp - timeStamp < DOUBLE_TAP_MS;
    if ((event.detail > 1 || (isTap && isNear)) && control && control !== first?.control) {
      event.preventDefault();
      event.stopPropagation();
    } else first = { control, event };
  };
  addEventListener("click", onClick, { capture: true });
}

/**
 * Mark an element as busy while an action lasts, and ignore a second go meanwhile.
 * @param {HTMLElement} element
 * @param {() => unknown} action
 */
export async function whileBusy(element, action) {
  if (element.classList.contains("busy")) return;
  element.classList.add("busy");
  try {
    await action();
  } finally {
    element.classList.remove("busy");
  }
}
