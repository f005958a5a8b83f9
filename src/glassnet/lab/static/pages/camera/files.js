/** Photos from files, folders and zips. */

import { call, callForFile } from "../../shell/api.js";
import { fileTypes, whileBusy } from "../../shell/controls.js";
import { h, setText } from "../../shell/dom.js";
import { icon } from "../../shell/icons.js";
import { frameFile, opened, warmUp } from "./frames.js";

/** @import { Classes } from "../../views/classes.js" */
/** @typedef {[path: string, file: File | (() => Promise<File>)]} Found */

const LITTER = /(^|\/)(\.|__MACOSX|Thumbs\.db|desktop\.ini)/i;
const BURST = /(^|[^a-z])burst[ _-]*\d/i; // but Starburst and "burst pipes" are classes
const ZIP = /\.zip$/i;
const MOST_NAMED = 5; // of the files that are left out

export const newName = () => Math.random().toString(36).slice(2);

/**
 * @param {Classes} classes
 * @param {Found[]} found
 * @param {string} to the class whose row they were given to, if any
 */
export async function addFiles(classes, found, to = "") {
  const files = found.filter(([path]) => !LITTER.test(path));
  const batch = newName();
  const others = files.filter(([path]) => !ZIP.test(path));
  const notes = await addPhotos(classes, others, to, batch);
  for (const [, file] of files.filter(([path]) => ZIP.test(path))) {
    const message = { classes: "camera", batch };
    /** @type {string[]} */
    const paths = await call("camera/open_zip", { ...message, file: /** @type {File} */ (file) });
    /** @type {Found[]} */
    const inside = paths.map((path) => [
      path,
      () => callForFile("camera/unzip", { ...message, path }),
    ]);
    try {
      notes.push(...(await addPhotos(classes, inside, to, batch)));
    } finally {
      await call("camera/close_zip", message);
    }
  }
  if (notes.length) setText(classes.notes, notes.join(" "));
  if (classes.report.classes.some(({ examples }) => examples.length)) await warmUp();
}

/**
 * A photo joins the class `row`, or else the one that `glassnet train` would give it.
 * @param {Classes} classes
 * @param {Found[]} files
 * @param {string} row
 * @param {string} batch which one Undo takes back
 * @returns {Promise<string[]>} notes
 */
async function addPhotos(classes, files, row, batch) {
  files.sort(([a], [b]) => a.localeCompare(b, "en", { numeric: true }));
  const paths = files.map(([path]) => path).filter((path) => path.includes("/"));
  // The rows fill the card, so several folders that land on one are still several classes.
  const to = new Set(paths.map(withoutBursts)).size > 1 ? "" : row;
  const { places, notes } =
    to || !paths.length ? { places: {}, notes: [] } : await call("camera/places", { paths });
  const [ids, problems, takes] = [new Map(), /** @type {string[]} */ ([]), newName()];
  for (const [path, file] of files) {
    if (classes.signal.aborted) break;
    const [folders, place] = [path.split("/").slice(0, -1), places[path]];
    if (!to && folders.length && !place) continue; // the notes say why
    /** @type {File & {notes?: string[]}} */
    const given = file instanceof File ? file : await file();
    const picture = await opened(given).catch((error) => {
      problems.push(given.notes?.[0] ?? error.message);
    });
    if (!picture) continue;
    const name = place?.name.slice(0, 40);
    if (name && !ids.has(name)) {
      await classes.change("camera/add_folder", { name, batch });
      ids.set(name, classes.report.added);
    }
    const id = ids.get(name) ?? row;
    const isBurst = place?.isBurst ?? BURST.test(folders.at(-1) ?? "");
    const [frame, take] = [frameFile(picture.square, true), isBurst ? takes + folders : ""];
    if (id) await classes.change("camera/add", { file: frame, to: id, take, batch });
    else problems.push(`Drop ${path}, or its zip, on the class that it belongs to.`);
  }
  const count = `Left out ${problems.length} ${problems.length > 1 ? "files" : "file"}.`;
  return problems.length ? [...notes, count, ...problems.slice(0, MOST_NAMED)] : notes;
}

/** @param {string} path */
function withoutBursts(path) {
  const folders = path.split("/").slice(0, -1);
  return folders.filter((name, depth) => !(depth && BURST.test(name))).join("/");
}

/**
 * A button that asks for several photos, or for a folder.
 * @param {string} label
 * @param {(found: Found[]) => unknown} take
 * @param {boolean} isFolder
 */
export function filesButton(label, take, isFolder = false) {
  const kind = isFolder ? { webkitdirectory: true } : { accept: fileTypes("image/*,.heic,.zip") };
  const input = h("input", { type: "file", multiple: true, class: "visually-hidden", ...kind });
  const element = h(
    "label",
    { class: "button" },
    icon(isFolder ? "folder" : "upload"),
    label,
    input,
  );
  input.addEventListener("change", () => {
    const files = [...(input.files ?? [])];
    input.value = "";
    return whileBusy(element, () => take(files.map((f) => [f.webkitRelativePath || f.name, f])));
  });
  return element;
}

/**
 * It hears a drop before the classes' rows do, which cannot look inside folders.
 * @param {HTMLElement} element
 * @param {Classes} classes
 */
export function acceptPhotos(element, classes) {
  /** @param {DragEvent} event */
  const onDrop = (event) => {
    event.preventDefault();
    const row = /** @type {Element} */ (event.target).closest(".class");
    const to = row?.querySelector("[data-class]")?.getAttribute("data-class") ?? "";
    const items = [...(event.dataTransfer?.items ?? [])];
    const walks = items.map((item) => filesIn(item.webkitGetAsEntry(), item.getAsFile()));
    return whileBusy(element, async () => addFiles(classes, (await Promise.all(walks)).flat(), to));
  };
  element.addEventListener("drop", onDrop, { capture: true });
  return element;
}

/**
 * @param {FileSystemEntry | null} entry
 * @param {File | null} file the same, if it was dropped itself
 * @returns {Promise<Found[]>}
 */
async function filesIn(entry, file = null) {
  if (!entry) return file ? [[file.name, file]] : [];
  if (entry.isFile) {
    const given = new Promise((...ends) =>
      /** @type {FileSystemFileEntry} */ (entry).file(...ends),
    );
    return [[entry.fullPath.slice(1), await given]];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  const found = [];
  for (;;) {
    /** @type {FileSystemEntry[]} A hundred at a time. */
    const some = await new Promise((...ends) => reader.readEntries(...ends));
    if (!some.length) return found;
    for (const each of some) found.push(...(await filesIn(each)));
  }
}
