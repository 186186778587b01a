/** The eyes in the frames around the playhead, tinted by label. A click places a boundary. */

import { nearestBoundary, placeBoundary } from "../keys/edits.js";
import { step } from "../keys/moves.js";
import { moveBoundary } from "../labels/gestures.js";
import { nameOf, segmentAt } from "../labels/labels.js";
import { clamp } from "../labels/spans.js";
import { Surface, inkOn } from "../ui/surface.js";
import { EYES_ONLY } from "./tiles.js";

const TILE_PX = 104;
const CAPTION_PX = 15;
/** A boundary further away than this is not what a click means. */
const REACH_MS = 1500;

export class Strip {
  /** @type {?[number, number]} */ #pointer = null;

  /** @param {import("../editor.js").Editor} editor */
  constructor(editor) {
    this.editor = editor;
    this.surface = new Surface(editor, "canvas.strip", {
      role: "img",
      "aria-label": "The eyes in the frames around the playhead",
      title:
        "Click between two pictures to bring the nearest boundary there. Click a frame number to go to it.",
      onpointermove: (event) => this.#hover(this.surface.point(event)),
      onpointerleave: () => this.#hover(null),
      onclick: (event) => this.#click(this.surface.point(event)),
    });
    this.element = this.surface.canvas;
    const scroll = (event) => {
      event.preventDefault();
      step(editor, Math.sign(event.deltaY || event.deltaX));
    };
    this.element.addEventListener("wheel", scroll, { passive: false });
  }

  get #layout() {
    const side = Math.max(Math.round((this.surface.width / TILE_PX - 1) / 2), 1);
    const count = side * 2 + 1;
    const { player, frames } = this.editor;
    const first = clamp(player.frame - side, 0, Math.max(frames.count - count, 0));
    return { first, count, width: this.surface.width / count };
  }

  draw() {
    const { editor, surface } = this;
    const { frames, player, measures, tiles, hold } = editor;
    const { first, count, width } = this.#layout;
    const hasFace = Boolean(measures.eyes);
    const ahead = player.playing ? 20 : 3;
    if (hasFace) tiles.want([player.frame, first + count - 1, first, first + count + ahead]);
    const cut = this.#pointer && this.#cutAt(this.#pointer);
    const pen = surface.redraw(
      first,
      player.frame,
      editor.shown,
      tiles.arrivals,
      cut?.frame,
      hasFace,
      editor.selection,
    );
    if (!pen) return;
    this.element.style.cursor = cut ? "col-resize" : "pointer";
    const labels = cut
      ? moveBoundary(editor.labels, cut.from, frames.edge(cut.frame))
      : editor.shown;
    const height = surface.height - CAPTION_PX;
    for (let i = 0; i < count && first + i < frames.count; i++) {
      const [frame, x] = [first + i, i * width + 1];
      const [start, , stored] = segmentAt(labels, frames.middle(frame), frames.duration);
      const value = hold?.first <= frame && frame <= player.frame ? hold.value : stored;
      const colour = editor.colour(value);
      tiles.get(frame)?.(pen, EYES_ONLY, [x, 0, width - 2, height]);
      pen.fillStyle = tint(pen, colour, height);
      pen.fillRect(x, 0, width - 2, height);
      pen.fillStyle = colour;
      pen.fillRect(x, height, width - 2, CAPTION_PX);
      const opens = i === 0 || frames.from(start) === frame;
      const name = measures.blink?.[frame] ? "blink" : opens ? nameOf(labels, value) : "";
      pen.fillStyle = inkOn(colour);
      pen.fillText(
        `${frame}  ${name}`.slice(0, 20),
        x + 4,
        height + CAPTION_PX / 2 + 0.5,
        width - 10,
      );
    }
    const [left, right] = (editor.selection ?? []).map(
      (time) => clamp(frames.from(time) - first, 0, count) * width,
    );
    pen.fillStyle = editor.theme.primary;
    pen.fillRect(left, 0, right - left, 5);
    [pen.strokeStyle, pen.lineWidth] = [editor.theme.playhead, 2];
    pen.strokeRect((player.frame - first) * width + 1, 1, width - 2, surface.height - 2);
    pen.fillStyle = editor.theme.text;
    if (cut) pen.fillRect((cut.frame - first) * width - 2, 0, 4, surface.height);
  }

  /** The boundary that a click here would move, and the frame before which it would go. */
  #cutAt([x, y]) {
    const { editor } = this;
    const { first, width } = this.#layout;
    const frame = first + Math.round(x / width);
    const time = editor.frames.edge(frame);
    const from = nearestBoundary(editor, time);
    const onPictures = y < this.surface.height - CAPTION_PX && !editor.player.playing;
    return onPictures && Math.abs(from - time) <= REACH_MS ? { from, frame } : null;
  }

  #hover(point) {
    this.#pointer = point;
    this.editor.refresh();
  }

  #click(point) {
    const [cut, { first, width }] = [this.#cutAt(point), this.#layout];
    if (cut) placeBoundary(this.editor, cut.frame);
    else this.editor.player.seek(first + Math.floor(point[0] / width));
    this.#hover(null);
  }
}

/**
 * It leaves the eyes as they are, so that a change of label does not look like a change of gaze.
 */
function tint(pen, colour, height) {
  const gradient = pen.createLinearGradient(0, height * 0.7, 0, height);
  gradient.addColorStop(0, `${colour}00`);
  gradient.addColorStop(1, `${colour}b0`);
  return gradient;
}
