/** A label key that is down during playback. */

import { hold, label } from "../labels/gestures.js";

/** While a selection plays, a press shorter than this labels all of the selection. */
const TAP_MS = 300;

export class Hold {
  /** @type {?number} The last frame to label, once playback has stopped or jumped. */ last = null;

  /** @param {import("../editor.js").Editor} editor @param {number} downAt The key event's time. */
  constructor(editor, value, downAt) {
    const { player, frames } = editor;
    Object.assign(this, { editor, value, downAt });
    this.first = player.frame;
    this.since = frames.edge(editor.fromNothing ? player.startedAt : player.frame);
    /** What a tap would label; `null` in free playback, where every press is a hold. */
    this.subject = player.range && !player.range.free ? editor.subject : null;
  }

  /** End just before the frame on screen, unless playback has come to its end there. */
  stop() {
    const { frame, last } = this.editor.player;
    this.last ??= frame === last ? frame : Math.max(this.first, frame - 1);
  }

  /** The edit that the key has made by the time it comes up. */
  edit(upAt) {
    const { labels, frames } = this.editor;
    if (this.subject && upAt - this.downAt < TAP_MS) {
      return { action: "label", labels: label(labels, [this.subject], this.value) };
    }
    this.stop();
    const span = frames.span(this.first, this.last);
    return { action: "hold", labels: hold(labels, span, this.value, this.since) };
  }
}
