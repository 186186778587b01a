/** Sets of time, as sorted half-open spans that neither overlap nor touch. */

/** @typedef {[start: number, end: number]} Span */

/**
 * The first index at which `reached` holds, for a test that is false and then true.
 * @param {number} length
 * @param {(index: number) => boolean} reached
 */
export function search(length, reached) {
  let [low, high] = [0, length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (reached(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** The index of the first of the sorted rows that ends after `time`. */
export const firstAfter = (rows, time) => search(rows.length, (i) => rows[i][1] > time);

export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

export const byStart = (a, b) => a[0] - b[0];

/** @param {Span[]} spans In any order. @returns {Span[]} */
export function union(spans) {
  const merged = [];
  for (const [start, end] of spans.toSorted(byStart)) {
    const last = merged.at(-1);
    if (last && start <= last[1]) last[1] = Math.max(last[1], end);
    else if (end > start) merged.push([start, end]);
  }
  return merged;
}

/**
 * The parts of the rows that lie within the spans. A row keeps whatever follows its times.
 * @template {Array} Row
 * @param {Row[]} rows
 * @param {Span[]} within Sorted and separate.
 * @returns {Row[]}
 */
export function crop(rows, within) {
  const parts = [];
  for (const row of rows) {
    for (let i = firstAfter(within, row[0]); i < within.length && within[i][0] < row[1]; i++) {
      const [start, end] = [Math.max(row[0], within[i][0]), Math.min(row[1], within[i][1])];
      parts.push(start === row[0] && end === row[1] ? row : [start, end, ...row.slice(2)]);
    }
  }
  return parts;
}

/** The parts of the rows that lie outside the spans. */
export function subtract(rows, spans) {
  const inside = union(spans);
  const starts = [-Infinity, ...inside.map((span) => span[1])];
  const outside = starts.map((start, i) => [start, inside[i]?.[0] ?? Infinity]);
  return crop(rows, outside);
}

/** Whether one of the spans holds all of a row's time. */
export function covers(spans, [start, end]) {
  const span = spans[firstAfter(spans, start)];
  return span?.[0] <= start && end <= span[1];
}

/** @param {Span[]} spans */
export const total = (spans) => spans.reduce((sum, [start, end]) => sum + end - start, 0);
