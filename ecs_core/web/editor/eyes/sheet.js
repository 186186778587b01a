/** One picture of the eyes for each interval and gap, grouped by label, the most doubtful first. */

import { labelKeys, spell } from "../keys/keys.js";
import { accept, label } from "../labels/gestures.js";
import { nameOf, segments } from "../labels/labels.js";
import { covers } from "../labels/spans.js";
import { dialog, h, swatch } from "../ui/dom.js";
import { moment } from "../ui/text.js";
import { EYES_ONLY, fetchTiles } from "./tiles.js";

const FIRST_TILES = 24;
const TILES_A_REQUEST = 16;

/** @param {import("../editor.js").Editor} editor */
export function openSheet(editor) {
  if (editor.measures.eyes) new Sheet(editor);
  else editor.say("There are no pictures of the eyes. Analyse the video first.");
}

/** The frame that stands for a segment, and how much it deserves a look. */
function describe({ frames, measures, labels }, segment) {
  const [first, end] = [frames.from(segment[0]), frames.from(segment[1])];
  const { confidence, blink } = measures;
  let [frame, doubt] = [(first + end) >> 1, 0];
  while (blink.subarray(Math.max(frame - 3, 0), frame + 4).includes(1) && frame + 3 < end) frame++;
  for (let i = first; i < end; i++)
    doubt += confidence ? 1 - confidence[i] / 255 : 1 / (end - first);
  const reviewed = covers(labels.reviewed, segment);
  return { segment, frame, reviewed, rank: doubt / Math.max(end - first, 1) - Number(reviewed) };
}

class Sheet {
  /** @type {Map<HTMLElement, import("../labels/labels.js").Interval>} */ #segments = new Map();
  /** @type {Map<string, number>} How many tiles each label shows. */ #limits = new Map();
  /** @type {Map<number, import("./tiles.js").Tile>} */ #pictures = new Map();

  /** @param {import("../editor.js").Editor} editor */
  constructor(editor) {
    this.editor = editor;
    this.body = h(".groups");
    const button = (text, key, onclick, colour) =>
      h("button", { onclick }, colour && swatch(colour), text, h("kbd", {}, key));
    const buttons = [...labelKeys(editor.labels)].map(([key, value]) =>
      button(nameOf(editor.labels, value), key, () => this.#change(value), editor.colour(value)),
    );
    this.box = dialog(
      editor,
      "dialog.sheet",
      "Sheet of eyes",
      h(
        "p.muted",
        {},
        "The most doubtful come first. Pick the odd ones out by click, or by arrows and Space, then give them a label. Ctrl+A picks a group; Enter plays one.",
      ),
      this.body,
      h(
        "footer",
        {},
        buttons,
        button("Accept", "A", () => this.#change(null)),
      ),
    );
    this.box.addEventListener("keydown", (event) => this.#key(event));
    this.#fill(0);
  }

  get #tiles() {
    return [...this.#segments.keys()];
  }

  get #focused() {
    return this.#tiles.findIndex((tile) => tile.matches(":focus"));
  }

  #fill(focus) {
    const { editor } = this;
    const all = segments(editor.labels, editor.frames.duration).map((row) => describe(editor, row));
    const groups = Map.groupBy(
      all.sort((a, b) => b.rank - a.rank),
      ({ segment }) => segment[2],
    );
    const order = new Set([...labelKeys(editor.labels).values(), ...groups.keys()]);
    const canvases = [];
    this.#segments.clear();
    const sections = [...order]
      .filter((value) => groups.has(value))
      .map((value) => this.#section(value, groups.get(value), canvases));
    this.body.replaceChildren(...sections);
    (this.#tiles[Math.min(focus, this.#segments.size - 1)] ?? this.box).focus();
    this.#paint(canvases).catch((error) => editor.say(error.message));
  }

  #section(value, items, canvases) {
    const { editor } = this;
    const limit = this.#limits.get(value) ?? FIRST_TILES;
    const more = () => {
      this.#limits.set(value, limit + 2 * FIRST_TILES);
      this.#fill(-1);
    };
    const title = `${nameOf(editor.labels, value)} (${items.length})`;
    const tiles = items.slice(0, limit).map((item) => this.#tile(item, canvases));
    return h(
      "section",
      {},
      h("h3", {}, swatch(editor.colour(value)), title),
      h(".tiles", {}, tiles),
      items.length > limit && h("button", { onclick: more }, "Show more"),
    );
  }

  #tile({ segment, frame, reviewed }, canvases) {
    const canvas = h("canvas", { width: 144, height: 56 });
    const caption = `${moment(segment)}${reviewed ? " ✓" : ""}`;
    const tile = h("button.tile", { "aria-pressed": false }, canvas, caption);
    tile.onclick = () => (tile.ariaPressed = tile.ariaPressed !== "true");
    tile.ondblclick = () => this.#play(segment);
    this.#segments.set(tile, segment);
    canvases.push([frame, canvas]);
    return tile;
  }

  async #paint(canvases) {
    while (canvases.length && this.box.open) {
      const batch = canvases.splice(0, TILES_A_REQUEST);
      const wanted = batch.map(([frame]) => frame).filter((frame) => !this.#pictures.has(frame));
      const tiles = wanted.length ? await fetchTiles(this.editor.api, wanted) : [];
      tiles.forEach((tile, i) => this.#pictures.set(wanted[i], tile));
      for (const [frame, canvas] of batch) {
        const whole = [0, 0, canvas.width, canvas.height];
        this.#pictures.get(frame)(canvas.getContext("2d"), EYES_ONLY, whole);
      }
    }
  }

  /** Label the picked tiles, or else the focused one; `null` accepts them as they are. */
  #change(value) {
    const { editor } = this;
    const picked = this.#tiles.filter((tile) => tile.ariaPressed === "true");
    const tiles = picked.length ? picked : this.#tiles.filter((tile) => tile.matches(":focus"));
    const spans = tiles.map((tile) => this.#segments.get(tile).slice(0, 2));
    if (value === null) editor.commit("accept", accept(editor.labels, spans), "Accepted.");
    else
      editor.commit("relabel", label(editor.labels, spans, value), `Relabelled ${spans.length}.`);
    this.#fill(Math.max(this.#focused, 0));
  }

  /** Returns the last of the tiles. */
  #pick(tiles) {
    for (const tile of tiles) tile.ariaPressed = true;
    return tiles[tiles.length - 1];
  }

  #play(segment) {
    this.box.close();
    this.editor.queue.open([segment[0], segment[1], null, "From the sheet of eyes"]);
  }

  #key(event) {
    const [key, tiles, index] = [spell(event), this.#tiles, this.#focused];
    const value = labelKeys(this.editor.labels).get(key);
    if (value !== undefined) this.#change(value);
    else if (key === "A") this.#change(null);
    else if (key === "Ctrl+A") this.#pick(tiles[index]?.parentElement.children ?? []);
    else if (key === "Shift+→" && index >= 0) this.#pick(tiles.slice(index, index + 2)).focus();
    else if (key === "G") this.box.close();
    else if (key === "Ctrl+Z") this.editor.coding.undo() && this.#fill(index);
    else if (key === "Enter" && index >= 0) this.#play(this.#segments.get(tiles[index]));
    else if ("←→".includes(key)) tiles[Math.max(index + (key === "→" ? 1 : -1), 0)]?.focus();
    else if ("↑↓".includes(key)) nextInColumn(tiles, Math.max(index, 0), key === "↓")?.focus();
    else return;
    event.preventDefault();
  }
}

/** The tile in the row below or above that is nearest to this one. */
function nextInColumn(tiles, index, down) {
  const { offsetTop, offsetLeft } = tiles[index];
  const beyond = tiles.filter((tile) =>
    down ? tile.offsetTop > offsetTop : tile.offsetTop < offsetTop,
  );
  const distance = (tile) =>
    Math.abs(tile.offsetTop - offsetTop) * 100 + Math.abs(tile.offsetLeft - offsetLeft);
  return beyond.sort((a, b) => distance(a) - distance(b))[0];
}
