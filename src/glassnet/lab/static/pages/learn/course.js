/** The course in the learner's language, and how far they have come. */

import { keep, kept } from "../../shell/device.js";
import { recall, remember } from "../../shell/memory.js";
import { setWords } from "./text.js";

/**
 * As lab/lessons/lesson.py describes them.
 * @typedef {[first: number, second: number, bias: number][]} Wiring
 * @typedef {{reading: string, relation: string, value: string}} Comparison
 * @typedef {{any_of: Comparison[], hint: string}} Condition
 *
 * @typedef {object} Step
 * @property {string} title
 * @property {string} text
 * @property {string} task
 * @property {{kind: string}} activity with the settings of that kind
 * @property {string[]} choices
 * @property {string} number
 * @property {Condition[]} conditions
 * @property {string} done
 * @property {string} solution
 *
 * @typedef {object} Exercise
 * @property {string} ask
 * @property {string} answer
 * @property {number} lines
 * @property {string[][]} table
 * @property {Wiring | null} wiring
 * @property {string | null} figure
 *
 * @typedef {object} Lesson
 * @property {string} name
 * @property {string} title
 * @property {string} summary
 * @property {Step[]} steps
 * @property {Exercise[]} exercises
 * @property {{aims: string[], needs: string, timing: [number, string][], notes: string[]} | null} teacher
 * @property {string[]} facts
 *
 * @typedef {{code: string, languages: [code: string, name: string][], lessons: Lesson[]}} Course
 */

const [LANGUAGE, DONE] = ["learn-language", "learn-done"];

/**
 * It is a plain file, so that a site can show it while Python is still loading.
 * @returns {Promise<Course>}
 */
export async function loadCourse() {
  const all = await (await fetch("course.json")).json();
  if (all.error) throw new Error(all.error);
  const spoken = navigator.languages.flatMap((code) => [code, code.split("-")[0]]);
  const wanted = [kept(LANGUAGE) ?? "", ...spoken.map((code) => code.toLowerCase())];
  const code = wanted.find((each) => Object.hasOwn(all, each)) ?? "en";
  setWords(all[code].words);
  /** @type {Course["languages"]} */
  const languages = Object.keys(all).map((each) => [each, all[each].language]);
  return { code, languages, lessons: all[code].lessons };
}

/** @param {string} code */
export function chooseLanguage(code) {
  keep(LANGUAGE, code);
}

/**
 * @param {Lesson} lesson
 * @param {Step | "worksheet" | "teacher"} place
 */
export function addressOf(lesson, place) {
  const end = typeof place === "string" ? place : lesson.steps.indexOf(place) + 1;
  return `#learn/${encodeURIComponent(lesson.name)}/${end}`;
}

/**
 * @param {Lesson} lesson
 * @param {Step} step
 */
export function isDone(lesson, step) {
  return doneSteps().includes(addressOf(lesson, step));
}

/**
 * @param {Lesson} lesson
 * @param {Step} step
 */
export function markDone(lesson, step) {
  remember(DONE, addressOf(lesson, step), true);
}

/**
 * How many of its steps are done.
 * @param {Course} course
 */
export function progressOf({ lessons }) {
  return lessons.flatMap((lesson) => lesson.steps.filter((step) => isDone(lesson, step))).length;
}

/** @returns {string[]} */
function doneSteps() {
  return recall(DONE, []);
}
