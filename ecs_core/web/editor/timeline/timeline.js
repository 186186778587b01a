/** The overview bar and the lanes, with the marks that move over them. */

import { clamp } from "../labels/spans.js";
import { h, watcher } from "../ui/dom.js";
import { Surface } from "../ui/surface.js";
import { clock } from "../ui/text.js";
import { lanesOf } from "./lanes.js";
import { eachBar, paintLabels, scaleOf } from "./painters.js";
import { Pointer } from "./pointer.js";

const LOWEST_PX = 11;

export class Timeline {
  /** @type {import("./lanes.js").Lane[]} */ #lanes = [];
  #contents = watcher();
  #resized = watcher();
  #room = 0;

  /** @param {import("../editor.js").Editor} editor */
  constructor(editor) {
    this.editor = editor;
    const picture = (name) => new Surface(editor, "canvas", { role: "img", "aria-label": name });
    this.overview = picture("The whole video");
    this.surface = picture("Timeline");
    this.pointer = new Pointer(this);
    this.names = h(".names");
    const kinds = ["doubt", "subject", "hold", "playhead", "window", "needle"];
    const marks = (this.marks = Object.fromEntries(
      kinds.map((kind) => [kind, h(`.mark.${kind}`)]),
    ));
    const onLanes = [marks.doubt, marks.subject, marks.hold, marks.playhead];
    this.element = h(
      ".timeline",
      {},
      h("span.whole", {}, `whole ${clock(editor.frames.duration, 0)}`),
      h(".overview", {}, this.overview.canvas, marks.window, marks.needle),
      h(".rows", {}, this.names, h(".lanes", {}, this.surface.canvas, onLanes)),
    );
    new ResizeObserver(([{ contentRect }]) => {
      this.#room = contentRect.height;
      editor.refresh();
    }).observe(this.names.parentElement);
  }

  get scale() {
    return scaleOf(this.editor.view.from, this.editor.view.to, this.surface.width);
  }

  draw() {
    const { editor, surface, overview, marks } = this;
    const { view, frames, player, hold, shown, proposal } = editor;
    if (this.#contents(editor.desk, editor.measures)) this.#lanes = lanesOf(editor);
    if (this.#resized(this.#lanes, this.#room)) this.#arrange();
    const [scale, whole] = [this.scale, scaleOf(0, frames.duration, overview.width)];
    const lanes = surface.redraw(this.#lanes, view.from, view.length, shown, proposal);
    if (lanes) this.#drawLanes(lanes, scale);
    const bar = overview.redraw(shown, proposal);
    if (bar) this.#drawOverview(bar, whole);
    const frame = frames.span(player.frame, player.frame);
    place(marks.playhead, scale, frame);
    place(marks.needle, whole, frame);
    place(marks.window, whole, [view.from, view.to]);
    place(marks.subject, scale, !hold && !editor.preview && editor.subject);
    place(marks.doubt, scale, editor.queue.current);
    place(marks.hold, scale, hold && frames.span(hold.first, hold.last ?? player.frame));
    marks.subject.classList.toggle("selected", Boolean(editor.selection));
    if (hold) marks.hold.style.background = editor.colour(hold.value);
  }

  /** The lanes that are not fixed share what height is left. Too many of them scroll. */
  #arrange() {
    const least = (lane) => (lane.fixed ? lane.height : LOWEST_PX);
    const sum = (size) => this.#lanes.reduce((all, lane) => all + size(lane), 0);
    const stretch = clamp(
      (this.#room - sum(least)) / (sum((lane) => lane.height - least(lane)) || 1),
      0,
      3,
    );
    let top = 0;
    this.rows = this.#lanes.map((lane) => {
      const height = least(lane) + Math.floor((lane.height - least(lane)) * stretch);
      return { ...lane, height, top: (top += height) - height };
    });
    const name = ({ name: text, height }) =>
      h("span", { title: text, style: `--high: ${height}px` }, text);
    this.names.replaceChildren(...this.rows.map(name));
  }

  #drawLanes(pen, scale) {
    Object.assign(this.surface.canvas.dataset, { from: scale.from, to: scale.to });
    for (const { top, height, paint } of this.rows) {
      pen.save();
      pen.translate(0, top);
      pen.globalAlpha = 0.1;
      pen.fillRect(0, height - 1, scale.width, 1);
      pen.globalAlpha = 1;
      paint(pen, scale, height);
      pen.restore();
    }
  }

  #drawOverview(pen, whole) {
    const { shown, proposal, theme } = this.editor;
    const { height } = this.overview;
    paintLabels(this.editor, shown, pen, whole, height - 3);
    pen.fillStyle = theme.primary;
    eachBar(shown.reviewed, whole, (left, width) => pen.fillRect(left, height - 4, width, 3));
    pen.fillStyle = theme.playhead;
    eachBar(proposal?.changed ?? [], whole, (left, width) => pen.fillRect(left, 0, width, 4));
  }
}

/** Lay a mark over a span, or hide it. Marks move without the canvas being drawn again. */
function place(mark, { x, width }, span) {
  const [left, right] = span
    ? [x(span[0]), x(span[1])].map((at) => Math.round(clamp(at, -9, width + 9)))
    : [-9, -9];
  mark.style.transform = `translateX(${left}px)`;
  mark.style.width = `${right - left}px`;
}
