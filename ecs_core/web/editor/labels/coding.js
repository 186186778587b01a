/** The labels being edited, with undo and redo worked out from the history of edits. */

import { apply, diff, inverse } from "./patches.js";

/** @typedef {{action: string, patch: import("./patches.js").Patch}} Edit */

export class Coding {
  /** @type {Edit[]} */ done = [];
  /** @type {Edit[]} */ undone = [];

  /**
   * @param {import("./labels.js").Labels} labels
   * @param {Edit[]} history The latest edits that led to them, oldest first.
   * @param {(edit: Edit) => void} onEdit
   */
  constructor(labels, history, onEdit) {
    this.labels = labels;
    this.onEdit = onEdit;
    for (const edit of history) this.#record(edit);
  }

  /** Make `labels` current in one undoable step. @returns {boolean} Whether anything changed. */
  commit(action, labels) {
    const patch = diff(this.labels, labels);
    if (patch) this.#make({ action, patch });
    return Boolean(patch);
  }

  /** @returns {Edit | undefined} The edit that was undone. */
  undo() {
    const edit = this.done.at(-1);
    if (edit) this.#make({ action: "undo", patch: inverse(edit.patch) });
    return edit;
  }

  /** @returns {Edit | undefined} The edit that was made again. */
  redo() {
    const edit = this.undone.at(-1);
    if (edit) this.#make({ action: "redo", patch: edit.patch });
    return edit;
  }

  #make(edit) {
    this.labels = apply(this.labels, edit.patch);
    this.#record(edit);
    this.onEdit(edit);
  }

  /** An undo or redo may refer to an edit from before the history that we were given. */
  #record({ action, patch }) {
    if (action === "undo") {
      this.undone.push(this.done.pop() ?? { action: "edit", patch: inverse(patch) });
    } else if (action === "redo") {
      this.done.push(this.undone.pop() ?? { action: "edit", patch });
    } else {
      this.done.push({ action, patch });
      this.undone = [];
    }
  }
}
