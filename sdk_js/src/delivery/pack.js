/** @typedef {{page: Page, events: Recorded[]}} Load */

/**
 * Half of a surrogate pair would make the whole field unreadable. The collector replaces it in the same way.
 * @type {(key: string, value: unknown) => unknown}
 */
const wellFormed = (_, value) =>
  typeof value === "string" ? value.replace(/\p{Cs}/gu, "?") : value;

/** @param {Load} load */
function packLoad({ page, events }) {
  /** @type {Map<string, number>} */
  const pairs = new Map();
  let before = { seq: 0, t: 0 };
  const rows = events.map(({ seq, t, ...fields }) => {
    const row = [seq - before.seq, t - before.t];
    before = { seq, t };
    for (const pair of Object.entries(fields)) {
      if (pair[1] === undefined) continue;
      const text = JSON.stringify(pair, wellFormed);
      if (!pairs.has(text)) pairs.set(text, pairs.size);
      row.push(/** @type {number} */ (pairs.get(text)));
    }
    return row;
  });
  return `[${JSON.stringify(page)},[${[...pairs.keys()]}],${JSON.stringify(rows)}]`;
}

/**
 * The hidden field's value, which schema/field.py reads. It is ASCII, so that its length is its
 * size, and has none of the characters that platforms take for markup, piping or separators.
 * @param {Load[]} loads
 */
export const pack = (loads) =>
  `crowdtell1:[${loads.map(packLoad)}]`.replace(
    /[^ -~]|[<>&$|]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
