/** Labelling all frames whose gaze points lie in a region of the scatter. */

import { accept, label } from "../labels/gestures.js";
import { choices, disagreement, nameOf } from "../labels/labels.js";
import { subtract, total } from "../labels/spans.js";
import { h } from "../ui/dom.js";
import { wouldChange } from "../ui/text.js";

/** @typedef {import("../editor.js").Editor} Editor */

/** @param {number[][]} corners */
export function outline(corners) {
  const path = new Path2D();
  for (const [x, y] of corners) path.lineTo(x, y);
  path.closePath();
  return path;
}

/**
 * Propose the first label for the frames within the corners. A blink has no point of its own: it
 * is inside when the frames on both its sides are.
 * @param {Editor} editor
 * @param {import("./cloud.js").Cloud} cloud
 */
export function closeLasso(editor, { surface, points }, corners) {
  const { frames, measures, labels } = editor;
  const [width, height] = [Math.ceil(surface.width), Math.ceil(surface.height)];
  const pen = new OffscreenCanvas(width, height).getContext("2d");
  pen.fill(outline(corners));
  const { data } = pen.getImageData(0, 0, width, height);
  const inside = new Uint8Array(frames.count);
  for (let frame = 0, open = -1; frame < frames.count; frame++) {
    if (measures.blink[frame]) continue;
    const pixel = Math.floor(points[2 * frame + 1]) * width + Math.floor(points[2 * frame]);
    if (data[4 * pixel + 3] > 127) inside.fill(1, inside[open] ? open : frame, frame + 1);
    open = frame;
  }
  const spans = frames.spans((frame) => inside[frame]);
  if (spans.length) proposeLasso(editor, spans, choices(labels)[0]);
  else editor.say("There are no gaze points in that region.");
}

/**
 * Preview one value for the lassoed frames. Those whose label it changes will count as reviewed.
 * @param {Editor} editor
 * @param {import("../labels/spans.js").Span[]} spans
 */
function proposeLasso(editor, spans, value, spareReviewed = false) {
  const { labels } = editor;
  const where = spareReviewed ? subtract(spans, labels.reviewed) : spans;
  const { intervals } = label(labels, where, value);
  const changed = disagreement(labels.intervals, intervals);
  const overrules = total(subtract(changed, labels.reviewed)) < total(changed);
  const onchange = () => proposeLasso(editor, spans, value, !spareReviewed);
  const box = h("input", { type: "checkbox", checked: spareReviewed, onchange });
  editor.proposal = {
    action: "lasso",
    title: `Label the region ${nameOf(labels, value)}`,
    text: `${wouldChange(changed)}. A label key picks another label.`,
    labels: accept({ ...labels, intervals }, changed),
    changed,
    choose: (other) => proposeLasso(editor, spans, other, spareReviewed),
    extra: (overrules || spareReviewed) && h("label", {}, box, "Leave what I have reviewed"),
  };
  editor.root.focus();
  editor.refresh();
}
