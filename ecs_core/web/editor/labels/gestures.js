/**
 * What each gesture makes of the labels. The time that a gesture decides counts as reviewed;
 * the rest of the interval that it touches does not.
 */

import {
  CONTACT,
  alike,
  byTargetNumber,
  hasSuggestions,
  segmentAt,
  splice,
  targetNumber,
} from "./labels.js";
import { byStart, crop, subtract, union } from "./spans.js";

/** @typedef {import("./labels.js").Labels} Labels @typedef {import("./spans.js").Span} Span */

/** @param {Labels} labels @param {Span[]} spans @returns {Labels} */
export function accept(labels, spans) {
  return { ...labels, reviewed: union([...labels.reviewed, ...spans]) };
}

/** @param {Labels} labels @param {Span[]} spans @returns {Labels} */
export function reopen(labels, spans) {
  return { ...labels, reviewed: subtract(labels.reviewed, spans) };
}

/** Give the spans one value. Notes stay where they are, unless their interval is deleted. */
export function label(labels, spans, value) {
  const inside = union(spans);
  const noted = crop(
    labels.intervals.filter((row) => row[3]),
    inside,
  );
  const plain = subtract(
    inside.map((span) => [...span, value, ""]),
    noted,
  );
  const rows = [...plain, ...noted.map((row) => row.with(2, value))];
  return accept(splice(labels, inside, rows), inside);
}

/**
 * Label the span of a held key. Not holding one, from `since` on, was a decision too, unless there
 * are suggestions: then it only let them pass.
 */
export function hold(labels, span, value, since) {
  return accept(label(labels, [span], value), hasSuggestions(labels) ? [] : [[since, span[1]]]);
}

/**
 * Move the boundary at `from` to `to`: the interval or gap behind it grows over what lies between.
 * @param {Labels} labels
 */
export function moveBoundary(labels, from, to) {
  if (from === to) return labels;
  const [before, after] = [from - 0.5, from].map((time) => segmentAt(labels, time, Infinity));
  const [growing, shrinking] = to > from ? [before, after] : [after, before];
  const swept = [Math.min(from, to), Math.max(from, to)];
  const moved = accept(splice(labels, [swept], [[...swept, growing[2], growing[3]]]), [swept]);
  const staysSplit = alike(growing, shrinking) && shrinking[0] < to && to < shrinking[1];
  return staysSplit ? split(moved, to) : moved;
}

/** Cut the interval that holds this time in two. @param {Labels} labels */
export function split(labels, time) {
  const intervals = labels.intervals.flatMap((row) =>
    row[0] < time && time < row[1] ? [row.with(1, time), row.with(0, time)] : [row],
  );
  return { ...labels, intervals };
}

/** Make one interval, with the first one's value and all notes, of those that meet the span. */
export function merge(labels, [start, end]) {
  const rows = labels.intervals.filter((row) => row[1] > start && row[0] < end);
  if (rows.length < 2) return labels;
  const notes = new Set(rows.map((row) => row[3]).filter(Boolean));
  const merged = [rows[0][0], rows.at(-1)[1], rows[0][2], [...notes].join("; ")];
  const intervals = [...subtract(labels.intervals, [merged]), merged].sort(byStart);
  const unchanged = rows.filter((row) => row[2] === merged[2]);
  return accept({ ...labels, intervals }, subtract([merged.slice(0, 2)], unchanged));
}

/** Put an interval somewhere else, over whatever is there. */
export function move(labels, interval, [start, end]) {
  const places = [interval.slice(0, 2), [start, end]];
  const moved = splice(labels, places, [[start, end, interval[2], interval[3]]]);
  return accept(moved, places);
}

/** Move all labels in time. What they leave bare at one end is not reviewed. */
export function delay(labels, ms, duration) {
  const later = ([start, end, ...rest]) => [start + ms, end + ms, ...rest];
  const moved = (rows) => crop(rows.map(later), [[0, duration]]);
  return { ...labels, intervals: moved(labels.intervals), reviewed: moved(labels.reviewed) };
}

/** @param {Labels} labels @param {import("./labels.js").Interval} interval */
export function annotate(labels, interval, note) {
  const intervals = labels.intervals.map((row) =>
    row[0] === interval[0] ? row.with(3, note) : row,
  );
  return { ...labels, intervals };
}

/** Add a target, or replace the one with its id. */
export function putTarget(labels, target) {
  const targets = [...labels.targets.filter(([id]) => id !== target[0]), target];
  return { ...labels, targets: targets.sort(byTargetNumber) };
}

/** An unused id. `t1` shares its colour with plain contact, so it is skipped beside that. */
export function nextTargetId({ targets, intervals }) {
  const taken = targets.map(([id]) => targetNumber(id));
  return `t${Math.max(intervals.some((row) => row[2] === CONTACT) ? 1 : 0, ...taken) + 1}`;
}
