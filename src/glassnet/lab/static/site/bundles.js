/** The worker's downloads. lab/site/bundles.py makes what they fetch. */

/** @typedef {{when: string, pieces: Record<string, number>}} Bundle */
/** @typedef {{model: string | null, bundles: Record<string, Bundle>, files: string[]}} Manifest */

export const ROOT = new URL("..", import.meta.url);

const TRIES = 3;
const NO_CONNECTION =
  "This part has not been downloaded yet, and the site cannot be reached. Connect, and try again.";

/** @returns {Promise<Manifest>} */
export async function readManifest() {
  return (await fetch(new URL("glassnet-site.json", ROOT), { cache: "no-cache" })).json();
}

/**
 * @param {string} label or nothing, when it is over
 * @param {number} done bytes
 * @param {number} total
 */
export function report(label, done = 0, total = 0) {
  postMessage({ type: "progress", label, done, total });
}

/**
 * Gives a function that counts the bytes that arrive, and shows them.
 * @param {string} label
 * @param {Bundle[]} bundles
 */
export function meter(label, ...bundles) {
  const total = bundles.flatMap(({ pieces }) => Object.values(pieces)).reduce((a, b) => a + b);
  let done = 0;
  report(label, done, total);
  return (/** @type {number} */ bytes) => {
    done += bytes;
    report(label, done, total);
  };
}

/**
 * @param {Bundle} bundle
 * @param {(bytes: number) => void} count
 */
export async function download({ pieces }, count) {
  const fetched = Object.entries(pieces).map(async ([path, size]) => {
    for (let tries = 0; tries < TRIES; tries++) {
      const content = await fetch(new URL(path, ROOT), { cache: tries ? "reload" : "default" })
        .then((response) => response.blob())
        .catch(() => null);
      if (content?.size !== size) continue; // a school's sign-in page, perhaps
      count(size);
      return content;
    }
    throw new Error(NO_CONNECTION);
  });
  const contents = await Promise.all(fetched);
  postMessage({ type: "fetched", pieces: Object.entries(pieces) });
  return new Uint8Array(await new Blob(contents).arrayBuffer());
}

/**
 * For Python, which cannot wait for a promise in the middle of an import. A worker may block.
 * @param {Bundle} bundle
 * @param {(bytes: number) => void} count
 */
export function downloadNow({ pieces }, count) {
  const contents = Object.entries(pieces).map(([path, size]) => {
    for (let tries = 0; tries < TRIES; tries++) {
      const request = new XMLHttpRequest();
      request.open("GET", new URL(path, ROOT), false);
      request.responseType = "arraybuffer";
      if (tries) request.setRequestHeader("Cache-Control", "no-cache"); // past a kept block page
      try {
        request.send();
      } catch {
        break;
      }
      if (request.status === 404) throw new Error("The site has changed. Reload the page.");
      if (request.response?.byteLength !== size) continue;
      count(size);
      return request.response;
    }
    throw new Error(NO_CONNECTION);
  });
  postMessage({ type: "fetched", pieces: Object.entries(pieces) });
  return joined(contents);
}

/** @param {Uint8Array<ArrayBuffer>} content */
export function gunzipped(content) {
  return new Response(content).body?.pipeThrough(new DecompressionStream("gzip"));
}

/** @param {ArrayBuffer[]} contents */
function joined(contents) {
  const whole = new Uint8Array(contents.reduce((sum, each) => sum + each.byteLength, 0));
  let at = 0;
  for (const content of contents) {
    whole.set(new Uint8Array(content), at);
    at += content.byteLength;
  }
  return whole;
}
