/** The commands that play, move the playhead and select. */

import { segmentAt } from "../labels/labels.js";
import { clamp } from "../labels/spans.js";
import { SPEEDS } from "../player/player.js";

/** @typedef {import("../editor.js").Editor} Editor */

/** @param {Editor} editor */
export function togglePlay(editor) {
  if (editor.player.playing) return editor.player.pause();
  if (editor.anchor === null) editor.select(null);
  editor.player.play();
}

/** @param {Editor} editor */
export function toggleLoop(editor) {
  editor.looping = !editor.looping;
  if (!editor.looping) return editor.player.pause();
  editor.select(editor.subject);
  editor.playSpan(editor.subject);
}

/** @param {Editor} editor */
export function changeSpeed({ player }, steps) {
  player.setSpeed(SPEEDS[clamp(SPEEDS.indexOf(player.speed) + steps, 0, SPEEDS.length - 1)]);
}

/** @param {Editor} editor */
export function step({ player }, frames) {
  player.pause();
  player.seek(player.frame + frames);
}

/** Go to the first frame after the next or the previous boundary. @param {Editor} editor */
export function toBoundary(editor, direction) {
  const { frames, player, labels } = editor;
  const behind = frames.middle(Math.max(player.frame - 1, 0));
  const time = direction > 0 ? editor.segment[1] : segmentAt(labels, behind, frames.duration)[0];
  if (editor.anchor === null) editor.select(null);
  player.seek(frames.from(time));
}

/** Select the next or the previous interval, passing over gaps. @param {Editor} editor */
export function toInterval(editor, direction) {
  const [{ intervals }, [start, end]] = [editor.labels, editor.segment];
  const found =
    direction > 0
      ? intervals.find((row) => row[0] >= end)
      : intervals.findLast((row) => row[1] <= start);
  if (!found) return editor.say("There is no further interval.");
  editor.select(found);
  editor.player.seek(editor.frames.from(found[0]));
}

/** From here the selection follows the playhead. @param {Editor} editor */
export function markIn(editor) {
  const { frame } = editor.player;
  editor.select(editor.frames.span(frame, frame));
  editor.anchor = frame;
}

/** @param {Editor} editor */
export function markOut(editor) {
  const { frames, player } = editor;
  editor.select(frames.span(editor.anchor ?? frames.from(editor.subject[0]), player.frame));
}

/** @param {Editor} editor */
export async function copyLink(editor) {
  const t = editor.frames.edge(editor.player.frame);
  const query = new URLSearchParams({ video: editor.videoId, person: editor.address.person, t });
  const link = `${location.origin}/review?${query}`;
  try {
    await navigator.clipboard.writeText(link);
    editor.say("A link to this moment is on the clipboard.");
  } catch {
    editor.say(link);
  }
}
