/** Pictures of the eyes, fetched many to a request and kept for a while. */

const BLOCK = 24;
const KEPT_BLOCKS = 16;
/** The share of a tile's width that the two eyes take. */
export const EYES_ONLY = 0.72;

/**
 * Draws the middle of a square around the eyes into a box, showing `share` of its width.
 * @typedef {(pen: CanvasRenderingContext2D, share: number,
 *   box: [x: number, y: number, width: number, height: number]) => void} Tile
 */

/** @returns {Promise<Tile[]>} One for each frame. */
export async function fetchTiles(api, frames) {
  const sheet = await createImageBitmap(await api.getBlob(`eyes?frames=${frames}`));
  const side = sheet.width;
  return frames.map((_, i) => (pen, share, box) => {
    const [width, height] = [side * share, (side * share * box[3]) / box[2]];
    pen.drawImage(sheet, (side - width) / 2, (i + 0.5) * side - height / 2, width, height, ...box);
  });
}

/** The tiles around the playhead. One request is under way at a time, so seeking piles none up. */
export class NearbyTiles {
  /** Counts the blocks that have arrived. */
  arrivals = 0;
  #blocks = new Map();
  #busy = false;

  /** @param {import("../editor.js").Editor} editor */
  constructor(editor) {
    this.editor = editor;
  }

  /** @returns {Tile | undefined} */
  get(frame) {
    return this.#blocks.get(Math.floor(frame / BLOCK))?.[frame % BLOCK];
  }

  /** Fetch the first block that one of these frames lacks, once no save is under way. */
  async want(frames) {
    const { editor } = this;
    const missing = frames.find(
      (frame) => frame >= 0 && frame < editor.frames.count && !this.get(frame),
    );
    if (this.#busy || editor.saving.isBusy || missing === undefined) return;
    const block = Math.floor(missing / BLOCK);
    this.#busy = true;
    try {
      const wanted = Array.from({ length: BLOCK }, (_, i) => block * BLOCK + i);
      this.#blocks.set(block, await fetchTiles(editor.api, wanted));
      if (this.#blocks.size > KEPT_BLOCKS) this.#blocks.delete(this.#blocks.keys().next().value);
      this.arrivals++;
      editor.refresh();
    } catch {
      // The tiles stay blank until the next draw asks again.
    }
    this.#busy = false;
  }
}
