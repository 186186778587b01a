/** Mounting the editor in Streamlit's component, and taking it down again. */

import { get, getArrays, routesOf } from "./api.js";
import { COMMANDS } from "./commands.js";
import { h } from "./dom.js";
import { Editor } from "./editor.js";
import { Frames } from "./frames.js";
import { listen, run } from "./keys.js";
import { Panel } from "./panel.js";
import { sendLeftovers } from "./saving.js";
import { Scatter } from "./scatter.js";
import { Stage } from "./stage.js";
import { Strip } from "./strip.js";
import { Timeline } from "./timeline.js";
import { Toolbar } from "./toolbar.js";

const RETRY_MS = 2000;
const mounted = new WeakMap();

/**
 * Streamlit calls this again whenever its data or theme changes. The editor is built anew only for
 * other data. Returns what Streamlit calls when the page is left.
 */
export function mount({ parentElement, data: { check, ...data } }) {
  const signature = JSON.stringify(data);
  let visit = mounted.get(parentElement);
  if (visit?.signature !== signature || visit.over.signal.aborted) {
    visit?.over.abort();
    visit = { signature, over: new AbortController() };
    mounted.set(parentElement, visit);
    visit.editor = open(parentElement, data, visit.over.signal);
    if (check) visit.editor.then((editor) => editor && run(editor, COMMANDS.check));
  }
  visit.editor.then((editor) => editor && readTheme(editor));
  const call = (visit.latestCall = Symbol());
  return () => visit.latestCall === call && visit.over.abort();
}

async function open(parent, { workspace, coder, video, person }, signal) {
  const address = { workspace, coder, person };
  const notice = h("p.notice", { role: "status" });
  const root = h(".editor", { tabIndex: -1 }, notice);
  const style = h("link", { rel: "stylesheet", href: new URL("editor.css", import.meta.url) });
  const styled = new Promise((done) => (style.onload = style.onerror = done));
  parent.append(style, root);
  signal.addEventListener("abort", () => [style, root].forEach((element) => element.remove()));
  while (!signal.aborted) {
    const playing = get(`/ecs/videos/${video}/playing`).catch((error) => ({
      problem: error.message,
    }));
    let loaded;
    try {
      loaded = await Promise.all([
        getArrays(`/ecs/videos/${video}/frames`),
        openDesk(address),
        styled,
      ]);
    } catch (error) {
      notice.textContent = error.message;
      await new Promise((done) => setTimeout(done, RETRY_MS));
      continue;
    }
    if (signal.aborted) break;
    const [{ edges_us }, { desk, stuck }] = loaded;
    const editor = new Editor(root, video, address, new Frames(edges_us), desk);
    assemble(editor, playing, signal);
    watchPage(editor, signal);
    if (stuck.length) editor.saving.resolve(stuck);
    editor.saving.sendOthers();
    return editor;
  }
}

/** Send what earlier visits left unsent, then read the coding. `stuck` is what was refused. */
async function openDesk(address) {
  const stuck = await sendLeftovers(address);
  return { desk: await routesOf(address).get("coding"), stuck };
}

/** @param {Editor} editor */
function assemble(editor, playing, signal) {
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
  editor.api
    .getArrays("measurements")
    .then((measures) => (editor.measures = measures))
    .catch((error) => editor.say(error.message))
    .then(() => {
      scatter.element.hidden = !editor.measures.gaze;
      stage.face.hidden = !editor.measures.eyes;
      editor.refresh();
      if (!signal.aborted) editor.queue.fetch();
    });
}

/** Fill the window, save before leaving, and look for changes on coming back. @param {Editor} editor */
function watchPage(editor, signal) {
  const { root, saving, player } = editor;
  const on = (type, handle) => addEventListener(type, handle, { signal });
  const fit = () =>
    root.style.setProperty("--top", `${Math.max(root.getBoundingClientRect().top, 0)}px`);
  const observer = new ResizeObserver(fit);
  observer.observe(root);
  const catchUp = () =>
    saving.catchUp().then(
      (loaded) => loaded && editor.say("Loaded changes that were made elsewhere."),
      () => {},
    );
  on("focus", catchUp);
  on("online", () => saving.outbox.flush());
  on("visibilitychange", () => document.hidden && player.pause());
  on("beforeunload", (event) => saving.outbox.state === "failed" && event.preventDefault());
  on("pagehide", () => {
    editor.release();
    saving.outbox.sendRest();
    saving.sendPlace();
  });
  signal.addEventListener("abort", () => {
    observer.disconnect();
    editor.release();
    player.close();
    saving.close();
    editor.queue.close();
    editor.views = [];
  });
}

/** @param {Editor} editor */
function readTheme(editor) {
  const style = getComputedStyle(editor.root);
  const read = (name) => style.getPropertyValue(name).trim();
  const theme = {
    text: read("--st-text-color"),
    background: read("--st-secondary-background-color"),
    primary: read("--st-primary-color"),
    playhead: read("--playhead"),
    font: style.fontFamily,
  };
  if (JSON.stringify(theme) !== JSON.stringify(editor.theme)) editor.theme = theme;
  editor.refresh();
}
