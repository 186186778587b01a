/** The scatter check: where labels and gaze disagree, and re-annotating those stretches. */

import { delay } from "../labels/gestures.js";
import { dialog, h } from "../ui/dom.js";
import { counted, length, moment } from "../ui/text.js";

/** @typedef {import("../editor.js").Editor} Editor */

const MOST_LISTED = 200;
const WHAT_HAPPENS =
  "Re-annotating puts in the model's labels, marked as not reviewed. The earlier version stays " +
  "in the history, and Undo brings it back.";

/** @param {Editor} editor */
export async function checkScatter(editor) {
  const found = await editor.api.post("scatter-check", editor.labels);
  if (!found) return editor.say("The scatter check needs gaze points and a second of contact.");
  const { score, spread_deg, stretches, late_ms, too_scattered } = found;
  const button = (selector, text, act, disabled) => {
    const onclick = () => {
      box.close();
      act();
    };
    return h(selector, { onclick, disabled }, text);
  };
  const listed = stretches
    .slice(0, MOST_LISTED)
    .map((span) =>
      button("button", moment(span), () =>
        editor.queue.open([...span, null, "Label and gaze disagree"]),
      ),
    );
  const redo = (text, where, advised) => {
    const act = () => reannotate(editor, where).catch((error) => editor.say(error.message));
    const disabled = editor.saving.isDraft || where?.length === 0;
    return button(advised ? "button.primary" : "button", text, act, disabled);
  };
  const share = `${Math.round(score * 100)}% of the time labelled contact lies off its target`;
  const shift = `${length(Math.abs(late_ms))} ${late_ms > 0 ? "earlier" : "later"}`;
  const moveAll = () => {
    const labels = delay(editor.labels, -late_ms, editor.frames.duration);
    [editor.watched, editor.queue.current] = [[], null];
    editor.commit("move all labels", labels, `Moved ${shift}. Undo takes it back.`);
    editor.select(null);
    editor.queue.fetch();
  };
  const count = counted(stretches.length, "stretch", "stretches");
  const box = dialog(
    editor,
    "dialog.check",
    too_scattered
      ? "Contact is too scattered"
      : late_ms
        ? "The labels are shifted in time"
        : "Contact is well clustered",
    h(
      "p",
      {},
      `${share}; the spread is ${spread_deg.toFixed(1)}°. `,
      late_ms !== 0 && h("b", {}, `These labels fit the gaze best ${shift}.`),
    ),
    listed.length > 0 &&
      h(
        "p.muted",
        {},
        `Labels and gaze disagree in ${count}, the worst first. Choose one to play it.`,
      ),
    h(".stretches", {}, listed),
    h("p.muted", {}, WHAT_HAPPENS),
    h(
      "footer",
      {},
      late_ms !== 0 && button("button.primary", `Move all labels ${shift}`, moveAll),
      redo("Re-annotate these stretches", stretches, too_scattered && !late_ms),
      redo("Re-annotate the whole video", null),
    ),
  );
}

/**
 * @param {Editor} editor
 * @param {?import("../labels/spans.js").Span[]} where `null` is the whole video.
 */
async function reannotate(editor, where) {
  await editor.saving.finish();
  await editor.api.post("reannotate", { where });
  await editor.saving.catchUp();
  editor.say("Re-annotated. Undo brings back the earlier version.");
}
