/** Line icons on a 24 by 24 grid. */

import { svg } from "./dom.js";

const PATHS = {
  back: "M15 5l-7 7 7 7",
  close: "M6 6l12 12M18 6L6 18",
  download: "M12 4v11M7 11l5 5 5-5M5 20h14",
  eraser: "M9 20l-5-5L14 5l7 7-8 8H9h11M8 11l7 7",
  folder: "M3 6h6l2 2h10v11H3z",
  forward: "M9 5l7 7-7 7",
  menu: "M4 7h16M4 12h16M4 17h16",
  minus: "M6 12h12",
  pause: "M8 5v14M16 5v14",
  pen: "M4 20l1-5L16 4l4 4L9 19zM13 7l4 4",
  photo: "M4 5h16v14H4zM4 16l5-5 4 4 2-2 5 5M15.5 9h.01",
  play: "M7 4.5v15l12-7.5z",
  plus: "M12 6v12M6 12h12",
  power: "M12 3v9M7 6.5a8 8 0 1 0 10 0",
  redo: "M15 5l5 5-5 5M20 10H9a5 5 0 0 0 0 10h3",
  reset: "M4 4v5h5M4.5 9A8 8 0 1 1 4 13",
  shuffle: "M3 7h4l9 10h5M3 17h4l9-10h5M18 4l3 3-3 3M18 14l3 3-3 3",
  step: "M6 5v14l10-7zM19 5v14",
  theme: "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18v18M12 8l6-2M12 13l8-3M12 18l8-3",
  trash: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13",
  undo: "M9 5l-5 5 5 5M4 10h11a5 5 0 0 1 0 10h-3",
  upload: "M12 16V5M7 9l5-5 5 5M5 20h14",
};

/** @typedef {keyof typeof PATHS} IconName */

/** @param {IconName} name */
export function icon(name) {
  const attributes = { class: "icon", viewBox: "0 0 24 24", "aria-hidden": true };
  return svg("svg", attributes, svg("path", { d: PATHS[name] }));
}
