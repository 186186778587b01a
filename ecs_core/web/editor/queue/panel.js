/** Beside the video: whether all is saved, the share reviewed, and the next thing to do. */

import { covers, subtract, total } from "../labels/spans.js";
import { commandButton } from "../ui/buttons.js";
import { h, setText, watcher } from "../ui/dom.js";
import { clock, length } from "../ui/text.js";
import { UNCODED } from "./queue.js";

const STATES = { saved: "Saved", saving: "Saving…", failed: "Not saved", conflict: "Not saved" };

const CONSENSUS = "consensus";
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
    this.watched = button("acceptWatched", "Accept played");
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
    this.watched.classList.add("wide");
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
    this.card.replaceChildren(
      ...(proposal ? this.#proposal(proposal) : this.#queue()).filter(Boolean),
    );
  }

  #proposal({ title, text, extra }) {
    const { editor } = this;
    const buttons = [
      commandButton(editor, "confirm", "Apply", "button.primary"),
      commandButton(editor, "cancel", "Cancel"),
    ];
    return [
      h("h3", {}, title),
      h("p", {}, text),
      extra,
      h(".row", {}, buttons),
      commandButton(editor, "next", "Play the next change", "button.quiet"),
    ];
  }

  #queue() {
    const { editor } = this;
    const { current } = editor.queue;
    const upcoming = editor.queue.upcoming(8);
    // When several stretches are probably wrong, one refit is quicker than going through them.
    const wrong = upcoming.filter(([, , score]) => score > LIKELY_WRONG);
    this.learn.classList.toggle("primary", wrong.length > 2 && editor.labels.reviewed.length > 0);
    const button = (...what) => commandButton(editor, ...what);
    const entry = (doubt) => {
      const properties = { title: doubt[3], onclick: () => editor.queue.open(doubt) };
      return h(
        "button.doubt",
        properties,
        h("time", {}, clock(doubt[0], 1)),
        h("span", {}, doubt[3]),
      );
    };
    const list = h(".queue", {}, upcoming.map(entry));
    if (current?.[3] === UNCODED) {
      const accept = button("confirm", "Accept what has played", "button.primary");
      return [this.#howToCode(), h(".row", {}, accept), list];
    }
    if (current) {
      const reason = covers(editor.labels.reviewed, current) ? "Reviewed" : current[3];
      return [
        h(
          "p.current",
          { title: reason },
          h("b", {}, length(current[1] - current[0])),
          ` ${reason}`,
        ),
        h(".row", {}, button("confirm", "Accept, next", "button.primary"), button("next", "Skip")),
        list,
      ];
    }
    if (!upcoming.length) {
      return [
        this.#origin(),
        h("p", {}, "All is reviewed. Alt+↓ opens the next unfinished person."),
      ];
    }
    const watches = upcoming[0][3] === UNCODED;
    const first =
      watches || editor.desk.blind ? "Play the next unreviewed" : "Play the most doubtful";
    const play = h(".row", {}, button("next", first, "button.primary"));
    return [this.#origin(), watches && this.#howToCode(), play, list];
  }

  #howToCode() {
    const { desk, labels } = this.editor;
    const [before, after] = labels.targets.length
      ? ["a target's key, such as ", "that target"]
      : ["", "a partner's face, or at the camera if it stands for one"];
    const rest = ` for as long as ${desk.person} looks at ${after}. No key means looking away.`;
    return h("p", {}, `As it plays, hold ${before}`, h("kbd", {}, "1"), rest);
  }

  /** Where these labels come from. */
  #origin() {
    const { editor } = this;
    const { coder, author, origin, blind, recorded_blind, lanes, run_id } = editor.desk;
    const run = lanes.find((lane) => run_id && lane.run_id === run_id);
    const source = origin ?? (run ? `run ${run.name}` : "nothing");
    if (coder !== author && !editor.saving.isDraft)
      return h(
        "p.muted",
        { title: `Started from ${source}` },
        `You are correcting ${coder === CONSENSUS ? "the consensus" : `${coder}'s coding`}. Its history names you, ${author}.`,
      );
    if (lanes.some((lane) => lane.name === CONSENSUS && !lane.run_id))
      return h(
        "p.problem",
        {},
        "This person has a consensus. Edits here change the agreement, not the consensus.",
      );
    if (recorded_blind) return h("p.muted.origin", {}, "Blind coding, started from nothing.");
    if (blind)
      return h(
        "p.muted",
        {},
        `Runs are hidden, but this coding is not blind: it began in sight of them (${source}).`,
      );
    if (!editor.saving.isDraft)
      return h("p.muted.origin", { title: source }, `Started from ${source}.`);
    return commandButton(editor, "origin", `Starts from ${source}`, "button.quiet");
  }
}
