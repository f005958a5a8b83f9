/** A lesson's worksheet or its teacher's page, laid out for paper. */

import { call } from "../../shell/api.js";
import { button } from "../../shell/controls.js";
import { fill, h } from "../../shell/dom.js";
import { paperwork } from "./contents.js";
import { figureOf, wiringTable } from "./figures.js";
import { filledIn, phrase, word } from "./text.js";
import { wiringFigure } from "./wiring.js";

/** @import { Child } from "../../shell/dom.js" */
/** @import { Course, Exercise, Lesson } from "./course.js" */
/** @import { Tiles } from "./figures.js" */
/** @typedef {{facts: Record<string, string>, figures: Record<string, Tiles>}} Measured */

/**
 * @param {HTMLElement} root
 * @param {Course} course
 * @param {Lesson} lesson
 * @param {"worksheet" | "teacher"} kind
 * @param {AbortSignal} signal
 */
export async function showSheet(root, course, lesson, kind, signal) {
  const [sheet, printer] = [
    h("article", { class: "sheet" }, word("measuring")),
    button(word("print"), () => print(), { primary: true }),
  ];
  printer.disabled = true;
  const back = h("a", { href: "#learn" }, word("all_lessons"));
  fill(root, h("header", { class: "lesson-bar" }, back, paperwork(lesson), printer), sheet);

  const figures = lesson.exercises.flatMap(({ figure }) => figure ?? []);
  /** @type {Measured} */
  const measured = await call("learn/printed", { facts: lesson.facts, figures });
  if (signal.aborted) return;
  const number = word("lesson", { number: course.lessons.indexOf(lesson) + 1 });
  const isTeachers = kind === "teacher";
  const subtitle = `${number} · ${word(isTeachers ? "teachers_page" : "worksheet")}`;
  document.title = `${lesson.title} · ${subtitle}`; // which names a PDF
  const exercises = lesson.exercises.map((each) => exercise(each, measured, isTeachers));
  fill(
    sheet,
    h(
      "header",
      {},
      h("div", {}, h("p", {}, `glassnet · ${subtitle}`), h("h2", {}, lesson.title)),
      !isTeachers && h("p", { class: "name" }, word("name")),
    ),
    ...(isTeachers ? guidance(lesson, measured) : []),
    isTeachers && exercises.length > 0 && h("h3", { class: "overleaf" }, word("answers")),
    h("ol", { class: "exercises" }, ...exercises),
    isTeachers && lesson.facts.length > 0 && h("footer", {}, word("measured")),
  );
  printer.disabled = false;
}

/**
 * @param {Lesson} lesson
 * @param {Measured} measured
 */
function guidance({ teacher, steps }, { facts }) {
  const said = (/** @type {string} */ text) => phrase(filledIn(text, facts));
  const list = (/** @type {string[]} */ texts) =>
    h("ul", {}, ...texts.map((text) => h("li", {}, ...said(text))));
  /** @type {(name: string, content: Child, more?: string) => Child[]} */
  const section = (name, content, more = "") => [h("h3", {}, word(name), more), content];
  const solutions = steps.map(({ title, task, choices, solution }) => {
    const asked = [task, ...choices.map((choice, i) => `(${i + 1}) ${choice}`)].join(" ");
    const heading = h("b", {}, /[.?!]$/.test(title) ? title : `${title}.`);
    return h("li", {}, heading, " ", ...phrase(asked), " ", h("i", {}, ...said(solution)));
  });
  if (!teacher) return section("solutions", h("ol", {}, ...solutions));
  const duration = (/** @type {number} */ minutes) => word("minutes", { minutes });
  const timing = teacher.timing.flatMap(([minutes, text]) => [
    h("dt", {}, duration(minutes)),
    h("dd", {}, ...said(text)),
  ]);
  const total = teacher.timing.reduce((sum, [minutes]) => sum + minutes, 0);
  return [
    ...section("aims", list(teacher.aims)),
    ...section("needs", h("p", {}, ...said(teacher.needs))),
    ...section("timing", h("dl", {}, ...timing), `: ${duration(total)}`),
    ...section("solutions", h("ol", {}, ...solutions)),
    ...(teacher.notes.length ? section("notes", list(teacher.notes)) : []),
  ];
}

/**
 * @param {Exercise} exercise
 * @param {Measured} measured
 * @param {boolean} isAnswered
 */
function exercise({ ask, answer, lines, table, wiring, figure }, { facts, figures }, isAnswered) {
  const said = (/** @type {string} */ text) => phrase(filledIn(text, facts));
  const rows = wiring ? wiringTable(wiring) : table;
  const cell = (/** @type {string} */ text) => {
    const [, secret] = text.match(/^\[(.*)\]$/) ?? [];
    if (secret === undefined) return h("td", {}, ...said(text));
    return h("td", { class: "gap" }, isAnswered && h("i", {}, ...said(secret)));
  };
  const [headings, ...body] = rows;
  return h(
    "li",
    {},
    h("p", {}, ...said(ask)),
    h(
      "div",
      { class: "material" },
      wiring && wiringFigure(wiring),
      figure && figureOf(figure, figures[figure], isAnswered),
      headings &&
        h(
          "table",
          {},
          h("tr", {}, ...headings.map((text) => h("th", {}, ...said(text)))),
          ...body.map((row) => h("tr", {}, ...row.map(cell))),
        ),
    ),
    ...(isAnswered
      ? [answer !== "" && h("p", {}, h("i", {}, ...said(answer)))]
      : Array.from({ length: lines }, () => h("p", { class: "line" }))),
  );
}
