/**
 * The pages, in the order of the navigation bar. `mount` fills `root`, and `signal` aborts when the
 * user leaves the page. An `early` page is mounted before the lab's logic has started.
 * @typedef {{mount: (root: HTMLElement, signal: AbortSignal) => unknown}} PageModule
 * @type {{name: string, title: string, early?: boolean, load: () => Promise<PageModule>}[]}
 */
export const PAGES = [
  { name: "learn", title: "Learn", load: () => import("./learn.js"), early: true },
  { name: "digits", title: "Digits", load: () => import("./digits.js") },
  { name: "counter", title: "Counter", load: () => import("./counter.js") },
  { name: "playground", title: "Playground", load: () => import("./playground.js") },
  { name: "data", title: "My data", load: () => import("./data.js") },
  { name: "gestures", title: "Gestures", load: () => import("./gestures.js") },
  { name: "photo", title: "Photo", load: () => import("./photo.js") },
  { name: "microbit", title: "micro:bit", load: () => import("./microbit.js") },
  { name: "piet", title: "Piet", load: () => import("./piet.js") },
];
