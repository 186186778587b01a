"""Reading, converting, importing and exporting annotations, small and ten times larger."""

import random
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import pympi
import typer
from praatio import textgrid

import ecs_core
from benchmarks import timing
from ecs_core import formats
from ecs_core.formats import Annotation, Document, Medium, Tier
from ecs_core.labels import FrameTable, paint
from ecs_core.workspace import Workspace, codings, videos

Rows = list[tuple[int, int, str]]
MAPPING = ecs_core.TierMap(contact="gaze=g", away="gaze=x", uncertain="gaze=?")


def main(labels: int = 20_000, recordings: int = 500) -> None:
    """The sizes are the larger ones: annotations in one file, and files of 100 in one folder."""
    with tempfile.TemporaryDirectory() as scratch:
        folders = {share: Path(scratch, str(share)) for share in (10, 1)}
        timing.header("One file", "Size", "Ours", "Peer", "Ratio")
        for share, folder in folders.items():
            _one_file(folder, labels // share)
        counts = [recordings // share for share in folders]
        small, large = map(dict, map(_many_files, folders.values(), counts))
        timing.header("A folder", *(f"{count:,} files" for count in counts), "Growth")
        for work, took_s in small.items():
            timing.row(
                work, f"{took_s:.2f} s", f"{large[work]:.2f} s", f"{large[work] / took_s:.0f}×"
            )


def _one_file(folder: Path, count: int) -> None:
    peers = {".eaf": ("pympi", _by_pympi), ".TextGrid": ("praatio", _by_praatio)}
    size = f"{count:,} annotations"
    for suffix in (".eaf", ".TextGrid", ".txt", ".csv"):
        path = folder / f"long{suffix}"
        formats.write(_document(count, seed=0), path)
        ours, beside = timing.timed(partial(formats.read, path), 3), ["", ""]
        if suffix in peers:
            name, read = peers[suffix]
            peer = timing.timed(partial(read, path), 3)
            assert peer.result == [
                row[:3] for tier in ours.result.tiers for row in tier.annotations
            ]
            beside = [f"{name} {peer.wall_s:.3f} s", f"{peer.wall_s / ours.wall_s:.1f}×"]
        timing.row(f"Read `{suffix}`", size, f"{ours.wall_s:.3f} s", *beside)
    command = ("convert", folder / "long.eaf", folder / "converted.csv", "--overwrite")
    took_s = timing.timed(partial(timing.run, *timing.ECS, *command), 2).wall_s
    timing.row("`ecs convert`, whole process", size, f"{took_s:.3f} s", "", "")
    path, frames, chance = folder / "frames.csv", count * 9, random.Random(0)
    rows = (f"{n},{abs(n % 140 - 70) / 80 + chance.random() / 8:.5f}\n" for n in range(frames))
    path.write_text("frame,probability\n" + "".join(rows))
    took_s = timing.timed(partial(formats.read, path, fps=25), 2).wall_s
    timing.row("Read predictions", f"{frames:,} frames", f"{took_s:.3f} s", "", "")


def _many_files(folder: Path, count: int) -> Iterator[tuple[str, float]]:
    """The hardest case for matching: all have one name, and only a folder two levels up differs."""
    workspace, frames = Workspace(folder / "ws"), FrameTable.regular(25, 70_000)
    with workspace.write():
        for number in range(count):
            videos.add_without_file(workspace, f"P{number}/video/cam.mp4", frames)
            coded = replace(_document(100, number), media=(Medium(f"D:/P{number}/raw/cam.mp4"),))
            formats.write(coded, folder / "in" / f"P{number}" / "cam.eaf")

    def took_s(work: Callable[..., object], *given: object, **options: object) -> float:
        return timing.timed(partial(work, *given, **options)).wall_s

    yield "Import", took_s(ecs_core.import_annotations, folder / "in", workspace, mapping=MAPPING)
    yield "Import again", took_s(ecs_core.import_annotations, folder / "in", workspace)
    with workspace.write():
        for coding in codings.every(workspace):
            correct = partial(paint, where=[(0, 5000)], value=None)
            codings.change(workspace, coding.id, correct, author="coder", action="paint")
    for format in ("eaf", "csv"):
        yield f"Export as `.{format}`", took_s(ecs_core.export, workspace, folder / format, format)
    yield "Write back", took_s(ecs_core.export, workspace, folder / "back", "eaf", write_back=True)
    written = {len(list((folder / name).iterdir())) for name in ("eaf", "csv", "back")}
    assert written == {len(videos.every(workspace))} == {count}


def _document(count: int, seed: int) -> Document:
    """A gaze tier and a transcript, with times that seldom repeat."""
    chance, tiers = random.Random(seed), []
    for name, values in (("gaze", "gx?"), ("speech", [f"word {n}" for n in range(500)])):
        rows = [Annotation(0, 0)]
        for _ in range(count // 2):
            start_ms = rows[-1].end_ms + chance.randint(1, 400)
            rows.append(
                Annotation(start_ms, start_ms + chance.randint(40, 900), chance.choice(values))
            )
        tiers.append(Tier(name, tuple(rows[1:])))
    return Document(Path(), tuple(tiers))


def _by_pympi(path: Path) -> Rows:
    eaf = pympi.Elan.Eaf(str(path))
    return [row for name in eaf.tiers for row in eaf.get_annotation_data_for_tier(name)]


def _by_praatio(path: Path) -> Rows:
    tiers = textgrid.openTextgrid(str(path), includeEmptyIntervals=False).tiers
    entries = (entry for tier in tiers for entry in tier.entries)
    return [(round(start * 1000), round(end * 1000), value) for start, end, value in entries]


if __name__ == "__main__":
    typer.run(main)
