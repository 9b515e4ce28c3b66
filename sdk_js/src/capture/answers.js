import { conceal } from "../page/reveal.js";
import { actOn, current, leave, measure, tasks, turnAway, turnToFirstInView } from "./attention.js";
import { isSkip, readAnswers, taskAround } from "./fields.js";
import { inputMode, pressed, touched } from "./input.js";
import { outlet, record } from "./log.js";
import { previous, setPrevious } from "./previous.js";

/**
 * @param {Task} task
 * @param {Answer} answer
 * @param {unknown} [draft] the worker may still be on the way to a value, so it is left out
 */
export function choose(task, { question, kind, label }, draft) {
  if (task.choices.get(question) === JSON.stringify(label)) return;
  task.choices.set(question, JSON.stringify(label));
  actOn(task);
  task.submitted = false;
  task.inputMode ??= inputMode;
  record("choose", task, { question, label: draft || kind === "text" ? undefined : label });
}

/**
 * Records tasks that are sent together. One with nothing chosen has no answer yet, and goes on.
 * @param {[Task, Answer[]][]} all
 */
export function submit(all) {
  const submits = all.filter(([, answers]) => answers[0]);
  /** @type {[string, Answer[]][]} */
  const sent = submits.map(([{ id }, answers]) => [id, answers]);
  const again = JSON.stringify(sent) === JSON.stringify(previous);
  // A double click, or a page that cancels the submit event and then sends the form by script.
  if (submits.every(([task]) => again && task.submitted)) return;
  for (const [task, answers] of submits) {
    conceal(task);
    if (current === task) {
      actOn(task);
      turnAway();
    }
    record("submit", task, {
      answers,
      chars: measure(task),
      parts: task.parts.length > 1 ? task.parts.flat().length : undefined,
      input_mode: task.inputMode ?? inputMode,
      automated: navigator.webdriver || !touched,
    });
    task.submitted = true;
  }
  setPrevious(sent);
  turnToFirstInView();
}

/**
 * Forgets a task that has left the page.
 * @param {Task} task
 */
export function close(task) {
  conceal(task);
  if (current === task) leave();
  task.listeners.abort();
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
  if (!isSkip(form, event?.submitter ?? pressed)) {
    if (submitted.length === 1 && !submitted[0].submitted) actOn(submitted[0]);
    submit(submitted.map((task) => [task, readAnswers(task, event?.submitter)]));
  }
  outlet?.send(submitted[0] && form, event);
}
