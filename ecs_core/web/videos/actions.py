"""A video's next step, and its menu."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from ecs_core.web.text import plain
from ecs_core.web.videos import dialogs, tools
from ecs_core.workflows import review
from ecs_core.workflows.assist import Ranked
from ecs_core.workflows.library import background
from ecs_core.workflows.library.entries import FINISHED, Entry, Stage
from ecs_core.workspace import Workspace, bin, persons, videos
from ecs_core.workspace.team import Viewer
from ecs_core.workspace.videos import Video

_REVIEW = {Stage.READY: "Review", Stage.BEGUN: "Continue", Stage.DONE: "Open"}


def next_step(workspace: Workspace, viewer: Viewer, entry: Entry, scatter: Ranked | None) -> None:
    video, stage = entry.video, entry.stage
    button = partial(st.button, key=f"next_{video.id}", width=130)
    chores: dict[Stage, tuple[str, Callable[[Workspace, Video], None]]] = {
        Stage.NO_FILE: ("Add the video", _find_file),
        Stage.LOST: ("Find the file", _find_file),
        Stage.NEW: ("Analyse", _analyse),
        Stage.ASKING: ("Check persons", _persons),
    }
    if not entry.parts:
        chores[Stage.FAILED] = "Code by hand", _code_by_hand
    if viewer.owner and stage in chores:
        label, chore = chores[stage]
        if button(label, type="primary"):
            chore(workspace, video)
    elif scatter and scatter.too_scattered and _may_edit(workspace, viewer, scatter):
        if button("Check", type="primary"):
            _go("review", video, person=str(scatter.person_id), coder=scatter.coder, check="1")
    elif button(
        _REVIEW.get(stage, "Review"),
        type="primary" if stage in (Stage.READY, Stage.BEGUN) else "secondary",
        disabled=not entry.parts,
    ):
        unfinished = (part for part in entry.parts if part.reviewed < FINISHED)
        _go("review", video, person=str(next(unfinished, entry.parts[0]).person.id))


def menu(workspace: Workspace, entry: Entry) -> None:
    video = entry.video
    actions: dict[str, Callable[[], object]] = {}
    if entry.parts or video.analysis:
        actions[":material/group: Persons"] = partial(_persons, workspace, video)
    if entry.parts and entry.stage not in _REVIEW:
        actions[":material/edit: Review"] = partial(_go, "review", video)
    if entry.stage == Stage.FAILED:
        actions[":material/refresh: Analyse again"] = partial(
            _analyse, workspace, video, again=True
        )
    elif video.analysis:
        network = partial(tools.gaze_network, workspace, video)
        actions |= {
            ":material/scatter_plot: Gaze scatter": partial(_go, "gaze", video),
            ":material/refresh: Analyse again": partial(_analyse, workspace, video, again=True),
            ":material/neurology: Gaze network": partial(
                dialogs.open_dialog, "Gaze network", network
            ),
        }
    actions[":material/link: Link another file"] = partial(_find_file, workspace, video)
    actions[":material/delete: Move to the bin"] = partial(_discard, workspace, video)
    if chosen := st.menu_button("More", actions, key=f"more_{video.id}", type="tertiary"):
        actions[chosen]()


def _may_edit(workspace: Workspace, viewer: Viewer, scatter: Ranked) -> bool:
    others = review.others_to_edit(workspace, scatter.person_id, viewer)
    return scatter.coder in (viewer.name, *others)


def _go(page: str, video: Video, **where: str) -> None:
    st.switch_page(f"pages/{page}.py", query_params={"video": str(video.id), **where})


def _code_by_hand(workspace: Workspace, video: Video) -> None:
    persons.add(workspace, video.id, persons.free_name(workspace, video.id))
    _go("review", video)


def _persons(workspace: Workspace, video: Video) -> None:
    from ecs_core.web.videos.persons_panel import open_persons

    open_persons(workspace, video.id)


def _find_file(workspace: Workspace, video: Video) -> None:
    title = f"The file of {videos.display_names(workspace)[video.id]}"
    dialogs.open_dialog(title, partial(tools.find_file, workspace, video))


def _analyse(workspace: Workspace, video: Video, *, again: bool = False) -> None:
    background.start_analysis(workspace, [video.id], again=again)
    st.rerun()


def _discard(workspace: Workspace, video: Video) -> None:
    bin.discard(workspace, "video", video.id)
    st.toast(f"{plain(video.name)} is in the bin, on the Workspace page. Its file is untouched.")
    st.rerun()
