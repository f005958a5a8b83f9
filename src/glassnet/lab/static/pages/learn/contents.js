/** The list of lessons, which is the first thing that a newcomer sees. */

import { field, select } from "../../shell/controls.js";
import { h } from "../../shell/dom.js";
import { addressOf, chooseLanguage, isDone } from "./course.js";
import { word } from "./text.js";

/** @import { Course, Lesson } from "./course.js" */

/**
 * @param {Course} course
 * @param {() => unknown} showAgain
 */
export function contents({ code, languages, lessons }, showAgain) {
  const hasBegun = lessons.some((lesson) => lesson.steps.some((step) => isDone(lesson, step)));
  const due = lessons.find((lesson) => lesson.steps.some((step) => !isDone(lesson, step)));
  const go = word(hasBegun ? "carry_on" : "start");
  const chooser = select(languages, code, (chosen) => {
    chooseLanguage(chosen);
    return showAgain();
  });
  const welcome = h(
    "header",
    { class: "welcome" },
    h("h2", {}, word("heading")),
    h("p", {}, word("introduction")),
    h(
      "div",
      { class: "row" },
      due ? h("a", { class: "button primary", href: entrance(due) }, go) : word("all_done"),
      languages.length > 1 && field(word("language"), chooser),
    ),
  );
  return [welcome, h("ol", { class: "lessons" }, ...lessons.map(entry))];
}

/**
 * Links to a lesson's printed pages.
 * @param {Lesson} lesson
 */
export function paperwork(lesson) {
  const link = (/** @type {"worksheet" | "teacher"} */ place, /** @type {string} */ name) =>
    h("a", { href: addressOf(lesson, place) }, word(name));
  return h(
    "p",
    { class: "paperwork" },
    lesson.exercises.length > 0 && link("worksheet", "worksheet"),
    lesson.teacher && link("teacher", "teachers_page"),
  );
}

/**
 * @param {Lesson} lesson
 * @param {number} place
 */
function entry(lesson, place) {
  const marks = lesson.steps.map((step) => isDone(lesson, step));
  const count = word("steps_done", { done: marks.filter(Boolean).length, steps: marks.length });
  return h(
    "li",
    { class: marks.every(Boolean) ? "card done" : "card" },
    h("span", { class: "number", "aria-hidden": true }, place + 1),
    h("h3", {}, h("a", { href: entrance(lesson) }, lesson.title)),
    h("p", {}, lesson.summary),
    h(
      "p",
      { class: "marks", role: "img", "aria-label": count, title: count },
      ...marks.map((mark) => h("i", { class: mark && "done" })),
    ),
    paperwork(lesson),
  );
}

/** @param {Lesson} lesson */
function entrance(lesson) {
  return addressOf(lesson, lesson.steps.find((step) => !isDone(lesson, step)) ?? lesson.steps[0]);
}
