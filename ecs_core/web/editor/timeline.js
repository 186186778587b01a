/** The overview bar and the lanes, and what the pointer does on them. */

import { Surface, h, watcher } from "./dom.js";
import { clock } from "./frames.js";
import { move, moveBoundary } from "./gestures.js";
import { AWAY, segmentAt } from "./labels.js";
import { eachBar, lanesOf, paintLabels, scaleOf } from "./lanes.js";
import { clamp } from "./spans.js";

const GRIP_PX = 5;
const LOWEST_PX = 11;
const [RULER, CODING] = [0, 1];

export class Timeline {
  /** @type {import("./lanes.js").Lane[]} */ #lanes = [];
  #contents = watcher();
  #resized = watcher();
  #room = 0;

  /** @param {import("./editor.js").Editor} editor */
  constructor(editor) {
    this.editor = editor;
    this.overview = new Surface(editor, "canvas", {
      role: "img",
      "aria-label": "The whole video",
      onpointerdown: (event) => this.#pressOverview(event),
    });
    this.surface = new Surface(editor, "canvas", {
      role: "img",
      "aria-label": "Timeline",
      onpointerdown: (event) => this.#press(event),
      onpointermove: (event) => event.buttons || this.#hover(...this.surface.point(event)),
    });
    this.surface.canvas.addEventListener("wheel", (event) => this.#wheel(event), {
      passive: false,
    });
    this.names = h(".names");
    const kinds = ["doubt", "subject", "hold", "playhead", "window", "needle"];
    const marks = (this.marks = Object.fromEntries(
      kinds.map((kind) => [kind, h(`.mark.${kind}`)]),
    ));
    this.element = h(
      ".timeline",
      {},
      h("span.whole", {}, `whole ${clock(editor.frames.duration, 0)}`),
      h(".overview", {}, this.overview.canvas, marks.window, marks.needle),
      h(
        ".rows",
        {},
        this.names,
        h(
          ".lanes",
          {},
          this.surface.canvas,
          marks.doubt,
          marks.subject,
          marks.hold,
          marks.playhead,
        ),
      ),
    );
    new ResizeObserver(([{ contentRect }]) => {
      this.#room = contentRect.height;
      editor.refresh();
    }).observe(this.names.parentElement);
  }

  get #scale() {
    return scaleOf(this.editor.view.from, this.editor.view.to, this.surface.width);
  }

  draw() {
    const { editor, surface, overview, marks } = this;
    const { view, frames, player, hold, shown, proposal } = editor;
    if (this.#contents(editor.desk, editor.measures)) this.#lanes = lanesOf(editor);
    if (this.#resized(this.#lanes, this.#room)) this.#arrange();
    const [scale, whole] = [this.#scale, scaleOf(0, frames.duration, overview.width)];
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

  #timeAt(x) {
    const { view, frames } = this.editor;
    return clamp(view.from + (x / this.surface.width) * view.length, 0, frames.duration - 0.5);
  }

  #rowAt(y) {
    return this.rows.findIndex(({ top, height }) => y < top + height);
  }

  /** The interval's edge under the pointer, if any. */
  #gripAt(x) {
    const { labels, frames } = this.editor;
    const [start, end, value] = segmentAt(labels, this.#timeAt(x), frames.duration);
    const edges = [start, end].filter(
      (edge) => value !== AWAY || (edge > 0 && edge < frames.duration),
    );
    const distance = (edge) => Math.abs(this.#scale.x(edge) - x);
    return edges
      .filter((edge) => distance(edge) <= GRIP_PX)
      .sort((a, b) => distance(a) - distance(b))[0];
  }

  #hover(x, y) {
    const grips = this.#rowAt(y) === CODING && this.#gripAt(x) !== undefined;
    this.surface.canvas.style.cursor = grips ? "col-resize" : "";
  }

  #wheel(event) {
    event.preventDefault();
    const { view } = this.editor;
    const unit = event.deltaMode ? 30 : 1;
    const sideways = event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY);
    const pan = ((event.deltaX || event.deltaY) * unit * view.length) / this.surface.width;
    if (sideways) view.set(view.from + pan);
    else view.zoom(1.002 ** (event.deltaY * unit), this.#timeAt(this.surface.point(event)[0]));
    this.editor.refresh();
  }

  #pressOverview(event) {
    const { frames, player, view } = this.editor;
    const go = (x) => {
      const time = (x / this.overview.width) * frames.duration;
      view.set(time - view.length / 2);
      player.seek(frames.at(time));
    };
    go(this.overview.point(event)[0]);
    this.overview.drag(event, { move: go });
  }

  /**
   * On the ruler a press scrubs. On the coding it drags a boundary, or with Alt a whole interval.
   * Otherwise a drag selects, and a click seeks and selects the interval or gap that it hits.
   */
  #press(event) {
    if (event.button) return;
    const { editor } = this;
    const { frames, labels } = editor;
    const [x, y] = this.surface.point(event);
    const [row, time] = [this.#rowAt(y), this.#timeAt(x)];
    const laneLabels = row === CODING ? labels : this.rows[row]?.labels;
    const hit =
      laneLabels && segmentAt(laneLabels, frames.middle(frames.at(time)), frames.duration);
    const grip = row === CODING ? this.#gripAt(x) : undefined;
    let drag = this.#selecting(time);
    if (row === RULER) drag = { to: (now) => editor.player.seek(frames.at(now)) };
    else if (grip !== undefined) drag = this.#movingBoundary(grip);
    else if (row === CODING && event.altKey && hit[2] !== AWAY)
      drag = this.#movingInterval(hit, time);
    editor.scrubbing = true;
    this.surface.drag(event, {
      move: (at) => drag.to(this.#timeAt(at)),
      end: (moved) => {
        if (moved && editor.preview) editor.commit(drag.action, editor.preview, "Moved.");
        if (!moved)
          this.#click(frames.at(time), row === RULER ? editor.selection : hit, event.shiftKey);
        editor.scrubbing = false;
      },
    });
  }

  /** With Shift, the selection grows from where it or the playhead is. */
  #click(frame, selection, grows) {
    const { editor } = this;
    const { frames, player } = editor;
    const edges = [
      ...(editor.selection ?? frames.span(player.frame, player.frame)),
      ...frames.span(frame, frame),
    ];
    if (grows) editor.select([Math.min(...edges), Math.max(...edges)]);
    else if (selection !== editor.selection) editor.select(selection);
    player.seek(frame);
  }

  #selecting(start) {
    const { editor } = this;
    const { frames, player } = editor;
    return {
      to(time) {
        editor.select(frames.span(frames.at(start), frames.at(time)));
        player.seek(frames.at(time));
      },
    };
  }

  /** A dragged boundary stops at its neighbours. */
  #movingBoundary(from) {
    const { editor } = this;
    const { frames, player } = editor;
    const [before, after] = [from - 0.5, from].map((time) =>
      segmentAt(editor.labels, time, frames.duration),
    );
    return {
      action: "move boundary",
      to(time) {
        const to = clamp(frames.snap(time), before[0], after[1]);
        editor.preview = moveBoundary(editor.labels, from, to);
        editor.select(null);
        player.pause();
        player.seek(frames.from(to));
      },
    };
  }

  #movingInterval(interval, grabbed) {
    const { editor } = this;
    const { frames } = editor;
    const [first, end] = [frames.from(interval[0]), frames.from(interval[1])];
    return {
      action: "move interval",
      to(time) {
        const shift = clamp(frames.at(time) - frames.at(grabbed), -first, frames.count - end);
        const span = [frames.edge(first + shift), frames.edge(end + shift)];
        editor.preview = shift ? move(editor.labels, interval, span) : editor.labels;
        editor.select(null);
      },
    };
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
