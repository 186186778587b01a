/** The frame table: the one place in the browser where frames and times meet. */

import { clamp, search } from "./spans.js";

export class Frames {
  /** @param {Float64Array} edgesUs Each frame's start, then the last one's end. */
  constructor(edgesUs) {
    this.edgesUs = edgesUs;
    this.count = edgesUs.length - 1;
    this.duration = this.edge(this.count);
  }

  /** Where a frame starts, in the whole ms that labels take. */
  edge(frame) {
    return Math.round(this.edgesUs[clamp(frame, 0, this.count)] / 1000);
  }

  middle(frame) {
    return (this.edgesUs[frame] + this.edgesUs[frame + 1]) / 2000;
  }

  /** The frame on screen at a time. */
  at(time) {
    return clamp(
      search(this.count, (i) => this.edge(i + 1) > time),
      0,
      this.count - 1,
    );
  }

  /** The first frame of an interval that starts at this time; `count` if there is none. */
  from(time) {
    return search(this.count, (i) => this.middle(i) >= time);
  }

  /** The frame edge nearest to a time. */
  snap(time) {
    return this.edge(this.from(time));
  }

  /** The span from one frame to another, both included, in either order. */
  span(a, b) {
    return [this.edge(Math.min(a, b)), this.edge(Math.max(a, b) + 1)];
  }

  /** The spans of the frames that pass a test. */
  spans(test) {
    const spans = [];
    for (let frame = 0; frame < this.count; frame++) {
      if (!test(frame)) continue;
      const first = frame;
      while (frame + 1 < this.count && test(frame + 1)) frame++;
      spans.push(this.span(first, frame));
    }
    return spans;
  }
}
