/** The gaze points on the cylinder. A click seeks to a point; a lasso labels a region. */

import { h } from "../ui/dom.js";
import { Surface } from "../ui/surface.js";
import { Cloud } from "./cloud.js";
import { closeLasso, outline } from "./lasso.js";

const TRAIL_MS = 700;
const CLICK_PX = 14;

export class Scatter {
  /** @type {number[][]} */ #lasso = [];
  #lassoing = false;

  /** @param {import("../editor.js").Editor} editor */
  constructor(editor) {
    this.editor = editor;
    this.cloud = new Cloud(editor);
    this.top = new Surface(editor, "canvas", {
      role: "img",
      "aria-label": "Gaze points",
      onpointerdown: (event) => this.#press(event),
    });
    const hint = h("span.hint", {}, "Click a point to go there; drag around a region to label it");
    this.element = h(
      ".pane.scatter",
      { hidden: editor.desk.blind },
      this.cloud.surface.canvas,
      this.top.canvas,
      hint,
    );
  }

  draw() {
    const { editor, cloud } = this;
    const { player, selection, proposal } = editor;
    cloud.draw();
    if (!cloud.points) return;
    if (!proposal?.choose && !this.#lassoing) this.#lasso = [];
    cloud.surface.canvas.style.opacity = selection ? "0.55" : "1";
    const pen = this.top.redraw(player.frame, selection, this.#lasso.length);
    if (pen) this.#drawTop(pen);
  }

  #drawTop(pen) {
    const { frames, player, selection, theme, now } = this.editor;
    const { points } = this.cloud;
    if (selection) {
      const [first, end] = selection.map((time) => frames.from(time));
      pen.fillStyle = theme.text;
      for (let i = first; i < end; i += Math.ceil((end - first) / 2000)) {
        pen.fillRect(points[2 * i] - 1.5, points[2 * i + 1] - 1.5, 3, 3);
      }
    }
    pen.strokeStyle = pen.fillStyle = theme.playhead;
    [pen.lineWidth, pen.lineJoin] = [1.25, "round"];
    for (let i = frames.at(now - TRAIL_MS); i <= player.frame; i++)
      pen.lineTo(points[2 * i], points[2 * i + 1]);
    pen.stroke();
    pen.beginPath();
    pen.arc(points[2 * player.frame], points[2 * player.frame + 1], 4.5, 0, 2 * Math.PI);
    pen.fill();
    pen.strokeStyle = theme.background;
    pen.stroke();
    pen.strokeStyle = theme.text;
    pen.setLineDash([4, 3]);
    pen.stroke(outline(this.#lasso));
  }

  #press(event) {
    if (!this.cloud.points || event.button) return;
    const start = this.top.point(event);
    [this.#lasso, this.#lassoing] = [[start], true];
    this.top.drag(event, {
      move: (x, y) => this.#lasso.push([x, y]),
      end: (moved) => {
        this.#lassoing = false;
        if (moved) closeLasso(this.editor, this.cloud, this.#lasso);
        else this.#seek(...start);
      },
    });
  }

  #seek(x, y) {
    const { points } = this.cloud;
    let [nearest, least] = [-1, CLICK_PX ** 2];
    for (let i = 0; i < points.length; i += 2) {
      const distance = (points[i] - x) ** 2 + (points[i + 1] - y) ** 2;
      if (distance < least) [nearest, least] = [i / 2, distance];
    }
    if (nearest >= 0) this.editor.player.seek(nearest);
  }
}
