/** Carrying edits over to labels that they were not made on. */

import { accept, nextTargetId, putTarget, reopen, split } from "./gestures.js";
import { disagreement, splice } from "./labels.js";
import { crop, subtract, union } from "./spans.js";

/** @typedef {import("./labels.js").Labels} Labels */

/** The part of the labels that a patch, just applied, has changed or accepted. @returns {Labels} */
export function outcome(labels, { removed, added }) {
  const changed = disagreement(removed.intervals, added.intervals);
  const touched = union([...changed, ...subtract(added.reviewed, removed.reviewed)]);
  const intervals = crop(labels.intervals, touched);
  const targets = labels.targets.filter(([id]) => intervals.some((row) => row[2] === id));
  return { intervals, targets, reviewed: crop(labels.reviewed, touched) };
}

/**
 * A stretch that an edit changed, or was the first to accept, becomes what its coder saw;
 * everything else stays as `labels` has it.
 * @param {Labels} labels
 * @param {{patch: import("./patches.js").Patch, seen: Labels}[]} edits `seen` is the `outcome`.
 * @param {boolean} sameIds Whether both sides go back to the same targets. If not, they go by name.
 */
export function replay(labels, edits, sameIds = true) {
  const ids = new Map();
  /** The id that a target of the edits has in `labels`, which get it if they lack it. */
  const adopt = (target, byId) => {
    if (ids.has(target[0])) return ids.get(target[0]);
    const having = (field) => labels.targets.find((other) => other[field] === target[field]);
    const found = having(byId ? 0 : 1);
    const id = found?.[0] ?? (having(0) ? nextTargetId(labels) : target[0]);
    if (!found) labels = putTarget(labels, target.with(0, id));
    ids.set(target[0], id);
    return id;
  };
  for (const { patch, seen } of edits) {
    const { removed, added } = patch;
    for (const target of added.targets) {
      const before = removed.targets.find(([id]) => id === target[0]);
      const id = before ? adopt(before, sameIds) : adopt(target, false);
      labels = putTarget(labels, target.with(0, id));
    }
    for (const target of seen.targets) adopt(target, sameIds);
    const changed = disagreement(removed.intervals, added.intervals);
    const rows = seen.intervals.map((row) => row.with(2, ids.get(row[2]) ?? row[2]));
    labels = splice(labels, [...changed, ...subtract(seen.reviewed, labels.reviewed)], rows);
    const cuts = added.intervals.filter((row, i) => added.intervals[i - 1]?.[1] === row[0]);
    labels = cuts.reduce((result, [start]) => split(result, start), labels);
    labels = reopen(labels, [...changed, ...subtract(removed.reviewed, added.reviewed)]);
    labels = accept(labels, seen.reviewed);
  }
  return labels;
}
