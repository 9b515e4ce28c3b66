// The `survey` plugin draws its questions with SurveyJS, and has no form to submit.

const CHOICE = "[type=radio],[type=checkbox],[type=range],select,[role=combobox]";
const SCALE = "[type=range],.sd-rating";

/**
 * Notes the questions now on the page that offer choices, and whether each is a scale.
 * @param {Element} display
 * @param {Map<string, boolean>} questions
 */
export function noteQuestions(display, questions) {
  for (const root of display.querySelectorAll(".sd-root-modern")) {
    root.setAttribute("data-ct-ignore", "");
    for (const question of root.querySelectorAll("[data-name]")) {
      if (!question.querySelector(CHOICE)) continue;
      questions.set(`${question.getAttribute("data-name")}`, !!question.querySelector(SCALE));
    }
  }
}

/**
 * The answers to those questions, with one for each row of a matrix. Typed text is left out.
 * @param {Record<string, any>} response
 * @param {Map<string, boolean>} questions
 */
export function surveyAnswers(response, questions) {
  /** @type {Record<string, Label>} */
  const answers = {};
  for (const [name, scale] of questions) {
    const value = response[name];
    const isMatrix = isObject(value) && !Array.isArray(value);
    const rows = isMatrix ? Object.entries(value) : [["", value]];
    for (const [row, label] of rows) {
      if (label == null || [label].flat().some(isObject)) continue;
      const isRating = scale && !Array.isArray(label);
      answers[row ? `${name}.${row}` : name] = isRating ? { rating: label } : label;
    }
  }
  return answers;
}

/** @param {unknown} value */
const isObject = (value) => typeof value === "object" && value !== null;
