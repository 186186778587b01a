/** The row of buttons, and the status line under the timeline. */

import { labelKeys } from "../keys/keys.js";
import { isAside, nameOf } from "../labels/labels.js";
import { SPEEDS } from "../player/player.js";
import { ICONS, commandButton } from "./buttons.js";
import { h, icon, setText, swatch, watcher } from "./dom.js";
import { clock, length } from "./text.js";

export class Toolbar {
  #relabelled = watcher();

  /** @param {import("../editor.js").Editor} editor */
  constructor(editor) {
    this.editor = editor;
    const buttons = (this.buttons = {});
    const group = (...ids) =>
      h(
        ".group",
        {},
        ids.map((id) => (buttons[id] = commandButton(editor, id))),
      );
    const onchange = () => {
      editor.player.setSpeed(Number(this.speed.value));
      editor.root.focus();
    };
    const speeds = SPEEDS.map((speed) => h("option", { value: speed }, `${speed}×`));
    this.speed = h("select", { "aria-label": "Speed", title: "Speed (, and .)", onchange }, speeds);
    this.time = h("span.time");
    this.chips = h(".chips");
    this.element = h(
      ".toolbar",
      { role: "toolbar", "aria-label": "Editor" },
      group("previousBoundary", "back", "play", "forward", "nextBoundary", "loop"),
      this.speed,
      this.time,
      this.chips,
      group("start", "stop", "split", "merge", "remove", "note"),
      group("undo", "redo"),
      group("zoomOut", "zoomIn", "zoomAll", "link"),
      commandButton(editor, "help", "Keys"),
    );
    this.subject = h("span");
    this.message = h("span.message", { role: "status" });
    this.status = h(".status", {}, this.subject, this.message);
  }

  draw() {
    const { editor, buttons } = this;
    const { player, frames, coding, labels } = editor;
    setText(this.time, clock(frames.edge(player.frame)));
    setText(this.subject, describe(editor));
    setText(this.message, editor.message);
    if (!this.#relabelled(labels, player.playing, player.speed, editor.looping, coding.done.length))
      return;
    buttons.play.replaceChildren(icon(player.playing ? ICONS.pause : ICONS.play));
    buttons.loop.ariaPressed = editor.looping;
    [buttons.undo.disabled, buttons.redo.disabled] = [!coding.done.length, !coding.undone.length];
    this.speed.value = player.speed;
    const chips = [...labelKeys(labels)].map(([key, value]) => {
      const name = nameOf(labels, value);
      const aside = isAside(labels, value);
      const properties = {
        onclick: () => editor.label(value),
        title: `Label ${name}${aside ? ", which is not contact" : ""} (${key})`,
        "aria-label": `Label ${name}`,
      };
      return h(
        aside ? "button.aside" : "button",
        properties,
        swatch(editor.colour(value)),
        h("span", {}, name),
        h("kbd", {}, key),
      );
    });
    const names = chips.map((chip) => chip.title).join();
    if (names !== this.names)
      this.chips.replaceChildren(...chips, commandButton(editor, "targets", "Targets"));
    this.names = names;
  }
}

/** What the keys would act on. */
function describe(editor) {
  const [[start, end], { chosen, labels }] = [editor.subject, editor];
  const whole = chosen[0] === start && chosen[1] === end;
  const name = whole ? `${nameOf(labels, chosen[2])}, ` : "";
  const note = whole && chosen[3] ? ` · ✎ ${chosen[3]}` : "";
  const what = editor.selection ? "Selected" : "At the playhead";
  return `${what}: ${name}${clock(start)} to ${clock(end)} (${length(end - start)})${note}`;
}
