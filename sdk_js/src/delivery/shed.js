/**
 * Makes room without losing an answer: each attempt's other events become one that counts them.
 * @param {Recorded[]} events
 */
export function shed(events) {
  /** @type {Map<string | undefined, any>} */
  const lost = new Map();
  return events.flatMap((event) => {
    const { type, seq, t, task, count = 1 } = event;
    if (type === "submit") lost.delete(task);
    if (!task || type === "submit") return event;
    if (lost.has(task)) {
      lost.get(task).count += count;
      return [];
    }
    lost.set(task, { type: "lost", seq, t, task, count });
    return lost.get(task);
  });
}
