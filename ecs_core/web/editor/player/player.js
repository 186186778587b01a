/** Playing and seeking by frame number. Without a video, a clock stands in for it. */

import { clamp } from "../labels/spans.js";

export const SPEEDS = [0.1, 0.25, 0.5, 0.75, 1, 1.5, 2, 3, 4];

/** Containers round a frame's time, by up to this much. */
const ROUNDING_MS = 1;
const AHEAD_MS = 400;
const CHECK_MS = 150;
const RETRY_MS = 2000;

export class Player {
  /** The playhead: the frame on screen, or while paused the one on its way there. */
  frame = 0;
  /** The frame on screen; -1 before the first. */
  shown = -1;
  playing = false;
  speed = 1;
  hasVideo = true;
  /** The frame of the latest seek, or at which playback began. */
  startedAt = 0;
  /** @type {?{first: number, last: number, rest: number, loop: boolean, free: boolean}} */
  range = null;
  #offsetMs = 0;
  #ready = false;
  #sought = -1;
  #tick = 0;
  #check = 0;
  #retry = 0;
  /** Whether the file has been readable, so that a failure now is the connection's. */
  #opened = false;

  /**
   * @param {HTMLVideoElement} video
   * @param {import("../labels/frames.js").Frames} frames
   * @param {{change: () => void, advance: (from: number, to: number) => void,
   *   present: () => void, stop: () => void, fail: () => void}} on
   */
  constructor(video, frames, on) {
    Object.assign(this, { video, frames, on });
  }

  /** The frame at which this play ends. */
  get last() {
    return this.range?.last ?? this.frames.count - 1;
  }

  /** `offsetUs` is where the browser's clock has the first frame. */
  load(url, offsetUs) {
    const { video } = this;
    this.#offsetMs = offsetUs / 1000;
    video.onloadedmetadata = () => {
      if (!video.videoWidth) return video.onerror();
      this.#ready = this.#opened = true;
      [this.#sought, video.playbackRate] = [-1, this.speed];
      this.#catchUp();
    };
    video.onseeked = () => {
      this.#catchUp();
      this.#checkSoon();
      this.on.present();
    };
    video.onended = () => this.playing && this.#reach(this.frames.count - 1);
    video.onerror = () => {
      this.pause();
      this.#ready = false;
      if (this.#opened && video.error?.code !== MediaError.MEDIA_ERR_DECODE) {
        this.#retry = setTimeout(() => video.load(), RETRY_MS);
        return;
      }
      this.on.fail();
    };
    video.src = url;
    this.#watch();
  }

  /** Go on without the video, whose last picture would pass for every later frame. */
  useClock() {
    this.hasVideo = false;
    this.#unload();
    this.#jump(this.frame);
  }

  close() {
    this.pause();
    this.#unload();
  }

  /** Go to a frame. Free playback goes on from there. */
  seek(frame) {
    if (this.range) this.pause();
    if (this.playing) this.on.stop();
    this.#jump(frame);
  }

  /** Play on from the playhead, or play `range` and then rest on one of its frames. */
  play(range = null) {
    this.pause();
    [this.range, this.playing] = [range, true];
    const atEnd = this.frame === this.frames.count - 1;
    this.#jump(range?.first ?? (atEnd ? 0 : this.frame));
  }

  pause() {
    if (!this.playing) return;
    this.on.stop();
    [this.playing, this.range] = [false, null];
    this.video.pause();
    this.#jump(this.frame);
  }

  setSpeed(speed) {
    this.video.playbackRate = this.speed = speed;
    this.on.change();
  }

  #unload() {
    clearTimeout(this.#retry);
    this.video.onerror = null;
    this.video.removeAttribute("src");
    this.video.load();
  }

  #jump(frame) {
    this.frame = this.startedAt = clamp(frame, 0, this.frames.count - 1);
    if (this.hasVideo) this.#catchUp();
    else this.#runClock();
    this.on.change();
  }

  /** One seek at a time: a newer one would cancel it, and a held key would never show a frame. */
  #catchUp() {
    const { video } = this;
    if (!this.#ready || video.seeking) return;
    if (this.#sought !== this.frame) {
      this.#sought = this.frame;
      video.currentTime = (this.frames.middle(this.frame) + this.#offsetMs) / 1000;
    } else if (this.playing && video.paused) {
      // It is refused only when a pause overtakes it.
      video.play().catch(() => {});
    }
  }

  #watch() {
    this.video.requestVideoFrameCallback((_, { mediaTime }) => {
      this.#watch();
      this.#present(mediaTime * 1000);
    });
  }

  /** On a busy machine the callback can miss the frame of a seek. Then ask the picture itself. */
  #checkSoon() {
    clearTimeout(this.#check);
    this.#check = setTimeout(() => {
      const { video } = this;
      if (this.playing || this.shown === this.frame || video.seeking || video.readyState < 2)
        return;
      const picture = new VideoFrame(video);
      this.#present(picture.timestamp / 1000);
      picture.close();
      this.#checkSoon();
    }, CHECK_MS);
  }

  #present(mediaMs) {
    this.shown = this.frames.at(mediaMs - this.#offsetMs + ROUNDING_MS);
    const { seeking, paused, currentTime } = this.video;
    // A frame from before a jump backwards may still be reported after it.
    const running = this.playing && !seeking && !paused && mediaMs < currentTime * 1000 + AHEAD_MS;
    if (running && this.shown > this.frame) this.#reach(this.shown);
    this.on.present();
  }

  #runClock() {
    cancelAnimationFrame(this.#tick);
    this.shown = this.frame;
    let [time, last] = [this.frames.edge(this.frame), performance.now()];
    const step = () => {
      if (!this.playing) return;
      const now = performance.now();
      [time, last] = [time + (now - last) * this.speed, now];
      this.#tick = requestAnimationFrame(step);
      this.shown = this.frames.at(time);
      if (this.shown > this.frame || time >= this.frames.duration) this.#reach(this.shown);
    };
    step();
  }

  #reach(frame) {
    const { range, last } = this;
    this.on.advance(this.frame, Math.min(frame, last));
    [this.frame, this.#sought] = [Math.min(frame, last), -1];
    if (frame >= last) {
      this.video.pause();
      if (range?.loop) this.on.stop();
      else this.pause();
      if (range) this.#jump(range.loop ? range.first : range.rest);
    }
    this.on.change();
  }
}
