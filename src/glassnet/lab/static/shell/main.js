/** The frame around the pages: navigation, the theme and errors. */

import { guardDoubleClicks, iconButton } from "./controls.js";
import { fill, h } from "./dom.js";
import { clearError, watchForErrors } from "./errors.js";
import { arrived, recall, remember } from "./memory.js";
import { offer, offeredPages, showNavigation } from "./navigation.js";
import { projectControls } from "./project.js";
import { followTheme, toggleTheme } from "./theme.js";
import { visits } from "./visits.js";

// The site joins all modules into this one, so a console or a test finds the logic here.
export { call } from "./api.js";

const nav = /** @type {HTMLElement} */ (document.querySelector("nav"));
const main = /** @type {HTMLElement} */ (document.querySelector("main"));
const nextVisit = visits();

async function showPage() {
  const [wanted] = location.hash.slice(1).split("/");
  const pages = offeredPages();
  const page = pages.find(({ name }) => name === wanted) ?? pages[0];
  // Undo goes by the address, so it must not name a page that is not offered.
  if (wanted && wanted !== page.name) history.replaceState(null, "", `#${page.name}`);
  const signal = nextVisit();

  document.title = `${page.title} · glassnet lab`;
  showNavigation(page);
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
  const [first] = offeredPages();
  const early = first.early && !document.body.dataset.model && showPage();
  if (!early) showNavigation(first);
  const modelsPage = await arrived;
  if (modelsPage) offer(modelsPage);
  const page = modelsPage ?? recall("page", first.name);
  if (location.hash) return;
  history.replaceState(null, "", `#${page}`);
  await (early && page === first.name ? early : showPage());
}

watchForErrors();
guardDoubleClicks();
followTheme();
const { buttons, problem } = projectControls();
const theme = iconButton("theme", "Switch between light and dark", toggleTheme);
nav.after(h("div", { class: "row actions" }, ...buttons, theme));
main.before(problem);
// A file that misses its target would otherwise replace the lab in this tab.
for (const type of ["dragover", "drop"]) addEventListener(type, (event) => event.preventDefault());
start();
