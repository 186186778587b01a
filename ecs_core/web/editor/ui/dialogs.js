/** The small dialogs: notes, and what a coding starts from. */

import { annotate } from "../labels/gestures.js";
import { AWAY, NOTHING, nameOf } from "../labels/labels.js";
import { dialog, form, h } from "./dom.js";
import { clock } from "./text.js";

/** @typedef {import("../editor.js").Editor} Editor */

/** @param {Editor} editor */
export function editNote(editor) {
  const { chosen, labels } = editor;
  if (chosen[2] === AWAY) return editor.say("Notes go on intervals, and this is a gap.");
  const input = h("input", {
    value: chosen[3],
    autofocus: true,
    maxLength: 2000,
    "aria-label": "Note",
  });
  form(editor, `Note on ${nameOf(labels, chosen[2])} at ${clock(chosen[0], 1)}`, [input], () => {
    const note = input.value.trim().toWellFormed();
    editor.commit("note", annotate(editor.labels, chosen, note), "Note saved.");
  });
}

/** @param {Editor} editor */
export function chooseStart(editor) {
  if (!editor.saving.isDraft) {
    return editor.say(
      "This coding has begun. To start over, put it in the bin on the Workspace page.",
    );
  }
  const runs = editor.desk.lanes.filter((lane) => lane.run_id);
  const options = [...runs, { run_id: null, labels: NOTHING }].map(({ name, run_id, labels }) => {
    const onclick = () => {
      editor.load({ ...editor.desk, run_id, labels });
      editor.queue.fetch();
      box.close();
    };
    const autofocus = run_id === editor.desk.run_id;
    return h("button", { onclick, autofocus }, run_id ? `Run ${name}` : "Nothing");
  });
  const box = dialog(editor, "dialog.ask", "Start my coding from", h(".stretches", {}, options));
}
