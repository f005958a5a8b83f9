/** What a gesture has beside its name: its icon, and a button that counts down and records. */

import { button, select, whileBusy } from "../../shell/controls.js";
import { fill, h, setText } from "../../shell/dom.js";
import { leds } from "./drawing.js";
import { RATE } from "./sensor.js";

/** @import { Class, Classes } from "../../views/classes.js" */
/** @import { Sensor } from "./sensor.js" */

const COUNTDOWN = 3;

/**
 * @param {{classes: Classes, sensor: () => Sensor, cue: HTMLElement}} page
 * @param {string} id of the gesture
 * @param {AbortSignal} signal
 */
export function recorder({ classes, sensor, cue }, id, signal) {
  const { icons } = classes.report;
  /** @type {[string, string][]} */
  const options = Object.keys(icons).map((each) => [each, each.replace(/\B(?=[A-Z])/g, " ")]);
  const chooser = select(options, "", (icon) =>
    classes.change("gestures/choose_icon", { id, icon }),
  );
  const picture = h("span");
  let name = "";

  async function record() {
    const source = sensor();
    try {
      for (let seconds = COUNTDOWN; seconds > 0 && !signal.aborted; seconds--) {
        setText(cue, `${name} in ${seconds}`);
        await source.next(RATE);
      }
      if (signal.aborted) return;
      setText(cue, "Go!");
      const readings = await source.next(classes.report.length, true);
      await classes.change("gestures/add", { to: id, readings });
    } finally {
      setText(cue, "");
    }
  }
  return {
    adder: button("Record", () => whileBusy(cue, record), { icon: "plus" }),
    badge: h("label", { class: "icon-chooser", title: "Choose its icon" }, picture, chooser),
    show(/** @type {Class} */ gesture) {
      [name, chooser.value] = [gesture.name, gesture.icon];
      chooser.ariaLabel = `Icon of ${name}`;
      fill(picture, leds(icons[gesture.icon]));
    },
  };
}
