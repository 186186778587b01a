/** Every action with its keys. The keyboard, the buttons and the help are all made from this. */

import { openSheet } from "../eyes/sheet.js";
import { AWAY } from "../labels/labels.js";
import { learn } from "../queue/learn.js";
import * as steps from "../queue/steps.js";
import { checkScatter } from "../scatter/check.js";
import { chooseStart, editNote } from "../ui/dialogs.js";
import { editTargets } from "../ui/targets.js";
import * as edits from "./edits.js";
import { showHelp } from "./help.js";
import * as moves from "./moves.js";

/**
 * @typedef {{name: string, keys: string[], run: (editor: import("../editor.js").Editor) => unknown,
 *   repeats?: boolean, sighted?: boolean}} Command
 * `repeats` goes on while its key is held. `sighted` is not there for blind coders.
 */

const repeats = { repeats: true };
const sighted = { sighted: true };

/** @returns {Command} */
const does = (name, keys, run, traits) => ({ name, keys: keys.split(" "), run, ...traits });
const bySeconds = (seconds) => (e) => e.player.seek(e.frames.at(e.now + seconds * 1000));
const byPages = (pages) => (e) => e.view.set(e.view.from + e.view.length * pages);
const zoomBy = (factor) => (e) => e.view.zoom(factor, e.now);

/** @type {Record<string, Record<string, Command>>} */
const GROUPS = {
  Play: {
    play: does("Play or pause", "Space Ctrl+Space", moves.togglePlay),
    playSelection: does("Play the selection", "Shift+Space", (e) => e.playSpan(e.subject)),
    loop: does("Loop the selection", "L", moves.toggleLoop),
    slower: does("Slower", ",", (e) => moves.changeSpeed(e, -1)),
    faster: does("Faster", ".", (e) => moves.changeSpeed(e, 1)),
    mute: does("Sound on or off", "V", ({ player }) => (player.video.muted = !player.video.muted)),
  },
  Move: {
    back: does("Previous frame", "← Ctrl+←", (e) => moves.step(e, -1), repeats),
    forward: does("Next frame", "→ Ctrl+→", (e) => moves.step(e, 1), repeats),
    secondBack: does("One second back", "Shift+←", bySeconds(-1), repeats),
    secondForward: does("One second on", "Shift+→", bySeconds(1), repeats),
    previousBoundary: does("Previous boundary", "↑", (e) => moves.toBoundary(e, -1), repeats),
    nextBoundary: does("Next boundary", "↓", (e) => moves.toBoundary(e, 1), repeats),
    previousInterval: does(
      "Select previous interval",
      "Alt+←",
      (e) => moves.toInterval(e, -1),
      repeats,
    ),
    nextInterval: does("Select next interval", "Alt+→", (e) => moves.toInterval(e, 1), repeats),
    home: does("Start of the video", "Home Ctrl+B", (e) => e.player.seek(0)),
    end: does("End of the video", "End Ctrl+E", (e) => e.player.seek(e.frames.count)),
  },
  Select: {
    markIn: does("Select from here", "I", moves.markIn),
    markOut: does("Select up to here", "O", moves.markOut),
    selectAll: does("Select the whole video", "Ctrl+A", (e) => e.select([0, e.frames.duration])),
    cancel: does("Clear the selection", "Esc Alt+Shift+C", steps.cancel),
  },
  Edit: {
    start: does("Start the interval here", "S", (e) => edits.setEdge(e, 0)),
    stop: does("End the interval here", "E", (e) => edits.setEdge(e, 1)),
    boundary: does("Bring the nearest boundary here", "B", (e) =>
      edits.placeBoundary(e, e.player.frame),
    ),
    startEarlier: does("Nudge start earlier", "J", (e) => edits.nudge(e, 0, -1), repeats),
    startLater: does("Nudge start later", "K", (e) => edits.nudge(e, 0, 1), repeats),
    endEarlier: does("Nudge end earlier", "Shift+J", (e) => edits.nudge(e, 1, -1), repeats),
    endLater: does("Nudge end later", "Shift+K", (e) => edits.nudge(e, 1, 1), repeats),
    split: does("Split here", "C", edits.split),
    merge: does("Merge with the next", "M", edits.merge),
    remove: does("Delete", "Delete Backspace Alt+D", (e) => e.label(AWAY)),
    note: does("Write a note", "W Alt+M", editNote),
    targets: does("Add or rename targets", "T", editTargets),
    undo: does("Undo", "Ctrl+Z", (e) => edits.retrace(e, "undo"), repeats),
    redo: does("Redo", "Ctrl+Y Ctrl+Shift+Z", (e) => edits.retrace(e, "redo"), repeats),
    save: does("Retry saving now", "Ctrl+S", (e) => e.saving.outbox.flush()),
  },
  Review: {
    confirm: does("Accept, and play the next", "Enter", steps.confirm),
    next: does("Play the next in the queue", "N", (e) => steps.playNext(e, 1)),
    previous: does("Play the one before", "Shift+N", (e) => steps.playNext(e, -1)),
    accept: does("Accept the selection", "A", (e) => edits.accept(e, [e.subject])),
    acceptWatched: does("Accept all that I played", "Shift+A", (e) => edits.accept(e, e.watched)),
    reopen: does("Mark as not reviewed", "Shift+U", edits.reopen),
    sheet: does("Sheet of eyes", "G", openSheet),
    learn: does("Learn from my corrections", "R", learn, sighted),
    check: does("Scatter check", "Q", checkScatter, sighted),
    origin: does("Choose what to start from", "D", chooseStart, sighted),
  },
  View: {
    zoomIn: does("Zoom in", "+ =", zoomBy(1 / 1.6), repeats),
    zoomOut: does("Zoom out", "-", zoomBy(1.6), repeats),
    zoomSelection: does("Zoom to the selection", "Z", (e) => e.view.fit(e.subject)),
    zoomAll: does("Show the whole video", "F", (e) => e.view.set(0, Infinity)),
    pageBack: does("Pan left", "PageUp", byPages(-0.8), repeats),
    pageForward: does("Pan right", "PageDown", byPages(0.8), repeats),
    link: does("Copy a link to this moment", "P", moves.copyLink),
    help: does("Keys", "?", (e) => showHelp(e, GROUPS)),
  },
};

/** @type {Record<string, Command>} */
export const COMMANDS = Object.assign({}, ...Object.values(GROUPS));
