/** All gaze points, in the colours of their labels, over a grid of degrees. */

import { AWAY, choices, nameOf } from "../labels/labels.js";
import { clamp } from "../labels/spans.js";
import { watcher } from "../ui/dom.js";
import { Surface, channels } from "../ui/surface.js";
import { NARROWEST_DEG, gazeRange } from "./range.js";

const MARGIN_PX = 6;
const HINT_PX = 22;
const MOST_POINTS = 60000;
/** With more frames than this, drawing takes long enough to hold up a drag or a save. */
const DENSE_FRAMES = 30000;

export class Cloud {
  /** @type {?Float32Array} Each frame's x and y; x is NaN in blinks and without a face. */
  points = null;
  /** @type {?import("../labels/labels.js").Labels} */ #labels = null;
  #resized = watcher();

  /** @param {import("../editor.js").Editor} editor */
  constructor(editor) {
    this.editor = editor;
    this.surface = new Surface(editor);
    this.dense = editor.frames.count > DENSE_FRAMES;
  }

  draw() {
    const { editor, surface } = this;
    if (!editor.measures.gaze || !surface.width) return;
    if (this.#resized(surface.width, surface.height)) this.#place();
    const waits = this.dense && (editor.preview || editor.saving.isBusy);
    if (!waits || !this.#labels) this.#labels = editor.shown;
    const pen = surface.redraw(this.#labels);
    if (!pen) return;
    const sums = this.#drawPoints(pen);
    this.#drawGrid(pen);
    this.#drawNames(pen, sums);
  }

  /** Both axes have one scale. Points beyond the edge sit on it, where a lasso can reach them. */
  #place() {
    const [{ width, height }, { gaze, blink }] = [this.surface, this.editor.measures];
    const [across, down] = [0, 1].map((column) => gazeRange(this.editor.measures, column));
    const scale = Math.min(
      width / Math.max(across[1] - across[0], NARROWEST_DEG),
      height / (down[1] - down[0]),
    );
    this.toX = (deg) => width / 2 + (deg - (across[0] + across[1]) / 2) * scale;
    this.toY = (deg) => height / 2 + (deg - (down[0] + down[1]) / 2) * scale;
    this.gridDeg = scale > 4 ? 10 : 30;
    this.points = new Float32Array(gaze.length);
    for (let i = 0; i < gaze.length; i += 2) {
      this.points[i] = blink[i / 2] ? NaN : clamp(this.toX(gaze[i]), MARGIN_PX, width - MARGIN_PX);
      this.points[i + 1] = clamp(this.toY(gaze[i + 1]), MARGIN_PX, height - HINT_PX);
    }
  }

  /**
   * Points are blended straight into pixels: a path for each would take far too long.
   * @returns {Map<string, [x: number, y: number, count: number]>} The sums of each value's points.
   */
  #drawPoints(pen) {
    const { editor, points } = this;
    const { frames } = editor;
    const { width, height } = pen.canvas;
    const image = pen.createImageData(width, height);
    const [pixels, ratio] = [image.data, devicePixelRatio];
    const side = Math.round((this.dense ? 1 : frames.count > 2000 ? 2 : 3) * ratio);
    const stride = Math.ceil(frames.count / MOST_POINTS);
    const [sums, colours] = [new Map(), new Map()];
    const plot = (first, end, value) => {
      if (!sums.has(value)) {
        sums.set(value, [0, 0, 0]);
        colours.set(value, channels(editor.colour(value)));
      }
      const [sum, [red, green, blue]] = [sums.get(value), colours.get(value)];
      for (let i = Math.ceil(first / stride) * stride * 2; i < end * 2; i += stride * 2) {
        if (Number.isNaN(points[i])) continue;
        sum[0] += points[i];
        sum[1] += points[i + 1];
        sum[2]++;
        const corner =
          ((points[i + 1] * ratio - side / 2) | 0) * width + ((points[i] * ratio - side / 2) | 0);
        for (let cell = 0; cell < side * side; cell++) {
          const at = 4 * (corner + ((cell / side) | 0) * width + (cell % side));
          pixels[at] = red;
          pixels[at + 1] = green;
          pixels[at + 2] = blue;
          pixels[at + 3] = pixels[at + 3] ? pixels[at + 3] + 30 : 170;
        }
      }
    };
    let done = 0;
    for (const [start, end, value] of this.#labels.intervals) {
      const first = frames.from(start);
      plot(done, first, AWAY);
      plot(first, (done = frames.from(end)), value);
    }
    plot(done, frames.count, AWAY);
    pen.putImageData(image, 0, 0);
    return sums;
  }

  #drawGrid(pen) {
    const { width, height } = this.surface;
    for (let deg = -180; deg <= 180; deg += this.gridDeg) {
      const [x, y] = [Math.round(this.toX(deg)), Math.round(this.toY(deg))];
      pen.globalAlpha = deg ? 0.07 : 0.18;
      pen.fillRect(x, 0, 1, height);
      pen.fillRect(0, y, width, 1);
      pen.globalAlpha = 0.6;
      if (x > 24 && x < width - 28) pen.fillText(`${deg}°`, x + 3, 9);
      if (y > 24 && y < height - HINT_PX) pen.fillText(`${deg}°`, 3, y - 7);
    }
    pen.globalAlpha = 1;
  }

  #drawNames(pen, sums) {
    const strokeStyle = this.editor.theme.background;
    Object.assign(pen, { strokeStyle, textAlign: "center", lineWidth: 3, lineJoin: "round" });
    for (const value of choices(this.#labels)) {
      const [x, y, count] = sums.get(value) ?? [];
      if (!count) continue;
      const name = [nameOf(this.#labels, value).slice(0, 24), x / count, y / count - 22];
      pen.strokeText(...name);
      pen.fillText(...name);
    }
  }
}
