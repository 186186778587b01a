/** Next, confirm and cancel: they act on the proposal if there is one, or else on the queue. */

import { subtract, total } from "../labels/spans.js";
import { length } from "../ui/text.js";

/** @typedef {import("../editor.js").Editor} Editor */

/** Play the next or the previous stretch of the proposal, or else of the queue. */
export function playNext(editor, direction) {
  const { proposal, queue } = editor;
  if (!proposal) return direction > 0 ? queue.next() : queue.previous();
  const { changed } = proposal;
  const index = changed.findIndex(([start]) => start === editor.selection?.[0]);
  const span = changed.at(((index < 0 && direction < 0 ? 0 : index) + direction) % changed.length);
  if (span) queue.play(span);
}

/** Enter: take the proposal, or else accept the queue's stretch and play the next. */
export function confirm(editor) {
  const { proposal } = editor;
  if (!proposal) return editor.queue.acceptAndNext();
  [editor.proposal, editor.watched] = [null, subtract(editor.watched, proposal.changed)];
  editor.commit(proposal.action, proposal.labels, `Changed ${length(total(proposal.changed))}.`);
  editor.select(null);
  editor.queue.fetch();
}

/** @param {Editor} editor */
export function cancel(editor) {
  if (editor.proposal) editor.proposal = null;
  else editor.queue.current = null;
  editor.select(null);
}
