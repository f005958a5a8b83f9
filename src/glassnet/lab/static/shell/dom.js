/** Building elements. Strings always become text, so a user's words can never become markup. */

/** @typedef {Node | string | number | false | null | undefined} Child */
/** @typedef {Record<string, string | number | boolean | undefined | ((event: any) => unknown)>} Attributes */

/**
 * An HTML element. A function is a listener (`onclick`), and false leaves an attribute out.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function h(tag, attributes = {}, ...children) {
  return build(document.createElement(tag), attributes, children);
}

/**
 * The same for SVG.
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  return build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * Replace an element's children.
 * @param {Element} element
 * @param {Child[]} children
 */
export function fill(element, ...children) {
  const present = children.filter((child) => child !== false && child != null);
  element.replaceChildren(...present.map((child) => (child instanceof Node ? child : `${child}`)));
}

/** @type {WeakMap<Element, string>} */
const fillings = new WeakMap();

/**
 * Replace an element's children only if the key has changed, so that they keep the focus.
 * @param {Element} element
 * @param {string} key
 * @param {() => Child[]} children
 */
export function refill(element, key, children) {
  if (fillings.get(element) === key) return;
  fillings.set(element, key);
  fill(element, ...children());
}

/**
 * Children that stay for as long as their ids do, and so keep their focus and their listeners.
 * @template Item
 * @param {Element} parent
 * @param {(id: string, gone: AbortSignal) => {element: Element, update: (item: Item, place: number) => void}} make
 * @param {AbortSignal} [signal] aborts when all of them go
 * @returns {(items: [id: string, item: Item][]) => void}
 */
export function keyedList(parent, make, signal) {
  /** @type {Map<string, ReturnType<typeof make> & {life: AbortController}>} */
  const children = new Map();
  signal?.addEventListener("abort", () => {
    for (const { life } of children.values()) life.abort();
  });
  return (items) => {
    const wanted = new Map(items);
    for (const [id, { element, life }] of children) {
      if (wanted.has(id)) continue;
      children.delete(id);
      element.remove();
      life.abort();
    }
    for (const [place, [id, item]] of items.entries()) {
      const life = new AbortController();
      const child = children.get(id) ?? { ...make(id, life.signal), life };
      children.set(id, child);
      const there = parent.children[place] ?? null;
      if (there !== child.element) parent.insertBefore(child.element, there);
      child.update(item, place);
    }
  };
}

/**
 * Change a text only if it differs, so that screen readers do not repeat it.
 * @param {Element} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * Set an element's position or size, in pixels.
 * @template {HTMLElement} Placed
 * @param {Placed} element
 * @param {{left?: number, top?: number, width?: number, height?: number}} box
 */
export function place(element, box) {
  for (const [name, pixels] of Object.entries(box)) element.style.setProperty(name, `${pixels}px`);
  return element;
}

/** @param {HTMLCanvasElement} canvas */
export function context2d(canvas) {
  return /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
}

/**
 * @template {Element} Built
 * @param {Built} element
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
function build(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value);
    else if (name.startsWith("aria-") && value != null) element.setAttribute(name, `${value}`);
    else if (value === true) element.setAttribute(name, "");
    else if (value !== false && value != null) element.setAttribute(name, `${value}`);
  }
  fill(element, ...children);
  return element;
}
