/** @typedef {import("../../types/jspsych.js").TrialParameters} TrialParameters */

/** Makes a jsPsych trial a crowdtell task. Without the snippet on the page, it does nothing. */
export default class CrowdtellExtension {
  static info = { name: "crowdtell", version: "1.0.0", data: {} };

  /** @param {any} jsPsych */
  constructor(jsPsych) {
    this.jsPsych = jsPsych;
  }

  /**
   * jsPsych passes functions and timeline variables to an extension as they are.
   * @param {any} value
   */
  evaluate(value) {
    if (typeof value === "function") return value();
    return value?.name ? this.jsPsych.evaluateTimelineVariable(value.name) : value;
  }

  async initialize() {}

  on_start() {}

  /** @param {TrialParameters} parameters */
  on_load(parameters) {
    const task = this.evaluate(parameters.task);
    this.jsPsych.getDisplayElement().setAttribute("data-ct-task", task);
    window.crowdtell?.show(task);
  }

  /** @param {TrialParameters} parameters */
  on_finish(parameters) {
    const task = this.evaluate(parameters.task);
    const { response } = this.jsPsych.data.getLastTrialData().values()[0];
    // A trial that timed out has null. A survey has an object, and its form was already recorded.
    if (typeof response === "string" || typeof response === "number") {
      const label = this.evaluate(parameters.labels)?.[response] ?? response;
      window.crowdtell?.choose(task, label);
      window.crowdtell?.submit(task, label);
    }
    this.jsPsych.getDisplayElement().removeAttribute("data-ct-task");
    return {};
  }
}
