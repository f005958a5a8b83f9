/** The Learn page: the list of lessons, one step of one, or a page to print. */

import { fill } from "../shell/dom.js";
import { arrived } from "../shell/memory.js";
import { contents } from "./learn/contents.js";
import { loadCourse, progressOf } from "./learn/course.js";
import { showStep } from "./learn/step.js";

/**
 * Its addresses are #learn, #learn/LESSON/STEP, #learn/LESSON/worksheet and #learn/LESSON/teacher.
 * @param {HTMLElement} root
 * @param {AbortSignal} signal
 * @returns {Promise<void>}
 */
export async function mount(root, signal) {
  const course = await loadCourse();
  if (signal.aborted) return;
  const [, name, place] = location.hash.split("/").map(decodeURIComponent);
  const lesson = course.lessons.find((each) => each.name === name);
  root.lang = course.code;
  scrollTo({ top: 0, behavior: "instant" });
  if (!lesson) {
    const show = () => fill(root, ...contents(course, () => mount(root, signal)));
    const before = progressOf(course);
    arrived.then(() => progressOf(course) !== before && show());
    return show();
  }
  if (place === "worksheet" || place === "teacher") {
    const { showSheet } = await import("./learn/sheet.js");
    return showSheet(root, course, lesson, place, signal);
  }
  const step = lesson.steps[Number(place) - 1] ?? lesson.steps[0];
  return showStep(root, course, lesson, step, signal);
}
