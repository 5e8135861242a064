"""One learner in the grid. It works in its own thread and redraws by itself."""

import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial
from threading import Event
from typing import Any

import plotly.graph_objects as go
import streamlit as st

from fselect_core.learners import LEARNERS
from fselect_core.plots import style
from fselect_core.plots.boundary import Truth, boundary_plot
from fselect_core.plots.tree import tree_plot
from fselect_core.progress import report
from fselect_core.spaces import CONTROLS, Boundary, Stage
from fselect_core.spaces.controls import Control
from pages.parts import charts, features, job_view, jobs, state, text

SECONDS_FOR_A_PICTURE, SECONDS_FOR_A_SCORE = 0.4, 0.08
SECONDS_TO_PAINT, SECONDS_TO_SETTLE = 0.35, 2.5
SCORE_POLL_SECONDS = 0.8
SLOW = ("extra_trees", "neural_net")
ENLARGED = "boundaries-enlarged"


@dataclass(frozen=True)
class Scene:
    """What all the panels show. `looks` are the keywords of `boundary_plot`."""

    stage: Stage
    held: Mapping[str, Any]
    looks: Mapping[str, Any]
    truth: Truth | None = field(compare=False)
    outlined: bool


@dataclass
class Fit:
    """A learner with its settings. It outlives changes that only need a new picture."""

    stage: Stage
    settings: dict[str, Any]
    fitted: Boundary | None = None
    scored: bool = False
    held_out: float | None = None


@dataclass
class Drawing:
    scene: Scene
    fit: Fit
    figure: go.Figure | None = None
    tree: go.Figure | None = None
    drawn: Event = field(default_factory=Event)


def _work(name: str, drawing: Drawing, job: jobs.Job[None]) -> None:
    scene, fit = drawing.scene, drawing.fit
    pause = partial(report, job.report, "Fitting", 0.0)
    pause(drawing)  # for other visitors who ask for the same picture
    try:
        fitted = fit.fitted = fit.fitted or scene.stage.fit(name, **fit.settings)
        pause()
        if name == "tree":
            drawing.tree = tree_plot(fitted.field.model, most_tips=10)
            drawing.tree.update_layout(showlegend=False, margin_t=0)
        drawing.figure = boundary_plot(fitted.held_at(scene.held), truth=scene.truth, **scene.looks)
    finally:
        drawing.drawn.set()
    if not fit.scored:
        if name in SLOW:  # five more fits would hold the GIL while the picture is being sent
            time.sleep(SECONDS_TO_PAINT)
        fit.held_out, fit.scored = fitted.held_out_score(pause), True


def _drawing(name: str, scene: Scene, settings: dict[str, Any]) -> Drawing:
    drawings: dict[str, Drawing] = state.result("boundaries", dict)
    old = drawings.get(name)
    same_fit = old and old.fit.stage is scene.stage and old.fit.settings == settings
    if old and same_fit and old.scene == scene:
        return old
    new = drawings[name] = Drawing(
        scene, old.fit if old and same_fit else Fit(scene.stage, settings)
    )
    axes = [(axis.name, axis.positions) for axis in scene.stage.view.axes]
    share = axes, scene.stage.others, scene.held, scene.looks, settings, features.transformer()
    job = state.start_job(f"boundary-{name}", partial(_work, name, new), share)
    _worked_on(job, new).drawn.wait(SECONDS_FOR_A_PICTURE)
    return new


def _worked_on(job: jobs.Job[None], asked: Drawing) -> Drawing:
    """The drawing that the job fills in, which is another visitor's if they asked first."""
    return job.partials[0] if job.partials else asked


@st.fragment
def show(name: str, scene: Scene) -> None:
    learner = LEARNERS[name]
    with st.container(border=True, key=f"panel-{name}", gap="xxsmall", height="stretch"):
        own, beside = st.container(), None
        if name == "tree":
            own, beside = st.columns([1, 1] if not scene.looks["small"] else [2, 3])
        with own, st.container(gap="xxsmall"):
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                st.markdown(f"**{learner.label}**", help=learner.explanation, width="stretch")
                _enlarge_button(name, bool(scene.looks["small"]))
            scores, picture = st.container(), st.container(gap="xxsmall")
            with st.container(horizontal=True):
                settings = {each.setting: _control(name, each) for each in CONTROLS.get(name, ())}
        asked = _drawing(name, scene, settings)
        job = state.job(f"boundary-{name}")
        assert job is not None
        drawing = _worked_on(job, asked)
        figure = drawing.figure
        with picture:
            if figure is not None:
                charts.show(figure, f"linked-{name}")
                text.show_notes(figure.layout.meta["own_notes"])
            else:
                st.space(scene.looks["height"])
        if beside is not None and drawing.tree is not None:
            with beside:
                charts.show(drawing.tree, "boundary-tree")
        with scores:
            job.wait(SECONDS_FOR_A_SCORE if figure is not None and name not in SLOW else 0)
            if job.error is not None:
                text.show_error(job.error)
            elif figure is None:
                job_view.wait_until(
                    lambda: _worked_on(job, asked).figure is not None or not job.running, "Fitting…"
                )
            elif job.running and not drawing.fit.scored:
                _until_scored(job, drawing.fit, time.monotonic() + SECONDS_TO_SETTLE)
            else:
                st.markdown(_scores(drawing.fit))


def _enlarge_button(name: str, small: bool) -> None:
    offered = small or st.session_state.get(ENLARGED) == name
    label = "Enlarge" if small else "Back to all learners"
    if offered and st.button(
        f":primary[{label}]", f"enlarge-{name}", type="tertiary", size="small"
    ):
        st.session_state[ENLARGED] = name if small else None
        st.rerun()


@st.fragment(run_every=SCORE_POLL_SECONDS)
def _until_scored(job: jobs.Job[None], fit: Fit, settled: float) -> None:
    """Only a rerun of the page ends the polling, and it must not delay the others' painting."""
    if not job.running and time.monotonic() > settled:
        st.rerun()
    st.markdown(_scores(fit))


def _control(name: str, control: Control) -> Any:
    by_label = {control.written(value): value for value in control.options}
    chosen = st.select_slider(
        control.label,
        list(by_label),
        control.written(control.default),
        key=f"boundaries-{name}-{control.setting}",
        persist_state="session",
    )
    return by_label[chosen]


def _scores(fit: Fit) -> str:
    assert fit.fitted is not None
    line = f":gray[Training] {style.number(fit.fitted.training_score)}"
    if fit.stage.splits is not None:
        held_out = "…" if fit.held_out is None else f"**{style.number(fit.held_out)}**"
        line += f" &nbsp; :gray[Held out] {held_out}"
    if verdicts := list(fit.fitted.verdicts.items()):
        given = ", ".join(f"{count} {text.code(label)}" for label, count in verdicts[:3])
        line += f"  \n:gray[Unlabelled rows:] {given}{', …' * (len(verdicts) > 3)}"
    return line
