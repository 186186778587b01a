"""A workspace's results: tidy CSV files and one HTML report."""

import io
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass, fields
from pathlib import Path

from ecs_core.errors import refuse_existing
from ecs_core.files import PathLike, atomic
from ecs_core.progress import Progress, portion, silent
from ecs_core.workflows.agreement import Agreement, CoderPair
from ecs_core.workflows.reports.account import account
from ecs_core.workflows.reports.page import Figures, render
from ecs_core.workflows.reports.subjects import subjects
from ecs_core.workflows.reports.tables import Table, measure, missing_mutual_gaze
from ecs_core.workflows.reports.timelines import timelines
from ecs_core.workflows.reports.windows import Windows
from ecs_core.workspace import Workspace
from ecs_core.workspace.database import WorkspaceLike

HTML = "report.html"


@dataclass(frozen=True)
class Report:
    """`files` has the text of each file, by name."""

    tables: dict[str, Table]
    provenance: str
    methods: str
    warnings: list[str]
    files: dict[str, str]

    def write(self, out: PathLike, *, overwrite: bool = False) -> list[Path]:
        """Write all files into a folder, or none if one of them is already there."""
        paths = [Path(out).expanduser() / name for name in self.files]
        if not overwrite:
            refuse_existing(*paths)
        for path in paths:
            with atomic(path) as partial:
                partial.write_text(self.files[path.name], "utf-8", newline="")
        return paths

    def zipped(self) -> bytes:
        archive = io.BytesIO()
        with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as packed:
            for name, text in self.files.items():
                packed.writestr(name, text)
        return archive.getvalue()


def report(
    workspace: WorkspaceLike,
    out: PathLike | None = None,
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
    everyone, windows = subjects(workspace, run, coder), Windows.asked(workspace, bin_s, episodes)
    figures = Figures()
    passing = figures.watch(timelines(workspace, everyone, portion(progress, 0, 0.8)))
    tables = measure(passing, windows)
    told = account(workspace, everyone, portion(progress, 0.8, 1))
    files = {HTML: render(everyone, tables, figures, told)}
    if told.agreement.pairs:
        tables["agreement"] = _agreement_table(told.agreement)
    files |= {
        f"{name}.csv": table.to_csv()
        for name, table in tables.items()
        if table.rows or not name.startswith("mutual")
    }
    warnings = [*told.warnings, *missing_mutual_gaze(tables)]
    made = Report(tables, told.provenance, told.methods, warnings, files)
    if out is not None:
        made.write(out, overwrite=overwrite)
    return made


def _agreement_table(agreed: Agreement) -> Table:
    columns = (*(field.name for field in fields(CoderPair)), "alpha_all_coders")
    return Table(columns, [{**vars(p), "alpha_all_coders": agreed.alpha} for p in agreed.pairs])
