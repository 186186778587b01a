/** The review queue: unreviewed stretches, the most doubtful first. */

import { accept } from "../labels/gestures.js";
import { covers, crop, subtract } from "../labels/spans.js";

const MARGINS = { leadMs: 1000, tailMs: 400 };
const AROUND_MS = 8000;
const PLAIN_MS = 10000;
const EDITS_A_RANKING = 3;
const LULL_MS = 800;
const LONGEST_REST_MS = 20000;

/** The reason of a stretch that has no labels to judge: it is coded as it plays. */
export const UNCODED = "Not coded yet";

/** @typedef {[start: number, end: number, score: ?number, reason: string]} Doubt */

export class Queue {
  /** @type {Doubt[]} */ ranked = [];
  /** @type {?Doubt} */ current = null;
  /** @type {Doubt[]} Those that were shown before the current one. */ #visited = [];
  /** @type {Doubt[]} Those that were passed over; they come again after all others. */
  #skipped = [];
  #edits = 0;
  #timer = 0;
  #restUntil = 0;

  /** @param {import("../editor.js").Editor} editor */
  constructor(editor) {
    this.editor = editor;
  }

  /** The ranking learns from corrections, so it is renewed in a lull after every few. */
  noteEdit() {
    clearTimeout(this.#timer);
    const wait = Math.max(LULL_MS, this.#restUntil - performance.now());
    if (++this.#edits >= EDITS_A_RANKING) this.#timer = setTimeout(() => this.fetch(), wait);
  }

  close() {
    clearTimeout(this.#timer);
  }

  /** Blind coders get no ranking: they go through the video in order. */
  async fetch() {
    const { editor } = this;
    this.#edits = 0;
    if (editor.desk.blind) return;
    try {
      const start = performance.now();
      this.ranked = await editor.api.post("queue", editor.labels);
      // Ranking a long video keeps the server busy, and saves matter more.
      this.#restUntil = start + Math.min((performance.now() - start) * 50, LONGEST_REST_MS);
      editor.refresh();
    } catch (error) {
      if (!this.ranked.length) editor.say(`The queue is in time order. ${error.message}`);
    }
  }

  /** The next few stretches, cut to what is still unreviewed. @returns {Doubt[]} */
  upcoming(count) {
    const { labels, frames } = this.editor;
    const passed = [...this.#skipped, ...(this.current ? [this.current] : [])];
    const open = subtract([[0, frames.duration]], [...labels.reviewed, ...passed]);
    if (this.editor.codesByWatching)
      return open.slice(0, count).map((span) => [...span, null, UNCODED]);
    const found = [];
    for (const doubt of this.ranked) {
      found.push(...crop([doubt], open));
      if (found.length >= count) return found.slice(0, count);
    }
    for (let [start, end] of subtract(open, found)) {
      while (start < end && found.length < count) {
        const stop = end - start < PLAIN_MS * 1.5 ? end : frames.snap(start + PLAIN_MS);
        found.push([start, stop, null, "Not reviewed yet"]);
        start = stop;
      }
    }
    return found;
  }

  next() {
    const { editor, current } = this;
    let [doubt] = this.upcoming(1);
    if (!doubt) [this.#skipped, this.current] = [[], null];
    else if (current && !covers(editor.labels.reviewed, current))
      this.#skipped = [...this.#skipped, current];
    doubt ??= this.upcoming(1)[0];
    if (current) this.#visited.push(current);
    if (doubt) return this.open(doubt);
    editor.player.pause();
    editor.select(null);
    editor.say("Everything is reviewed.");
  }

  previous() {
    if (this.#visited.length) this.open(this.#visited.pop());
  }

  acceptAndNext() {
    const { editor, current } = this;
    if (current?.[3] === UNCODED) {
      editor.player.pause();
      editor.commit("accept", accept(editor.labels, crop([current], editor.watched)), "Accepted.");
      this.current = null;
    } else if (current) {
      editor.coding.commit("accept", accept(editor.labels, [current]));
      editor.say("Accepted.");
    }
    this.next();
  }

  /** Make a stretch the one that Enter accepts, and play it. @param {Doubt} doubt */
  open(doubt) {
    const { editor } = this;
    this.current = doubt;
    if (doubt[3] !== UNCODED) return this.play(doubt);
    // Enter accepts what plays from now on, not what was only looked at before.
    editor.watched = subtract(editor.watched, [doubt]);
    editor.select(null);
    editor.playSpan(doubt, { ...MARGINS, free: true });
  }

  /** Select a stretch and play it with a lead-in. */
  play(span) {
    const { editor } = this;
    editor.select(span);
    editor.view.fit(span, 1.5, AROUND_MS);
    editor.playSpan(span, MARGINS);
  }
}
