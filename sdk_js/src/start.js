import { choose, submit, submitForm } from "./capture/answers.js";
import { actOn, leave, tasks, turnTo, turnToFirstInView } from "./capture/attention.js";
import { readAnswers, toAnswer } from "./capture/fields.js";
import { watchInput } from "./capture/input.js";
import { markNow, now, outlet, setOutlet } from "./capture/log.js";
import { recallPrevious } from "./capture/previous.js";
import { guard, interceptCalls, listen } from "./guard.js";
import { identify } from "./identity.js";
import { watchPresence } from "./page/presence.js";
import { markPreview } from "./page/preview-mark.js";
import { conceal, configure } from "./page/reveal.js";
import { addTask, catchUp, observe, watchPage } from "./page/tasks.js";

/** @param {string | number} id */
function taskNamed(id) {
  catchUp();
  return [...tasks].find((task) => task.id === `${id}`) ?? addTask(`${id}`);
}

/** @param {Label | Record<string, Label>} answer */
function toAnswers(answer) {
  const { text, rating } = Object(answer);
  const keys = `${Object.keys(answer).sort()}`;
  const isLabel =
    keys === "left,right,winner" ||
    (keys === "text" && typeof text === "string") ||
    (keys === "rating" && typeof rating === "number");
  const byQuestion = typeof answer === "object" && !Array.isArray(answer) && !isLabel;
  return Object.entries(byQuestion ? answer : { label: answer })
    .filter(([, label]) => label != null && label !== "")
    .map(([question, label]) => toAnswer(question, /** @type {Label} */ (label)));
}

/**
 * Starts the snippet once, however often the page includes it.
 * @param {Options} options
 * @param {OpenOutlet} openOutlet
 * @returns {Crowdtell}
 */
export function start(options, openOutlet) {
  // An element with the id "crowdtell" would also be `window.crowdtell`.
  if (window.crowdtell?.flush) return window.crowdtell;
  const { page, remember } = identify(options);
  /** @type {Outlet | undefined} */
  let opened;

  const consent = guard((given = true) => {
    if (!given === !outlet) return;
    conceal();
    leave();
    outlet?.send();
    markNow();
    if (given) {
      remember();
      opened ??= openOutlet(options, page);
    }
    setOutlet(given ? opened : undefined);
  });

  window.crowdtell = {
    show: guard((id, chars) => {
      const task = taskNamed(id);
      task.chars ??= chars;
      task.submitted = false;
      task.seenAt = now();
      markNow();
      turnTo(task);
    }),
    choose: guard((id, label, question = "label") =>
      choose(taskNamed(id), toAnswer(question, label)),
    ),
    submit: guard((id, answer) => {
      const task = taskNamed(id);
      if (task.element && !task.submitted) actOn(task);
      submit([[task, answer === undefined ? readAnswers(task) : toAnswers(answer)]]);
      outlet?.send();
    }),
    flush: async (milliseconds) => opened?.flush(milliseconds) ?? true,
    consent: guard((given) => {
      consent(given);
      turnToFirstInView();
    }),
    observe: guard(observe),
  };

  configure(page.variant, options);
  recallPrevious(page.worker);
  // Hosted pages have a banner of their own, and their practice rounds are previews too.
  if (page.preview && !page.hosted) markPreview(options);
  consent(!options.consent);
  watchInput();
  watchPresence();
  watchPage();
  listen(window, "visibilitychange pagehide", () => outlet && remember());
  interceptCalls(HTMLFormElement.prototype, "submit", submitForm);
  interceptCalls(Element.prototype, "attachShadow", null, observe);
  return window.crowdtell;
}
