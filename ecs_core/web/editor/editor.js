/** The editor's state. Views read it and draw; commands and pointers change it. */

import { NearbyTiles } from "./eyes/tiles.js";
import { Hold } from "./keys/hold.js";
import { Coding } from "./labels/coding.js";
import { label } from "./labels/gestures.js";
import {
  AWAY,
  disagreement,
  hasSuggestions,
  nameOf,
  segmentAt,
  targetNumber,
} from "./labels/labels.js";
import { covers, subtract, union } from "./labels/spans.js";
import { Player } from "./player/player.js";
import { Queue } from "./queue/queue.js";
import { routesOf } from "./sync/api.js";
import { Saving } from "./sync/saving.js";
import { View } from "./timeline/view.js";
import { h } from "./ui/dom.js";

/**
 * @typedef {import("./labels/labels.js").Labels} Labels
 * @typedef {import("./labels/spans.js").Span} Span
 * @typedef {{name: string, run_id: ?number, labels: Labels}} Other A run's or another coder's.
 * @typedef {{coder: string, author: string, owner: boolean, person: string, coding_id: ?number,
 *   revision: number, origin: ?string, run_id: ?number, blind: boolean, recorded_blind: boolean,
 *   camera_counts: boolean,
 *   labels: Labels, history: import("./labels/coding.js").Edit[], lanes: Other[],
 *   place_ms: number, colours: object}} Desk What the coding route answers.
 * @typedef {{box?: Int16Array, eyes?: Float32Array, blink?: Uint8Array, gaze?: Float32Array,
 *   ray?: Int16Array, confidence?: Uint8Array, sound?: Uint8Array, cuts?: Float64Array}} Measures
 * @typedef {{action: string, title: string, text: string, labels: Labels, changed: Span[],
 *   choose?: (value: string) => void, extra?: HTMLElement}} Proposal An edit shown before it is made.
 */

const MESSAGE_MS = 6000;

export class Editor {
  /** @type {Measures} */ measures = {};
  /** @type {?Span} */ selection = null;
  /** @type {?number} The frame from which the selection follows the playhead. */ anchor = null;
  /** @type {?Hold} */ hold = null;
  /** @type {?Labels} What a drag would make of the labels. */ preview = null;
  /** @type {?Proposal} */ proposal = null;
  /** @type {Span[]} What has been played with the labels that it has now. */ watched = [];
  /** @type {{draw: () => void}[]} */ views = [];
  message = "";
  videoProblem = "";
  looping = false;
  /** While the pointer drags on the timeline, the view stays where it is. */
  scrubbing = false;
  #drawing = 0;
  #messageTimer = 0;
  #followed = -1;

  /**
   * @param {import("./sync/api.js").Address} address
   * @param {import("./labels/frames.js").Frames} frames
   * @param {Desk} desk
   */
  constructor(root, videoId, address, frames, desk) {
    Object.assign(this, { root, videoId, address, frames });
    this.api = routesOf(address);
    this.view = new View(frames);
    this.player = new Player(h("video", { playsInline: true, preload: "auto" }), frames, {
      change: () => this.#moved(),
      present: () => this.draw(),
      // Only when its key comes up is it known whether a press on a selection was a tap.
      stop: () => (this.hold?.subject ? this.hold.stop() : this.release()),
      advance: (from, to) => {
        const played = subtract([frames.span(from, to)], this.proposal?.changed ?? []);
        this.watched = union([...this.watched, ...played]);
      },
      fail: () =>
        this.loseVideo(
          "The browser could not play this video. Analyse it again to get a copy that plays.",
        ),
    });
    this.saving = new Saving(this);
    this.tiles = new NearbyTiles(this);
    this.queue = new Queue(this);
    this.load(desk);
  }

  /** Take over the labels as the server has them. @param {Desk} desk */
  load(desk) {
    if (this.coding) {
      const changed = disagreement(this.labels.intervals, desk.labels.intervals);
      [this.watched, this.queue.current] = [subtract(this.watched, changed), null];
    }
    this.desk = desk;
    this.saving.begin(desk);
    this.coding = new Coding(desk.labels, desk.history, (edit) => {
      this.proposal = null;
      this.saving.add(edit);
      this.queue.noteEdit();
      this.refresh();
    });
    this.preview = this.proposal = null;
    this.refresh();
  }

  get labels() {
    return this.coding.labels;
  }

  /** The labels to draw. */
  get shown() {
    return this.preview ?? this.proposal?.labels ?? this.labels;
  }

  /** The middle of the frame at the playhead. */
  get now() {
    return this.frames.middle(this.player.frame);
  }

  /** The interval or gap at the playhead. */
  get segment() {
    return segmentAt(this.labels, this.now, this.frames.duration);
  }

  /** What the label keys act on: the selection, or else the interval or gap at the playhead. */
  get subject() {
    return this.selection ?? this.segment.slice(0, 2);
  }

  /** The interval or gap that is selected whole, or else the one at the playhead. */
  get chosen() {
    const [start, end] = this.subject;
    const first = segmentAt(this.labels, start, this.frames.duration);
    return first[0] === start && first[1] === end ? first : this.segment;
  }

  /** Whether no run and no file had a say in these labels. */
  get fromNothing() {
    const { origin, run_id, recorded_blind } = this.desk;
    return recorded_blind || (origin ? origin === "nothing" : !run_id);
  }

  /** Whether there is nothing to correct, so that the coder holds keys as the video plays. */
  get codesByWatching() {
    return this.fromNothing && !hasSuggestions(this.labels);
  }

  colour(value) {
    const { plain, targets } = this.desk.colours;
    return plain[value] ?? targets[(targetNumber(value) - 1) % targets.length];
  }

  /** @param {?Span} span */
  select(span) {
    [this.selection, this.anchor] = [span && span.slice(0, 2), null];
    this.refresh();
  }

  /** Make one undoable edit, and say `message` or that there was nothing to change. */
  commit(action, labels, message) {
    this.preview = null;
    this.say(this.coding.commit(action, labels) ? message : "Nothing to change there.");
  }

  /** A label key went down: code while it is held during playback, else label the subject. */
  press(value, downAt) {
    this.release(downAt);
    if (this.player.playing && !this.proposal?.choose) this.hold = new Hold(this, value, downAt);
    else this.label(value);
  }

  release(upAt = performance.now()) {
    const { hold } = this;
    if (!hold) return;
    const { action, labels } = hold.edit(upAt);
    this.hold = null;
    this.commit(action, labels, this.#labelled(hold.value));
    // After a hold too: what is left of the selection is no longer one look.
    if (hold.subject && hold.subject === this.selection) this.select(null);
  }

  /** Label the subject, or the lassoed region if that is what is proposed. */
  label(value) {
    if (this.proposal?.choose) return this.proposal.choose(value);
    // With nothing coded yet, the gap at the playhead is all the rest of the video.
    if (!this.selection && this.codesByWatching && !covers(this.labels.reviewed, this.subject)) {
      return this.say("Hold the key while the video plays, or select a stretch first.");
    }
    this.commit("label", label(this.labels, [this.subject], value), this.#labelled(value));
    this.select(null);
  }

  /**
   * Play a span with some time around it, then rest in its middle. A `free` one is coded as it
   * plays, like the rest of the video, and stops where it ends.
   */
  playSpan([start, end], { leadMs = 0, tailMs = 0, free = false } = {}) {
    const { frames } = this;
    const first = Math.min(frames.from(start - leadMs), frames.count - 1);
    const last = Math.max(first, frames.from(end + tailMs) - 1);
    const rest = free ? last : frames.at((start + end) / 2);
    this.player.play({ first, last, rest, free, loop: this.looping && !free });
  }

  say(message) {
    this.message = message;
    clearTimeout(this.#messageTimer);
    if (message)
      this.#messageTimer = setTimeout(() => this.say(""), MESSAGE_MS + message.length * 60);
    this.refresh();
  }

  loseVideo(problem) {
    this.videoProblem = `${problem} The labels can be edited without it.`;
    this.player.useClock();
  }

  /** Draw before the next paint. */
  refresh() {
    this.#drawing ||= requestAnimationFrame(() => this.draw());
  }

  draw() {
    cancelAnimationFrame(this.#drawing);
    this.#drawing = 0;
    for (const view of this.views) view.draw();
  }

  #labelled(value) {
    return value === AWAY ? "Marked as looking away." : `Labelled ${nameOf(this.labels, value)}.`;
  }

  /** The view follows the playhead, except while the user has panned away during playback. */
  #moved() {
    const { player, view, frames } = this;
    if (this.anchor !== null) this.selection = frames.span(this.anchor, player.frame);
    const before = frames.edge(this.#followed);
    const wasInView = view.from <= before && before <= view.to;
    const jumped = player.frame === player.startedAt;
    if (!this.scrubbing && (jumped || wasInView)) view.follow(this.now, player.playing);
    this.#followed = player.frame;
    this.saving.keepPlace();
    this.refresh();
  }
}
