/** How each kind of lane is drawn. */

import { isAside, nameOf } from "../labels/labels.js";
import { firstAfter } from "../labels/spans.js";
import { inkOn } from "../ui/surface.js";
import { clock } from "../ui/text.js";

const TICKS_MS = [
  100, 200, 500, 1e3, 2e3, 5e3, 1e4, 15e3, 3e4, 6e4, 12e4, 3e5, 6e5, 18e5, 36e5, 144e5,
];
const COLUMN_PX = 2;
const SAMPLES_A_COLUMN = 8;
const SOUND_STEP_MS = 10;

/**
 * @typedef {{from: number, to: number, width: number, x: (time: number) => number}} Scale
 * @typedef {(pen: CanvasRenderingContext2D, scale: Scale, height: number) => void} Painter
 */

/** @returns {Scale} */
export function scaleOf(from, to, width) {
  return { from, to, width, x: (time) => ((time - from) / (to - from)) * width };
}

/** Call `paint` for each row in view, leaving out those that would not reach a new pixel. */
export function eachBar(rows, { from, to, width, x }, paint, narrowest = 1) {
  let reached = -Infinity;
  for (let i = firstAfter(rows, from); i < rows.length && rows[i][0] < to; i++) {
    const left = Math.round(Math.max(x(rows[i][0]), -2));
    const right = Math.max(Math.round(Math.min(x(rows[i][1]), width + 2)), left + narrowest);
    if (right > Math.max(reached, left)) paint(left, (reached = right) - left, rows[i]);
  }
}

/** A target that does not count as contact gets a thinner bar. */
export function paintLabels(editor, labels, pen, scale, height) {
  const { intervals } = labels;
  // Where intervals outnumber pixels, widening each to one would hide all the gaps.
  const crowded =
    firstAfter(intervals, scale.to) - firstAfter(intervals, scale.from) > scale.width / 3;
  const bars = new Map();
  const collect = (left, width, [, , value]) => {
    if (!bars.has(value)) bars.set(value, []);
    bars.get(value).push([left, width > 3 ? width - 1 : width]);
  };
  eachBar(intervals, scale, collect, crowded ? 0 : 1);
  for (const [value, places] of bars) {
    const inset = isAside(labels, value) ? Math.round(height * 0.3) : 2;
    pen.fillStyle = editor.colour(value);
    for (const [left, width] of places) pen.fillRect(left, inset, width, height - 2 * inset);
  }
}

export function paintCoding(editor, pen, scale, height) {
  const { shown, proposal } = editor;
  paintLabels(editor, shown, pen, scale, height);
  eachBar(shown.intervals, scale, (left, width, [, , value, note]) => {
    if (width < 30 && !note) return;
    const text = note ? `✎ ${nameOf(shown, value)}: ${note}` : nameOf(shown, value);
    if (!note && pen.measureText(text).width > width - 9) return;
    pen.save();
    pen.beginPath();
    pen.rect(left, 0, width - 3, height);
    pen.clip();
    pen.fillStyle = inkOn(editor.colour(value));
    pen.fillText(text.slice(0, 200), Math.max(left, 0) + 5, height / 2);
    pen.restore();
  });
  pen.fillStyle = editor.theme.playhead;
  eachBar(proposal?.changed ?? [], scale, (left, width) => {
    pen.fillRect(left - 2, 0, width + 4, 5);
    pen.fillRect(left - 2, height - 5, width + 4, 5);
  });
}

export function paintReviewed(editor, pen, scale, height) {
  pen.fillStyle = editor.theme.primary;
  eachBar(editor.shown.reviewed, scale, (left, width) => pen.fillRect(left, 3, width, height - 6));
}

export function paintRuler({ frames }, pen, { from, to, width, x }, height) {
  const tick = TICKS_MS.find((step) => (step / (to - from)) * width > 70) ?? TICKS_MS.at(-1);
  pen.globalAlpha = 0.7;
  for (let time = Math.floor(from / tick) * tick; time < to; time += tick) {
    pen.fillRect(Math.round(x(time)), 4, 1, height - 4);
    pen.fillText(clock(time, tick < 1000 ? 1 : 0), Math.round(x(time)) + 4, 9);
  }
  const [first, last] = [frames.at(from), frames.at(to)];
  if (last - first > width / 5) return;
  for (let frame = first; frame <= last; frame++) {
    pen.fillRect(Math.round(x(frames.edge(frame))), height - 4, 1, 4);
  }
}

/** A line where frames are wider than pixels; else each column's range, from a few samples. */
export function paintCurve(
  { frames },
  valueAt,
  [top, bottom],
  pen,
  { from, to, width, x },
  height,
) {
  const y = (value) =>
    Math.min(Math.max((value - top) / (bottom - top), 0), 1) * (height - 3) + 1.5;
  const [first, last] = [
    Math.max(frames.at(from) - 1, 0),
    Math.min(frames.at(to) + 1, frames.count - 1),
  ];
  pen.globalAlpha = 0.75;
  if (last - first < width * 0.7) {
    pen.beginPath();
    for (let frame = first; frame <= last; frame++) {
      const continues = frame > first && !Number.isNaN(valueAt(frame - 1));
      pen[continues ? "lineTo" : "moveTo"](x(frames.middle(frame)), y(valueAt(frame)));
    }
    return pen.stroke();
  }
  const stride = Math.ceil(((last - first) * COLUMN_PX) / width / SAMPLES_A_COLUMN);
  let [column, low, high, previous] = [-Infinity, NaN, NaN, NaN];
  for (let frame = first - (first % stride); frame <= last; frame += stride) {
    const here = Math.floor(x(frames.middle(frame)) / COLUMN_PX) * COLUMN_PX;
    const level = y(valueAt(frame));
    if (here > column) {
      pen.fillRect(column, Math.floor(low), COLUMN_PX, Math.round(high - low) + 1);
      [column, low, high] = [here, previous, previous];
    }
    if (!(low <= level) && !Number.isNaN(level)) low = level;
    if (!(high >= level) && !Number.isNaN(level)) high = level;
    previous = level;
  }
}

/** @returns {Painter} */
export function events({ frames, measures: { blink, cuts = [] } }) {
  const blinks = frames.spans((frame) => blink[frame]);
  const shots = [...cuts].map((frame) => frames.span(frame, frame));
  return (pen, scale, height) => {
    pen.textAlign = "center";
    eachBar(shots, scale, (left) => pen.fillText("▼", left, height / 2));
    pen.globalAlpha = 0.45;
    eachBar(blinks, scale, (left, width) => pen.fillRect(left, 3, width, height - 6), 0);
  };
}

/** @returns {Painter} */
export function waveform(peaks) {
  const loudest = peaks.reduce((most, peak) => Math.max(most, peak), 16);
  return (pen, { from, to, width }, height) => {
    const perPixel = (to - from) / SOUND_STEP_MS / width;
    const stride = Math.ceil((perPixel * COLUMN_PX) / SAMPLES_A_COLUMN);
    pen.globalAlpha = 0.45;
    for (let column = 0; column < width; column += COLUMN_PX) {
      const start = Math.floor((from / SOUND_STEP_MS + column * perPixel) / stride) * stride;
      let peak = 0;
      for (let i = start; i < start + perPixel * COLUMN_PX; i += stride)
        peak = Math.max(peak, peaks[i] ?? 0);
      const reach = Math.round((peak / loudest) * (height / 2 - 1));
      pen.fillRect(column, Math.floor(height / 2) - reach, COLUMN_PX, 2 * reach + 1);
    }
  };
}
