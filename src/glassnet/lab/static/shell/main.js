/** The frame around the pages: navigation, the theme and errors. */

import { PAGES } from "../pages/index.js";
import { call } from "./api.js";
import { iconButton } from "./controls.js";
import { fill, h } from "./dom.js";
import { clearError, watchForErrors } from "./errors.js";
import { followTheme, toggleTheme } from "./theme.js";
import { visits } from "./visits.js";

const nav = /** @type {HTMLElement} */ (document.querySelector("nav"));
const main = /** @type {HTMLElement} */ (document.querySelector("main"));
const nextVisit = visits();

async function showPage() {
  const [wanted] = location.hash.slice(1).split("/");
  const page = PAGES.find(({ name }) => name === wanted) ?? PAGES[0];
  const signal = nextVisit();

  document.title = `${page.title} · glassnet lab`;
  for (const link of nav.querySelectorAll("a")) {
    link.ariaCurrent = link.hash === `#${page.name}` ? "page" : null;
  }
  clearError();
  const root = h("div", { class: `page ${page.name}-page` });
  fill(main, h("h1", { class: "visually-hidden" }, page.title), root);
  main.ariaBusy = "true";
  try {
    const { mount } = await page.load();
    if (!signal.aborted) await mount(root, signal);
  } finally {
    if (!signal.aborted) main.ariaBusy = "false";
  }
}

async function start() {
  const { page } = await call("start/arrive");
  if (!location.hash) history.replaceState(null, "", `#${page}`);
  addEventListener("hashchange", showPage);
  await showPage();
}

watchForErrors();
followTheme();
fill(nav, ...PAGES.map(({ name, title }) => h("a", { href: `#${name}` }, title)));
nav.after(iconButton("theme", "Switch between light and dark", toggleTheme));
// A file that misses its target would otherwise replace the lab in this tab.
for (const type of ["dragover", "drop"]) addEventListener(type, (event) => event.preventDefault());
start();
