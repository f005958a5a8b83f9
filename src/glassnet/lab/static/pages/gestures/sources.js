/** Where readings come from: a micro:bit on a USB cable, or this phone's or tablet's own sensor. */

import { IS_APPLE, refusedInFrame } from "../../shell/device.js";
import { RATE, Sensor } from "./sensor.js";

const MICROBIT = { usbVendorId: 0x0d28, usbProductId: 0x0204 };
const READING = /^reading (-?\d{1,5}) (-?\d{1,5}) (-?\d{1,5}) (\d+)$/;
const GRAVITY = 9.80665;

/** @returns {Promise<Sensor | null>} null if the user chose no board */
export async function microbit() {
  const { serial } = /** @type {any} */ (navigator);
  if (!serial) {
    throw new Error(
      isSecureContext
        ? "This browser cannot reach USB. Use Chrome or Edge on a computer, or open a file."
        : "A browser reaches USB only from an https:// address, or from this computer's own lab.",
    );
  }
  const port = await serial
    .requestPort({ filters: [MICROBIT] })
    .catch((/** @type {Error} */ error) => {
      if (error.name === "NotFoundError") return null;
      throw new Error(`The browser does not allow USB here.${refusedInFrame("serial")}`);
    });
  if (!port) return null;
  await port.open({ baudRate: 115_200, bufferSize: 16_384 }).catch(() => {
    throw new Error("The micro:bit is in use. Close any other tab or editor that has connected.");
  });
  const sensor = new Sensor("micro:bit", {
    never: "The micro:bit sends no readings. Copy logger.hex to it, and connect again.",
    lost: "The micro:bit has stopped sending. Check its cable, and connect again.",
  });
  listen(port, sensor);
  return sensor;
}

/**
 * @param {any} port
 * @param {Sensor} sensor
 */
async function listen(port, sensor) {
  const decoder = new TextDecoder();
  /** @type {ReadableStreamDefaultReader<Uint8Array> | undefined} */
  let reader;
  sensor.addEventListener("end", () => reader?.cancel().catch(() => {}));
  let unfinished = "";
  // After a passing fault, such as an overrun, the port has a new stream. Unplugged, it has none.
  for (let faults = 0; port.readable && sensor.ended === null && faults < 20; faults++) {
    const opened = port.readable.getReader();
    reader = opened;
    try {
      for (let chunk = await opened.read(); !chunk.done; chunk = await opened.read()) {
        const lines = (unfinished + decoder.decode(chunk.value)).split("\n");
        unfinished = (lines.pop() ?? "").slice(-100);
        for (const line of lines) {
          const [x, y, z, number] = (READING.exec(line.trim()) ?? []).slice(1).map(Number);
          if (number !== undefined) sensor.measure(number, [x / 1000, y / 1000, z / 1000]);
        }
      }
    } catch {
      unfinished = "";
    } finally {
      opened.releaseLock();
    }
  }
  sensor.end(sensor.messages.lost);
  await port.close().catch(() => {});
}

/** @returns {Promise<Sensor>} */
export async function ownSensor() {
  if (!isSecureContext) {
    throw new Error("A browser gives its motion sensor only to an https:// address.");
  }
  const framed = refusedInFrame("accelerometer; gyroscope");
  const asked = /** @type {any} */ (window).DeviceMotionEvent?.requestPermission?.();
  if ((await asked?.catch(() => "denied")) === "denied") {
    const remedy = framed || " Close this tab, open it again, and allow.";
    throw new Error(`The motion sensor was not allowed.${remedy}`);
  }
  const sensor = new Sensor("This device", {
    never: framed
      ? `No motion sensor answers.${framed}`
      : "This device has no motion sensor. Use a phone, a tablet or a micro:bit.",
    lost: "The motion sensor has stopped. Connect it again.",
  });
  // Apple's devices give every axis the opposite sign to the standard's.
  const unit = IS_APPLE ? -GRAVITY : GRAVITY;
  /** @param {DeviceMotionEvent} event */
  const onMotion = ({ accelerationIncludingGravity: pull, timeStamp }) => {
    if (pull?.x == null || pull.y == null || pull.z == null) return;
    // The screen stands for a micro:bit's LEDs, and its top edge for the logo's.
    sensor.measure((timeStamp * RATE) / 1000, [-pull.x / unit, pull.y / unit, -pull.z / unit]);
  };
  addEventListener("devicemotion", onMotion);
  sensor.addEventListener("end", () => removeEventListener("devicemotion", onMotion));
  return sensor;
}
