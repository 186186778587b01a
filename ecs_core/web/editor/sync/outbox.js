/**
 * Getting edits onto the server's disk, in order. Until it confirms them they are also kept in the
 * browser's storage. Each has a key that the server stores once, so sending twice does no harm.
 */

const BATCH = 100;
const RETRY_MS = [500, 1000, 2000, 4000];

/**
 * @typedef {import("../labels/coding.js").Edit & {key: string, seen: import("../labels/labels.js").Labels}} Keyed
 *   `seen` stays in the browser, for carrying the edit over after a conflict.
 * @typedef {{coder: string, owner?: boolean, coding_id: ?number, run_id: ?number, blind: boolean,
 *   base_revision: number, edits: Keyed[]}} Parcel What the edit route takes. `owner` tells the
 *   owner's edits from those of a coder who shares the browser.
 * @typedef {{post: (parcel: Parcel) => Promise<{coding_id: number, revision: number}>,
 *   storage: Storage, prefix: string, onChange: () => void}} Wiring
 */

const randomKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

export class Outbox {
  /** @type {?(Error & {status?: number})} Why the last try failed. */
  error = null;
  #sending = null;
  #timer;
  #failures = 0;
  #stopped = false;
  /** What a leftover's slot held when this outbox last touched it. */
  #found = null;

  /** @param {Parcel} parcel @param {Wiring} wiring */
  constructor(parcel, wiring, slot = wiring.prefix + randomKey()) {
    Object.assign(this, { parcel, wiring, slot });
  }

  /** What earlier visits, or other tabs, have not had confirmed. @param {Wiring} wiring */
  static leftovers(wiring) {
    return Object.entries(wiring.storage)
      .filter(([slot]) => slot.startsWith(wiring.prefix))
      .map(([slot, text]) => {
        const outbox = new Outbox(JSON.parse(text), wiring, slot);
        outbox.#found = text;
        return outbox;
      });
  }

  /** @returns {"saved" | "saving" | "failed" | "conflict"} */
  get state() {
    if (!this.parcel.edits.length) return "saved";
    if (!this.error) return "saving";
    return this.error.status === 409 ? "conflict" : "failed";
  }

  /** @param {import("../labels/coding.js").Edit} edit */
  add(edit) {
    this.parcel.edits.push({ ...edit, key: randomKey() });
    this.#store();
    if (!this.error) this.flush();
  }

  /** Send now. Resolves when all is saved or a try has failed. */
  flush() {
    clearTimeout(this.#timer);
    this.#sending ??= this.#send().finally(() => {
      this.#sending = null;
      if (this.state === "saving") this.flush();
    });
    return this.#sending;
  }

  /** Send what is left without waiting for the request under way, as the page is about to go. */
  sendRest() {
    if (this.parcel.edits.length) this.#post().catch(() => {});
  }

  /** Stop retrying. What is unsent stays in the storage for the next visit. */
  stop() {
    this.#stopped = true;
    clearTimeout(this.#timer);
  }

  discard() {
    this.stop();
    this.parcel.edits = [];
    this.#store();
  }

  async #send() {
    try {
      while (this.parcel.edits.length) {
        await this.#post();
        [this.error, this.#failures] = [null, 0];
        this.wiring.onChange();
      }
    } catch (error) {
      this.error = error;
      if (this.state === "failed" && !this.#stopped) {
        const wait = RETRY_MS[this.#failures++] ?? RETRY_MS.at(-1);
        this.#timer = setTimeout(() => this.flush(), wait);
      }
      this.wiring.onChange();
    }
  }

  async #post() {
    const { parcel } = this;
    const edits = parcel.edits.slice(0, BATCH).map(({ seen, ...edit }) => edit);
    const saved = await this.wiring.post({ ...parcel, edits });
    const confirmed = parcel.edits.splice(0, saved.revision - parcel.base_revision);
    parcel.base_revision += confirmed.length;
    parcel.coding_id = saved.coding_id;
    this.#store();
  }

  #store() {
    const { storage } = this.wiring;
    // The tab that made a leftover may still be open, and may have added to it.
    if (this.#found && this.#found !== storage[this.slot]) return;
    const text = JSON.stringify(this.parcel);
    this.#found &&= text;
    try {
      if (this.parcel.edits.length) storage.setItem(this.slot, text);
      else storage.removeItem(this.slot);
    } catch {
      // The storage is full. The edits are still sent, and leaving the page asks first.
    }
  }
}
