// Timelines are drawn with one character for 10 ms: a label, or `.` for a gap.
import assert from "node:assert/strict";
import { test } from "node:test";

import { Hold } from "../../../ecs_core/web/editor/keys/hold.js";
import { spell } from "../../../ecs_core/web/editor/keys/keys.js";
import { Coding } from "../../../ecs_core/web/editor/labels/coding.js";
import { Frames } from "../../../ecs_core/web/editor/labels/frames.js";
import * as gestures from "../../../ecs_core/web/editor/labels/gestures.js";
import { AWAY, choices } from "../../../ecs_core/web/editor/labels/labels.js";
import { apply, diff, inverse } from "../../../ecs_core/web/editor/labels/patches.js";
import { outcome, replay } from "../../../ecs_core/web/editor/labels/replay.js";
import { Player } from "../../../ecs_core/web/editor/player/player.js";
import { Queue } from "../../../ecs_core/web/editor/queue/queue.js";
import { confirm } from "../../../ecs_core/web/editor/queue/steps.js";
import { clock } from "../../../ecs_core/web/editor/ui/text.js";

const VALUES = { a: "t1", b: "t2", u: "uncertain" };
const TARGETS = [
  ["t1", "partner", true, [[0, 1]], null],
  ["t2", "notes", false, [], null],
];

function read(picture) {
  const runs = [...picture.matchAll(/([abu])\1*/g)];
  const intervals = runs.map((run) => [
    run.index * 10,
    (run.index + run[0].length) * 10,
    VALUES[run[1]],
    "",
  ]);
  return { intervals, targets: TARGETS, reviewed: [] };
}

function check(labels, picture, reviewed) {
  assert.deepEqual(labels.intervals, read(picture).intervals);
  const spans = [...reviewed.matchAll(/#+/g)].map((run) => [
    run.index * 10,
    (run.index + run[0].length) * 10,
  ]);
  assert.deepEqual(labels.reviewed, spans);
}

test("labelling joins like neighbours and reviews only its own stretch", () => {
  check(gestures.label(read("aa..aabb"), [[20, 40]], "t1"), "aaaaaabb", "  ##    ");
  check(gestures.label(read("aaaaaabb"), [[20, 70]], AWAY), "aa.....b", "  ##### ");
});

test("a note survives relabelling and goes with a deleted interval", () => {
  const labels = read("aaaa");
  const noted = gestures.annotate(labels, labels.intervals[0], "squints");
  assert.deepEqual(noted.reviewed, []);
  assert.deepEqual(gestures.label(noted, [[0, 40]], "t2").intervals, [[0, 40, "t2", "squints"]]);
  assert.deepEqual(gestures.label(noted, [[0, 40]], AWAY).intervals, []);
});

test("a moved boundary takes both neighbours with it", () => {
  check(gestures.moveBoundary(read("aaabbb.."), 30, 50), "aaaaab..", "   ##   ");
  check(gestures.moveBoundary(read("aaabbb.."), 60, 40), "aaab....", "    ##  ");
  check(gestures.moveBoundary(read("aa..aa.."), 20, 40), "aaaaaa..", "  ##    ");
  check(gestures.moveBoundary(read("..aaa..."), 20, 0), "aaaaa...", "##      ");
  check(gestures.moveBoundary(read("aaaa...."), 0, 10), ".aaa....", "#       ");
});

test("the halves of a split stay apart when their boundary moves", () => {
  const moved = gestures.moveBoundary(gestures.split(read("aaaaaa"), 30), 30, 40);
  assert.deepEqual(moved.intervals, [
    [0, 40, "t1", ""],
    [40, 60, "t1", ""],
  ]);
});

test("merging reviews what it changed", () => {
  check(gestures.merge(read("aa.bb.aa.u"), [10, 70]), "aaaaaaaa.u", "  ####    ");
});

test("a moved interval covers what it lands on", () => {
  const labels = read("aa..bbbb");
  check(gestures.move(labels, labels.intervals[0], [30, 50]), "...aabbb", "## ##   ");
});

test("labels moved in time take their review along, and stay within the video", () => {
  const labels = gestures.accept(read("aa..bbuu"), [[0, 80]]);
  check(gestures.delay(labels, -10, 80), "a..bbuu.", "####### ");
  check(gestures.delay(labels, 20, 80), "..aa..bb", "  ######");
});

test("a patch holds only what changed, and its inverse takes it back", () => {
  const before = read("aa..bb..uu");
  const after = gestures.label(before, [[40, 50]], "t1");
  const patch = JSON.parse(JSON.stringify(diff(before, after)));
  assert.deepEqual(patch.removed, { intervals: [[40, 60, "t2", ""]], targets: [], reviewed: [] });
  assert.deepEqual(apply(before, patch), after);
  assert.deepEqual(apply(after, inverse(patch)), before);
  assert.equal(diff(before, structuredClone(before)), null);
});

test("undo and redo go on after a restart, however much history is given", () => {
  const history = [];
  const first = new Coding(read("...."), [], (edit) => history.push(edit));
  for (const start of [0, 10, 20])
    first.commit("label", gestures.label(first.labels, [[start, start + 10]], "t1"));
  first.undo();
  first.undo();
  for (const given of [history, history.slice(-2)]) {
    const later = new Coding(first.labels, given, () => {});
    later.redo();
    check(later.labels, "aa..", "##  ");
    later.redo();
    check(later.labels, "aaa.", "### ");
    assert.equal(later.redo(), undefined);
  }
  const later = new Coding(first.labels, history, () => {});
  later.undo();
  check(later.labels, "....", "");
  assert.equal(later.undo(), undefined);
});

function made(before, after) {
  const patch = diff(before, after);
  return { patch, seen: outcome(after, patch) };
}

test("a replayed accept vouches for the labels that were seen, and spares another review", () => {
  const base = read("bbbbbb");
  const mine = made(base, gestures.accept(base, [[0, 40]]));
  const other = gestures.label({ ...read("aaaaaa"), targets: [TARGETS[0]] }, [[30, 40]], AWAY);
  const merged = replay(other, [mine]);
  check(merged, "bbb.aa", "####  ");
  assert.deepEqual(merged.targets, TARGETS);
});

test("replayed machine labels are not reviewed by the other tab's review", () => {
  const theirs = gestures.accept(read("aaaa"), [[0, 40]]);
  check(replay(theirs, [made(read("aaaa"), read("aabb"))]), "aabb", "##  ");
});

test("a held key reviews what played before it only where nothing is suggested", () => {
  check(gestures.hold(read("....."), [30, 50], "t1", 0), "...aa", "#####");
  check(gestures.hold(read(".b..."), [30, 50], "t1", 0), ".b.aa", "   ##");
});

test("what a proposal changes no longer counts as played", () => {
  const idle = () => {};
  const editor = { proposal: { changed: [[10, 20]] }, watched: [[0, 20]], queue: { fetch: idle } };
  confirm(Object.assign(editor, { commit: idle, select: idle }));
  assert.deepEqual(editor.watched, [[0, 10]]);
});

test("a video that fails leaves no picture behind", () => {
  globalThis.cancelAnimationFrame = () => {};
  const video = { src: "film", removeAttribute: (name) => delete video[name], load() {} };
  new Player(video, new Frames(Float64Array.of(0, 40000)), { change() {} }).useClock();
  assert.equal(video.src, undefined);
});

test("replayed edits win only where they changed something", () => {
  const base = read("aaaaaaaa");
  const mine = made(base, gestures.label(base, [[10, 40]], AWAY));
  const theirs = gestures.label(base, [[30, 70]], "t2");
  check(replay(theirs, [mine]), "a...bbba", " ###### ");
});

test("a target that both tabs added under one id keeps both meanings", () => {
  const base = read("....");
  const add = (name, span) =>
    gestures.label(gestures.putTarget(base, ["t3", name, true, [], null]), [span], "t3");
  const merged = replay(add("door", [0, 10]), [made(base, add("clock", [20, 30]))]);
  assert.deepEqual(merged.intervals, [
    [0, 10, "t3", ""],
    [20, 30, "t4", ""],
  ]);
  assert.deepEqual(
    merged.targets.slice(2).map((target) => target[1]),
    ["door", "clock"],
  );
});

test("edits carried over to another coding find their targets by name", () => {
  const base = read("....");
  const mine = made(base, gestures.label(gestures.label(base, [[0, 10]], "t1"), [[20, 30]], "t2"));
  const theirs = { ...base, targets: [["t1", "camera", true, [], null], TARGETS[0].with(0, "t2")] };
  const merged = replay(theirs, [mine], false);
  assert.deepEqual(merged.intervals, [
    [0, 10, "t2", ""],
    [20, 30, "t3", ""],
  ]);
  assert.deepEqual(merged.targets, [...theirs.targets, TARGETS[1].with(0, "t3")]);
});

test("within one coding, a target that the other tab renamed is still that target", () => {
  const base = read("....");
  const theirs = gestures.putTarget(base, TARGETS[0].with(1, "host"));
  const merged = replay(theirs, [made(base, gestures.label(base, [[0, 10]], "t1"))]);
  check(merged, "a...", "#");
  assert.deepEqual(merged.targets, theirs.targets);
});

test("a key that is still down when the selection has played labels only its own frames", () => {
  const frames = new Frames(Float64Array.from({ length: 11 }, (_, i) => i * 10000));
  const player = { frame: 4, last: 5, range: {} };
  const hold = new Hold({ player, frames, subject: [0, 60], labels: read("bbbbbbb") }, "t1", 0);
  player.frame = 5;
  hold.stop();
  player.frame = 3;
  check(hold.edit(900).labels, "bbbbaab", "    ## ");
  check(hold.edit(90).labels, "aaaaaab", "###### ");
});

test("key 1 is plain contact until there is a target", () => {
  assert.deepEqual(choices({ intervals: [], targets: [] }), ["contact"]);
  assert.deepEqual(choices(read("ab")), ["t1", "t2"]);
});

test("uneven frames are found by their own times", () => {
  const frames = new Frames(Float64Array.of(0, 33367, 133467, 166833));
  assert.deepEqual(
    [0, 32, 33, 132, 133, 999].map((time) => frames.at(time)),
    [0, 0, 1, 1, 2, 2],
  );
  assert.deepEqual(
    [80, 90].map((time) => frames.snap(time)),
    [33, 133],
  );
  assert.deepEqual(
    frames.spans((frame) => frame !== 1),
    [
      [0, 33],
      [133, 167],
    ],
  );
  assert.equal(clock(3725040), "1:02:05.040");
});

test("keys are spelled alike on other layouts", () => {
  assert.equal(spell({ key: "&", code: "Digit1" }), "1");
  assert.equal(spell({ key: "-", code: "Digit6" }), "-");
  assert.equal(spell({ key: "z", code: "KeyY", metaKey: true, shiftKey: true }), "Ctrl+Shift+Z");
  assert.equal(spell({ key: "?", code: "Minus", shiftKey: true }), "?");
  assert.equal(spell({ key: "∂", code: "KeyD", altKey: true }), "Alt+D");
  assert.equal(spell({ key: "e", code: "KeyD", altKey: true }), "Alt+E");
  assert.equal(spell({ key: "ь", code: "KeyM" }), "M");
});

test("the queue offers only unreviewed time, ranked stretches first", () => {
  const frames = new Frames(Float64Array.from({ length: 11 }, (_, i) => i * 10000));
  const queue = new Queue({ frames, labels: gestures.accept(read(""), [[50, 70]]) });
  queue.ranked = [
    [60, 80, 0.9, "doubtful"],
    [50, 60, 0.5, "done"],
    [0, 20, 0.1, "sure"],
  ];
  const spans = queue.upcoming(9).map((doubt) => doubt.slice(0, 2));
  assert.deepEqual(spans, [
    [70, 80],
    [0, 20],
    [20, 50],
    [80, 100],
  ]);
});
