/** From key presses to commands. */

import { AWAY, NOT_VISIBLE, UNCERTAIN, choices } from "../labels/labels.js";

const NAMES = {
  " ": "Space",
  Escape: "Esc",
  ArrowLeft: "←",
  ArrowRight: "→",
  ArrowUp: "↑",
  ArrowDown: "↓",
};
/** Streamlit's dialogs are not among these: one takes the focus when the app is out of reach. */
const TYPING = "input, textarea, select, [contenteditable], [role=listbox], [role=menu], dialog";

/**
 * A key as the commands spell it, such as `Ctrl+Shift+Z`. Cmd counts as Ctrl. Digits, and letters
 * that the layout or Alt turns into other signs, go by their place on the keyboard.
 * @param {KeyboardEvent} event
 */
export function spell({ key = "", code, ctrlKey, metaKey, altKey, shiftKey }) {
  const byPlace = /^(Key|Digit)/.test(code) && !/^[a-z?,.+=-]$/i.test(key);
  const base = NAMES[key] ?? (byPlace ? code.at(-1) : key.length > 1 ? key : key.toUpperCase());
  const shifted = shiftKey && !/^[0-9?,.+=-]$/.test(base);
  return [(ctrlKey || metaKey) && "Ctrl", altKey && "Alt", shifted && "Shift", base]
    .filter(Boolean)
    .join("+");
}

/** The label keys and their values. @returns {Map<string, string>} */
export function labelKeys(labels) {
  const numbered = choices(labels)
    .slice(0, 9)
    .map((value, i) => [String(i + 1), value]);
  return new Map([...numbered, ["0", AWAY], ["U", UNCERTAIN], ["X", NOT_VISIBLE]]);
}

/** Run a command, and show its failure if it has one. */
export async function run(editor, command) {
  try {
    if (command.sighted && editor.desk.blind) editor.say("That is hidden while you code blind.");
    else await command.run(editor);
  } catch (error) {
    editor.say(error.message);
  }
  editor.refresh();
}

/**
 * Take the editor's keys before Streamlit, which has shortcuts of its own.
 * @param {import("../editor.js").Editor} editor
 * @param {import("./commands.js").Command[]} commands
 * @param {AbortSignal} signal
 */
export function listen(editor, commands, signal) {
  const byKey = new Map(commands.flatMap((command) => command.keys.map((key) => [key, command])));
  let heldCode = null;

  function down(event) {
    const [path, key] = [event.composedPath(), spell(event)];
    const within = (selector) => path.some((node) => node.matches?.(selector));
    const activates =
      ["Space", "Enter"].includes(key) && within("button:focus-visible, a:focus-visible");
    if (activates || within(TYPING) || editor.root.querySelector("dialog[open]")) return;
    const [value, command] = [labelKeys(editor.labels).get(key), byKey.get(key)];
    if (value === undefined && !command) return;
    event.preventDefault();
    event.stopPropagation();
    if (event.repeat && !command?.repeats) return;
    // A quick typist's next key goes down before the tapped one is up.
    if (editor.hold?.subject) editor.release(event.timeStamp);
    if (command) return run(editor, command);
    heldCode = event.code;
    editor.press(value, event.timeStamp);
    editor.refresh();
  }

  addEventListener("keydown", down, { capture: true, signal });
  const up = ({ code, timeStamp }) => code === heldCode && editor.release(timeStamp);
  addEventListener("keyup", up, { capture: true, signal });
  addEventListener("blur", () => editor.release(), { signal });
  for (const type of ["keydown", "keyup", "keypress"]) {
    editor.root.addEventListener(type, (event) => event.altKey || event.stopPropagation());
  }
}
