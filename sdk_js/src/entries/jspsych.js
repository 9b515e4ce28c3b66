import { noteQuestions, surveyAnswers } from "../jspsych/survey.js";

/** @typedef {import("../../types/jspsych.js").TrialParameters} TrialParameters */

/** Makes a jsPsych trial a crowdtell task. Without the snippet on the page, it does nothing. */
export default class CrowdtellExtension {
  static info = { name: "crowdtell", version: "1.0.0", data: {} };

  /** @param {any} jsPsych */
  constructor(jsPsych) {
    this.jsPsych = jsPsych;
    this.trial = newTrial();
  }

  /**
   * jsPsych passes functions and timeline variables to an extension as they are.
   * @param {any} value
   * @returns {any}
   */
  evaluate(value) {
    // The second is version 7's timeline variable, and the last version 8's.
    if (typeof value === "function") return this.evaluate(value());
    if (value?.timelineVariablePlaceholder) return value.timelineVariableFunction();
    return value?.name ? this.jsPsych.evaluateTimelineVariable(value.name) : value;
  }

  lastRecorded() {
    return this.jsPsych.data.getLastTrialData().values()[0];
  }

  async initialize() {
    // A trial with `record_data: false` gives its response only here.
    const { finishTrial } = this.jsPsych;
    this.jsPsych.finishTrial = (/** @type {any} */ data) => {
      this.trial.finished = data;
      return finishTrial.call(this.jsPsych, data);
    };
  }

  on_start() {
    this.trial = newTrial(this.lastRecorded());
  }

  /** @param {TrialParameters} parameters */
  on_load(parameters) {
    const { trial } = this;
    const task = this.evaluate(parameters.task);
    const display = this.jsPsych.getDisplayElement();
    trial.slider = display.querySelector(".jspsych-slider");
    for (const scale of display.querySelectorAll(".jspsych-survey-likert-opts")) {
      scale.setAttribute("data-ct-kind", "rating");
    }
    /** @param {Event} event */
    const onInput = ({ type, target }) => {
      trial.moved ||= target === trial.slider && type !== "keydown";
      noteQuestions(display, trial.questions);
    };
    for (const type of ["click", "keydown", "input"]) {
      display.addEventListener(type, onInput, { capture: true, signal: trial.listeners.signal });
    }
    display.setAttribute("data-ct-task", task);
    window.crowdtell?.show(task);
  }

  /** @param {TrialParameters} parameters */
  on_finish(parameters) {
    const { trial } = this;
    const task = this.evaluate(parameters.task);
    const recorded = this.lastRecorded();
    // A trial that timed out has null. The other surveys' forms were recorded as any form is.
    const response = (recorded === trial.before ? trial.finished : recorded)?.response;
    if (response && trial.questions.size) {
      window.crowdtell?.submit(task, surveyAnswers(response, trial.questions));
    } else if (/string|number/.test(typeof response) && (!trial.slider || trial.moved)) {
      const value = this.evaluate(parameters.labels)?.[response] ?? response;
      const label = trial.slider || parameters.kind === "rating" ? { rating: value } : value;
      if (!trial.slider) window.crowdtell?.choose(task, label);
      window.crowdtell?.submit(task, { label });
    }
    trial.listeners.abort();
    this.jsPsych.getDisplayElement().removeAttribute("data-ct-task");
    return {};
  }
}

/** @param {unknown} [before] the data of the last trial that was recorded */
function newTrial(before) {
  return {
    before,
    /** @type {any} What the plugin gave to `finishTrial`. */
    finished: undefined,
    /** @type {Element?} */
    slider: null,
    moved: false,
    /** @type {Map<string, boolean>} */
    questions: new Map(),
    listeners: new AbortController(),
  };
}
