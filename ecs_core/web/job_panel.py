"""Background jobs on a page: progress, time left, cancel and resume."""

import streamlit as st

from ecs_core.web import context
from ecs_core.web.text import clock, plain, plain_lines
from ecs_core.workflows.jobs import resume, wake
from ecs_core.workspace import Workspace, jobs
from ecs_core.workspace.jobs import Job


def job_panel(workspace: Workspace, *kinds: str) -> None:
    """Show the owner the unfinished jobs of these kinds. The page reruns when one of them ends."""
    if not context.viewer().owner:
        return

    def latest() -> list[Job]:
        return [job for kind in kinds for job in jobs.latest(workspace, kind)]

    active = {job.id for job in latest() if job.active}

    @st.fragment(run_every=1 if active else None)
    def panel() -> None:
        current = latest()
        if {job.id for job in current if job.active} != active:
            st.rerun()
        if any(job.stalled for job in current):
            wake(workspace)
        for job in reversed(current):
            if job.state != "done":
                with st.container(border=True, horizontal=True, vertical_alignment="center"):
                    (_running if job.active else _stopped)(workspace, job)

    panel()


def _running(workspace: Workspace, job: Job) -> None:
    doing = "Stopping" if job.cancel else "Waiting" if job.state == "queued" else job.doing
    left = f", {clock(job.left_s * 1000)} left" if job.left_s and not job.cancel else ""
    st.progress(job.share, f"**{plain(job.title)}** · {plain(doing)} · {job.share:.0%}{left}")
    st.button("Cancel", key=f"cancel_job_{job.id}", on_click=jobs.cancel, args=(workspace, job.id))


def _stopped(workspace: Workspace, job: Job) -> None:
    if job.state == "cancelled":
        st.markdown(f"**{plain(job.title)}** was cancelled at {job.share:.0%}.", width="stretch")
    else:
        st.error(plain_lines(job.errors))
    again = "Resume" if job.state == "cancelled" else "Try again"
    st.button(again, key=f"resume_job_{job.id}", on_click=resume, args=(workspace, job.id))
    st.button("Dismiss", key=f"drop_job_{job.id}", on_click=jobs.dismiss, args=(workspace, job.id))
