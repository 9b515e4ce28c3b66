// Which task the worker is at. Time and activity count toward one task at once.
import { collectCounts } from "./input.js";
import { mark, markNow, record } from "./log.js";
import { previous } from "./previous.js";

/** @type {Set<Task>} */
export const tasks = new Set();
/** @type {Task | undefined} */
export let current;
/** @type {Record<string, number>} */
let activity = {};
let away = false;

/**
 * Notes the content's length. It keeps the longest, as content may come only with a reveal.
 * @param {Task} task
 */
export function measure(task) {
  const contents = task.parts.flatMap((part) => [...part.contents]);
  const text = contents.map((content) => content.textContent).join(" ");
  const length = [...text.replace(/\s+/g, " ").trim()].length;
  if (length > (task.chars ?? 0)) task.chars = length;
  return task.chars;
}

/** Stops counting toward the current task, as of the moment the worker was last seen at it. */
export function turnAway() {
  if (current) record("activity", current, { copies: 0, ...activity }, mark);
  current = undefined;
  activity = {};
}

/**
 * People read before they act, so a task gets the time since the worker was last seen at another.
 * @param {Task} task
 */
export function turnTo(task) {
  if (current !== task) {
    turnAway();
    current = task;
    const submitted = new Map(previous);
    const stays = [...tasks].some(({ id, element }) => element && submitted.has(id));
    const replaces = previous[0] && !stays;
    const concealed = task.parts.some((part) => part.button) || undefined;
    const fields = { chars: measure(task), concealed, replaces };
    record("show", task, fields, Math.max(mark, task.seenAt));
  }
}

/**
 * The worker has just acted on this task.
 * @param {Task} task
 */
export function actOn(task) {
  // With no element and no call to `show`, nothing says when the task began.
  if (!task.element && !task.seenAt) return;
  turnTo(task);
  collectCounts(activity);
  markNow();
}

/** Until the worker acts, take them to be at the first unanswered task in view. */
export function turnToFirstInView() {
  if (current || document.hidden) return;
  for (const task of tasks) {
    if (task.element && task.seenAt && !task.submitted) {
      collectCounts({});
      return turnTo(task);
    }
  }
}

/** @param {boolean} gone */
export function setAway(gone) {
  if (gone !== away && (current || away)) {
    away = gone;
    record(gone ? "away" : "back");
  }
}

/** Ends the current task's time, since the page or the task is going. */
export function leave() {
  if (!current) return;
  actOn(current);
  turnAway();
  record("leave");
}
