/** Opening a camera, for any page. Its pictures stay in the page. */

import { refusedInFrame } from "./device.js";
import { h } from "./dom.js";

/**
 * @typedef {"user" | "environment"} Facing the front camera, or the back one
 * @typedef {object} Camera
 * @property {HTMLVideoElement} video playing, with the class "mirrored" if it faces the user
 * @property {boolean} hasOthers whether the device has another camera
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
 * @param {{facing?: Facing, width?: number}} wishes which the device meets as well as it can
 * @returns {Promise<Camera>}
 */
export async function openCamera(signal, { facing = "user", width = 640 } = {}) {
  if (!navigator.mediaDevices?.getUserMedia) throw new Error(INSECURE);
  const wanted = { video: { facingMode: facing, width: { ideal: width } } };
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
  const devices = await navigator.mediaDevices.enumerateDevices();
  const hasOthers = devices.filter(({ kind }) => kind === "videoinput").length > 1;
  return { video, hasOthers, ended: life.signal, stop };
}
