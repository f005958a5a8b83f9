/** Opening a camera, for any page. Its pictures stay in the page. */

import { refusedInFrame } from "./device.js";
import { h } from "./dom.js";

/**
 * @typedef {"user" | "environment"} Facing the front camera, or the back one
 * @typedef {{facing?: Facing, id?: string, width?: number}} Wishes met as well as the device can
 * @typedef {object} Camera
 * @property {HTMLVideoElement} video playing, with the class "mirrored" if it faces the user
 * @property {Wishes | false} other what asks for the next camera, if the device has another
 * @property {AbortSignal} ended aborts once it has stopped, for whatever reason
 * @property {() => void} stop
 */

const INSECURE =
  "A browser allows the camera only at an https address, or at localhost. Open the lab at one of" +
  " those, or use photos from files.";
const REFUSED =
  "The camera is not allowed. Allow it with the icon beside the page's address, or in the" +
  " device's privacy settings, and try again. Or use photos from files.";
/** @type {Record<string, string>} By the names that getUserMedia gives its errors. */
const PROBLEMS = {
  NotAllowedError: REFUSED,
  SecurityError: REFUSED,
  NotFoundError: "No camera was found. Plug one in, or use photos from files.",
};
const IN_USE = "The camera would not start. Close any other program that uses it, and try again.";

/**
 * @param {AbortSignal} signal stops the camera, even if the user has not yet allowed it
 * @param {Wishes} wishes
 * @returns {Promise<Camera>}
 */
export async function openCamera(signal, { facing = "user", id, width = 640 } = {}) {
  if (!navigator.mediaDevices?.getUserMedia) throw new Error(INSECURE);
  const which = id ? { deviceId: { exact: id } } : { facingMode: facing };
  const wanted = { video: { ...which, width: { ideal: width } } };
  const stream = await navigator.mediaDevices.getUserMedia(wanted).catch(({ name }) => {
    const problem = PROBLEMS[name] ?? IN_USE;
    throw new Error(problem === REFUSED ? problem + refusedInFrame("camera") : problem);
  });
  const [[track], life] = [stream.getVideoTracks(), new AbortController()];
  const video = h("video", { playsinline: true, "aria-label": "The camera's view" });
  const stop = () => {
    track.stop();
    life.abort();
  };
  signal.addEventListener("abort", stop);
  track.addEventListener("ended", stop);
  if (signal.aborted) stop();
  else {
    [video.srcObject, video.muted] = [stream, true];
    video.classList.toggle("mirrored", track.getSettings().facingMode !== "environment");
    await video.play().catch(() => {
      stop();
      if (!signal.aborted) throw new Error(IN_USE);
    });
  }
  return { video, other: await otherThan(track.getSettings()), ended: life.signal, stop };
}

/**
 * A phone turns between its front and its back, which may have several lenses. A computer's
 * cameras face no way, so they take turns.
 * @param {MediaTrackSettings} settings
 * @returns {Promise<Wishes | false>}
 */
async function otherThan({ facingMode, deviceId = "" }) {
  const devices = await navigator.mediaDevices.enumerateDevices();
  const ids = devices.filter(({ kind }) => kind === "videoinput").map((each) => each.deviceId);
  if (ids.length < 2) return false;
  if (facingMode && matchMedia("(pointer: coarse)").matches) {
    return { facing: facingMode === "user" ? "environment" : "user" };
  }
  return { id: ids[(ids.indexOf(deviceId) + 1) % ids.length] };
}
