"""The Boundaries page: how each learner cuts the same space."""

import warnings
from typing import Any

import streamlit as st
from sklearn.exceptions import ConvergenceWarning

from fselect_core.errors import InputError
from fselect_core.learners import LEARNERS
from fselect_core.loading.concepts import COLUMNS
from fselect_core.plots.boundary import Truth
from fselect_core.spaces import CONTROLS, Stage, view_of
from fselect_core.spaces.boundaries import MOST_ROWS_FITTED
from pages.parts import (
    boundaries_grid,
    boundaries_slice,
    boundaries_source,
    features,
    space_columns,
    state,
    text,
)
from pages.parts.boundaries_panel import ENLARGED, Scene
from pages.parts.boundaries_source import GENERATE, OWN, PAINT

RARELY_WANTED = {"classification": ("lda", "linear", "extra_trees"), "regression": ("extra_trees",)}
FIRST_IN_3D = ("svm", "rbf_svm")
FIRST_BESIDE_CANVAS = ("knn", "svm", "rbf_svm", "neural_net", "tree")

# Stopping a learner early is what some of the controls are for.
warnings.filterwarnings("ignore", category=ConvergenceWarning)


def main() -> None:
    with text.title_row("Boundaries"):
        source = boundaries_source.choose()
    truth = boundaries_source.generate() if source == GENERATE else None
    canvas, rest = st.columns([1, 2], gap="medium") if source == PAINT else (None, st.container())
    if canvas is not None:
        with canvas:
            enough = boundaries_source.paint()
        if not enough:
            rest.info("Click or drag to paint some points of class A, then some of class B.")
            return
    with rest:
        compare(source, truth)


def compare(source: str, truth: Truth | None) -> None:
    data, made, narrow = features.dataset(), source != OWN, source == PAINT
    if data.X.shape[1] < 2:
        raise InputError("A boundary needs two columns, and this table has one. Add a column.")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        menus = st.container(horizontal=True) if not made else None
        in_3d = can_be_3d() and switch("View", ["2D", "3D"]) == "3D"
        raised = in_3d and data.task == "regression" and height_is_target()
        confidence = data.task == "classification" and not in_3d
        confidence = confidence and switch("Shading", ["Regions", "Confidence"]) == "Confidence"
        size = 3 if in_3d and not raised else 2
        columns, log = list(data.X.columns[:size]), []
        if menus is not None:
            with menus:
                columns = space_columns.choose(
                    "boundaries", space_columns.subset_or_all(size), size
                )
        with st.popover("Learners" if made else "Learners and scales"):
            learners = choose_learners(in_3d, narrow)
            log = [] if made else space_columns.log_axes("boundaries", columns)
    stage = stage_of(columns, log, boundaries_slice.others(columns, made))
    held = boundaries_slice.held(stage) if not made else held_on_request(stage)
    if not learners:
        st.info("Choose a learner under **Learners**.")
        return
    count = boundaries_grid.across(len(learners), in_3d, narrow)
    looks = {"confidence": confidence, "raised": raised}
    truth = truth if tuple(columns) == COLUMNS and data.target == "class" else None
    every_look = {**looks, **boundaries_grid.looks(count, in_3d, narrow)}
    boundaries_grid.show(learners, Scene(stage, held, every_look, truth, bool(truth)), count)
    features.warn_if_built([*columns, *stage.others])


def can_be_3d() -> bool:
    return features.dataset().X.shape[1] > 2 or state.dataset().task == "regression"


def height_is_target() -> bool:
    return features.dataset().X.shape[1] < 3 or switch("Height", ["Target", "A column"]) == "Target"


def held_on_request(stage: Stage) -> dict[str, Any]:
    if not stage.others:
        return {}
    with st.expander("Move the slice"):
        return boundaries_slice.held(stage)


def switch(label: str, options: list[str]) -> str:
    return st.segmented_control(
        label,
        options,
        default=options[0],
        required=True,
        label_visibility="collapsed",
        key=f"boundaries-{label.lower()}",
        persist_state="session",
    )


def choose_learners(in_3d: bool, narrow: bool) -> list[str]:
    task = state.dataset().task
    names = [name for name in CONTROLS if task in LEARNERS[name].tasks]
    first = [name for name in names if name not in RARELY_WANTED[task]]
    if in_3d or narrow:
        first = list(FIRST_IN_3D if in_3d else FIRST_BESIDE_CANVAS)
    chosen = st.pills(
        "Learners",
        names,
        selection_mode="multi",
        default=first,
        format_func=lambda name: LEARNERS[name].label,
        key=f"boundaries-learners-{task}-{'3d' if in_3d else 'canvas' if narrow else '2d'}",
        persist_state="session",
    )
    if (enlarged := st.session_state.get(ENLARGED)) in chosen:
        return [enlarged]
    return [name for name in names if name in chosen]


def stage_of(columns: list[str], log: list[str], others: list[str]) -> Stage:
    data, key = features.dataset(), repr((columns, log, others))
    latest: dict[str, Stage] = state.result("boundaries-stage", dict)
    if key not in latest:
        X = data.X[list(dict.fromkeys([*columns, *others]))]
        view = view_of(X, data.y, columns, data.unlabelled, log, MOST_ROWS_FITTED)
        latest.clear()
        latest[key] = Stage(view, others, data.groups, data.time, state.preparation())
    return latest[key]


main()
