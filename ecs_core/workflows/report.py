"""A workspace's results: tidy CSV files and one HTML report."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, fields
from pathlib import Path

from ecs_core.errors import EcsError
from ecs_core.files import atomic
from ecs_core.formats.spreadsheet import csv_text
from ecs_core.progress import Progress, portion, silent
from ecs_core.workflows import sources
from ecs_core.workflows.agreement import Agreement, CoderPair, agreement
from ecs_core.workflows.reports.methods import methods, provenance
from ecs_core.workflows.reports.page import Figures, render
from ecs_core.workflows.reports.tables import Table, measure, timelines
from ecs_core.workflows.sources import Source
from ecs_core.workspace import Workspace
from ecs_core.workspace.database import WorkspaceLike

HTML = "report.html"


@dataclass(frozen=True)
class Report:
    """`files` has the text of each file, by name."""

    tables: dict[str, Table]
    provenance: str
    methods: str
    files: dict[str, str]

    def write(self, out: str | os.PathLike[str], *, overwrite: bool = False) -> list[Path]:
        """Write all files into a folder, or none if one of them is already there."""
        paths = [Path(out).expanduser() / name for name in self.files]
        refuse_existing(paths, overwrite)
        for path in paths:
            with atomic(path) as partial:
                partial.write_text(self.files[path.name], "utf-8", newline="")
        return paths


def report(
    workspace: WorkspaceLike,
    out: str | os.PathLike[str] | None = None,
    *,
    run: str | None = None,
    coder: str | None = None,
    bin_s: float | None = None,
    episodes: Sequence[str] = (),
    overwrite: bool = False,
    progress: Progress = silent,
) -> Report:
    """Measure a run's labels, a coder's or else the best there are, and write them into `out`.

    `bin_s` adds tables by time bin, and `episodes` by the annotations of those imported tiers.
    """
    workspace = Workspace.of(workspace)
    chosen = labelled(workspace, run, coder)
    figures = Figures()
    passing = figures.watch(timelines(workspace, chosen, portion(progress, 0, 0.8)))
    tables = measure(workspace, passing, bin_s, episodes)
    agreed = agreement(workspace, progress=portion(progress, 0.8, 1))
    paragraph = methods(workspace, list(chosen.values()), tables["persons"], agreed)
    files = {HTML: render(tables, figures, agreed, paragraph)}
    if agreed.pairs:
        tables["agreement"] = _agreement_table(agreed)
    files |= {
        f"{name}.csv": _csv(table)
        for name, table in tables.items()
        if table.rows or not name.startswith("mutual")
    }
    total_ms = 1000 * sum(row["duration_s"] for row in tables["persons"].rows)
    made = Report(tables, provenance(chosen.values(), total_ms), paragraph, files)
    if out is not None:
        made.write(out, overwrite=overwrite)
    return made


def labelled(workspace: Workspace, run: str | None, coder: str | None) -> dict[int, Source]:
    """`sources.choose_all`, but having nobody to report on is an error."""
    chosen = sources.choose_all(workspace, run=run, coder=coder)
    if not chosen:
        raise EcsError(
            workspace.root, "it has no labels to report", "Analyse a video or import annotations."
        )
    return chosen


def refuse_existing(paths: Sequence[Path], overwrite: bool) -> None:
    for path in paths:
        if not overwrite and path.exists():
            raise EcsError(path, "it already exists", "Choose another folder, or --overwrite.")


def _agreement_table(agreed: Agreement) -> Table:
    columns = (*(field.name for field in fields(CoderPair)), "alpha_all_coders")
    return Table(columns, [{**vars(p), "alpha_all_coders": agreed.alpha} for p in agreed.pairs])


def _csv(table: Table) -> str:
    cells = ((row[column] for column in table.columns) for row in table.rows)
    rounded = ([round(c, 4) if isinstance(c, float) else c for c in row] for row in cells)
    return csv_text(table.columns, rounded)
