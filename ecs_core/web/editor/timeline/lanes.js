/** The timeline's lanes: which there are, and how high. */

import { gazeRange } from "../scatter/range.js";
import {
  events,
  paintCoding,
  paintCurve,
  paintLabels,
  paintReviewed,
  paintRuler,
  waveform,
} from "./painters.js";

/**
 * @typedef {{name: string, height: number, fixed?: boolean, paint: import("./painters.js").Painter,
 *   labels?: import("../labels/labels.js").Labels}} Lane `height` is a wish unless it is `fixed`.
 */

/**
 * The ruler and the coding come first.
 * @param {import("../editor.js").Editor} editor
 * @returns {Lane[]}
 */
export function lanesOf(editor) {
  const { desk, measures } = editor;
  const { confidence, gaze, blink, sound, cuts } = measures;
  const fixed = (name, height, paint) => ({ name, height, paint, fixed: true });
  const other = ({ name, run_id, labels }) => ({
    name: run_id ? `run ${name}` : name,
    height: 15,
    labels,
    paint: (pen, scale, height) => {
      pen.globalAlpha = 0.7;
      paintLabels(editor, labels, pen, scale, height);
    },
  });
  const curve = (name, height, valueAt, range) => ({
    name,
    height,
    paint: paintCurve.bind(null, editor, valueAt, range),
  });
  const gazeCurve = (name, column) =>
    curve(name, 32, (frame) => gaze[frame * 2 + column], gazeRange(measures, column));
  return [
    fixed("", 20, paintRuler.bind(null, editor)),
    fixed(desk.coder, 38, paintCoding.bind(null, editor)),
    fixed("reviewed", 12, paintReviewed.bind(null, editor)),
    ...desk.lanes.map(other),
    confidence && curve("confidence", 20, (frame) => confidence[frame], [265, -10]),
    gaze && gazeCurve("gaze left–right", 0),
    gaze && gazeCurve("gaze up–down", 1),
    blink && fixed(cuts?.length ? "blinks, cuts ▼" : "blinks", 12, events(editor)),
    sound?.length && { name: "sound", height: 24, paint: waveform(sound) },
  ].filter(Boolean);
}
