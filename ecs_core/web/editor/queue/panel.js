/** Beside the video: whether all is saved, the share reviewed, and the next thing to do. */

import { subtract, total } from "../labels/spans.js";
import { commandButton } from "../ui/buttons.js";
import { h, setText, watcher } from "../ui/dom.js";
import { length } from "../ui/text.js";
import { cardOf } from "./card.js";

const STATES = { saved: "Saved", saving: "Saving…", failed: "Not saved", conflict: "Not saved" };

const LISTED = 8;
const LIKELY_WRONG = 0.55;

export class Panel {
  #changed = watcher();
  #played = watcher();

  /** @param {import("../editor.js").Editor} editor */
  constructor(editor) {
    this.editor = editor;
    const button = (...what) => commandButton(editor, ...what);
    this.share = h("strong");
    this.saved = h("span.saved", { role: "status" });
    this.bar = h("progress", { max: 1, "aria-label": "Share reviewed" });
    this.card = h(".card");
    this.watched = button("acceptWatched", "Accept played", "button.wide");
    this.failure = h("span");
    this.banner = h(
      ".banner",
      { role: "alert", hidden: true },
      this.failure,
      button("save", "Retry now"),
    );
    this.learn = button("learn", "Learn from my corrections", "button.wide");
    const sighted = editor.desk.blind ? [] : [this.learn, button("check", "Scatter check")];
    this.element = h(
      "aside.pane.panel",
      { "aria-label": "Review" },
      h("header", {}, this.share, this.saved),
      this.bar,
      this.card,
      h(".tools", {}, this.watched, sighted, button("sheet", "Sheet of eyes")),
    );
  }

  draw() {
    const { editor } = this;
    const { labels, frames, queue, proposal, saving, watched } = editor;
    const { state, error, parcel } = saving.outbox;
    setText(this.saved, saving.isDraft ? "No edits yet" : STATES[state]);
    this.saved.dataset.state = saving.isDraft ? "draft" : state;
    this.banner.hidden = state !== "failed";
    if (state === "failed") {
      setText(
        this.failure,
        `Not saved: ${parcel.edits.length} of your edits. ${error.message} They are kept in this browser and sent again every few seconds.`,
      );
    }
    if (this.#played(Math.floor(total(watched) / 500), editor.player.playing, labels.reviewed)) {
      const played = total(subtract(watched, labels.reviewed));
      setText(
        this.watched.firstChild,
        `Accept all that I played${played ? ` (${length(played)})` : ""}`,
      );
      this.watched.disabled = !played;
    }
    if (!this.#changed(labels, editor.desk, proposal, queue.current, queue.ranked, saving.isDraft))
      return;
    const share = Math.min(total(labels.reviewed) / frames.duration, 1);
    this.bar.value = share;
    setText(this.share, `${share > 0 && share < 0.01 ? "<1" : Math.floor(share * 100)}% reviewed`);
    const upcoming = queue.upcoming(LISTED);
    // When several stretches are probably wrong, one refit is quicker than going through them.
    const wrong = upcoming.filter(([, , score]) => score > LIKELY_WRONG);
    this.learn.classList.toggle("primary", !proposal && wrong.length > 2 && share > 0);
    this.card.replaceChildren(...cardOf(editor, upcoming).filter(Boolean));
  }
}
