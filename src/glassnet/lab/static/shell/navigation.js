/** The links to the pages, in groups. On a phone they fold away behind the page's own name. */

import { PAGES } from "../pages/index.js";
import { fill, h } from "./dom.js";
import { icon } from "./icons.js";

const nav = /** @type {HTMLElement} */ (document.querySelector("nav"));
const chosen = document.body.dataset.pages?.split(" "); // by --pages

export function offeredPages() {
  return PAGES.filter(({ name }) => chosen?.includes(name) ?? true);
}

/** @param {string} name of a page that must be there whatever was chosen, as a model's is */
export function offer(name) {
  chosen?.push(name);
}

/** @param {(typeof PAGES)[number]} current */
export function showNavigation(current) {
  const pages = offeredPages();
  const groups = [...new Set(pages.map(({ group }) => group))].map((group) => {
    const links = pages
      .filter((page) => page.group === group)
      .map(({ name, title, about }) => {
        const attributes = { "aria-current": name === current.name ? "page" : undefined };
        return h("a", { href: `#${name}`, title: about, ...attributes }, title);
      });
    return h("div", { role: "group", "aria-label": group }, h("span", {}, group), ...links);
  });
  const onclick = () => {
    opener.ariaExpanded = `${opener.ariaExpanded !== "true"}`;
  };
  const opener = h(
    "button",
    { type: "button", class: "button", onclick },
    icon("menu"),
    current.title,
  );
  Object.assign(opener, { ariaExpanded: "false", ariaLabel: `Pages: ${current.title}` });
  const hadFocus = nav.contains(document.activeElement);
  fill(nav, opener, ...groups);
  if (hadFocus) nav.querySelector(/** @type {"a"} */ ("[aria-current]"))?.focus();
}
