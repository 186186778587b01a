/** An edit as it is stored: the exact rows that it takes out and puts in. */

import { byTargetNumber, disagreement } from "./labels.js";
import { byStart } from "./spans.js";

/**
 * @typedef {import("./spans.js").Span} Span
 * @typedef {import("./labels.js").Labels} Labels
 * @typedef {{removed: Labels, added: Labels}} Patch
 */

/** The patch that turns `before` into `after`; `null` if they are the same. @returns {?Patch} */
export function diff(before, after) {
  const patch = { removed: without(before, after), added: without(after, before) };
  const rows = Object.values(patch).flatMap(Object.values);
  return rows.some((part) => part.length) ? patch : null;
}

/** @param {Labels} labels @param {Patch} patch @returns {Labels} */
export function apply(labels, { removed, added }) {
  const kept = without(labels, removed);
  return {
    intervals: [...kept.intervals, ...added.intervals].sort(byStart),
    targets: [...kept.targets, ...added.targets].sort(byTargetNumber),
    reviewed: [...kept.reviewed, ...added.reviewed].sort(byStart),
  };
}

/** @param {Patch} patch @returns {Patch} */
export const inverse = ({ removed, added }) => ({ removed: added, added: removed });

/** The first stretch that a patch changes. @returns {Span | undefined} */
export function whereabouts({ removed, added }) {
  return (
    disagreement(removed.intervals, added.intervals)[0] ??
    disagreement(removed.reviewed, added.reviewed)[0] ??
    added.intervals.at(-1)?.slice(0, 2)
  );
}

/** Rows are told apart by their first field, a start or an id, and then compared whole. */
function without(labels, other) {
  const rest = (part) => {
    const others = new Map(other[part].map((row) => [row[0], row]));
    return labels[part].filter((row) => !same(row, others.get(row[0])));
  };
  return { intervals: rest("intervals"), targets: rest("targets"), reviewed: rest("reviewed") };
}

function same(a, b) {
  if (a === b) return true;
  const arrays = Array.isArray(a) && Array.isArray(b) && a.length === b.length;
  return arrays && a.every((field, i) => same(field, b[i]));
}
