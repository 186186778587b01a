"""Joining the parts of a scan into the shots and tracklets of the whole video."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from ecs_core import tracks
from ecs_core.labels import FrameTable
from ecs_core.perception.tracking import gaze
from ecs_core.perception.tracking.cuts import is_cut
from ecs_core.perception.tracking.scan import Part
from ecs_core.tracks import Floats, Ints, Track
from ecs_core.video.encode import Piece

MIN_TRACKLET_MS = 300
"""Anything shorter is a false detection, or too brief to code."""


def cuts(parts: list[Part]) -> Ints:
    """The first frame of each shot after the first."""
    found: list[int] = []
    before = None
    for part in parts:
        with np.load(part.scene) as file:
            (first, last), usual = file["glimpses"], float(file["usual_change"])
            if before and is_cut(before[0], first, before[1]):
                found.append(part.start)
            found += file["cuts"].tolist()
        before = last, usual
    return np.array(found, np.int64)


def tracklets(
    parts: list[Part], cuts: Ints, frames: FrameTable
) -> Iterator[tuple[Track, list[Piece]]]:
    """Each tracklet, numbered from 0 in order of appearance, with the pieces of its face video."""
    number = 0
    for chain in _chains(parts, set(cuts.tolist())):
        links = [Track.load(path) for path in chain]
        last_seen = np.flatnonzero(links[-1].quality)[-1]
        links[-1] = links[-1].take(slice(last_seen + 1))
        track = tracks.join(links)
        lasts_ms = frames.edges_ms[track.frame[-1] + 1] - frames.edges_ms[track.frame[0]]
        if lasts_ms < MIN_TRACKLET_MS or len(track) < 2:
            continue
        track = replace(
            track,
            tracklet=track.tracklet + number,
            shot=track.shot + int(np.searchsorted(cuts, track.frame[0], "right")),
            gaze=gaze.estimate(track).astype(np.float32),
        )
        videos = [path.with_suffix(".mp4") for path in chain]
        yield track, [Piece(video, len(link)) for video, link in zip(videos, links, strict=True)]
        number += 1


def _chains(parts: list[Part], cuts: set[int]) -> list[list[Path]]:
    """A face that ends one part goes on as the face that begins the next in the same place."""
    chains: list[list[Path]] = []
    open_ends: list[tuple[Floats, list[Path]]] = []
    for part in parts:
        waiting, open_ends = [] if part.start in cuts else open_ends, []
        faces = [(Track.load(path), path) for path in part.faces()]
        for track, path in sorted(faces, key=lambda face: face[0].frame[0]):
            near = [i for i, (crop, _) in enumerate(waiting) if _same_place(crop, track.crop_px[0])]
            if track.frame[0] == part.start and len(near) == 1:
                _, chain = waiting.pop(near[0])
            else:
                chains.append(chain := [])
            chain.append(path)
            if track.frame[-1] == part.stop - 1:
                open_ends.append((track.crop_px[-1], chain))
    return chains


def _same_place(before: Floats, after: Floats) -> bool:
    moved = np.hypot(*(after[:2] - before[:2])) / before[2]
    return bool(moved < 0.2 and 0.75 < after[2] / before[2] < 1.33)
