"""Where straight ahead lies in each shot, so that a target keeps its place across cuts.

Shoulders seen by one camera say little about which way a body faces. The head and the gaze say
more: the head rests near straight ahead, and the gaze dwells on the same places in every shot.
"""

import numpy as np

from ecs_core.labels.frames import segments
from ecs_core.targets.blinks import openness
from ecs_core.targets.geometry import density
from ecs_core.tracks import Floats, Ints, Track

_HEAD_SHARE = 0.4
"""The part of a gaze shift that the head makes."""
_POSTURE_DEG = np.array([6.0, 4.0])
"""How far the head misleads about straight ahead, in yaw and pitch."""
_SAME_FRAMING = np.array([0.35, 0.12, 0.08, 14.0])
"""Shots are of one set-up within these: the face's x and y over its distance, the log of that
distance, and straight ahead by the head in degrees."""
_FRAMES_A_LOOK = 15
_BLUR_DEG = np.array([2.0, 2.5])


def straight_ahead_deg(track: Track, gaze_deg: Floats) -> Floats:
    """(n, 2) the body's direction against the line to the camera, as `gaze_deg` is given.

    In the set-up that is longest on screen it is the head's usual yaw, level with the camera.
    """
    if not len(track):
        return np.zeros((0, 2))
    by_head = (track.head_deg[:, :2] - _HEAD_SHARE * gaze_deg) / (1 - _HEAD_SHARE)
    setup = _group_shots(track, by_head[:, 0])
    order = np.argsort(setup, kind="stable")
    rows = np.split(order, segments(setup[order])[0][1:])
    offsets: Floats = np.zeros((len(rows), 2))
    if len(rows) > 1:
        usable = track.visible & (openness(track) > 0.75)
        guesses = np.array([by_head[chosen].mean(axis=0) for chosen in rows])
        offsets = _align([gaze_deg[chosen[usable[chosen]]] for chosen in rows], guesses)
    main = int(np.argmax([len(chosen) for chosen in rows]))
    return (offsets - offsets[main] + [np.median(track.head_deg[rows[main], 0]), 0])[setup]


def _group_shots(track: Track, ahead_deg: Floats) -> Ints:
    """(n,) each row's set-up, numbered from the longest shot on."""
    starts, ends = segments(track.shot)
    x, y, z = track.origin_mm.T
    framing = np.column_stack([x / z, y / z, np.log(z), ahead_deg]) / _SAME_FRAMING
    totals, lengths = np.add.reduceat(framing, starts), ends - starts
    setup, sums, counts = np.zeros(len(starts), int), np.empty((0, 4)), np.empty((0, 1))
    for shot in np.argsort(-lengths, kind="stable"):
        distances = np.linalg.norm(sums / counts - totals[shot] / lengths[shot], axis=1)
        setup[shot] = np.argmin([*distances, 1])
        if setup[shot] == len(sums):
            sums, counts = np.vstack([sums, np.zeros(4)]), np.vstack([counts, 0])
        sums[setup[shot]] += totals[shot]
        counts[setup[shot]] += lengths[shot]
    return np.repeat(setup, lengths)


def _align(clouds: list[Floats], guesses: Floats) -> Floats:
    """(set-ups, 2) the offsets, near the guessed ones, that lay the gaze clouds on each other."""
    counts = [density.count(cloud - guess) for cloud, guess in zip(clouds, guesses, strict=True)]
    placed, shifts = [np.zeros_like(counts[0])] * len(clouds), np.zeros_like(guesses)
    pool = np.zeros_like(counts[0])
    plausible = -0.5 * ((density.GRID_DEG / _POSTURE_DEG) ** 2).sum(axis=-1)
    for index in np.tile(np.argsort([-len(cloud) for cloud in clouds], kind="stable"), 2):
        pool -= placed[index]
        if pool.sum() >= 1:
            usual = np.log(density.blur(pool, _BLUR_DEG) / pool.sum() + 3e-4)
            fit = density.correlate(counts[index], usual) / _FRAMES_A_LOOK
            shifts[index] = density.summit(fit + plausible)
        placed[index] = density.count(clouds[index] - guesses[index] - shifts[index])
        pool += placed[index]
    return guesses + shifts
