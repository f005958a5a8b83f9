/** The site's host: it carries messages to the lab's logic, gives it time to train, and saves. */

import { ROOT, readManifest, report } from "./bundles.js";
import { decoder, loadDecoder } from "./pictures.js";
import { isSupported, startPython } from "./python.js";
import { openStore } from "./store.js";

const TOO_OLD =
  "This browser is too old for the lab, or has WebAssembly turned off. It needs Safari 16.4," +
  " Chrome 112 or Firefox 121, or newer.";
const NOT_KEPT =
  "This browser cannot keep your work, because it is full or private. Save the project as a file.";

/** @type {any} */
let lab;
/** @type {import("./bundles.js").Manifest} */
let manifest;
let store = async () => true;
let saves = 0;
let saving = Promise.resolve();
let hasWarned = false;
let isWorkDue = false;
let timer = 0;

/** @type {() => void} */
let onOpen;
/** Each message waits for the one before, and all of them for the start. */
let turn = start(new Promise((resolve) => (onOpen = () => resolve(null)))).catch(fail);

// A timer of no length would wait 4 ms between slices of training.
const soon = new MessageChannel();
// It goes round twice, so that messages which came while others were answered go before the slice.
soon.port1.onmessage = ({ data }) => (data ? enqueue(work) : soon.port2.postMessage(true));

self.onmessage = ({ data }) => {
  if (data.type === "open") onOpen();
  else if (data.type === "call") enqueue(() => answer(data));
  else if (lab) enqueue(close);
  else postMessage({ type: "closed" });
};

/** @param {Promise<unknown>} opened settles when no other tab is saving */
async function start(opened) {
  if (!isSupported()) throw new Error(TOO_OLD);
  manifest = await readManifest();
  const { python, newLab } = await startPython(manifest);
  python.registerJsModule("picture_decoder", decoder);
  await opened;
  await openStore(`glassnet ${ROOT.pathname}`, python.FS).then((save) => (store = save), warn);
  lab = newLab();
  report("");
  postMessage({ type: "ready" });
}

/** @param {Error} error */
function fail(error) {
  const isForUser = error.name === "Error";
  if (!isForUser) console.error(error);
  const message = isForUser ? error.message : "The lab could not start. Check the connection.";
  postMessage({ type: "failed", message });
  return new Promise(() => {});
}

/** @param {() => unknown} task */
function enqueue(task) {
  turn = turn.then(task).catch((error) => {
    console.error(error);
    postMessage({ type: "crashed" });
  });
}

/** @param {{id: number, route: string, message: string, content: ArrayBuffer | null}} call */
async function answer({ id, route, message, content }) {
  let answered = lab.handle(route, message, content ?? undefined);
  if (!answered) {
    try {
      await loadDecoder(manifest.bundles["picture decoder"]);
    } catch (error) {
      const reply = JSON.stringify({ error: /** @type {Error} */ (error).message });
      return postMessage({ type: "answer", id, reply, content: null });
    }
    answered = lab.handle(route, message, content ?? undefined);
  }
  const [reply, { buffer }] = answered.toJs();
  answered.destroy();
  if (lab.saves !== saves) save();
  // What the page has shown is then never lost. Only the pen and typing cannot wait.
  if (!/^(looking|words\/(look|sample|letter))/.test(route)) await saving;
  postMessage({ type: "answer", id, reply, content: buffer }, { transfer: [buffer] });
  rest(0);
}

function work() {
  isWorkDue = false;
  rest(lab.work());
}

/** @param {number | undefined} seconds until the lab has more to do, if it has */
function rest(seconds) {
  if (lab.saves !== saves) save();
  clearTimeout(timer);
  if (seconds === undefined || isWorkDue) return;
  if (seconds > 0) timer = setTimeout(rest, 1000 * seconds, 0);
  else {
    isWorkDue = true;
    soon.port2.postMessage(false);
  }
}

function save() {
  saves = lab.saves;
  saving = saving.then(store).then((isOurs) => {
    if (!isOurs) postMessage({ type: "closed" });
  }, warn);
  return saving;
}

function warn() {
  if (!hasWarned) postMessage({ type: "problem", message: NOT_KEPT });
  hasWarned = true;
}

async function close() {
  lab.close();
  await save();
  postMessage({ type: "closed" });
}
