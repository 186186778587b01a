/** What the panel offers next: a proposal, the stretch that is playing, or the queue. */

import { CONTACT, choices, nameOf } from "../labels/labels.js";
import { covers } from "../labels/spans.js";
import { commandButton } from "../ui/buttons.js";
import { h } from "../ui/dom.js";
import { clock, length } from "../ui/text.js";
import { UNCODED } from "./queue.js";

/** @typedef {import("../editor.js").Editor} Editor */

const CONSENSUS = "consensus";

/** @param {Editor} editor @param {import("./queue.js").Doubt[]} upcoming */
export function cardOf(editor, upcoming) {
  const { proposal, labels, desk } = editor;
  const { current } = editor.queue;
  const button = (id, text) => commandButton(editor, id, text);
  const row = (id, text, ...others) =>
    h(".row", {}, commandButton(editor, id, text, "button.primary"), others);
  if (proposal) {
    return [
      h("h3", {}, proposal.title),
      h("p", {}, proposal.text),
      proposal.extra,
      row("confirm", "Apply", button("cancel", "Cancel")),
      commandButton(editor, "next", "Play the next change", "button.quiet"),
    ];
  }
  const list = h(
    ".queue",
    {},
    upcoming.map((doubt) => entry(editor, doubt)),
  );
  if (current?.[3] === UNCODED)
    return [howToCode(editor), row("confirm", "Accept what has played"), list];
  if (current) {
    const reason = covers(labels.reviewed, current) ? "Reviewed" : current[3];
    const lasts = h("b", {}, length(current[1] - current[0]));
    const heading = h("p.current", { title: reason }, lasts, ` ${reason}`);
    return [heading, row("confirm", "Accept, next", button("next", "Skip")), list];
  }
  if (!upcoming.length)
    return [origin(editor), h("p", {}, "All is reviewed. Alt+↓ opens the next unfinished person.")];
  const uncoded = upcoming[0][3] === UNCODED;
  const first = uncoded || desk.blind ? "Play the next unreviewed" : "Play the most doubtful";
  return [origin(editor), uncoded && howToCode(editor), row("next", first), list];
}

/** @param {Editor} editor */
function entry({ queue }, doubt) {
  const [start, , , reason] = doubt;
  const properties = { title: reason, onclick: () => queue.open(doubt) };
  return h("button.doubt", properties, h("time", {}, clock(start, 1)), h("span", {}, reason));
}

/** @param {Editor} editor */
function howToCode({ desk, labels }) {
  const [first] = choices(labels);
  const camera = desk.camera_counts ? "or the camera if it stands for one" : "not the camera";
  const whom = first === CONTACT ? `a partner's face, ${camera}` : nameOf(labels, first);
  const rest = ` for as long as ${desk.person} looks at ${whom}. No key means looking away.`;
  return h("p", {}, "As it plays, hold ", h("kbd", {}, "1"), rest);
}

/** Whose labels these are, or where they come from. @param {Editor} editor */
function origin(editor) {
  const { coder, author, blind, recorded_blind, lanes, run_id } = editor.desk;
  const run = lanes.find((lane) => run_id && lane.run_id === run_id);
  const source = editor.desk.origin ?? (run ? `run ${run.name}` : "nothing");
  const line = (selector, text) => h(selector, { title: `Started from ${source}` }, text);
  if (coder !== author && !editor.saving.isDraft) {
    const whose = coder === CONSENSUS ? "the consensus" : `${coder}'s coding`;
    return line("p.muted", `You are correcting ${whose}. Its history names you, ${author}.`);
  }
  if (lanes.some((lane) => lane.name === CONSENSUS && !lane.run_id)) {
    return line("p.problem", "Edits here change the agreement, but not this person's consensus.");
  }
  if (recorded_blind) return line("p.muted.origin", "Blind coding, started from nothing.");
  if (blind) {
    const text = `Runs are hidden, but this coding is not blind: it began in sight of them (${source}).`;
    return line("p.muted", text);
  }
  if (!editor.saving.isDraft) return line("p.muted.origin", `Started from ${source}.`);
  return commandButton(editor, "origin", `Starts from ${source}`, "button.quiet");
}
