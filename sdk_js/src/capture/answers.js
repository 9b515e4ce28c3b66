import { conceal } from "../page/reveal.js";
import { actOn, current, leave, measure, tasks, turnAway, turnToFirstInView } from "./attention.js";
import { readAnswers, taskAround } from "./fields.js";
import { inputMode, touched } from "./input.js";
import { now, outlet, record } from "./log.js";

const DOUBLE_CLICK = 1000;
/** How a page says that it did not take a submit. */
const COMPLAINT = ":invalid,[aria-invalid=true],[role=alert]:not(:empty)";

/**
 * @param {Task} task
 * @param {Answer} answer
 */
function isNew({ choices }, { question, label }) {
  const before = choices.get(question);
  choices.set(question, JSON.stringify(label));
  return choices.get(question) !== before;
}

/**
 * @param {Task} task
 * @param {Answer} answer
 */
export function choose(task, answer) {
  if (!isNew(task, answer)) return;
  const { question, kind, label } = answer;
  if (task.pending && task.element?.querySelector(COMPLAINT)) task.refused = true;
  actOn(task);
  task.submittedAt = 0;
  task.inputMode ??= inputMode;
  record("choose", task, { question, label: kind === "text" ? undefined : label });
}

/**
 * With nothing chosen there is no answer yet, and the attempt goes on.
 * @param {Task} task
 * @param {Answer[]} answers
 * @param {true} [tentative] the page may yet refuse this submit
 */
export function submit(task, answers, tentative) {
  if (!answers.length) return;
  // Pages often cancel the submit event, then pass the same answer on by script.
  const again = task.submittedAt && (!tentative || now() - task.submittedAt < DOUBLE_CLICK);
  const changed = answers.filter((answer) => isNew(task, answer)).length;
  if (again && !changed) return tentative || accept(task);
  conceal(task);
  if (current === task) {
    actOn(task);
    turnAway();
  }
  const event = record("submit", task, {
    answers,
    tentative,
    corrects: task.refused,
    chars: measure(task),
    input_mode: task.inputMode ?? inputMode,
    automated: navigator.webdriver || !touched,
  });
  task.pending = tentative && event;
  task.submittedAt = event.t;
  task.refused = undefined;
}

/**
 * The page has taken the task's latest submit.
 * @param {Task} task
 */
function accept(task) {
  if (task.pending) record("accept", task);
  task.pending = undefined;
}

/**
 * Forgets a task that has left the page.
 * @param {Task} task
 */
export function close(task) {
  conceal(task);
  if (current === task) leave();
  accept(task);
  task.life.abort();
  tasks.delete(task);
}

/**
 * Submits the tasks in a form, or the task around it. `form.submit()` has no event.
 * @param {HTMLFormElement} form
 * @param {SubmitEvent} [event]
 */
export function submitForm(form, event) {
  const inside = new Set(form.querySelectorAll("[data-ct-task]"));
  const around = taskAround(form);
  const submitted = [...tasks].filter(({ element }) =>
    inside.size ? inside.has(/** @type {Element} */ (element)) : element === around,
  );
  for (const task of submitted) {
    const answers = readAnswers(task, event?.submitter);
    if (!submitted[1] && !task.submittedAt) actOn(task);
    submit(task, answers, event && true);
  }
  turnToFirstInView();
  outlet?.send(submitted[0] && form);
  return submitted;
}
