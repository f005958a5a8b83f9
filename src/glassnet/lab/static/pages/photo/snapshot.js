/** Taking one picture of a page with the device's camera. */

import { openCamera } from "../../shell/camera.js";
import { button } from "../../shell/controls.js";
import { h } from "../../shell/dom.js";

const WIDTH = 3000; // as much detail as the camera has

/**
 * @param {AbortSignal} signal
 * @returns {Promise<File | null>} null if the user gave up
 */
export async function takePicture(signal) {
  const { video, ended, stop } = await openCamera(signal, { facing: "environment", width: WIDTH });
  if (ended.aborted) return null;
  video.classList.remove("mirrored"); // or the writing could not be read while aiming
  const canvas = h("canvas", { width: 0 });
  const shoot = () => {
    [canvas.width, canvas.height] = [video.videoWidth, video.videoHeight];
    canvas.getContext("2d")?.drawImage(video, 0, 0);
    dialog.close();
  };
  const buttons = [
    button("Take the picture", shoot, { primary: true }),
    button("Cancel", () => dialog.close()),
  ];
  const attributes = { class: "card snapshot", "aria-label": "Camera" };
  /** @type {HTMLDialogElement} */
  const dialog = h("dialog", attributes, video, h("div", { class: "row" }, ...buttons));
  document.body.append(dialog);
  dialog.showModal();
  ended.addEventListener("abort", () => dialog.close());
  await new Promise((resolve) => dialog.addEventListener("close", resolve));
  stop();
  dialog.remove();
  const blob = canvas.width && (await new Promise((got) => canvas.toBlob(got, "image/jpeg", 0.95)));
  return blob ? new File([blob], "camera.jpg") : null;
}
