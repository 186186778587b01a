/** The commands that edit at the playhead or in the selection. */

import * as gestures from "../labels/gestures.js";
import { AWAY, segmentAt } from "../labels/labels.js";
import { whereabouts } from "../labels/patches.js";
import { clamp, subtract, total } from "../labels/spans.js";
import { clock, length } from "../ui/text.js";

/** @typedef {import("../editor.js").Editor} Editor */

/**
 * Make the frame on screen an interval's first (`side` 0) or last (1). In a gap, the interval
 * beyond it grows to here.
 * @param {Editor} editor
 */
export function setEdge(editor, side) {
  const { chosen, frames, player } = editor;
  const to = frames.edge(player.frame + side);
  if (chosen[2] === AWAY) return shift(editor, chosen[1 - side], to, null);
  if (side ? to <= chosen[0] : to >= chosen[1]) {
    return editor.say("The playhead is beyond the other end of the selected interval.");
  }
  const isSelected = editor.selection?.every((time, i) => time === chosen[i]);
  return shift(editor, chosen[side], to, isSelected ? chosen.with(side, to) : null);
}

/** Move the start (`side` 0) or the end (1) of the chosen interval or gap by a frame. */
export function nudge(editor, side, direction) {
  const { chosen, frames, player } = editor;
  const frame = clamp(frames.from(chosen[side]) + direction, 0, frames.count);
  const moved = chosen.with(side, frames.edge(frame));
  if (moved[0] >= moved[1]) return editor.say("It is one frame long. Delete it instead.");
  if (!shift(editor, chosen[side], moved[side], moved)) return;
  player.pause();
  player.seek(frame - side);
}

/** The interval's edge that is nearest to a time; `undefined` if there is none. */
export function nearestBoundary({ labels, frames }, time) {
  const edges = segmentAt(labels, time, frames.duration).slice(0, 2);
  const inner = edges.filter((edge) => edge > 0 && edge < frames.duration);
  return inner.sort((a, b) => Math.abs(a - time) - Math.abs(b - time))[0];
}

/** Bring the nearest boundary to the start of a frame. @param {Editor} editor */
export function placeBoundary(editor, frame) {
  const to = editor.frames.edge(frame);
  const from = nearestBoundary(editor, to);
  if (from === undefined)
    editor.say("There is no boundary to move. Press I, move, then a label key.");
  else shift(editor, from, to, null);
}

/** @param {Editor} editor */
export function split(editor) {
  const time = editor.frames.edge(editor.player.frame);
  editor.commit("split", gestures.split(editor.labels, time), `Split at ${clock(time)}.`);
  editor.select(null);
}

/** Merge the intervals in the selection, or this one with the next, or the two around this gap. */
export function merge(editor) {
  const [{ intervals }, [start, end]] = [editor.labels, editor.subject];
  const inside = intervals.filter((row) => row[1] > start && row[0] < end);
  const first = inside[0] ?? intervals.findLast((row) => row[1] <= start);
  const last = inside.length > 1 ? inside.at(-1) : intervals.find((row) => row[0] >= end);
  if (!first || !last) return editor.say("There is no interval to merge with.");
  editor.commit("merge", gestures.merge(editor.labels, [first[0], last[1]]), "Merged.");
  editor.select(null);
}

/** @param {Editor} editor */
export function accept(editor, spans) {
  const fresh = total(subtract(spans, editor.labels.reviewed));
  editor.commit("accept", gestures.accept(editor.labels, spans), `Accepted ${length(fresh)}.`);
  editor.select(null);
}

/** @param {Editor} editor */
export function reopen(editor) {
  const labels = gestures.reopen(editor.labels, [editor.subject]);
  editor.commit("mark unreviewed", labels, "Marked as not reviewed.");
  editor.select(null);
}

/** Undo or redo, and bring the change into view. @param {"undo" | "redo"} way */
export function retrace(editor, way) {
  editor.release();
  const edit = editor.coding[way]();
  if (!edit) return editor.say(`Nothing to ${way}.`);
  const [span, { view }] = [whereabouts(edit.patch), editor];
  if (span && (span[1] < view.from || span[0] > view.to))
    editor.player.seek(editor.frames.from(span[0]));
  editor.select(null);
  editor.say(`${way === "undo" ? "Undid" : "Redid"} “${edit.action}”.`);
}

/** Move a boundary, then select `kept`. Returns whether there was a boundary at `from`. */
function shift(editor, from, to, kept) {
  if (!editor.labels.intervals.some((row) => row[0] === from || row[1] === from)) {
    editor.say("There is no interval on that side. Press I, move, then a label key to make one.");
    return false;
  }
  const labels = gestures.moveBoundary(editor.labels, from, to);
  editor.commit("move boundary", labels, `Boundary moved to ${clock(to)}.`);
  editor.select(kept);
  return true;
}
