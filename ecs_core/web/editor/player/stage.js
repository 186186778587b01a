/** The video with the face box and gaze ray, and the steadied close-up. */

import { nameOf, segmentAt } from "../labels/labels.js";
import { h, setText } from "../ui/dom.js";
import { Surface } from "../ui/surface.js";

export class Stage {
  /** The size in pixels that boxes and rays refer to. */
  size = [16, 9];

  /** @param {import("../editor.js").Editor} editor */
  constructor(editor) {
    this.editor = editor;
    this.overlay = new Surface(editor);
    this.closeUp = new Surface(editor, "canvas", {
      role: "img",
      "aria-label": "Close-up of the eyes",
    });
    this.problem = h("p.notice");
    this.noFace = h("p.notice");
    this.badge = h("span.badge");
    this.picture = h(".pane.picture", {}, editor.player.video, this.overlay.canvas, this.problem);
    this.face = h(".pane.face", {}, this.closeUp.canvas, this.noFace, this.badge);
  }

  setSize(width, height) {
    this.size = [width, height];
    this.picture.style.flexGrow = String(Math.min(Math.max(width / height, 0.7), 1.5));
  }

  draw() {
    const { player, measures, frames, shown: labels, hold, videoProblem } = this.editor;
    const frame = Math.max(player.shown, 0);
    const value = hold?.value ?? segmentAt(labels, frames.middle(frame), frames.duration)[2];
    const colour = this.editor.colour(value);
    const hasFace = player.shown >= 0 && measures.eyes?.[frame * 4 + 2] > 0;
    setText(this.problem, videoProblem);
    setText(
      this.noFace,
      hasFace || !measures.eyes || player.shown < 0 ? "" : "No face in this frame",
    );
    setText(this.badge, nameOf(labels, value));
    this.face.style.setProperty("--label", colour);
    const overlay = this.overlay.redraw(frame, hasFace, colour, this.size);
    if (overlay && hasFace && player.hasVideo) this.#drawOverlay(overlay, frame, colour);
    // A proxy may be smaller than the recording; the face video then has the sharper eyes.
    const tile = player.video.videoWidth < this.size[0] * 0.9 && this.editor.tiles.get(frame);
    const isSeeking = player.hasVideo && player.video.readyState < 2;
    if (isSeeking && !tile) return;
    const closeUp = this.closeUp.redraw(frame, hasFace, this.size, tile);
    if (closeUp && hasFace) this.#drawCloseUp(closeUp, frame, tile);
  }

  #drawOverlay(pen, frame, colour) {
    const [{ width, height }, { box, eyes, ray }] = [this.overlay, this.editor.measures];
    const scale = Math.min(width / this.size[0], height / this.size[1]);
    const [left, top, right, bottom] = box.subarray(frame * 4);
    pen.translate((width - this.size[0] * scale) / 2, (height - this.size[1] * scale) / 2);
    pen.scale(scale, scale);
    [pen.strokeStyle, pen.lineWidth, pen.lineCap] = [colour, 2 / scale, "round"];
    pen.strokeRect(left, top, right - left, bottom - top);
    if (!ray) return;
    const [[x, y], [dx, dy]] = [eyes.subarray(frame * 4), ray.subarray(frame * 2)];
    pen.strokeStyle = pen.fillStyle = "#fff";
    pen.moveTo(x, y);
    pen.lineTo(x + dx, y + dy);
    pen.stroke();
    pen.beginPath();
    pen.arc(x + dx, y + dy, 3 / scale, 0, 2 * Math.PI);
    pen.fill();
  }

  #drawCloseUp(pen, frame, tile) {
    const [{ width, height }, { measures, player }] = [this.closeUp, this.editor];
    const [x, y, side, roll] = measures.eyes.subarray(frame * 4);
    const size = Math.max(width, height * 1.15);
    pen.translate(width / 2, height * 0.43);
    if (tile) return tile(pen, 1, [-size / 2, -size / 2, size, size]);
    pen.scale(size / side, size / side);
    pen.rotate((-roll * Math.PI) / 180);
    pen.drawImage(player.video, -x, -y, ...this.size);
  }
}
