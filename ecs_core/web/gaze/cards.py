"""A card for each target, on which it is named, ticked, redrawn or merged."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from ecs_core.labels.colours import colour
from ecs_core.targets import adjust
from ecs_core.web.gaze.draft import Draft
from ecs_core.web.gaze.scatter import faces
from ecs_core.web.text import plain
from ecs_core.workflows.gaze.view import Summary, View, doubtful, summarise
from ecs_core.workspace import Workspace


def target_cards(workspace: Workspace, view: View, draft: Draft) -> None:
    if draft.problem:
        st.error(plain(draft.problem))
        draft.problem = ""
    if not any(target.contact for target in draft.labels.targets):
        st.warning("No clear target. Tick one that counts as contact, or draw one by lasso.")
    unsure = doubtful(workspace, view, draft.run, draft.versions[0])
    for summary in summarise(view, draft.labels):
        with st.container(border=True, gap="xsmall"):
            _card(view, draft, summary, unsure=summary.target.id in unsure)
    new = draft.labels.next_target_id()
    st.button("Draw a new target", icon=":material/lasso_select:", on_click=draft.draw, args=[new])


def _card(view: View, draft: Draft, summary: Summary, *, unsure: bool) -> None:
    target, state = summary.target, st.session_state
    name, tick = (draft.key(f"{part}-{target.id}") for part in ("name", "tick"))
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.text_input(
            f"Name of target {target.id[1:]}",
            target.name,
            max_chars=60,
            key=name,
            label_visibility="collapsed",
            on_change=lambda: draft.change(lambda old: adjust.rename(old, target.id, state[name])),
        )
        _menu(view, draft, target.id)
    spread = "" if summary.spread_deg is None else f"<br>spread {summary.spread_deg:.1f}°"
    st.html(
        '<div style="display: flex; gap: 3px; align-items: center; padding-left: 4px;'
        f' border-left: 6px solid {colour(target.id)}">{faces(view, summary.example_frames, 56)}'
        f'<small style="margin-left: 4px">{summary.share:.0%} of time{spread}</small></div>'
    )
    st.checkbox(
        "Counts as contact" + " :orange-badge[doubtful]" * unsure,
        target.contact,
        key=tick,
        on_change=lambda: draft.change(lambda old: adjust.set_contact(old, target.id, state[tick])),
    )


def _menu(view: View, draft: Draft, target_id: str) -> None:
    def merge(into_id: str) -> None:
        draft.change(lambda old: adjust.merge(old, view.frames, target_id, into_id))

    actions: dict[str, Callable[[], None]] = {"Redraw": partial(draft.draw, target_id)}
    for other in draft.labels.targets:
        if other.id != target_id:
            actions[f"Merge into {plain(other.name)}"] = partial(merge, other.id)
    key = draft.key(f"menu-{target_id}")
    st.menu_button(
        "More", actions, key=key, type="tertiary", on_click=lambda: actions[st.session_state[key]]()
    )
