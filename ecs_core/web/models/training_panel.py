"""Starting a training, and watching it."""

from dataclasses import asdict
from itertools import count
from typing import Any

import streamlit as st

from ecs_core.errors import EcsError, explain
from ecs_core.models.learning import unfinished
from ecs_core.models.settings import TEACHERS, TITLES, resolve
from ecs_core.web.job_panel import job_panel
from ecs_core.web.models.model_panel import show_curves
from ecs_core.web.text import plain
from ecs_core.workflows import models, train
from ecs_core.workflows.jobs import submit
from ecs_core.workflows.training import request
from ecs_core.workspace import Workspace, jobs, runs, settings

_TEST_VIDEOS = "test_videos"
_ABOUT = {
    "mstcn": "Learns from how gaze moves over time. The best start: about a minute on a laptop.",
    "fsfnet": "Learns from pictures of the eyes, frame by frame. A few minutes on a laptop.",
    "svm": "The simple baseline that Wu and Sugano compare with. Seconds.",
}
_FEATURES = {"landmarks": "Landmarks", "network": "The gaze network's"}


def training_form(workspace: Workspace, taken: set[str]) -> None:
    """`taken` holds the names of the models there are."""
    used = taken | {asked["name"] for asked in models.unfinished_requests(workspace)}
    used |= {job.params["name"] for job in jobs.latest(workspace, "train") if job.active}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        with st.container(horizontal=True, width="content"):
            kind = st.segmented_control(
                "Model", TITLES, default="mstcn", format_func=TITLES.__getitem__, required=True
            )
            preset = st.segmented_control(
                "Preset",
                ["quick", "paper"],
                default="quick",
                required=True,
                help="The papers' settings are made for a GPU and many hours of video.",
            )
            free = next(name for n in count(1) if (name := f"{kind}-{n}") not in used)
            name = st.text_input("Name", free, max_chars=80, width=220).strip()
        test_on = _test_videos(workspace)
        overwrite = name in used and st.checkbox("Replace the one of this name")
        start = st.button("Train", type="primary")
    about = st.empty()
    with st.expander("Advanced"):
        changes = _changes(workspace, kind, preset)
        images = backbone_file = ""
        if kind == "fsfnet":
            images = st.text_input("A CSV of images and classes, to learn from instead (its path)")
            if asdict(resolve(kind, preset, changes))["backbone"] == "ir50":
                backbone_file = st.text_input("A face-pretrained IR-50 (its path)")
    try:
        files = images.strip(), backbone_file.strip()
        asked = request.make(kind, name, preset, changes, *files, test_on)
        about.caption(f"{_ABOUT[kind]} {request.outline(workspace, asked)}")
        if start:
            if overwrite:
                models.discard_training(workspace, name)
            request.check(workspace, asked, overwrite=overwrite)
            _start(workspace, asked.arguments, overwrite=overwrite)
            st.rerun()
    except (EcsError, OSError) as error:
        about.error(plain(explain(error)))


def _test_videos(workspace: Workspace) -> list[str]:
    """The workspace remembers them, or the next model would learn from the last one's test."""
    ids, chosen = request.analysed(workspace), settings.get(workspace, _TEST_VIDEOS, [])

    def remember() -> None:
        names = st.session_state[_TEST_VIDEOS]
        settings.put(workspace, _TEST_VIDEOS, [ids[name] for name in names])

    return st.multiselect(
        "Test on",
        ids,
        [name for name, video_id in ids.items() if video_id in chosen],
        placeholder="A fifth of the videos, if there are five",
        key=_TEST_VIDEOS,
        on_change=remember,
        width=340,
    )


def trainings(workspace: Workspace) -> None:
    """Progress with live curves, and the trainings that were stopped."""
    job_panel(workspace, "train")
    shown = [job for job in jobs.latest(workspace, "train") if job.state != "done"]
    for job in shown:
        if job.active:
            _live_curves(workspace, job.params["name"])
    for asked in models.unfinished_requests(workspace):
        if (name := asked["name"]) not in {job.params["name"] for job in shown}:
            with st.container(border=True, horizontal=True, vertical_alignment="center"):
                st.markdown(f"The training of **{plain(name)}** is unfinished.", width="stretch")
                if st.button("Resume", key=f"resume_training_{name}"):
                    _start(workspace, asked, overwrite=False)
                    st.rerun()
                if st.button("Discard", key=f"discard_training_{name}"):
                    models.discard_training(workspace, name)
                    st.rerun()


@st.fragment(run_every=2)
def _live_curves(workspace: Workspace, name: str) -> None:
    show_curves(unfinished.read_curve(models.training_folder(workspace, name)), f"live_{name}")


def _start(workspace: Workspace, asked: dict[str, Any], *, overwrite: bool) -> None:
    submit(workspace, train.train, f"Training {asked['name']}", overwrite=overwrite, **asked)


def _changes(workspace: Workspace, kind: str, preset: str) -> dict[str, Any]:
    """A field for each of a kind's settings. Give those that differ from the preset."""
    base, chosen = asdict(resolve(kind, preset, {})), {}

    def pick(key: str, label: str, options: dict[Any, str]) -> None:
        if key in base:
            index = list(options).index(base[key])
            chosen[key] = st.selectbox(
                label, options, index, options.__getitem__, f"{kind}_{preset}_{key}", width=270
            )

    def number(key: str, label: str, *limits: Any, **style: Any) -> None:
        if key in base:
            chosen[key] = st.number_input(
                label, *limits, value=base[key], key=f"{kind}_{preset}_{key}", width=130, **style
            )

    others = {name: f"Run {name}" for name in runs.names(workspace) if name not in TEACHERS}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        pick("teacher", "Teacher: machine labels from", TEACHERS | others)
        pick("features", "Features", _FEATURES)
        pick("per_video", "Scope", {False: "One for all videos", True: "One for each video"})
        pick("classes", "Classes", {2: "Contact, none", 4: "Left, frontal, right, none"})
        pick("view", "Looks at", {"eyes": "The eyes", "face": "The whole face"})
        backbones = {"resnet18": "ResNet-18", "resnet50": "ResNet-50", "ir50": "IR-50 (your file)"}
        pick("backbone", "Backbone", backbones)
        pick("frozen", "Backbone's weights", {True: "Left as they are", False: "Trained too"})
        pick("blocks", "Blocks", {4: "4", 6: "6", 8: "8", 0: "None: the backbone alone"})
        pick("channel_attention", "Channel attention", {True: "On", False: "Off"})
        number("keep_rate", "Keep rate", 0.05, 1.0, step=0.1)
        number("rounds", "Rounds", 1, 20)
        number("epochs", "Epochs", 1, 10_000)
        number("learning_rate", "Learning rate", 1e-8, 1.0, step=1e-4, format="%.1e")
        number("seed", "Seed", 0, 2**32 - 1)
    return {key: value for key, value in chosen.items() if value != base[key]}
