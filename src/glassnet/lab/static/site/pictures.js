/**
 * Decodes pictures for imaging/decoding/magick.py. A canvas would not do: it cannot be waited for
 * from Python, and browsers shift its colours, some of them on purpose.
 */

import { download, gunzipped, meter, ROOT, report } from "./bundles.js";

/** ImageMagick's names, where they differ from Pillow's. */
const FORMATS = /** @type {Record<string, string>} */ ({
  BMP2: "BMP",
  BMP3: "BMP",
  GIF87: "GIF",
  HEIC: "HEIF",
  PBM: "PPM",
  PGM: "PPM",
  PNM: "PPM",
  TIFF64: "TIFF",
});

/** @type {any} */
let magick = null;

/** @param {import("./bundles.js").Bundle} bundle */
export async function loadDecoder(bundle) {
  try {
    const content = await download(bundle, meter("Fetching the picture reader", bundle));
    const library = await import(new URL("runtime/magick.js", ROOT).href);
    const code = await new Response(gunzipped(content)).arrayBuffer();
    await library.initializeImageMagick(new Uint8Array(code));
    magick = library;
  } finally {
    report("");
  }
}

export const decoder = {
  isLoaded: () => magick !== null,

  /**
   * @param {any} file Python's bytes
   * @param {string} formats
   * @param {number} maxPixels
   * @param {boolean} upright
   * @param {number} enough
   * @param {number} page
   */
  decode(file, formats, maxPixels, upright, enough, page) {
    const content = file.toJs();
    const image = magick.MagickImage.create();
    try {
      const settings = new magick.MagickReadSettings({ frameIndex: 0, frameCount: 1 });
      image.ping(content, settings);
      const format = FORMATS[image.format] ?? image.format;
      if (!formats.split(" ").includes(format)) return { problem: "format" };
      const isDeep = image.depth > 8;
      // Given a size, the decoder would also enlarge a smaller picture.
      const isShrunk = enough && format === "JPEG" && Math.min(image.width, image.height) > enough;
      if (isShrunk) settings.setDefine("jpeg:size", `${enough}x${enough}`);
      const areas = format === "TIFF" ? areasOfPages(content) : [image.width * image.height];
      if (!isShrunk && areas[page] > maxPixels) return { problem: "size" };
      settings.frameIndex = page;
      let damage = "";
      image.onWarning = (/** @type {any} */ { error }) => {
        if (/premature end|insufficient|unexpected end/i.test(error.message))
          damage = "it ends early";
      };
      image.read(content, settings);
      if (damage) return { problem: damage };
      if (upright) image.autoOrient();
      return { problem: "", format, isDeep, pages: areas.length, ...pixelsOf(image) };
    } catch (error) {
      const { message } = /** @type {Error} */ (error);
      if (/no ?decode ?delegate|execute|zero-?length|cannot be empty/i.test(message))
        return { problem: "format" };
      if (/memory|resources/i.test(message)) return { problem: "size" };
      return { problem: message.split(/ [`@]/)[0] };
    } finally {
      image.dispose();
    }
  },
};

/**
 * @param {Uint8Array} content
 * @returns {number[]}
 */
function areasOfPages(content) {
  const pages = magick.MagickImageCollection.create();
  try {
    pages.ping(content);
    return Array.from(pages, (/** @type {any} */ page) => page.width * page.height);
  } finally {
    pages.dispose();
  }
}

/** @param {any} image */
function pixelsOf(image) {
  const isGrey = image.colorSpace === magick.ColorSpace.Gray;
  if (!isGrey) image.colorSpace = magick.ColorSpace.sRGB;
  const channels = (isGrey ? "R" : "RGB") + (image.hasAlpha ? "A" : "");
  const { width, height } = image;
  const pixels = image.getPixels((/** @type {any} */ all) =>
    all.toByteArray(0, 0, width, height, channels),
  );
  return { width, height, pixels };
}
