/** One step of a lesson: a few sentences, something to do, and the check. */

import { button, field } from "../../shell/controls.js";
import { fill, h } from "../../shell/dom.js";
import { arrived } from "../../shell/memory.js";
import { addressOf, isDone, markDone } from "./course.js";
import { filledIn, paragraphs, phrase, word } from "./text.js";

/** @import { Comparison, Course, Lesson, Step } from "./course.js" */
/** @import { Values } from "./text.js" */
/**
 * Each module of activities/ exports `start(settings, signal)`, which gives one of these.
 * @typedef {object} Activity
 * @property {HTMLElement} element
 * @property {() => Values | Promise<Values>} read its readings, once it has caught up with the learner
 * @property {() => unknown} [passed] called when the step's check has passed
 */

/** @type {Record<string, (a: number, b: number) => boolean>} */
const ORDERS = {
  "<": (a, b) => a < b,
  "<=": (a, b) => a <= b,
  ">": (a, b) => a > b,
  ">=": (a, b) => a >= b,
};

/**
 * @param {HTMLElement} root
 * @param {Course} course
 * @param {Lesson} lesson
 * @param {Step} step
 * @param {AbortSignal} signal
 */
export async function showStep(root, course, lesson, step, signal) {
  const starting = import(`./activities/${step.activity.kind}.js`).then(
    (module) => /** @type {Activity} */ (module.start(step.activity, signal)),
  );
  const question = questionOf(step);
  const verdict = h("p", { class: "feedback", role: "status" });
  const [steps, onward] = [h("ol", { class: "lesson-steps" }), onwardLink(course, lesson, step)];
  const checker = button(word("check"), check, { primary: true });

  async function check() {
    const activity = await starting;
    const readings = { ...(await activity.read()), ...question.read() };
    const missed = step.conditions.find(
      ({ any_of }) => !any_of.some((each) => holds(each, readings)),
    );
    const text = missed ? (question.unanswered(missed.any_of[0]) ?? missed.hint) : step.done;
    verdict.className = missed ? "feedback missed" : "feedback passed";
    fill(verdict, h("b", {}, word(missed ? "not_yet" : "well_done")), " ");
    verdict.append(...phrase(filledIn(text, readings)));
    if (!missed) {
      markDone(lesson, step);
      activity.passed?.();
      showProgress();
      onward.focus({ preventScroll: true });
    }
    verdict.scrollIntoView({ block: "nearest" });
  }

  function showProgress() {
    fill(steps, ...lesson.steps.map((each) => stepLink(lesson, each, each === step)));
    onward.hidden = !isDone(lesson, step);
    checker.classList.toggle("primary", onward.hidden);
  }
  showProgress();
  arrived.then(showProgress);

  const number = word("lesson", { number: course.lessons.indexOf(lesson) + 1 });
  const heading = h("h2", { tabindex: -1 }, step.title);
  const stage = h("section", { class: "activity" }, h("p", { class: "hint" }, word("loading")));
  fill(
    root,
    h(
      "header",
      { class: "lesson-bar" },
      h("a", { href: "#learn" }, word("all_lessons")),
      h("b", {}, `${number}: ${lesson.title}`),
      steps,
    ),
    h(
      "div",
      { class: "step" },
      h(
        "section",
        { class: "card telling" },
        heading,
        ...paragraphs(step.text),
        h("p", { class: "task" }, ...phrase(step.task)),
      ),
      stage,
      h(
        "form",
        {
          class: "card asking",
          novalidate: true,
          onsubmit: (event) => {
            event.preventDefault();
            checker.click();
          },
        },
        ...question.elements,
        h("div", { class: "pair" }, checker, onward),
        verdict,
      ),
    ),
  );
  heading.focus({ preventScroll: true });
  fill(stage, (await starting).element);
}

/**
 * @param {Comparison} comparison
 * @param {Values} readings
 */
function holds({ reading, relation, value }, readings) {
  const [found, wanted] = [readings[reading], readings[value] ?? value];
  if (found === undefined || Number.isNaN(found)) return false;
  if (relation in ORDERS) return ORDERS[relation](Number(found), Number(wanted));
  const isEqual = typeof found === "number" ? found === Number(wanted) : found === `${wanted}`;
  return isEqual === (relation === "=");
}

/** @param {Step} step */
function questionOf({ choices, number }) {
  const radios = choices.map(() => h("input", { type: "radio", name: "choice" }));
  const box = h("input", { type: "text", inputmode: "decimal", autocomplete: "off" });
  const read = () => ({
    choice: radios.findIndex((radio) => radio.checked) + 1 || Number.NaN,
    number: typedNumber(box.value),
  });
  const labels = choices.map((text, i) =>
    h("label", {}, radios[i], h("span", {}, ...phrase(text))),
  );
  return {
    elements: [
      choices.length > 0 && h("div", { class: "choices", role: "radiogroup" }, ...labels),
      number !== "" && field(number, box),
    ],
    read,
    /** @param {Comparison} comparison */
    unanswered: ({ reading }) =>
      (reading === "choice" || reading === "number") && Number.isNaN(read()[reading])
        ? word(reading === "choice" ? "choose_first" : "type_first")
        : null,
  };
}

/**
 * As pupils write them: 1,024, 1 024, 0,5, −3 or 85%.
 * @param {string} text
 */
function typedNumber(text) {
  const plain = text.replace(/[\s%]/g, "").replace("−", "-");
  const isGrouped = /^-?[1-9]\d{0,2}([,.']\d{3})+$/.test(plain);
  return plain
    ? Number(isGrouped ? plain.replace(/[,.']/g, "") : plain.replace(",", "."))
    : Number.NaN;
}

/**
 * @param {Lesson} lesson
 * @param {Step} step
 * @param {boolean} isCurrent
 */
function stepLink(lesson, step, isCurrent) {
  const [number, done] = [lesson.steps.indexOf(step) + 1, isDone(lesson, step)];
  const attributes = {
    href: addressOf(lesson, step),
    class: done && "done",
    title: step.title,
    "aria-label": word(done ? "step_done" : "step", { number }),
    "aria-current": isCurrent ? "step" : undefined,
  };
  return h("li", {}, h("a", attributes, number));
}

/**
 * @param {Course} course
 * @param {Lesson} lesson
 * @param {Step} step
 */
function onwardLink({ lessons }, lesson, step) {
  const next = lesson.steps[lesson.steps.indexOf(step) + 1];
  const following = lessons[lessons.indexOf(lesson) + 1];
  const [name, href] = next
    ? ["next", addressOf(lesson, next)]
    : following
      ? ["next_lesson", addressOf(following, following.steps[0])]
      : ["finish", "#learn"];
  return h("a", { class: "button primary", href }, word(name));
}
