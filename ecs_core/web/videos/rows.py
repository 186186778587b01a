"""One video in the list: what it is, and how far it has got."""

from html import escape

import streamlit as st

from ecs_core.web.text import clock
from ecs_core.web.videos import actions
from ecs_core.workflows.assist import Ranked
from ecs_core.workflows.library.entries import Entry, Stage
from ecs_core.workspace import Workspace, derived
from ecs_core.workspace.team import Viewer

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


def video_row(
    workspace: Workspace,
    viewer: Viewer,
    entry: Entry,
    name: str,
    scatter: Ranked | None,
    *,
    assigned: bool,
) -> None:
    video = entry.video
    facts = ["Assigned to you"] * assigned + ["Synthetic"] * video.synthetic
    facts += [clock(video.duration_ms), *_names(entry)]
    facts += [f"{entry.ignored} ignored"] * bool(entry.ignored)
    about = escape(" · ".join(facts))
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
                <small title="{about}">{about}</small></div>
            <div><span class="ecs-tag {_TONES.get(entry.stage, "")}">{entry.stage.value}</span>
            </div>
            <div>{_contact(entry)}{_scatter(scatter)}</div>
            <div>{_reviewed(entry, viewer) if entry.parts else ""}</div></div>"""
            + (f'<p class="ecs-trouble">{escape(str(trouble))}</p>' if trouble else "")
        )
        actions.next_step(workspace, viewer, entry, scatter)
        if viewer.owner:
            actions.menu(workspace, entry)


def _names(entry: Entry) -> list[str]:
    names = [part.person.name for part in entry.parts]
    if entry.seated:
        names[0], names[-1] = f"{names[0]} (left)", f"{names[-1]} (right)"
    return names


def _contact(entry: Entry) -> str:
    shares = {part.person.name: part.contact for part in entry.parts if part.contact is not None}
    if not shares:
        return ""
    each = ", ".join(f"{name} {share:.0%}" for name, share in shares.items())
    return (
        f'<span title="Of the time in which the eyes can be judged: {escape(each)}">'
        f"{' · '.join(f'{share:.0%}' for share in list(shares.values())[:3])} contact</span>"
    ) + "<small>in the part that is coded</small>" * any(part.patchy for part in entry.parts)


def _scatter(scatter: Ranked | None) -> str:
    if scatter is None:
        return ""
    text = f"{scatter.score:.0%} stray gaze"
    if scatter.too_scattered:
        text = f'<span class="ecs-tag warn">{text}</span>'
    meaning = f"Of what {scatter.coder} coded as contact, this share has the gaze off the target"
    return f'<small title="{escape(meaning)}">{text} · {escape(scatter.coder)}</small>'


def _reviewed(entry: Entry, viewer: Viewer) -> str:
    percent = int(round(100 * entry.reviewed, 6))
    coders = dict.fromkeys(part.coder for part in entry.parts if part.coder)
    by = f"<small>by {escape(', '.join(coders))}</small>" if coders.keys() - {viewer.name} else ""
    return (
        f'{percent}% reviewed{by}<div class="ecs-bar"><div style="width: {percent}%"></div></div>'
    )
