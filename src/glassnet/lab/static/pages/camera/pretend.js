/** A pretend camera, for those who have none: a drawn thing, which drifts about in a drawn place. */

import { segmented } from "../../shell/controls.js";
import { context2d, h } from "../../shell/dom.js";

const [WIDTH, HEIGHT] = [320, 240];
const FRAME_MS = 50;

/** @type {Record<string, [colour: string, path: string][]>} Each is about 100 across. */
const THINGS = {
  apple: [
    ["#c81e28", "M0-28C25-50 55-25 46 8 40 35 20 52 0 43-20 52-40 35-46 8-55-25-25-50 0-28"],
    ["#f08080", "M-32-14c4-12 14-14 18-10-8 3-12 10-13 19z"],
    ["#5a3a1a", "M-3-27l3-25 6 1-3 24z"],
    ["#3f9b2f", "M4-42c8-16 24-16 32-12-6 14-20 18-32 12"],
  ],
  banana: [
    ["#f5d327", "M-52-30C-35 15 10 22 58-2 50 30 10 46-20 36-48 25-60-5-60-28z"],
    ["#d1a512", "M-56-25C-40 28 15 34 57 1 20 40-48 36-56-25"],
    ["#5a3a1a", "M-61-27l-2-14 9-2 3 14zM55-2l7-3-3 9z"],
  ],
  key: [
    [
      "#8b93a1",
      "M-60 0a24 24 0 1 1 0 1zM-48 0a9 9 0 1 0 0-1zM-16-7h78v14h-6v16h-10V7h-8v11H28V7h-44z",
    ],
  ],
};

/** @type {Record<string, (context: CanvasRenderingContext2D) => void>} */
const PLACES = {
  grass(context) {
    paint(context, "#4c9a3a", "M-200-200h800v700h-800z");
    for (let i = 0; i < 900; i++) {
      const [x, y, lean] = [((i * 97) % 421) - 50, ((i * 61) % 331) - 30, (i % 9) - 4];
      paint(
        context,
        ["#2f7426", "#7cc45a", "#3d8630"][i % 3],
        `M${x} ${y}l${lean}-18L${x + 3} ${y}`,
      );
    }
  },
  tablecloth(context) {
    paint(context, "#f4f1ea", "M-200-200h800v700h-800z");
    for (let at = -80; at < 420; at += 44) {
      paint(context, "#2b5fb070", `M${at}-200h22v700h-22z`);
      paint(context, "#2b5fb070", `M-200 ${at}h800v22h-800z`);
    }
  },
};

/** @type {(context: CanvasRenderingContext2D, colour: string, path: string) => void} */
function paint(context, colour, path) {
  context.fillStyle = colour;
  context.fill(new Path2D(path), "evenodd");
}

/** What it shows, which stays through a lesson's steps. */
export const scene = { thing: "apple", place: "grass" };

/** @param {AbortSignal} signal */
export function pretendCamera(signal) {
  const size = { width: WIDTH, height: HEIGHT };
  const canvas = h("canvas", { ...size, role: "img", "aria-label": "The pretend camera's view" });
  const context = context2d(canvas);
  /** @type {Record<string, HTMLCanvasElement>} */
  const backdrops = {};
  for (const [name, draw] of Object.entries(PLACES)) {
    backdrops[name] = h("canvas", { width: WIDTH + 60, height: HEIGHT + 60 });
    draw(context2d(backdrops[name]));
  }

  function draw() {
    const wave = (/** @type {number} */ seconds) => Math.sin(performance.now() / 160 / seconds);
    context.resetTransform();
    context.drawImage(backdrops[scene.place], 15 * wave(5) - 30, 15 * wave(7) - 30);
    context.translate(WIDTH / 2 + 45 * wave(3.1), HEIGHT / 2 + 25 * wave(2.3));
    context.rotate(0.4 * wave(2.7));
    context.scale(0.9 + 0.1 * wave(1.9), 0.9 + 0.1 * wave(1.9));
    for (const [colour, path] of THINGS[scene.thing]) paint(context, colour, path);
  }
  const timer = setInterval(draw, FRAME_MS);
  signal.addEventListener("abort", () => clearInterval(timer));
  draw();

  /** @type {(label: string, part: "thing" | "place", choices: object) => HTMLElement} */
  const chooser = (label, part, choices) =>
    segmented(
      label,
      Object.keys(choices).map((name) => [name, name]),
      scene[part],
      (name) => {
        scene[part] = name;
        draw();
      },
    );
  return {
    canvas,
    controls: [chooser("Thing", "thing", THINGS), chooser("Place", "place", PLACES)],
  };
}
