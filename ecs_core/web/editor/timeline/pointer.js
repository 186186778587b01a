/** What the pointer and the wheel do on the timeline. */

import { move, moveBoundary } from "../labels/gestures.js";
import { AWAY, segmentAt } from "../labels/labels.js";
import { clamp } from "../labels/spans.js";

const GRIP_PX = 5;
const [RULER, CODING] = [0, 1];

export class Pointer {
  /** @param {import("./timeline.js").Timeline} timeline */
  constructor(timeline) {
    const { editor, surface, overview } = timeline;
    Object.assign(this, { timeline, editor, surface, overview });
    overview.canvas.onpointerdown = (event) => this.#pressOverview(event);
    surface.canvas.onpointerdown = (event) => this.#press(event);
    surface.canvas.onpointermove = (event) => event.buttons || this.#hover(...surface.point(event));
    surface.canvas.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
  }

  #timeAt(x) {
    const { view, frames } = this.editor;
    return clamp(view.from + (x / this.surface.width) * view.length, 0, frames.duration - 0.5);
  }

  #rowAt(y) {
    return this.timeline.rows.findIndex(({ top, height }) => y < top + height);
  }

  /** The interval's edge under the pointer, if any. */
  #gripAt(x) {
    const { labels, frames } = this.editor;
    const [start, end, value] = segmentAt(labels, this.#timeAt(x), frames.duration);
    const edges = [start, end].filter(
      (edge) => value !== AWAY || (edge > 0 && edge < frames.duration),
    );
    const distance = (edge) => Math.abs(this.timeline.scale.x(edge) - x);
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
    const laneLabels = row === CODING ? labels : this.timeline.rows[row]?.labels;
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
