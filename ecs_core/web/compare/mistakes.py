"""The kinds of mistake that each run makes, and its worst ones."""

import streamlit as st

from ecs_core.metrics.mistakes import KINDS, Mistake
from ecs_core.web.compare import moments
from ecs_core.web.compare.view import View
from ecs_core.web.text import clock, plain
from ecs_core.workflows.comparison import failures
from ecs_core.workflows.comparison.failures import Failure, Failures
from ecs_core.workspace import Workspace, persons, videos

_COLUMNS, _CARDS = 4, 12


def mistakes(view: View) -> None:
    found = view.work_out(
        "mistakes",
        lambda progress: failures.by_kind(view.workspace, view.contest, _CARDS, progress),
    )
    st.dataframe(
        [
            {"Run": run, **{kind.title(): _amount(own) for kind, own in found[run].items()}}
            for run in view.runs
        ],
        hide_index=True,
        column_config={
            kind.title(): st.column_config.TextColumn(help=meaning.capitalize())
            for kind, meaning in KINDS.items()
        },
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        run = st.selectbox(
            "The longest of", view.runs, key="compare_run", persist_state="session", width=260
        )
        kind = st.pills(
            "Kind", KINDS, format_func=str.title, key="compare_kind", persist_state="session"
        )
    chosen = [own for name, own in found[run].items() if kind in (None, name)]
    worst = failures.longest((one for own in chosen for one in own.worst), _CARDS)
    if not worst:
        st.success("This run makes no such mistake in the reviewed stretches.")
        return
    names = videos.display_names(view.workspace)
    for number, failure in enumerate(worst):
        if number % _COLUMNS == 0:
            columns = st.columns(_COLUMNS)
        with columns[number % _COLUMNS].container(border=True, gap="xsmall"):
            if _card(view.workspace, failure, names[failure.person.video_id], number):
                st.session_state["mistake"] = number
                _watch(view, run, worst)
    st.caption(f"The longest {len(worst)} of {sum(own.number for own in chosen):,}.")


def _amount(own: Failures) -> str:
    return f"{own.number:,} ({own.total_ms / 1000:,.1f} s)" if own.number else "0"


def _card(workspace: Workspace, failure: Failure, video: str, number: int) -> bool:
    """Whether its button was pressed."""
    person, mistake = failure
    if persons.tracklets(workspace, person.id):
        moments.eyes(person, videos.frame_table(workspace, person.video_id), mistake.span, 2)
    pressed = st.button(
        _title(mistake), key=f"watch_{number}", type="tertiary", icon=":material/play_circle:"
    )
    st.caption(f"The run wrongly says {_said(mistake)}.  \n" + plain(f"{video} · {person.name}"))
    return pressed


@st.dialog("The longest mistakes", width="large")
def _watch(view: View, run: str, worst: list[Failure]) -> None:
    place = st.session_state["mistake"] % len(worst)
    person, mistake = worst[place]
    with st.container(horizontal=True, vertical_alignment="center"):
        said = f"{plain(run)} wrongly says {_said(mistake)}"
        st.markdown(f"{place + 1} of {len(worst)} · {_title(mistake)} · {said}", width="stretch")
        moments.step_buttons("mistake", place)
        moments.review_link(person, mistake.start_ms, view.board.coder)
    case = view.case(person.id)
    named = [(view.board.coder, case.reference, ()), (run, case.predictions[run], ())]
    moments.show(view.workspace, person, case.frames, mistake.span, named)


def _title(mistake: Mistake) -> str:
    when = plain(clock(mistake.start_ms))
    return f"**{mistake.kind.title()}**, {mistake.length_ms / 1000:.2f} s at {when}"


def _said(mistake: Mistake) -> str:
    return "contact" if mistake.says_contact else "no contact"
