/** Having the model relabel the unreviewed rest after the coder's corrections. */

import { apply } from "../labels/patches.js";
import { wouldChange } from "../ui/text.js";

/** @typedef {import("../editor.js").Editor} Editor */

/** What it proposes stays unreviewed: it is still the model's opinion. @param {Editor} editor */
export async function learn(editor) {
  const { labels } = editor;
  editor.say("Learning from your corrections…");
  const { patch, changed } = await editor.api.post("refit", labels);
  if (editor.labels !== labels) return editor.say("The labels changed meanwhile. Press R again.");
  if (!changed.length) return editor.say("Your corrections suggest no change to the rest.");
  editor.proposal = {
    action: "learn from corrections",
    title: "Learned from your corrections",
    text: `${wouldChange(changed)} that you have not reviewed.`,
    labels: apply(labels, patch),
    changed,
  };
  editor.view.fit([changed[0][0], changed.at(-1)[1]], 1.1, editor.view.length);
  editor.say("");
}
