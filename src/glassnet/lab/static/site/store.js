/** Keeps a folder of Python's files in IndexedDB. Each save is whole, or does not happen. */

const FOLDER = "/store"; // as in lab/hosts/worker.py
const OWNER = "owner"; // the one key that is not a path

/**
 * Fills the folder, and takes the store from any other tab.
 * @param {string} name
 * @param {any} files Emscripten's file system
 * @returns {Promise<() => Promise<boolean>>} saves, or gives false if another tab now has the store
 */
export async function openStore(name, files) {
  files.mkdirTree(FOLDER);
  const opening = indexedDB.open(name);
  opening.onupgradeneeded = () => opening.result.createObjectStore("files");
  const database = await result(opening);
  const table = () => database.transaction("files", "readwrite").objectStore("files");

  const us = Math.random();
  const found = table();
  found.put(us, OWNER);
  const [paths, contents] = await Promise.all([result(found.getAllKeys()), result(found.getAll())]);
  paths.map(String).forEach((path, number) => {
    if (path === OWNER) return;
    files.mkdirTree(path.slice(0, path.lastIndexOf("/")));
    files.writeFile(path, contents[number]);
  });

  let saved = new Map(stamps(files, FOLDER));
  return async () => {
    const kept = table();
    if ((await result(kept.get(OWNER))) !== us) return false;
    const now = new Map(stamps(files, FOLDER));
    for (const path of saved.keys()) if (!now.has(path)) kept.delete(path);
    for (const [path, stamp] of now) {
      if (saved.get(path) !== stamp) kept.put(files.readFile(path), path);
    }
    await new Promise((resolve, reject) => {
      kept.transaction.oncomplete = resolve;
      kept.transaction.onabort = () => reject(kept.transaction.error);
      kept.transaction.commit();
    });
    saved = now;
    return true;
  };
}

/**
 * Each file's path, and something that changes when the file does.
 * @param {any} files
 * @param {string} folder
 * @returns {Generator<[string, string]>}
 */
function* stamps(files, folder) {
  if (!files.analyzePath(folder).exists) return;
  for (const name of files.readdir(folder)) {
    if (name === "." || name === "..") continue;
    const path = `${folder}/${name}`;
    const { mode, ino, size, mtime } = files.stat(path);
    if (files.isDir(mode)) yield* stamps(files, path);
    else yield [path, `${ino} ${size} ${Number(mtime)}`];
  }
}

/**
 * @template Value
 * @param {IDBRequest<Value>} request
 * @returns {Promise<Value>}
 */
function result(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}
