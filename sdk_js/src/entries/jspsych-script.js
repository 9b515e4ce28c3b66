import jsPsychExtensionCrowdtell from "./jspsych.js";

Object.assign(window, { jsPsychExtensionCrowdtell });
