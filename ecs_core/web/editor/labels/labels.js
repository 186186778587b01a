/** Labels, in the JSON form of `ecs_core.labels`. Nothing here changes its input. */

import { byStart, crop, firstAfter, subtract, union } from "./spans.js";

/**
 * @typedef {import("./spans.js").Span} Span
 * @typedef {[start: number, end: number, value: string, note: string]} Interval
 * @typedef {[id: string, name: string, contact: boolean, outline: number[][], person: ?number]} Target
 * @typedef {{intervals: Interval[], targets: Target[], reviewed: Span[]}} Labels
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

export const byTargetNumber = (a, b) => targetNumber(a[0]) - targetNumber(b[0]);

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

/** Where two lists of intervals disagree in value or note. @returns {Span[]} */
export function disagreement(a, b) {
  const onlyIn = (rows, others) =>
    [...groups(rows)].flatMap(([kind, group]) => subtract(group, others.get(kind) ?? []));
  return union([...onlyIn(a, groups(b)), ...onlyIn(b, groups(a))]);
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
