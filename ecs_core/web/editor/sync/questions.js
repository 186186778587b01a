/** Asking the coder about edits that the server will not take. */

import { nameOf, segmentAt } from "../labels/labels.js";
import { whereabouts } from "../labels/patches.js";
import { replay } from "../labels/replay.js";
import { dialog, h } from "../ui/dom.js";
import { clock, counted } from "../ui/text.js";

/** @typedef {import("../editor.js").Editor} Editor */
/** @typedef {import("./outbox.js").Outbox} Outbox */

const HOW_APPLIED =
  "Applying keeps the other changes, except where both changed the same stretch. Undo takes it back.";
const HOW_KEPT =
  "If their video is in the bin, bring it back and they are saved. If the person was merged, " +
  "make them again from this list.";

const editsOf = (stuck) => stuck.flatMap((outbox) => outbox.parcel.edits);

const notSaved = (stuck) =>
  `${counted(editsOf(stuck).length, "edit of yours is", "edits of yours are")} not saved yet.`;

/** It stays until the coder has chosen. @param {Editor} editor @param {Outbox[]} stuck */
export async function askWhichToKeep(editor, stuck) {
  const failed = stuck.find((outbox) => outbox.state === "failed");
  const problem = h("p.problem", { role: "alert" });
  let settled = false;
  const settle = async (keep) => {
    try {
      const desk = await editor.api.get("coding");
      if (settled) return;
      editor.load(desk);
      if (keep) applyOnTop(editor, stuck);
      for (const outbox of stuck) outbox.discard();
      settled = true;
      box.close();
    } catch (error) {
      problem.textContent = error.message;
    }
  };
  const box = dialog(
    editor,
    "dialog.ask",
    failed ? "Edits from your last visit" : "This coding was changed elsewhere",
    h(
      "p",
      {},
      failed
        ? `${notSaved(stuck)} ${failed.error.message}`
        : `Another tab or tool saved first, so ${notSaved(stuck)}`,
    ),
    h("p.muted", {}, HOW_APPLIED),
    problem,
    h(
      "footer",
      {},
      h("button", { onclick: () => settle(false) }, "Discard mine"),
      h("button.primary", { onclick: () => settle(true), autofocus: true }, "Apply mine on top"),
    ),
  );
  box.querySelector(".close").remove();
  await closing(box);
  if (!settled) await askWhichToKeep(editor, stuck);
}

/** Edits to a person who is gone. @param {Editor} editor @param {Outbox[]} stuck */
export function showRefused(editor, stuck) {
  const discard = () => {
    for (const outbox of stuck) outbox.discard();
    box.close();
  };
  const box = dialog(
    editor,
    "dialog.ask",
    "Edits from an earlier visit cannot be saved",
    h("p", {}, stuck[0].error.message),
    h(
      "ol.lost",
      {},
      editsOf(stuck).map((edit) => h("li", {}, describe(edit))),
    ),
    h("p.muted", {}, HOW_KEPT),
    h(
      "footer",
      {},
      h("button", { onclick: discard }, "Discard them"),
      h("button.primary", { onclick: () => box.close(), autofocus: true }, "Keep them"),
    ),
  );
  return closing(box);
}

/** @param {Editor} editor @param {Outbox[]} stuck */
function applyOnTop(editor, stuck) {
  const { coding_id, run_id } = editor.desk;
  const mine = stuck.reduce((labels, { parcel }) => {
    const sameIds = parcel.coding_id ? parcel.coding_id === coding_id : parcel.run_id === run_id;
    return replay(labels, parcel.edits, sameIds);
  }, editor.labels);
  editor.commit("apply unsaved edits", mine, "Your edits were applied on top.");
}

/** @param {import("./outbox.js").Keyed} edit */
function describe({ action, patch, seen }) {
  const span = whereabouts(patch);
  if (!span) return action;
  const [, , value] = segmentAt(seen, span[0], Infinity);
  return `${action}: ${nameOf(seen, value)}, ${clock(span[0])} to ${clock(span[1])}`;
}

const closing = (box) => new Promise((closed) => box.addEventListener("close", closed));
