"""The test tracklets of a reproduction: a coder's, or those that Wu and Sugano published."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal, NamedTuple
from zipfile import BadZipFile

import numpy as np

from ecs_core import formats
from ecs_core.errors import EcsError, explain
from ecs_core.formats.tracklet_list import read_tracklet_list
from ecs_core.labels import Span
from ecs_core.labels.frames import segments
from ecs_core.metrics import UNREVIEWED
from ecs_core.metrics.paper import PAPER_FPS, paper_contact
from ecs_core.targets import paper
from ecs_core.tracks import Floats, Ints
from ecs_core.workflows import sources
from ecs_core.workflows.training import inputs
from ecs_core.workflows.training.inputs import Subject
from ecs_core.workspace import Workspace, codings, persons, videos
from ecs_core.workspace.videos import Video

AUTHORS = "Wu and Sugano"
"""The coder under whose name their annotations are imported."""


class Reference(NamedTuple):
    """One test tracklet of n frames."""

    who: Subject | None
    """`None` where the analysis found no face there."""
    frame: Ints
    """(n,) indices into the video's frame table."""
    states: Ints
    """(n,)"""
    seconds: float


@dataclass(frozen=True)
class References:
    convention: Literal["default", "paper"]
    tracklets: list[Reference] = field(default_factory=list)
    video_ids: set[int] = field(default_factory=set)
    notes: list[str] = field(default_factory=list)
    failures: list[EcsError] = field(default_factory=list)


def of_coder(workspace: Workspace, coder: str | None) -> References:
    """The reviewed parts of the paper's tracklets; with no coder named, of the best codings."""
    found = References("default")
    for source in sources.choose_all(workspace, coder=coder).values():
        if not source.reviewed_ms:
            continue
        who = inputs.subject(workspace, persons.get(workspace, source.person_id))
        if who is None:
            continue
        states = sources.reviewed_states(who.frames, sources.labels(workspace, source))
        for rows in paper.tracklets(who.track, who.frames):
            frame = who.track.frame[rows]
            for start, end in zip(*segments(states[frame] == UNREVIEWED), strict=True):
                part = frame[start:end]
                length_ms = who.frames.edges_ms[part[-1] + 1] - who.frames.edges_ms[part[0]]
                if states[part[0]] != UNREVIEWED and length_ms >= paper.MIN_TRACKLET_MS:
                    found.tracklets.append(Reference(who, part, states[part], length_ms / 1000))
                    found.video_ids.add(who.video.id)
    return found


def of_authors(workspace: Workspace, folder: Path) -> References:
    """Match `ID/VIDEO.txt` and `tracklets/` to the videos named `VIDEO`, and import the labels."""
    listed = defaultdict(set)
    for row in read_tracklet_list(folder / "tracklets" / "test_tracklet_list.csv"):
        listed[row.video].add(row.start_frame)
    ours = {
        Path(video.name).stem.casefold().removesuffix("_fps25"): video
        for video in videos.every(workspace)
        if video.analysis
    }
    found = References("paper")
    for annotations in sorted(folder.glob("*/*.txt")):
        if (name := annotations.stem.casefold()) not in ours:
            continue
        try:
            inside = folder / "tracklets" / annotations.parent.name / annotations.stem
            read = dict(_read_tracklet(path) for path in sorted(inside.glob("*.npz")))
            if listed[name] - read.keys():
                raise EcsError(inside, "it lacks listed tracklets", "Download their files again.")
            boxes = {start: read[start] for start in sorted(listed[name])}
            found.tracklets.extend(_published(workspace, ours[name], annotations, boxes))
            found.video_ids.add(ours[name].id)
        except (EcsError, OSError) as error:
            found.failures.append(explain(error))
    faceless = sum(tracklet.who is None for tracklet in found.tracklets)
    found.notes.append(
        f"{len(found.video_ids)} of the authors' {len(listed)} videos are analysed here. In"
        f" {faceless} of their tracklets no face was found; those count as no contact."
    )
    return found


def _published(
    workspace: Workspace, video: Video, annotations: Path, boxes_from: dict[int, Floats]
) -> list[Reference]:
    frames = videos.frame_table(workspace, video.id)
    everyone = persons.of_video(workspace, video.id, with_ignored=True)
    subjects = [who for p in everyone if (who := inputs.subject(workspace, p))]
    labels = formats.read_labels(annotations, contact_wins=True)[0].labels
    spans = [i.span for i in labels.intervals if i.value in labels.contact_values]
    tracklets, votes = [], Counter[int]()
    for start, boxes in boxes_from.items():
        times_ms = (start + np.arange(len(boxes)) + 0.5) * 1000 / PAPER_FPS
        if times_ms[-1] > frames.duration_ms + 1000:
            raise EcsError(video.name, "it ends before its tracklets", "Use the whole video.")
        frame = frames.frame_at(times_ms)
        matched = [_frames_inside(who, frame, boxes) for who in subjects]
        who = subjects[int(np.argmax(matched))] if any(matched) else None
        if who:
            votes[who.person.id] += max(matched)
        states = paper_contact(spans, start + len(boxes))[start:].astype(np.int8)
        tracklets.append(Reference(who, frame, states, len(boxes) / PAPER_FPS))
    for person_id, _ in votes.most_common(1):
        if not codings.find(workspace, person_id, AUTHORS):
            coded = formats.read_labels(annotations)[0].labels
            whole = replace(coded, reviewed=(Span(0, frames.duration_ms),))
            codings.start(workspace, person_id, AUTHORS, whole, origin=f"file {annotations.name}")
    return tracklets


def _read_tracklet(path: Path) -> tuple[int, Floats]:
    """Its first frame at 25 fps, and (n, 4) face boxes as fractions of the frame."""
    try:
        with np.load(path) as file:
            return int(file["start_frame"]), file["bbx"].reshape(len(file["bbx"]), 4)
    except (BadZipFile, EOFError, KeyError, TypeError, ValueError):
        raise EcsError(path, "it is no tracklet file", "Download their files again.") from None


def _frames_inside(who: Subject, frame: Ints, boxes: Floats) -> int:
    """In how many frames this person's face centre is within the published box."""
    _, theirs, ours = np.intersect1d(frame, who.track.frame, return_indices=True)
    centres = who.track.box_px[ours].reshape(-1, 2, 2).mean(axis=1) / who.track.size_px
    return int(((boxes[theirs, :2] < centres) & (centres < boxes[theirs, 2:])).all(axis=1).sum())
