/** Keeps the site's files, so that it works offline. The builder moves it to the site's root. */

const scope = /** @type {any} */ (self);
const ROOT = new URL(".", location.href).href;
const CACHE = `glassnet ${ROOT}`;
const MANIFEST = "glassnet-site.json";
const PATIENCE_MS = 3000;
const REST_MS = 30_000;

let isSlowUntil = 0;

scope.addEventListener("install", (/** @type {any} */ event) => {
  event.waitUntil(install().then(() => scope.skipWaiting()));
});

scope.addEventListener("activate", (/** @type {any} */ event) => {
  event.waitUntil(scope.clients.claim());
});

scope.addEventListener("message", (/** @type {any} */ event) => {
  const { when, pieces } = event.data;
  const wanted = pieces ? Promise.resolve(pieces) : keptManifest().then((m) => piecesFor(m, when));
  event.waitUntil(wanted.then(keep).catch(() => {})); // the next visit tries again
});

scope.addEventListener("fetch", (/** @type {any} */ event) => {
  const { origin, pathname } = new URL(event.request.url);
  const address = origin + pathname;
  if (event.request.method !== "GET" || !address.startsWith(ROOT)) return;
  event.respondWith(answer(event.request, address.slice(ROOT.length) || "index.html"));
});

/** The pages are replaced only when all that they need to start has arrived. */
async function install() {
  const manifest = await (await fetch(MANIFEST, { cache: "no-cache" })).json();
  const cache = await caches.open(CACHE);
  await keep(piecesFor(manifest, "start", "soon"));
  for (const [piece, size] of piecesFor(manifest, "later", "on use")) await isKept(piece, size);
  /** @type {string[]} */
  const pages = manifest.files.filter(
    (/** @type {string} */ path) => !/^(bundles\/|\.)/.test(path),
  );
  const fetched = await Promise.all(
    pages.map(async (path) => ours(path, await fetch(path, { cache: "no-cache" }))),
  );
  await Promise.all(pages.map((path, number) => cache.put(path, fetched[number])));
  for (const { url } of await cache.keys()) {
    if (!manifest.files.includes(decodeURI(url.slice(ROOT.length)))) await cache.delete(url);
  }
}

/**
 * A piece is named by its content, so a kept one is right. For any other file the host is asked
 * first, so that a site that has been published again shows at once.
 * @param {Request} request
 * @param {string} path
 */
async function answer(request, path) {
  const kept = await caches.match(path, { cacheName: CACHE, ignoreVary: true });
  if (!kept) return fetch(request);
  const copy = new Response(kept.body, kept); // a page cannot be a response that was redirected
  if (path.startsWith("bundles/") || Date.now() < isSlowUntil) return copy;
  const fresh = await Promise.race([
    fetch(request, { cache: "no-cache" })
      .then((response) => ours(path, response))
      .catch(() => null),
    new Promise((resolve) => setTimeout(resolve, PATIENCE_MS)),
  ]);
  if (fresh) return fresh;
  isSlowUntil = Date.now() + REST_MS;
  return copy;
}

/**
 * A school's filter, or its sign-in, answers with a page of its own, and calls that a success.
 * @param {string} path
 * @param {Response} response
 */
async function ours(path, response) {
  const text = await response.clone().text(); // which also frees the connection for the next file
  const isPage = response.headers.get("content-type")?.includes("html");
  const isOurs = path.endsWith(".html") ? text.includes("glassnet lab</title>") : !isPage;
  if (response.ok && isOurs) return response;
  throw new Error(`Something else came in place of ${path}.`);
}

async function keptManifest() {
  return (await caches.match(MANIFEST, { cacheName: CACHE, ignoreVary: true }))?.json();
}

/**
 * @param {import("./bundles.js").Manifest} manifest
 * @param {string[]} times
 */
function piecesFor(manifest, ...times) {
  const bundles = Object.values(manifest.bundles).filter(({ when }) => times.includes(when));
  return bundles.flatMap(({ pieces }) => Object.entries(pieces));
}

/** @param {[path: string, size: number][]} pieces */
async function keep(pieces) {
  const cache = await caches.open(CACHE);
  for (const [piece, size] of pieces) {
    if (await isKept(piece, size)) continue;
    const fetched = async (/** @type {RequestCache} */ cache) => {
      const content = await (await fetch(piece, { cache })).blob();
      if (content.size !== size) throw new Error(`Something else came in place of ${piece}.`);
      return new Response(content);
    };
    await cache.put(piece, await fetched("force-cache").catch(() => fetched("reload")));
  }
}

/**
 * Whatever else was once kept under its name is thrown away.
 * @param {string} piece
 * @param {number} size
 */
async function isKept(piece, size) {
  const cache = await caches.open(CACHE);
  const kept = await cache.match(piece, { ignoreVary: true });
  if ((await kept?.blob())?.size === size) return true;
  await cache.delete(piece, { ignoreVary: true });
  return false;
}
