/** Labels and patches, in the JSON form of `ecs_core.labels`. Nothing here changes its input. */

import { byStart, crop, firstAfter, subtract, union } from "./spans.js";

/**
 * @typedef {import("./spans.js").Span} Span
 * @typedef {[start: number, end: number, value: string, note: string]} Interval
 * @typedef {[id: string, name: string, contact: boolean, outline: number[][], person: ?number]} Target
 * @typedef {{intervals: Interval[], targets: Target[], reviewed: Span[]}} Labels
 * @typedef {{removed: Labels, added: Labels}} Patch
 */

/** The value of a gap between intervals. */
export const AWAY = "";
export const CONTACT = "contact";
export const UNCERTAIN = "uncertain";
export const NOT_VISIBLE = "not_visible";

/** @type {Labels} */
export const NOTHING = { intervals: [], targets: [], reviewed: [] };

const PLAIN_NAMES = { [AWAY]: "away", [NOT_VISIBLE]: "not visible" };

export const targetNumber = (id) => Number(id.slice(1));

/** What users call a value. */
export function nameOf(labels, value) {
  return labels.targets.find(([id]) => id === value)?.[1] ?? PLAIN_NAMES[value] ?? value;
}

/** Whether a value is a target that does not count as contact. */
export const isAside = (labels, value) =>
  labels.targets.some(([id, , contact]) => id === value && !contact);

/** Whether there are labels that nobody has reviewed. */
export const hasSuggestions = ({ intervals, reviewed }) => subtract(intervals, reviewed).length > 0;

/** The values behind the keys 1, 2, ... */
export function choices(labels) {
  const ids = labels.targets.map(([id]) => id);
  const plain = !ids.length || labels.intervals.some((interval) => interval[2] === CONTACT);
  return plain ? [CONTACT, ...ids] : ids;
}

/** The interval, or else the gap, that holds a time. @returns {Interval} */
export function segmentAt({ intervals }, time, duration) {
  const index = firstAfter(intervals, time);
  const next = intervals[index];
  if (next && next[0] <= time) return next;
  return [intervals[index - 1]?.[1] ?? 0, next?.[0] ?? duration, AWAY, ""];
}

/** All intervals and gaps in order. @returns {Interval[]} */
export function segments({ intervals }, duration) {
  return [...intervals, ...subtract([[0, duration, AWAY, ""]], intervals)].sort(byStart);
}

/**
 * Replace what lies within `where` by the same part of `rows`. Like neighbours join at its edges.
 * @param {Labels} labels
 * @param {Span[]} where
 * @param {Interval[]} rows
 * @returns {Labels}
 */
export function splice(labels, where, rows) {
  const inside = union(where);
  const seams = new Set(inside.flat());
  const intervals = [];
  for (const row of [...subtract(labels.intervals, inside), ...crop(rows, inside)].sort(byStart)) {
    const last = intervals.at(-1);
    const joins = last?.[1] === row[0] && seams.has(row[0]) && alike(last, row);
    if (joins) intervals[intervals.length - 1] = last.with(1, row[1]);
    else if (row[2] !== AWAY) intervals.push(row);
  }
  return { ...labels, intervals };
}

export const alike = (a, b) => a[2] === b[2] && a[3] === b[3];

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
    targets: [...kept.targets, ...added.targets].sort(
      (a, b) => targetNumber(a[0]) - targetNumber(b[0]),
    ),
    reviewed: [...kept.reviewed, ...added.reviewed].sort(byStart),
  };
}

/** @param {Patch} patch @returns {Patch} */
export const inverse = ({ removed, added }) => ({ removed: added, added: removed });

/** Where two lists of intervals disagree in value or note. @returns {Span[]} */
export function disagreement(a, b) {
  const onlyIn = (rows, others) =>
    [...groups(rows)].flatMap(([kind, group]) => subtract(group, others.get(kind) ?? []));
  return union([...onlyIn(a, groups(b)), ...onlyIn(b, groups(a))]);
}

/** The first stretch that a patch changes. @returns {Span | undefined} */
export function whereabouts({ removed, added }) {
  return (
    disagreement(removed.intervals, added.intervals)[0] ??
    disagreement(removed.reviewed, added.reviewed)[0] ??
    added.intervals.at(-1)?.slice(0, 2)
  );
}

function groups(rows) {
  const found = new Map();
  for (const row of rows) {
    const kind = `${row[2]} ${row[3]}`;
    if (!found.has(kind)) found.set(kind, []);
    found.get(kind).push(row);
  }
  return found;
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
