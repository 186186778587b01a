/** The list of keys. */

import { nameOf } from "../labels/labels.js";
import { dialog, h } from "../ui/dom.js";
import { labelKeys, run } from "./keys.js";

/** @typedef {import("../editor.js").Editor} Editor */

const INTRO =
  "Keys act on the selection, or else on the interval or gap at the playhead. During playback, " +
  "hold a label key for as long as the label is true; a tap labels all of a selection that is " +
  "playing. On the timeline, scroll to zoom and Shift+scroll to pan.";

/** Each row is also the button for its command. @param {Editor} editor */
export function showHelp(editor, groups) {
  const row = (command) => {
    const onclick = () => {
      box.close();
      run(editor, command);
    };
    const keys = command.keys.slice(0, 2).map((key) => h("kbd", {}, key));
    return h("button", { onclick }, h("span", {}, command.name), keys);
  };
  const labels = [...labelKeys(editor.labels)].map(([key, value]) => ({
    name: `Label ${nameOf(editor.labels, value)}`,
    keys: [key],
    run: () => editor.label(value),
  }));
  const sections = Object.entries({ Label: labels, ...groups }).map(([title, commands]) => {
    const open = Object.values(commands).filter(({ sighted }) => !(sighted && editor.desk.blind));
    return h("section", {}, h("h3", {}, title), open.map(row));
  });
  const box = dialog(
    editor,
    "dialog.help",
    "Keys",
    h("p.muted", {}, INTRO),
    h(".columns", {}, sections),
  );
  box.addEventListener("keydown", ({ key }) => key === "?" && box.close());
}
