"""One video in the list: what it is, how far it has got, and its next step."""

from collections.abc import Callable
from functools import partial
from html import escape

import streamlit as st

from ecs_core.web.text import clock, plain
from ecs_core.web.videos import dialogs
from ecs_core.workflows.assist import Ranked
from ecs_core.workflows.library import background
from ecs_core.workflows.library.entries import Entry, Stage
from ecs_core.workspace import Workspace, bin, derived, persons
from ecs_core.workspace.team import Viewer
from ecs_core.workspace.videos import Video

STYLE = """<style>
[class*=st-key-video_row] {padding: .45rem .75rem .45rem .45rem}
.ecs-row {display: grid; gap: 1rem; align-items: center;
  grid-template-columns: 112px minmax(9rem, 3fr) repeat(3, minmax(7rem, 1.5fr))}
.ecs-row > div {min-width: 0}
.ecs-row b, .ecs-row small {display: block; overflow: hidden; text-overflow: ellipsis;
  white-space: nowrap}
.ecs-row small {opacity: .75; font-size: .85rem}
.ecs-thumb {width: 112px; height: 63px; border-radius: .3rem; object-fit: contain;
  background: #8883}
.ecs-bar {height: 5px; margin-top: .3rem; border-radius: 3px; background: #8883; overflow: hidden}
.ecs-bar div {height: 100%; background: #0072B2}
.ecs-tag {padding: .1rem .5rem; border-radius: .4rem; font-size: .9rem; background: #8883}
.ecs-tag.warn {background: #E69F0055}
.ecs-tag.good {background: #009E7344}
.ecs-trouble {margin: .3rem 0 0; font-size: .85rem; overflow-wrap: anywhere}
</style>"""
_TONES = {Stage.LOST: "warn", Stage.FAILED: "warn", Stage.ASKING: "warn", Stage.DONE: "good"}
_REVIEW = {Stage.READY: "Review", Stage.BEGUN: "Continue", Stage.DONE: "Open"}


def video_row(
    workspace: Workspace,
    viewer: Viewer,
    entry: Entry,
    *,
    name: str,
    reviewed: float,
    assigned: bool,
    scatter: Ranked | None,
) -> None:
    video = entry.video
    facts = [clock(video.duration_ms), *(person.name for person in entry.contact)]
    facts = ["Assigned to you"] * assigned + ["Synthetic"] * video.synthetic + facts
    facts += [f"{entry.ignored} ignored"] * bool(entry.ignored)
    picture = '<div class="ecs-thumb"></div>'
    if derived.thumbnail(workspace, video).exists():
        picture = f'<img class="ecs-thumb" alt="" src="/ecs/videos/{video.id}/thumbnail">'
    trouble = entry.trouble if viewer.owner else None
    with st.container(
        border=True, horizontal=True, vertical_alignment="center", key=f"video_row_{video.id}"
    ):
        st.html(
            f"""<div class="ecs-row">{picture}
            <div><b title="{escape(name)}">{escape(name)}</b>
                <small>{escape(" · ".join(facts))}</small></div>
            <div><span class="ecs-tag {_TONES.get(entry.stage, "")}">{entry.stage.value}</span>
            </div>
            <div>{_contact(entry)}{_scatter(scatter)}</div>
            <div>{_reviewed(reviewed) if entry.contact else ""}</div></div>"""
            + (f'<p class="ecs-trouble">{escape(str(trouble))}</p>' if trouble else "")
        )
        _next_step(workspace, viewer, entry, scatter)
        if viewer.owner:
            _menu(workspace, entry)


def _contact(entry: Entry) -> str:
    shares = {person.name: share for person, share in entry.contact.items() if share is not None}
    if not shares:
        return ""
    each = ", ".join(f"{name} {share:.0%}" for name, share in shares.items())
    return (
        f'<span title="Of the time in which the eyes can be judged: {escape(each)}">'
        f"{' · '.join(f'{share:.0%}' for share in list(shares.values())[:3])} contact</span>"
    )


def _scatter(scatter: Ranked | None) -> str:
    if scatter is None:
        return ""
    text = f"{scatter.score:.0%} stray gaze"
    if scatter.too_scattered:
        text = f'<span class="ecs-tag warn">{text}</span>'
    meaning = f"Of what {scatter.coder} coded as contact, this share has the gaze off the target"
    return f'<small title="{escape(meaning)}">{text} · {escape(scatter.coder)}</small>'


def _reviewed(share: float) -> str:
    return f'{share:.0%} reviewed<div class="ecs-bar"><div style="width: {share:.1%}"></div></div>'


def _next_step(workspace: Workspace, viewer: Viewer, entry: Entry, scatter: Ranked | None) -> None:
    video, stage = entry.video, entry.stage
    button = partial(st.button, key=f"next_{video.id}", width=130)
    steps: dict[Stage, tuple[str, Callable[[], object]]] = {
        Stage.NO_FILE: ("Add the video", partial(_find_file, workspace, video)),
        Stage.LOST: ("Find the file", partial(_find_file, workspace, video)),
        Stage.NEW: ("Analyse", partial(_analyse, workspace, video)),
        Stage.ASKING: ("Check persons", partial(_persons, workspace, video)),
    }
    if viewer.owner and stage == Stage.FAILED and not entry.contact:
        if button("Code by hand", type="primary"):
            persons.add(workspace, video.id, persons.free_name(workspace, video.id))
            _go("review", video)
        return
    if viewer.owner and stage in steps:
        if button(steps[stage][0], type="primary"):
            steps[stage][1]()
        return
    doubtful = scatter if scatter and scatter.too_scattered else None
    label = "Check" if doubtful else _REVIEW.get(stage, "Review")
    urgent = stage in (Stage.READY, Stage.BEGUN) or doubtful
    if button(label, type="primary" if urgent else "secondary", disabled=not entry.contact):
        where = {"person": str(doubtful.person_id), "check": "1"} if doubtful else {}
        _go("review", video, **where)


def _menu(workspace: Workspace, entry: Entry) -> None:
    video = entry.video
    actions: dict[str, Callable[[], object]] = {}
    if entry.contact or video.analysis:
        actions[":material/group: Persons"] = partial(_persons, workspace, video)
    if entry.contact and entry.stage not in _REVIEW:
        actions[":material/edit: Review"] = partial(_go, "review", video)
    if entry.stage == Stage.FAILED:
        actions[":material/refresh: Analyse again"] = partial(
            _analyse, workspace, video, again=True
        )
    elif video.analysis:
        network = partial(dialogs.gaze_network, workspace, video)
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


def _go(page: str, video: Video, **where: str) -> None:
    st.switch_page(f"pages/{page}.py", query_params={"video": str(video.id), **where})


def _persons(workspace: Workspace, video: Video) -> None:
    from ecs_core.web.videos.persons_panel import persons_panel

    panel = partial(persons_panel, workspace, video.id)
    dialogs.open_dialog(f"Persons in {video.name}", panel, "large")


def _find_file(workspace: Workspace, video: Video) -> None:
    dialogs.open_dialog(f"The file of {video.name}", partial(dialogs.find_file, workspace, video))


def _analyse(workspace: Workspace, video: Video, *, again: bool = False) -> None:
    background.start_analysis(workspace, [video.id], again=again)
    st.rerun()


def _discard(workspace: Workspace, video: Video) -> None:
    bin.discard(workspace, "video", video.id)
    st.toast(f"{plain(video.name)} is in the bin, on the Workspace page. Its file is untouched.")
    st.rerun()
