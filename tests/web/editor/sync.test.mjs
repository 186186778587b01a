import assert from "node:assert/strict";
import { test } from "node:test";

import { Outbox } from "../../../ecs_core/web/editor/sync/outbox.js";

class FakeStorage {
  setItem(key, value) {
    this[key] = value;
  }

  removeItem(key) {
    delete this[key];
  }
}

/** Stores each key once. `fault` makes it fail before or after storing. */
function setUp() {
  const server = { stored: new Map(), fault: null };
  const post = async ({ edits, base_revision }) => {
    if (server.fault === "down") throw new Error("no answer");
    if (server.fault === "stale") throw Object.assign(new Error("changed"), { status: 409 });
    for (const { key, action } of edits) server.stored.set(key, action);
    if (server.fault === "answer lost") throw new Error("no answer");
    return { coding_id: 7, revision: base_revision + edits.length };
  };
  const wiring = { post, storage: new FakeStorage(), prefix: "mine ", onChange() {} };
  return {
    server,
    wiring,
    outbox: new Outbox({ coding_id: null, base_revision: 0, edits: [] }, wiring),
  };
}

test("edits arrive in order, and show as saved only then", async () => {
  const { server, wiring, outbox } = setUp();
  const actions = Array.from({ length: 250 }, (_, i) => `edit ${i}`);
  for (const action of actions) outbox.add({ action });
  assert.equal(outbox.state, "saving");
  await outbox.flush();
  assert.deepEqual([...server.stored.values()], actions);
  assert.deepEqual(
    [outbox.state, outbox.parcel.base_revision, outbox.parcel.coding_id],
    ["saved", 250, 7],
  );
  assert.deepEqual(Object.keys(wiring.storage), []);
});

test("a save whose answer was lost is retried under the same key", async (t) => {
  t.mock.timers.enable({ apis: ["setTimeout"] });
  const { server, outbox } = setUp();
  server.fault = "answer lost";
  outbox.add({ action: "first" });
  await outbox.flush();
  assert.equal(outbox.state, "failed");
  server.fault = null;
  outbox.add({ action: "second" });
  t.mock.timers.tick(500);
  await new Promise(setImmediate);
  assert.deepEqual([outbox.state, ...server.stored.values()], ["saved", "first", "second"]);
});

test("the next visit finds what was not sent", async () => {
  const { server, wiring, outbox } = setUp();
  server.fault = "down";
  outbox.add({ action: "first" });
  await outbox.flush();
  outbox.stop();
  server.fault = null;
  assert.deepEqual(Outbox.leftovers({ ...wiring, prefix: "another's " }), []);
  await Outbox.leftovers(wiring)[0].flush();
  assert.deepEqual([...server.stored.values()], ["first"]);
  assert.deepEqual(Outbox.leftovers(wiring), []);
});

test("sending an open tab's leftovers keeps what that tab has added since", async () => {
  const { server, wiring, outbox } = setUp();
  server.fault = "down";
  outbox.add({ action: "first" });
  await outbox.flush();
  outbox.stop();
  const [leftover] = Outbox.leftovers(wiring);
  outbox.add({ action: "second" });
  server.fault = null;
  await leftover.flush();
  await Outbox.leftovers(wiring)[0].flush();
  assert.deepEqual([...server.stored.values()], ["first", "second"]);
});

test("a conflict keeps the edits until they are discarded", async () => {
  const { server, wiring, outbox } = setUp();
  server.fault = "stale";
  outbox.add({ action: "first" });
  await outbox.flush();
  assert.deepEqual([outbox.state, Outbox.leftovers(wiring).length], ["conflict", 1]);
  outbox.discard();
  assert.deepEqual(Outbox.leftovers(wiring), []);
});
