/** The recordings, a row for each gesture, and the making of new ones. */

import { button, iconButton, select, whileBusy } from "../../shell/controls.js";
import { fill, h, setText } from "../../shell/dom.js";
import { icon } from "../../shell/icons.js";
import { leds, Trace } from "./drawing.js";
import { RATE } from "./sensor.js";

/** @import { Message } from "../../shell/api.js" */
/** @import { Reading, Sensor } from "./sensor.js" */
/** @typedef {{name: string, icon: string, recordings: Reading[][]}} Gesture */
/**
 * @typedef {object} Summary
 * @property {Gesture[]} gestures
 * @property {number} length of a recording, in readings
 * @property {number} learnedLength the same, for the network
 * @property {Record<string, string>} icons
 * @property {boolean} isSample
 * @property {string | null} workspace
 * @property {boolean} isLearned whether the network is of the recordings as they are now
 * @property {string[]} notes
 */

const COUNTDOWN = 3;
const ENOUGH = 3;

export class Studio {
  element = h("div", { class: "gesture-rows" });
  cue = h("p", { class: "cue", role: "status", "aria-label": "Countdown" });
  /** @type {((gesture: Gesture) => void)[]} */
  #rows = [];
  #length = RATE;

  /**
   * @param {(route: string, message: Message) => Promise<void>} change
   * @param {() => Sensor} sensor
   */
  constructor(change, sensor) {
    this.change = change;
    this.sensor = sensor;
  }

  /**
   * The rows stay while their number does, so that typing a name and then clicking loses nothing.
   * @param {Summary} summary
   */
  show({ gestures, icons, length }) {
    this.#length = length;
    if (gestures.length !== this.#rows.length) {
      fill(this.element);
      this.#rows = gestures.map((_, number) => this.#row(number, icons));
    }
    for (const [number, gesture] of gestures.entries()) this.#rows[number](gesture);
  }

  /**
   * @param {number} gesture
   * @param {Record<string, string>} icons
   */
  #row(gesture, icons) {
    const label = `Gesture ${gesture + 1}`;
    const name = h("input", { type: "text", maxlength: 40, "aria-label": `Name of ${label}` });
    let known = "";
    const rename = () => {
      name.value = name.value.trim() || known;
      return this.change("change_gesture", {
        gesture,
        name: name.value,
        icon: chooser.value,
      }).catch((error) => {
        name.value = known;
        throw error;
      });
    };
    name.addEventListener("change", rename);
    /** @type {[string, string][]} */
    const options = Object.keys(icons).map((each) => [each, each.replace(/\B(?=[A-Z])/g, " ")]);
    const chooser = select(options, "", rename);
    chooser.setAttribute("aria-label", `Icon of ${label}`);
    const [picture, recordings] = [h("span"), h("div", { class: "recordings" })];
    const count = h("span", { class: "hint" });
    const record = button("Record", () => this.#record(gesture, known), { icon: "plus" });
    const remove = iconButton("trash", `Remove ${label}`, () =>
      whileBusy(this.element, () => this.change("remove_gesture", { gesture })),
    );
    const controls = h(
      "div",
      { class: "gesture-controls" },
      h("label", { class: "icon-chooser", title: "Choose its icon" }, picture, chooser),
      name,
      remove,
      h("div", { class: "row" }, record, count),
    );
    this.element.append(
      h("div", { class: "gesture", role: "group", "aria-label": label }, controls, recordings),
    );
    return (/** @type {Gesture} */ now) => {
      known = now.name;
      if (document.activeElement !== name) name.value = known;
      chooser.value = now.icon;
      fill(picture, leds(icons[now.icon]));
      const made = now.recordings.length;
      setText(count, made < ENOUGH ? `${made} of ${ENOUGH} or more` : `${made} recordings`);
      const hadFocus = recordings.contains(document.activeElement);
      fill(
        recordings,
        ...now.recordings.map((each, i) => this.#thumbnail(gesture, known, each, i)),
      );
      if (hadFocus) record.focus();
    };
  }

  /**
   * @param {number} gesture
   * @param {string} name
   * @param {Reading[]} readings
   * @param {number} number
   */
  #thumbnail(gesture, name, readings, number) {
    const label = `recording ${number + 1} of ${name}`;
    // The second click of a double click would land on the next recording's button.
    const onclick = (/** @type {MouseEvent} */ event) =>
      event.detail < 2 &&
      whileBusy(this.element, () => this.change("remove_recording", { gesture, number }));
    const title = `Remove ${label}`;
    const remove = h(
      "button",
      { type: "button", title, "aria-label": title, onclick },
      icon("close"),
    );
    return h("div", { class: "recording" }, new Trace(label, readings).element, remove);
  }

  /**
   * @param {number} gesture
   * @param {string} name
   */
  #record(gesture, name) {
    return whileBusy(this.element, async () => {
      const sensor = this.sensor();
      try {
        for (let seconds = COUNTDOWN; seconds > 0; seconds--) {
          setText(this.cue, `${name} in ${seconds}`);
          await sensor.next(RATE);
        }
        setText(this.cue, "Go!");
        const readings = await sensor.next(this.#length, true);
        await this.change("add_recording", { gesture, readings });
      } finally {
        setText(this.cue, "");
      }
    });
  }
}
