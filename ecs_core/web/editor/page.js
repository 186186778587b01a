/** What the editor takes from the page around it: its size, its theme, and its events. */

/**
 * Fill the window, save before leaving, and look for changes on coming back.
 * @param {Editor} editor
 */
export function watchPage(editor, signal) {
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
export function readTheme(editor) {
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
