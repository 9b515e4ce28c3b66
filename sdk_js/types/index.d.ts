export type Variant = "hold" | "toggle" | "hover" | "none";

/** The ids of the two items as they were placed. `winner` is one of them, or "left", "right" or "tie". */
export interface Comparison {
  left: string | number;
  right: string | number;
  winner: string | number;
}

/** One choice, the ticked choices of a multi-select, a rating, a comparison, or free text. */
export type Label =
  | string
  | number
  | (string | number)[]
  | { rating: number | string }
  | Comparison
  | { text: string };

/** Each option is also an attribute of the script tag: `holdText` is `data-hold-text`. */
export interface Options {
  /** The key that `crowdtell project create` printed. */
  project?: string;
  /** The collector's address. A script tag defaults to the one that served it. */
  collector?: string;
  /** Overrides the id in the page's URL. */
  worker?: string;
  /** Vouches for `worker`, where the project signs ids. */
  signature?: string;
  /** One variant, or several joined by commas to split the workers between them. */
  variants?: Variant | `${Variant},${string}`;
  /** Names the run that the answers belong to. */
  batch?: string;
  /** Keeps this page's answers out of the analysis. */
  preview?: boolean;
  /** The mark on a page in preview. Empty for none. */
  previewText?: string;
  /** Records and stores nothing until `consent()` is called. */
  consent?: boolean;
  holdText?: string;
  hoverText?: string;
  showText?: string;
  hideText?: string;
  /** With no collector: the name of the hidden field, and the most bytes that it may hold. */
  field?: string;
  limit?: number;
}

export interface Crowdtell {
  /** Starts a task's clock. Needed only for a task that has no `data-ct-task` element. */
  show(task: string | number, chars?: number): void;
  /** Notes a choice that was not made in a form field. */
  choose(task: string | number, label: Label, question?: string): void;
  /** Records the answer: one label, labels by question, or else what the task's fields hold. */
  submit(task: string | number, answer?: Label | Record<string, Label>): void;
  /** True once all that was recorded is safe; false if `milliseconds` (5,000) pass first. */
  flush(milliseconds?: number): Promise<boolean>;
  /** Starts recording, or with `false` stops it. */
  consent(given?: boolean): void;
  /** Looks for tasks in a closed shadow root that was made before the script ran. */
  observe(root: ShadowRoot): void;
  /** With no collector: the hidden field's value, for a platform that stores it another way. */
  field?(): string;
}

/** Starts the snippet, or returns the one that already runs on this page. */
export function start(options: Options & { project: string; collector: string }): Crowdtell;

declare global {
  interface Window {
    /** Absent until the script has loaded, which during an outage is never. */
    crowdtell?: Crowdtell;
  }
  interface GlobalEventHandlersEventMap {
    "crowdtell:reveal": CustomEvent<{ task: string }>;
    "crowdtell:conceal": CustomEvent<{ task: string }>;
  }
}
