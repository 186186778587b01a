/** Canvases that stay sharp, and are drawn again only when what they show has changed. */

import { h, watcher } from "./dom.js";

/** A canvas that fills its CSS box and is drawn on in CSS pixels. */
export class Surface {
  width = 0;
  height = 0;
  #changed = watcher();

  /** @param {import("../editor.js").Editor} editor */
  constructor(editor, selector = "canvas", properties = {}) {
    this.editor = editor;
    this.canvas = h(selector, properties);
    new ResizeObserver(([{ contentRect }]) => {
      [this.width, this.height] = [contentRect.width, contentRect.height];
      editor.refresh();
    }).observe(this.canvas);
  }

  /**
   * A cleared context, or `null` if neither the size, the theme nor `inputs` have changed.
   * @returns {?CanvasRenderingContext2D}
   */
  redraw(...inputs) {
    const { canvas, width, height, editor } = this;
    if (!width || !height) return null;
    if (!this.#changed(width, height, devicePixelRatio, editor.theme, ...inputs)) return null;
    const [across, down] = [width, height].map((size) => Math.round(size * devicePixelRatio));
    if (canvas.width !== across || canvas.height !== down) {
      [canvas.width, canvas.height] = [across, down];
    }
    const pen = canvas.getContext("2d");
    pen.reset();
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.font = `11px ${editor.theme.font}`;
    pen.textBaseline = "middle";
    pen.fillStyle = pen.strokeStyle = editor.theme.text;
    return pen;
  }

  /** Where a pointer event lies on the canvas. @returns {[x: number, y: number]} */
  point({ clientX, clientY }) {
    const { left, top } = this.canvas.getBoundingClientRect();
    return [clientX - left, clientY - top];
  }

  /**
   * Follow a press. `move` starts once the pointer has left the spot; `end` is told whether it did.
   * @param {PointerEvent} press
   * @param {{move?: (x: number, y: number) => void, end?: (moved: boolean) => void}} on
   */
  drag(press, { move, end }) {
    const [start, over] = [this.point(press), new AbortController()];
    const listen = (type, run) => this.canvas.addEventListener(type, run, { signal: over.signal });
    let moved = false;
    this.canvas.setPointerCapture(press.pointerId);
    listen("pointermove", (event) => {
      const [x, y] = this.point(event);
      moved ||= Math.hypot(x - start[0], y - start[1]) > 3;
      if (moved) move?.(x, y);
      this.editor.refresh();
    });
    for (const type of ["pointerup", "pointercancel"]) {
      listen(type, () => {
        over.abort();
        end?.(moved);
        this.editor.refresh();
      });
    }
  }
}

/** Black or white, whichever reads better on a `#rrggbb` colour. */
export function inkOn(colour) {
  const [red, green, blue] = channels(colour);
  return 0.3 * red + 0.59 * green + 0.11 * blue > 140 ? "#111" : "#fff";
}

export const channels = (colour) => [1, 3, 5].map((i) => parseInt(colour.slice(i, i + 2), 16));
