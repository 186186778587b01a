/** Putting the parts of the editor together, and giving them the video and the measurements. */

import { Strip } from "./eyes/strip.js";
import { COMMANDS } from "./keys/commands.js";
import { listen } from "./keys/keys.js";
import { readTheme } from "./page.js";
import { Stage } from "./player/stage.js";
import { Panel } from "./queue/panel.js";
import { Scatter } from "./scatter/scatter.js";
import { Timeline } from "./timeline/timeline.js";
import { h } from "./ui/dom.js";
import { Toolbar } from "./ui/toolbar.js";

/** @param {Editor} editor */
export function assemble(editor, playing, signal) {
  const { root, player, frames, view } = editor;
  readTheme(editor);
  const [stage, scatter, panel] = [new Stage(editor), new Scatter(editor), new Panel(editor)];
  const [toolbar, strip, timeline] = [new Toolbar(editor), new Strip(editor), new Timeline(editor)];
  const top = h(".top", {}, stage.picture, stage.face, scatter.element, panel.element);
  root.replaceChildren(
    top,
    toolbar.element,
    strip.element,
    timeline.element,
    toolbar.status,
    panel.banner,
  );
  const state = {
    draw: () => Object.assign(root.dataset, { frame: player.frame, shown: player.shown }),
  };
  editor.views = [stage, scatter, panel, toolbar, strip, timeline, state];
  player.seek(frames.at(editor.desk.place_ms));
  view.fit([editor.now, editor.now], 1, view.length);
  listen(editor, Object.values(COMMANDS), signal);
  root.addEventListener("mousedown", (event) => {
    if (event.target.closest("dialog, input, select")) return;
    event.preventDefault();
    root.focus();
  });
  root.focus({ preventScroll: true });

  playing.then(({ problem, offset_us, width, height }) => {
    if (signal.aborted) return;
    if (problem) return editor.loseVideo(problem);
    stage.setSize(width, height);
    player.load(`/ecs/videos/${editor.videoId}/play`, offset_us);
  });
  measure(editor).then(() => {
    scatter.element.hidden = !editor.measures.gaze;
    stage.face.hidden = !editor.measures.eyes;
    editor.refresh();
    if (!signal.aborted) editor.queue.fetch();
  });
}

/** @param {import("./editor.js").Editor} editor */
async function measure(editor) {
  try {
    editor.measures = await editor.api.getArrays("measurements");
  } catch (error) {
    editor.say(error.message);
  }
}
