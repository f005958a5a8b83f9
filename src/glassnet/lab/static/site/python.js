/** Starting Pyodide, with the lab's packages. */

import { download, downloadNow, gunzipped, meter, ROOT, report } from "./bundles.js";

// Past this a tablet's browser kills the tab. Python gets a MemoryError instead.
const MAX_MEMORY_BYTES = 2 ** 30;
const WASM_PAGE_BYTES = 2 ** 16;
// A module with one vector instruction.
const SIMD = "AGFzbQEAAAABBQFgAAF7AwIBAAoKAQgAQQD9D/1iCw==";
const [GC_HELPERS, MAX_HELPER_BYTES] = [["JsvError_Check", "trampoline_call"], 2000];
const RUNTIME = new URL("runtime/", ROOT).href;
const PACKAGES = { extractDir: "/packages" };

export function isSupported() {
  const module = Uint8Array.from(atob(SIMD), (letter) => letter.charCodeAt(0));
  return "DecompressionStream" in self && "WebAssembly" in self && WebAssembly.validate(module);
}

/**
 * @param {import("./bundles.js").Manifest} manifest
 * @returns {Promise<{python: any, newLab: () => any}>}
 */
export async function startPython({ bundles, model }) {
  const first = Object.keys(bundles).filter((name) => bundles[name].when === "start");
  const count = meter("Getting the lab ready", ...first.map((name) => bundles[name]));
  const fetched = Object.fromEntries(first.map((name) => [name, download(bundles[name], count)]));
  limitMemory();
  // An iPad calls itself a Mac, and every browser on it is WebKit.
  if (/^(?!.*Chrome\/).*AppleWebKit/.test(navigator.userAgent)) refuseGcHelpers();
  offerToPyodide({
    "pyodide.asm.wasm": fetched.runtime.then(gunzipped),
    "python_stdlib.zip": fetched["standard library"],
  });
  const [python] = await Promise.all([loadRuntime(), ...Object.values(fetched)]);

  python.runPython("import gc, sys; gc.disable(); sys.path[0] = '/packages'");
  python.unpackArchive(await fetched.start, "zip", PACKAGES);
  const opened = model && (await new Response(gunzipped(await fetched.model)).arrayBuffer());
  for (const name of first) delete fetched[name]; // or they would stay in the memory
  const host = python.pyimport("glassnet.lab.hosts.worker");

  /** @type {Map<string, boolean>} whether each download in the background is still going on */
  const asked = new Map();
  const unpacked = new Set();
  /** @param {string} name */
  const meterOf = (name) =>
    meter(
      `Fetching ${name.includes("mnist") ? "the digits" : "this part of the lab"}`,
      bundles[name],
    );

  /**
   * @param {string} name
   * @param {() => Uint8Array} archive
   */
  function unpack(name, archive) {
    if (unpacked.has(name)) return;
    // The digits come as they are. Unzipping them would hold up the pen, and make three copies.
    const path = `${PACKAGES.extractDir}/${name}`;
    if (name.endsWith(".gz")) python.FS.writeFile(path, archive(), { canOwn: true });
    else python.unpackArchive(archive(), "zip", PACKAGES);
    unpacked.add(name);
  }

  /** @param {string} name */
  function now(name) {
    try {
      unpack(name, () => downloadNow(bundles[name], meterOf(name)));
      return "";
    } catch (error) {
      return /** @type {Error} */ (error).message;
    } finally {
      report("");
    }
  }

  /**
   * Without holding up Python. If it fails, Python tries for itself, and says what went wrong.
   * @param {string} name
   */
  function ahead(name) {
    if (!asked.has(name) && !unpacked.has(name)) {
      asked.set(name, true);
      download(bundles[name], meterOf(name))
        .then((archive) => unpack(name, () => archive))
        .catch(() => {})
        .finally(() => {
          asked.set(name, false);
          report("");
        });
    }
    if (asked.get(name)) return true;
    asked.delete(name); // so that it can be tried again
    return false;
  }
  const lazy = Object.keys(bundles).filter((name) => !first.includes(name));
  return { python, newLab: () => host.start(lazy, { now, ahead }, model, opened) };
}

async function loadRuntime() {
  const [{ loadPyodide }, { default: createPyodideModule }] = await Promise.all([
    import(`${RUNTIME}pyodide.js`),
    import(`${RUNTIME}pyodide.asm.js`),
  ]);
  const env = { PYDANTIC_DISABLE_PLUGINS: "__all__" }; // looking for them is slow
  return loadPyodide({ indexURL: RUNTIME, createPyodideModule, env });
}

/**
 * Pyodide fetches these itself. It gets them from our bundles, which are compressed and have the
 * right type whatever the host.
 * @param {Record<string, Promise<BodyInit | undefined>>} files
 */
function offerToPyodide(files) {
  const fromHost = fetch;
  self.fetch = async (address, options) => {
    const name = `${address}`.replace(RUNTIME, "");
    const file = files[name];
    if (!file) return fromHost(address, options);
    delete files[name];
    return new Response(await file, { headers: { "Content-Type": "application/wasm" } });
  };
}

/**
 * Two of Pyodide's helpers use WebAssembly's garbage collection, which crashes Safari on some
 * versions of iOS 18 (WebKit bug 293113). If they do not compile, Pyodide does without them.
 */
function refuseGcHelpers() {
  /** @param {any} code */
  function check(code) {
    const text = code.byteLength < MAX_HELPER_BYTES ? new TextDecoder().decode(code) : "";
    const helper = GC_HELPERS.find((name) => text.includes(name));
    if (!helper) return code;
    console.info(`Python does without ${helper}.`);
    throw new WebAssembly.CompileError(helper);
  }
  const { compile } = WebAssembly;
  WebAssembly.compile = async (code) => compile(check(code));
  WebAssembly.Module = new Proxy(WebAssembly.Module, {
    construct: (Module, [code]) => new Module(check(code)),
  });
}

function limitMemory() {
  const { grow } = WebAssembly.Memory.prototype;
  WebAssembly.Memory.prototype.grow = function (/** @type {any} */ pages) {
    const wanted = this.buffer.byteLength + Number(pages) * WASM_PAGE_BYTES;
    if (wanted > MAX_MEMORY_BYTES) throw new RangeError("Too much memory for a tab.");
    return grow.call(this, pages);
  };
}
