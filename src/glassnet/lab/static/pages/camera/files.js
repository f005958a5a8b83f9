/** Photos from files and folders. The browser opens those that it can, which is quickest. */

import { call } from "../../shell/api.js";
import { fileTypes, whileBusy } from "../../shell/controls.js";
import { h, setText } from "../../shell/dom.js";
import { icon } from "../../shell/icons.js";
import { frameFile, opened } from "./frames.js";

/** @import { Classes } from "../../views/classes.js" */
/** @typedef {[path: string, file: File]} Found */

const LITTER = /(^|\/)(\.|__MACOSX|Thumbs\.db|desktop\.ini)/i;
const BURST = /(^|[^a-z])burst[ _-]*\d/i; // but Starburst and "burst pipes" are classes
const FOR_THE_LAB = /\.(zip|heic|heif|tiff?|p[bgpn]m|avif)$/i;

export const newName = () => Math.random().toString(36).slice(2);

/**
 * A photo joins the class `to`, or else the one that `glassnet train` would give it.
 * @param {Classes} classes
 * @param {Found[]} found
 * @param {string} to
 */
export async function addFiles(classes, found, to = "") {
  const [batch, ids] = [newName(), new Map()];
  const strays = [];
  const files = found.filter(([path]) => !LITTER.test(path));
  files.sort(([a], [b]) => a.localeCompare(b, "en", { numeric: true }));
  const paths = to ? [] : files.map(([path]) => path);
  const { places, notes } = await call("camera/places", { paths });
  for (const [path, file] of files) {
    if (classes.signal.aborted) return;
    const folders = path.split("/").slice(0, -1);
    const place = places[path];
    if (!to && folders.length && !place && !/\.zip$/i.test(path)) continue; // the notes say why
    const isBurst = to ? BURST.test(folders.at(-1) ?? "") : place?.isBurst;
    const name = place?.name.slice(0, 40);
    const picture = await opened(file);
    if (!picture && !FOR_THE_LAB.test(path)) {
      strays.push(file.name);
      continue;
    }
    if (!to && name && !ids.has(name)) {
      await classes.change("camera/add_folder", { name, batch });
      ids.set(name, classes.report.added);
    }
    const [id, take] = [to || ids.get(name), isBurst ? batch + folders.join("/") : ""];
    if (!picture) await classes.open(file, id);
    else if (!id) throw new Error(`Drop ${file.name} on the class that it belongs to.`);
    else {
      const frame = frameFile(picture.square, true);
      await classes.change("camera/add", { file: frame, to: id, take, batch });
    }
  }
  const more = strays.length > 5 ? `, and ${strays.length - 5} more` : "";
  const left = `Left out what is not a photo, or is damaged: ${strays.slice(0, 5).join(", ")}${more}.`;
  if (strays.length) notes.push(left);
  if (notes.length) setText(classes.notes, notes.join(" "));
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
    return whileBusy(element, async () => {
      const found = (await Promise.all(walks)).flat();
      // The rows fill the card, so several folders that land on one are still several classes.
      const folders = found.map(([path]) =>
        path
          .split("/")
          .slice(0, -1)
          .filter((name, depth) => !(depth && BURST.test(name)))
          .join("/"),
      );
      await addFiles(classes, found, new Set(folders).size > 1 && !folders.includes("") ? "" : to);
    });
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
