/** The frame around the pages: navigation, the theme and errors. */

import { PAGES } from "../pages/index.js";
import { guardDoubleClicks, iconButton } from "./controls.js";
import { fill, h } from "./dom.js";
import { clearError, watchForErrors } from "./errors.js";
import { arrived, recall, remember } from "./memory.js";
import { projectControls } from "./project.js";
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
    const [{ mount }] = await Promise.all([page.load(), page.early || arrived]);
    if (!signal.aborted) await mount(root, signal);
    arrived.then(() => location.hash && !signal.aborted && remember("page", page.name));
  } finally {
    if (!signal.aborted) main.ariaBusy = "false";
  }
}

/** An address that names no page leads to the lab's own model, or else to the page left last. */
async function start() {
  addEventListener("hashchange", showPage);
  if (location.hash) return showPage();
  const early = PAGES[0].early && !document.body.dataset.model && showPage();
  const page = (await arrived) ?? recall("page", PAGES[0].name);
  if (location.hash) return;
  history.replaceState(null, "", `#${page}`);
  await (early && page === PAGES[0].name ? early : showPage());
}

watchForErrors();
guardDoubleClicks();
followTheme();
fill(nav, ...PAGES.map(({ name, title }) => h("a", { href: `#${name}` }, title)));
const { buttons, problem } = projectControls();
const theme = iconButton("theme", "Switch between light and dark", toggleTheme);
nav.after(h("div", { class: "row actions" }, ...buttons, theme));
main.before(problem);
// A file that misses its target would otherwise replace the lab in this tab.
for (const type of ["dragover", "drop"]) addEventListener(type, (event) => event.preventDefault());
start();
