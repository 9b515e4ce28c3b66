// Types that the modules share. The wire format's definition is schema/events.py.
type Options = import("../types/index.js").Options;
type Crowdtell = import("../types/index.js").Crowdtell;
type Label = import("../types/index.js").Label;

/** Set by the build: true in crowdtell-debug.js. */
declare const DEBUG: boolean;

interface Answer {
  question: string;
  kind: string;
  label: string | string[];
  left?: string;
  right?: string;
}

interface Recorded {
  type: string;
  seq: number;
  t: number;
  task?: string;
  count?: number;
  [field: string]: unknown;
}

interface Page {
  id: string;
  worker: string;
  origin: number;
  skew: number;
  variant: string;
  batch?: string;
  browser?: string;
  signature?: string;
  preview?: boolean;
  hosted?: boolean;
}

interface Batch {
  v: 1;
  project?: string;
  page: Page;
  events: Recorded[];
}

/** Where events go: to a collector, or into a hidden field. */
interface Outlet {
  add(event: Recorded): void;
  /** Passes on all that was added. `form` is being submitted, unless `event` is canceled. */
  send(form?: HTMLFormElement, event?: Event): void;
  /** The same, for a page that may not live to run a timer. */
  sendNow(): void;
  flush(milliseconds?: number): Promise<boolean>;
}

type OpenOutlet = (options: Options, page: Page) => Outlet;

/** Content that one button shows. */
interface Part {
  owner: Task;
  contents: Set<HTMLElement>;
  button?: HTMLElement;
  /** The button, if we made it. A page's own keeps its text and its place. */
  added?: HTMLElement;
  showing?: boolean;
  /** Whether it stays without being held. */
  latched?: boolean;
}

interface Task {
  id: string;
  /** Absent where a task is known only through the API. */
  element?: HTMLElement;
  /** The task's own content, then that of the left side and of the right. Any may be a hole. */
  parts: Part[];
  /** Aborted when the task leaves the page, which removes its listeners. */
  listeners: AbortController;
  /** When it came into view, or 0 while it is out of view. */
  seenAt: number;
  /** Whether it was submitted, and the worker has not gone on with it since. */
  submitted?: boolean;
  chars?: number;
  inputMode?: string;
  /** The latest choice for each question, as JSON. */
  choices: Map<string, string>;
}
