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
  /** @type {string[]} */
  const pages = manifest.files.filter(
    (/** @type {string} */ path) => !/^(bundles\/|\.)/.test(path),
  );
  await cache.addAll(pages.map((path) => new Request(path, { cache: "no-cache" })));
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
    fetch(request, { cache: "no-cache" }).catch(() => null),
    new Promise((resolve) => setTimeout(resolve, PATIENCE_MS)),
  ]);
  if (fresh?.ok) return fresh;
  isSlowUntil = Date.now() + REST_MS;
  return copy;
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
  return bundles.flatMap(({ pieces }) => Object.keys(pieces));
}

/** @param {string[]} pieces */
async function keep(pieces) {
  const cache = await caches.open(CACHE);
  for (const piece of pieces) {
    if (await cache.match(piece, { ignoreVary: true })) continue;
    await cache.add(new Request(piece, { cache: "force-cache" }));
  }
}
