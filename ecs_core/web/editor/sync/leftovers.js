/** Edits that earlier visits left unsent in the browser's storage. */

import { routesOf } from "./api.js";
import { Outbox } from "./outbox.js";
import { showRefused } from "./questions.js";

const SLOT = "ecs-unsent ";

/** @param {import("./api.js").Address} address @returns {import("./outbox.js").Wiring} */
export function wiring(address, onChange = () => {}) {
  return {
    post: (parcel) => routesOf(address).post("edits", parcel),
    storage: localStorage,
    prefix: `${SLOT}${JSON.stringify(address)} `,
    onChange,
  };
}

/** Send what earlier visits left unsent. @returns {Promise<Outbox[]>} What was not taken. */
export async function sendLeftovers(address) {
  const leftovers = Outbox.leftovers(wiring(address));
  for (const outbox of leftovers) {
    await outbox.flush();
    outbox.stop();
  }
  return leftovers.filter((outbox) => outbox.state !== "saved");
}

/**
 * Send what this browser holds for other persons of the workspace, and say if that fails.
 * @param {import("../editor.js").Editor} editor
 */
export async function sendOthers(editor) {
  const slots = Object.keys(localStorage).filter((slot) => slot.startsWith(SLOT));
  const others = new Set(slots.map((slot) => slot.slice(SLOT.length, slot.lastIndexOf(" "))));
  others.delete(JSON.stringify(editor.address));
  for (const address of [...others].map((text) => JSON.parse(text))) {
    if (address.workspace !== editor.address.workspace) continue;
    const stuck = await sendLeftovers(address);
    if (!editor.root.isConnected) continue;
    // They may have gone into the very coding that is open, if it was renamed since.
    if (!stuck.length) await editor.saving.catchUp().catch(() => {});
    else if (stuck.every(({ error }) => [400, 403].includes(error?.status))) {
      // Opening those would not help: the person is gone, or the edits are another coder's.
      const { owner, author } = editor.desk;
      const mine = stuck.filter(({ parcel }) => (owner && parcel.owner) || parcel.coder === author);
      if (mine.length) await showRefused(editor, mine);
    } else {
      const query = new URLSearchParams({ person: address.person, coder: address.coder });
      editor.say(`Edits to another person are not saved. Open ${location.origin}/review?${query}`);
    }
  }
}
