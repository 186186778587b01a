/** Mounting the editor in Streamlit's component, and taking it down again. */

import { Editor } from "./editor.js";
import { COMMANDS } from "./keys/commands.js";
import { run } from "./keys/keys.js";
import { Frames } from "./labels/frames.js";
import { assemble } from "./layout.js";
import { readTheme, watchPage } from "./page.js";
import { get, getArrays, routesOf } from "./sync/api.js";
import { sendLeftovers, sendOthers } from "./sync/leftovers.js";
import { h } from "./ui/dom.js";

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
    sendOthers(editor);
    return editor;
  }
}

/** Send what earlier visits left unsent, then read the coding. `stuck` is what was refused. */
async function openDesk(address) {
  const stuck = await sendLeftovers(address);
  return { desk: await routesOf(address).get("coding"), stuck };
}
