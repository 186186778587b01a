/** The button of a command. */

import { COMMANDS } from "../keys/commands.js";
import { run } from "../keys/keys.js";
import { h, icon } from "./dom.js";

export const ICONS = {
  previousBoundary: "M3 3v10M13 8H6M9 5 6 8l3 3",
  back: "M10 3.5 5.5 8l4.5 4.5",
  play: "M4.5 2.5v11L13 8z",
  pause: "M5 3v10M11 3v10",
  forward: "M6 3.5 10.5 8 6 12.5",
  nextBoundary: "M13 3v10M3 8h7M7 5l3 3-3 3",
  loop: "M2.5 8V7a3 3 0 0 1 3-3H13l-2-2M13.5 8v1a3 3 0 0 1-3 3H3l2 2",
  start: "M7 2.5H4v11h3M8 8h5",
  stop: "M9 2.5h3v11H9M3 8h5",
  split: "M8 1.5v13M5.5 5H2v6h3.5M10.5 5H14v6h-3.5",
  merge: "M1.5 8H6M4 5.5 6.5 8 4 10.5M14.5 8H10M12 5.5 9.5 8l2.5 2.5",
  remove: "M2.5 4.5h11M6 4.5v-2h4v2M4 4.5l.7 9h6.6l.7-9",
  note: "M2.5 13.5l.7-3L11 2.7 13.3 5l-7.8 7.8z",
  undo: "M5.5 3 2.5 6l3 3M2.5 6H10a3.5 3.5 0 0 1 0 7H7",
  redo: "M10.5 3l3 3-3 3M13.5 6H6a3.5 3.5 0 0 0 0 7h3",
  zoomOut: "M2 7a5 5 0 1 0 10 0A5 5 0 1 0 2 7M10.7 10.7 14 14M5 7h4",
  zoomIn: "M2 7a5 5 0 1 0 10 0A5 5 0 1 0 2 7M10.7 10.7 14 14M5 7h4M7 5v4",
  zoomAll: "M2 3v10M14 3v10M4.5 8h7M6.5 6l-2 2 2 2M9.5 6l2 2-2 2",
  link: "M6.5 9.5l3-3M7 4.5l1.2-1.2a3.1 3.1 0 0 1 4.5 4.5L11.5 9M9 11.5l-1.2 1.2a3.1 3.1 0 0 1-4.5-4.5L4.5 7",
};

/** The button for a command: its icon, or else `text` and its key. */
export function commandButton(editor, id, text, selector = "button") {
  const command = COMMANDS[id];
  const [key] = command.keys;
  const properties = { title: `${command.name} (${key})`, onclick: () => run(editor, command) };
  if (text)
    return h(selector, properties, h("span", {}, text), h("kbd", { "aria-hidden": true }, key));
  return h("button.icon", { ...properties, "aria-label": command.name }, icon(ICONS[id]));
}
