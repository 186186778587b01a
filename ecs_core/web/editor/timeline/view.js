/** The stretch of time that the timeline shows. */

import { clamp } from "../labels/spans.js";

const OPENING_MS = 20000;
const FEWEST_FRAMES = 12;

export class View {
  from = 0;

  /** @param {import("../labels/frames.js").Frames} frames */
  constructor(frames) {
    this.duration = frames.duration;
    this.shortest = Math.min(frames.edge(FEWEST_FRAMES), this.duration);
    this.set(0, OPENING_MS);
  }

  get to() {
    return this.from + this.length;
  }

  set(from, length = this.length) {
    this.length = clamp(length, this.shortest, this.duration);
    this.from = clamp(from, 0, this.duration - this.length);
  }

  /** Change the scale, keeping `time` where it is on screen. */
  zoom(factor, time) {
    const length = clamp(this.length * factor, this.shortest, this.duration);
    this.set(time - ((time - this.from) * length) / this.length, length);
  }

  /** Centre a span, with `room` times its length in view. */
  fit([start, end], room = 1.5, shortest = 0) {
    const length = Math.max((end - start) * room, shortest, this.shortest);
    this.set((start + end - length) / 2, length);
  }

  /** Turn the page if `time` is at its edge or off it. Playback gets most of the page ahead. */
  follow(time, playing) {
    const share = (time - this.from) / this.length;
    if (share < 0.02 || share > 0.95) this.set(time - this.length * (playing ? 0.1 : 0.5));
  }
}
