"""Agreement between coders, and drawing videos for a second coder."""

import streamlit as st

from ecs_core.metrics.agreement import EVENT_OVERLAP
from ecs_core.metrics.resampling import Estimate
from ecs_core.web import context
from ecs_core.web.compare.draw_panel import draw_panel
from ecs_core.web.compare.tables import interval, rounded
from ecs_core.web.results import remembered
from ecs_core.web.text import plain
from ecs_core.workflows.agreement import Agreement, CoderPair, agreement, double_coded
from ecs_core.workflows.wording import counted, number
from ecs_core.workspace import Workspace, videos

_FRAME_HELP = (
    "Contact against no contact, where both reviewed and could judge; undefined if both gave one"
    " answer throughout. From three videos on, the 95% interval follows in brackets."
)
_EVENT_HELP = (
    f"Bouts and look-aways are linked when they share {EVENT_OVERLAP:.0%} of the longer one."
    " Unlinked ones count against agreement, so it is stricter than the kappa per frame."
)


def agreement_panel(workspace: Workspace) -> None:
    stamp = double_coded(workspace)
    found = remembered("agreement", stamp, lambda progress: agreement(workspace, progress=progress))
    if found.pairs:
        _figures(found)
        _by_video(workspace, found)
    else:
        st.info(
            "Agreement needs stretches that two coders have both reviewed, and there are none yet."
            " Give a second coder a share of the videos below, or load their ELAN files above.",
            icon=":material/group:",
        )
    if context.viewer().owner:
        with st.container(border=True):
            draw_panel(workspace)


def _figures(found: Agreement) -> None:
    if len(found.pairs) == 1:
        _one_pair(found.pairs[0])
    else:
        title = f"Krippendorff's alpha per frame, {len(found.coders)} coders"
        st.metric(title, number(found.alpha, 2), border=True, width=360)
        config = {
            "Kappa per frame": st.column_config.TextColumn(help=_FRAME_HELP),
            "Kappa per event": st.column_config.TextColumn(help=_EVENT_HELP),
        }
        st.dataframe(list(map(_row, found.pairs)), hide_index=True, column_config=config)
    st.caption(
        "Report kappa per frame for shares of time, and kappa per event for numbers or lengths of"
        " bouts. The methods paragraph on Report has both."
    )
    for pair in found.pairs:
        for caveat in pair.caveats():
            st.warning(plain(f"{pair.first} and {pair.second}: {caveat}"))


def _one_pair(pair: CoderPair) -> None:
    st.markdown(
        f"**{plain(pair.first)} and {plain(pair.second)}** on {counted(pair.videos, 'video')}:"
        f" {pair.blind_persons} of {counted(pair.persons, 'person')} coded blind,"
        f" {number(pair.unclear_pct, 1, '%')} of the frames left out as unclear."
    )
    kappa, events, raw = st.columns(3)
    kappa.metric("Cohen's kappa per frame", _kappa(pair), border=True, help=_FRAME_HELP)
    events.metric("Kappa per event", number(pair.event_kappa, 2), border=True, help=_EVENT_HELP)
    raw.metric("Frames that agree", number(pair.agreement_pct, 1, "%"), border=True)


def _row(pair: CoderPair) -> dict[str, object]:
    return {
        "Coders": f"{pair.first} and {pair.second}",
        "Videos": pair.videos,
        "Agreement": number(pair.agreement_pct, 1, "%"),
        "Kappa per frame": _kappa(pair),
        "Kappa per event": number(pair.event_kappa, 2),
        "Left out as unclear": number(pair.unclear_pct, 1, "%"),
        "Persons coded blind": f"{pair.blind_persons} of {pair.persons}",
    }


def _kappa(pair: CoderPair) -> str:
    return interval(Estimate(pair.kappa, pair.kappa_low, pair.kappa_high), 2)


def _by_video(workspace: Workspace, found: Agreement) -> None:
    names = videos.display_names(workspace)
    rows = [
        {
            "Video, least agreement first": names[one.video_id],
            "Coders": f"{one.first} and {one.second}",
            "Frames that agree": rounded(one.agreement_pct, 1),
            "Kappa per frame": rounded(one.kappa, 2),
        }
        for one in found.by_video
    ]
    config = {
        "Coders": st.column_config.TextColumn() if found.pairs[1:] else None,
        "Frames that agree": st.column_config.NumberColumn(format="%.1f%%"),
        "Kappa per frame": st.column_config.NumberColumn(format="%.2f"),
    }
    st.dataframe(rows, hide_index=True, column_config=config, placeholder="undefined")
