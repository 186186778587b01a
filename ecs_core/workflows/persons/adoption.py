"""Turning the tracklets of an analysis into persons, who keep their ids from one to the next."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from ecs_core import tracks
from ecs_core.labels import FrameTable
from ecs_core.perception import identity, insight
from ecs_core.perception.bystanders import bystanders
from ecs_core.targets.geometry.regions import box_iou
from ecs_core.tracks import Ints, Track
from ecs_core.workflows.persons.regrouping import UNNAMED
from ecs_core.workflows.persons.seats import left_to_right
from ecs_core.workspace import Workspace, codings, derived, imports, persons, runs, videos
from ecs_core.workspace.persons import Person, Tracklet
from ecs_core.workspace.videos import Video

_BOX_EVERY = 4
"""The database keeps the face box of one frame in this many."""


@dataclass(frozen=True)
class _Group:
    """The numbers of one individual's tracklets."""

    numbers: list[int]
    bystander: bool


def adopt(workspace: Workspace, video: Video, analysis: str) -> list[Person]:
    """Make a finished analysis the video's current one, and return its persons, main one first.

    A tracklet goes to the person whose face the last analysis had in its place, so the user's
    names, merges and splits last. Where that is unclear and a coding is at stake, it goes to a new
    person and a question is left for the user.
    """
    if videos.get(workspace, video.id).analysis == analysis:
        return persons.of_video(workspace, video.id)
    video = replace(video, analysis=analysis)
    paths = derived.analysis_folder(workspace, video).glob("tracklet-*.npz")
    numbers = sorted(int(path.stem.removeprefix("tracklet-")) for path in paths)
    found = {n: Track.load(derived.tracklet_numbers(workspace, video, n)) for n in numbers}
    groups = _groups(workspace, video, found, videos.frame_table(workspace, video.id))
    with workspace.write():
        known = persons.of_video(workspace, video.id, with_ignored=True)
        old_boxes = {person.id: persons.boxes(workspace, person.id) for person in known}
        owners, doubts = _match(workspace, found, old_boxes)
        if not any(len(boxes) for boxes in old_boxes.values()):
            _place_imported(workspace, known, groups, owners, doubts)
        _place_the_rest(workspace, video, found, groups, owners, doubts)
        persons.replace_tracklets(
            workspace,
            video.id,
            (
                (
                    Tracklet(n, int(track.frame[0]), int(track.frame[-1]) + 1),
                    owners[n],
                    _boxes(track),
                )
                for n, track in found.items()
            ),
        )
        for number, candidates in doubts.items():
            for person_id in candidates - {owners[number]}:
                persons.ask(workspace, person_id, owners[number])
        for person_id in old_boxes.keys() - owners.values():
            if len(old_boxes[person_id]) and not _has_work(workspace, person_id):
                persons.retire(workspace, person_id)
        videos.set_analysis(workspace, video.id, analysis)
    return persons.of_video(workspace, video.id)


def _groups(
    workspace: Workspace, video: Video, found: dict[int, Track], frames: FrameTable
) -> list[_Group]:
    """Those worth labelling first, each kind by time on screen; a tie for the lead by seat."""
    numbers, everyone = list(found), list(found.values())
    members = [[index] for index in range(len(found))]
    if found and max(t.frame[0] for t in everyone) > min(t.frame[-1] for t in everyone):
        weights = insight.pack()
        recogniser = insight.arcface(weights) if weights else identity.APPEARANCE
        looks = [
            identity.look(derived.face_video(workspace, video, n), track, recogniser)
            for n, track in found.items()
        ]
        members = identity.group(everyone, looks, frames, recogniser)
    joined = [tracks.join([everyone[index] for index in group]) for group in members]
    ignored = bystanders(joined, frames)
    order = sorted(range(len(members)), key=lambda i: (ignored[i], -len(joined[i])))
    least = persons.AS_LONG * len(joined[order[0]]) if order else 0
    tied = [i for i in order if not ignored[i] and len(joined[i]) >= least]
    if seats := left_to_right([_boxes(joined[i]) for i in tied]):
        order[: len(tied)] = [tied[seat] for seat in seats]
    return [_Group([numbers[index] for index in members[i]], ignored[i]) for i in order]


def _match(
    workspace: Workspace, found: dict[int, Track], old_boxes: dict[int, Ints]
) -> tuple[dict[int, int], defaultdict[int, set[int]]]:
    """By tracklet number: the old person that it surely is, or those whom it may be."""
    old = np.vstack([np.empty((0, 5), int), *old_boxes.values()])
    old_ids = np.repeat(list(old_boxes), [len(boxes) for boxes in old_boxes.values()]).astype(int)
    order = old[:, 0].argsort()
    old, old_ids = old[order], old_ids[order]
    owners: dict[int, int] = {}
    doubts: defaultdict[int, set[int]] = defaultdict(set)
    for number, track in found.items():
        during = slice(*old[:, 0].searchsorted([track.frame[0], track.frame[-1] + 1]))
        rows = track.frame.searchsorted(old[during, 0])
        same_place = box_iou(track.box_px[rows], old[during, 1:]) > 0.4
        ids, votes = np.unique(old_ids[during][same_place], return_counts=True)
        candidates = set(ids[votes >= 0.1 * votes.sum()].tolist())
        if len(candidates) > 1 and any(_has_work(workspace, id_) for id_ in candidates):
            doubts[number] = candidates
        elif len(ids):
            likeliest = int(ids[votes.argmax()])
            # Someone who merely crosses a face is elsewhere for most of their time together.
            if votes.max() >= 0.4 * (old_ids[during] == likeliest).sum():
                owners[number] = likeliest
    return owners, doubts


def _place_imported(
    workspace: Workspace,
    imported: Sequence[Person],
    groups: Sequence[_Group],
    owners: dict[int, int],
    doubts: defaultdict[int, set[int]],
) -> None:
    """Give faces to the persons whom imports made before any analysis.

    `person2` is the second of the groups. Nothing says which face goes with another name,
    unless there is just one of each.
    """
    faces = {f"person{n}": group for n, group in enumerate(groups, 1)}
    unplaced, lone_face = [], sum(not group.bystander for group in groups) == 1
    for person in imported:
        if not lone_face and person.name == "person1" and imports.is_unnamed(workspace, person.id):
            persons.update(workspace, person := replace(person, name=UNNAMED))
        lone = lone_face and len(imported) == 1 and person.name not in faces
        if group := faces.pop("person1" if lone else person.name, None):
            owners |= dict.fromkeys(group.numbers, person.id)
        else:
            unplaced.append(person)
    for person, group in product(unplaced, faces.values()):
        if not group.bystander:
            doubts[group.numbers[0]].add(person.id)


def _place_the_rest(
    workspace: Workspace,
    video: Video,
    found: dict[int, Track],
    groups: Sequence[_Group],
    owners: dict[int, int],
    doubts: defaultdict[int, set[int]],
) -> None:
    """A tracklet that is new goes to the person of its group, if there is just one."""
    for rank, group in enumerate(groups, 1):
        matched = {owners[number] for number in group.numbers if number in owners}
        rest = [number for number in group.numbers if number not in owners]
        if not rest:
            continue
        theirs = (found[number] for number, id_ in owners.items() if id_ in matched)
        clear = len(matched) == 1 and not any(number in doubts for number in rest)
        if clear and not _together(theirs, [found[number] for number in rest]):
            (person_id,) = matched
        else:
            name = persons.free_name(workspace, video.id, rank)
            person_id = persons.add(workspace, video.id, name, ignored=group.bystander).id
            doubts[rest[0]] |= matched
        owners |= dict.fromkeys(rest, person_id)


def _together(first: Iterable[Track], second: Sequence[Track]) -> bool:
    pairs = product(first, second)
    return any(a.frame[0] < b.frame[-1] and b.frame[0] < a.frame[-1] for a, b in pairs)


def _has_work(workspace: Workspace, person_id: int) -> bool:
    """Whether they have labels that labelling the new analysis would not make again."""
    return bool(codings.of_person(workspace, person_id)) or any(
        "method" not in run.settings or run.settings.get("adjusted")
        for run in runs.of_person(workspace, person_id)
    )


def _boxes(track: Track) -> Ints:
    kept = slice(None, None, _BOX_EVERY)
    return np.column_stack([track.frame[kept], np.rint(track.box_px[kept])]).astype(np.int32)
