/** The dialog in which targets are added, renamed, and ticked as contact. */

import { nextTargetId, putTarget } from "../labels/gestures.js";
import { form, h, swatch } from "./dom.js";
import { counted } from "./text.js";

/** @typedef {import("../editor.js").Editor} Editor */

const RESERVED = ["contact", "away", "uncertain", "not visible", "not_visible"];

/** @param {Editor} editor */
export function editTargets(editor) {
  const fresh = [nextTargetId(editor.labels), "", true, [], null];
  const rows = [...editor.labels.targets, fresh].map((target) => rowOf(editor, target));
  const reticked = () => rows.filter((row) => row.target[1] && row.read()[2] !== row.target[2]);
  const everywhere = h("input", { type: "checkbox" });
  const offer = h(
    "label",
    { hidden: true },
    everywhere,
    `Tick the same in all of ${editor.desk.coder}'s codings`,
  );
  const box = form(editor, "Targets", [...rows.map(({ element }) => element), offer], () => {
    const named = rows.map(({ read }) => read()).filter((target) => target[1]);
    editor.commit("edit targets", named.reduce(putTarget, editor.labels), "Targets saved.");
    if (!everywhere.checked) return;
    const contact = Object.fromEntries(reticked().map((row) => [row.target[1], row.read()[2]]));
    flagEverywhere(editor, contact).catch((error) => editor.say(error.message));
  });
  box.addEventListener("input", () => {
    offer.hidden = !reticked().length;
    refuseClashes(rows.map(({ name }) => name));
  });
}

/**
 * @param {Editor} editor
 * @param {import("../labels/labels.js").Target} target One with no name is new.
 */
function rowOf(editor, target) {
  const [id, oldName, isContact, ...place] = target;
  const name = h("input", {
    value: oldName,
    maxLength: 100,
    required: Boolean(oldName),
    autofocus: !oldName,
    placeholder: oldName ? "" : "New target, such as partner",
    "aria-label": oldName ? `Name of ${oldName}` : "New target",
  });
  const contact = h("input", { type: "checkbox", checked: isContact });
  const tick = h("label", {}, contact, "counts as contact");
  const read = () => [id, name.value.trim().toWellFormed(), contact.checked, ...place];
  return { target, name, read, element: h(".target", {}, swatch(editor.colour(id)), name, tick) };
}

function refuseClashes(inputs) {
  const taken = new Set(RESERVED);
  for (const input of inputs) {
    const name = input.value.trim().toLowerCase();
    input.setCustomValidity(name && taken.has(name) ? "Another label has this name." : "");
    taken.add(name);
  }
}

/** @param {Editor} editor @param {Record<string, boolean>} contact By the target's name. */
async function flagEverywhere(editor, contact) {
  await editor.saving.finish();
  const { changed } = await editor.api.post("flags", { contact });
  editor.say(`Targets saved, here and in ${counted(changed, "other coding")}.`);
}
