// Fields named by their position, which make several questions of one.
import { tasks } from "../capture/attention.js";
import { questionOf } from "../capture/fields.js";

const ANSWERS = `select,[type=radio],[type=checkbox],[type=range],
  :is([data-ct-answer],[data-ct-answer] *):is(input,textarea),[data-ct-kind] input,input[data-ct-kind]`;

/** @param {string} name */
const stemOf = (name) => name.replace(/\d+/g, "");

/** @param {Element} task */
const fieldsOf = (task) =>
  /** @type {HTMLInputElement[]} */ ([...task.querySelectorAll(ANSWERS)]).filter(
    (field) => field.type !== "hidden" && !field.closest("[data-ct-ignore]"),
  );

/** @param {string[]} names */
const split = (names) =>
  `"${names.slice(0, 2).join('" and "')}" count as different questions. If they are one, give them the same data-ct-answer.`;

/** Boxes of one task that have a name each: `topic1`, `topic2`. @param {HTMLInputElement[]} fields */
function* splitBoxes(fields) {
  const names = fields.filter(({ type }) => type === "checkbox").map(questionOf);
  const lone = names.filter((name) => names.indexOf(name) === names.lastIndexOf(name));
  for (const stem of new Set(lone.map(stemOf))) {
    const alike = lone.filter((name) => stemOf(name) === stem);
    if (alike.length > 1) yield split(alike);
  }
}

/** Tasks that ask several questions: `mood_1` and `topic_1` here, `mood_2` and `topic_2` there. */
function* splitAcrossTasks(/** @type {string[][]} */ questionsByTask) {
  if (!questionsByTask.some((names) => names.length > 1)) return;
  const [first, ...others] = questionsByTask;
  for (const name of first) {
    const twin = others
      .flat()
      .find((other) => !first.includes(other) && stemOf(other) === stemOf(name));
    if (twin) yield split([name, twin]);
  }
  // With one task on a page, the sign is that all its names hold the same number.
  const numbers = new Set(first.map((name) => name.match(/\d+/)?.[0]));
  if (!others.length && numbers.size === 1 && !numbers.has(undefined)) {
    yield `If the number in "${first[0]}" changes from task to task, each counts as a new question: name it with data-ct-answer.`;
  }
}

export function* namingProblems() {
  const fieldsByTask = [...tasks].flatMap(({ element }) => (element ? [fieldsOf(element)] : []));
  for (const fields of fieldsByTask) yield* splitBoxes(fields);
  yield* splitAcrossTasks(fieldsByTask.map((fields) => [...new Set(fields.map(questionOf))]));
}
