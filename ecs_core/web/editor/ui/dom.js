/** Building elements. Children that are strings stay text. */

/** `h("button.primary", {onclick}, "Save")`. Names with a dash, and `role`, are attributes. */
export function h(selector, properties = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag || "div");
  element.classList.add(...classes);
  for (const [name, value] of Object.entries(properties)) {
    if (name.includes("-")) element.setAttribute(name, value);
    else element[name] = value;
  }
  element.append(...children.flat().filter(Boolean));
  return element;
}

export function icon(path) {
  const svg = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  svg.setAttribute("viewBox", "0 0 16 16");
  svg.setAttribute("aria-hidden", "true");
  svg.appendChild(document.createElementNS(svg.namespaceURI, "path")).setAttribute("d", path);
  return svg;
}

export const swatch = (colour) => h("i.swatch", { style: `background: ${colour}` });

export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** A test that passes whenever its arguments differ from those of the call before. */
export function watcher() {
  let last = null;
  return (...values) => {
    const same = last?.every((value, i) => Object.is(value, values[i]));
    last = values;
    return !same;
  };
}

/** Show a modal dialog; it is removed when it closes. */
export function dialog(editor, selector, title, ...children) {
  const close = h("button.close", { "aria-label": "Close", onclick: () => box.close() }, "×");
  const box = h(selector, { "aria-label": title, tabIndex: -1 }, ...children);
  box.prepend(h("header", {}, h("h2", {}, title), close));
  box.addEventListener("close", () => {
    box.remove();
    if (!editor.root.querySelector("dialog[open]")) editor.root.focus();
  });
  editor.player.pause();
  editor.root.append(box);
  box.showModal();
  (box.querySelector("[autofocus]") ?? box).focus();
  return box;
}

/** A small dialog whose one button saves. */
export function form(editor, title, fields, save) {
  const footer = h("footer", {}, h("button.primary", {}, "Save"));
  const body = h("form", { method: "dialog", onsubmit: save }, fields, footer);
  return dialog(editor, "dialog.ask", title, body);
}
