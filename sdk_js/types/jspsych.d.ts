/** A value, a function that gives it, or a timeline variable. */
type Dynamic<T> = T | (() => T) | { name: string };

export interface TrialParameters {
  /** The task's id. */
  task: Dynamic<string | number>;
  /** Labels for the plugin's responses: a list for buttons, or an object for keys. */
  labels?: Dynamic<string[] | Record<string, string>>;
  /** The buttons or keys are the points of a scale. */
  kind?: "rating";
}

export default class CrowdtellExtension {
  static info: { name: string; version: string; data: Record<string, never> };
  constructor(jsPsych: unknown);
  initialize(): Promise<void>;
  on_start(): void;
  on_load(parameters: TrialParameters): void;
  on_finish(parameters: TrialParameters): Record<string, never>;
}
