"""The report as one HTML file, with its figures as inline SVG: no script and no network."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date
from importlib.resources import files
from typing import NamedTuple

import jinja2
import numpy as np

from ecs_core.labels import CONTACT, State
from ecs_core.labels.frames import segments
from ecs_core.metrics import States
from ecs_core.tracks import Ints
from ecs_core.workflows.reports.account import Account
from ecs_core.workflows.reports.subjects import Subject, reviewed_pct
from ecs_core.workflows.reports.tables import Table
from ecs_core.workflows.reports.timelines import Timeline
from ecs_core.workflows.wording import STATE_COLOURS, counted, number

MOST_PERSONS = 200
"""Only the first are drawn and listed; the CSV files hold everyone."""

_COLUMNS = 1000
_LENGTH_EDGES_S = (0.25, 0.5, 1, 2, 4, 8, 16, 32)


class Strip(NamedTuple):
    """A person's timeline, as SVG paths on a width of `_COLUMNS`."""

    video: str
    person: str
    paths: dict[str, str]
    """By colour."""
    reviewed: str


@dataclass
class Figures:
    """What the figures need of the timelines, gathered as they pass."""

    strips: list[Strip] = field(default_factory=list)
    lengths: Ints = field(default_factory=lambda: np.zeros((2, len(_LENGTH_EDGES_S) + 1), int))
    """(no contact and contact, bins) how many bouts have each length."""

    def watch(self, of_videos: Iterable[list[Timeline]]) -> Iterator[list[Timeline]]:
        for present in of_videos:
            for one in present:
                starts, ends = segments(one.states)
                judged = one.states[starts] <= State.CONTACT
                lengths_s = (one.frames.edges_ms[ends] - one.frames.edges_ms[starts]) / 1000
                bins = np.digitize(lengths_s[judged], _LENGTH_EDGES_S)
                np.add.at(self.lengths, (one.states[starts][judged], bins), 1)
                if len(self.strips) < MOST_PERSONS and len(one.frames):
                    self.strips.append(_strip(one))
            yield present


def render(
    everyone: Sequence[Subject], tables: dict[str, Table], figures: Figures, told: Account
) -> str:
    environment = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters |= {"number": number, "counted": counted}
    template = environment.from_string(files(__package__).joinpath("page.html").read_text("utf-8"))
    shown = {(strip.video, strip.person) for strip in figures.strips}
    contact = [r for r in tables["gaze"].rows if (r["level"], r["target"]) == ("total", CONTACT)]
    shares = [row["share_pct"] for row in contact if row["share_pct"] is not None]
    return template.render(
        today=date.today().isoformat(),
        everyone=everyone,
        videos=len({row["video"] for row in contact}),
        mean_share=sum(shares) / len(shares) if shares else None,
        reviewed_pct=reviewed_pct(everyone),
        strips=figures.strips,
        contact={(row["video"], row["person"]): row for row in contact},
        tables={
            name: [row for row in table.rows if (row["video"], row["person"]) in shown]
            for name, table in tables.items()
        },
        lengths=figures.lengths.tolist(),
        length_edges=_LENGTH_EDGES_S,
        colours={int(state): legend for state, legend in STATE_COLOURS.items()},
        agreement=told.agreement,
        methods=told.methods,
        warnings=told.warnings,
    )


def _strip(one: Timeline) -> Strip:
    sampled = one.frames.frame_at((np.arange(_COLUMNS) + 0.5) * one.frames.duration_ms / _COLUMNS)
    states = one.states[sampled]
    paths = {fill: _path(states == state) for state, (_, fill) in STATE_COLOURS.items()}
    return Strip(one.subject.video_name, one.person.name, paths, _path(one.reviewed[sampled]))


def _path(mask: States) -> str:
    starts, ends = segments(mask)
    return "".join(
        map("M{} 0H{}".format, starts[mask[starts]].tolist(), ends[mask[starts]].tolist())
    )
