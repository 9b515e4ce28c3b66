export const now = () => Math.round(performance.now());

/** @type {Outlet | undefined} Absent while consent is awaited. */
export let outlet;
let seq = 0;
/** The last moment that the worker was seen at the current task. No later event is before it. */
export let mark = 0;

/** @param {Outlet | undefined} next */
export function setOutlet(next) {
  outlet = next;
}

export function markNow() {
  mark = now();
}

/**
 * @param {string} type
 * @param {Task} [task]
 * @param {object} [fields]
 */
export function record(type, task, fields, t = now()) {
  mark = t;
  /** @type {Recorded} */
  const event = { type, seq, t, task: task?.id, ...fields };
  if (outlet) {
    seq++;
    outlet.add(event);
  }
  return event;
}
