/** Keeping the editor and the server in step: edits out, others' changes in, and the place. */

import { outcome } from "../labels/replay.js";
import { wiring } from "./leftovers.js";
import { Outbox } from "./outbox.js";
import { askWhichToKeep } from "./questions.js";

const PLACE_EVERY_MS = 3000;

export class Saving {
  #placeTimer = 0;
  #asking = false;
  #closed = false;

  /** @param {import("../editor.js").Editor} editor */
  constructor(editor) {
    this.editor = editor;
  }

  /** @param {import("../editor.js").Desk} desk */
  begin(desk) {
    const { coder, owner, coding_id, run_id, blind, revision } = desk;
    const parcel = { coder, owner, coding_id, run_id, blind, base_revision: revision, edits: [] };
    const changed = () => {
      if (this.outbox.state === "conflict") this.resolve([this.outbox]);
      this.editor.refresh();
    };
    this.outbox = new Outbox(parcel, wiring(this.editor.address, changed));
  }

  /** @param {import("../labels/coding.js").Edit} edit One that was just made. */
  add(edit) {
    this.outbox.add({ ...edit, seen: outcome(this.editor.labels, edit.patch) });
  }

  /** Whether the first edit has yet to be made. */
  get isDraft() {
    return !this.outbox.parcel.coding_id && this.outbox.state === "saved";
  }

  /** Whether edits are on their way. Whatever can wait for them does. */
  get isBusy() {
    return this.outbox.state === "saving";
  }

  /** Wait until all edits are stored, for work that the server does on the stored coding. */
  async finish() {
    await this.outbox.flush();
    if (this.outbox.state !== "saved") throw new Error("Your edits have to be saved first.");
  }

  /** Load what another tab or a workflow has stored, unless this tab has edits of its own. */
  async catchUp() {
    const { editor, outbox } = this;
    const { base_revision: revision, coding_id: id } = outbox.parcel;
    const idle = () =>
      this.outbox === outbox &&
      outbox.state === "saved" &&
      outbox.parcel.base_revision === revision &&
      !editor.preview;
    if (!idle()) return false;
    const stored = await editor.api.get("version");
    if (stored.coding_id === id && stored.revision === revision) return false;
    const desk = await editor.api.get("coding");
    if (!idle()) return false;
    editor.load(desk);
    editor.queue.fetch();
    return true;
  }

  /**
   * Ask what to do with edits that the server will not take as they are.
   * @param {Outbox[]} stuck
   */
  async resolve(stuck) {
    if (this.#asking || this.#closed) return;
    this.#asking = true;
    await askWhichToKeep(this.editor, stuck);
    this.#asking = false;
    if (this.outbox.state === "conflict") this.resolve([this.outbox]);
  }

  keepPlace() {
    this.#placeTimer ||= setTimeout(() => this.sendPlace(), PLACE_EVERY_MS);
  }

  sendPlace() {
    if (!this.#placeTimer) return;
    clearTimeout(this.#placeTimer);
    this.#placeTimer = 0;
    const { api, frames, player } = this.editor;
    api.post("place", { time_ms: frames.edge(player.frame) }).catch(() => {});
  }

  close() {
    this.#closed = true;
    this.outbox.stop();
    this.outbox.sendRest();
    this.sendPlace();
  }
}
