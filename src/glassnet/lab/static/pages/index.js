/**
 * The pages, in the order of the navigation bar. `mount` fills `root`, and `signal` aborts when the
 * user leaves the page. An `early` page is mounted before the lab's logic has started.
 * @typedef {{mount: (root: HTMLElement, signal: AbortSignal) => unknown}} PageModule
 * @type {{name: string, title: string, about: string, group: string, early?: boolean, load: () => Promise<PageModule>}[]}
 */
export const PAGES = [
  {
    name: "learn",
    title: "Learn",
    about: "Lessons, step by step",
    group: "Start",
    load: () => import("./learn.js"),
    early: true,
  },
  {
    name: "playground",
    title: "Playground",
    about: "Watch a network learn to sort points",
    group: "Look inside",
    load: () => import("./playground.js"),
  },
  {
    name: "digits",
    title: "Digits",
    about: "Draw a digit, and see every neuron",
    group: "Look inside",
    load: () => import("./digits.js"),
  },
  {
    name: "words",
    title: "Words",
    about: "Train a small GPT, and see how it writes",
    group: "Look inside",
    load: () => import("./words.js"),
  },
  {
    name: "counter",
    title: "Counter",
    about: "A network that counts onto a display",
    group: "Look inside",
    load: () => import("./counter.js"),
  },
  {
    name: "sound",
    title: "Sound",
    about: "Teach it words, claps and whistles",
    group: "Teach your own",
    load: () => import("./sound.js"),
  },
  {
    name: "camera",
    title: "Camera",
    about: "Teach it the things that you hold up",
    group: "Teach your own",
    load: () => import("./camera.js"),
  },
  {
    name: "gestures",
    title: "Gestures",
    about: "Teach it your movements",
    group: "Teach your own",
    load: () => import("./gestures.js"),
  },
  {
    name: "sentences",
    title: "Sentences",
    about: "Teach it to sort what you type",
    group: "Teach your own",
    load: () => import("./sentences.js"),
  },
  {
    name: "data",
    title: "My data",
    about: "Teach it your table or your drawings",
    group: "Teach your own",
    load: () => import("./data.js"),
  },
  {
    name: "photo",
    title: "Photo reader",
    about: "Turn a photo of handwritten numbers into a table",
    group: "Put one to work",
    load: () => import("./photo.js"),
  },
  {
    name: "microbit",
    title: "micro:bit",
    about: "Run a network on boards",
    group: "Put one to work",
    load: () => import("./microbit.js"),
  },
  {
    name: "piet",
    title: "Piet",
    about: "Read programs that are pictures",
    group: "Put one to work",
    load: () => import("./piet.js"),
  },
];
