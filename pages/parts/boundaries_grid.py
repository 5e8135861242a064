"""The grid of learners, with the legend and the notes that they share."""

import html
from collections.abc import Sequence

import numpy as np
import streamlit as st
from plotly.colors import sample_colorscale
from streamlit.delta_generator import DeltaGenerator

from fselect_core.plots import style
from fselect_core.spaces import Stage
from pages.parts import boundaries_panel, text
from pages.parts.boundaries_canvas import MARKS
from pages.parts.boundaries_panel import SLOW, Scene

MOST_CLASSES_IN_LEGEND = 40
HEIGHTS = {1: 580, 2: 360, 3: 280}
HEIGHTS_IN_3D = {1: 620, 2: 440}


def across(learners: int, in_3d: bool, narrow: bool) -> int:
    return 1 if learners == 1 else 2 if learners <= 4 or in_3d or narrow else 3


def looks(count: int, in_3d: bool, narrow: bool) -> dict[str, object]:
    height = HEIGHTS_IN_3D[count] if in_3d else HEIGHTS[count + narrow]
    return {"height": height, "small": count > 1}


def show(learners: Sequence[str], scene: Scene, count: int) -> None:
    _legend(scene)
    others = [name for name in learners if name != "tree"]
    slots: dict[str, DeltaGenerator] = {}
    spare: Sequence[DeltaGenerator] = []
    for start in range(0, len(others), count):
        names, row = others[start : start + count], st.columns(count)
        slots |= dict(zip(names, row, strict=False))
        spare = row[len(names) :]
    if "tree" in learners:
        slots["tree"] = st.container()
    for name in sorted(slots, key=lambda name: SLOW.index(name) if name in SLOW else -1):
        with slots[name]:
            boundaries_panel.show(name, scene)
    with spare[0] if spare else st.container():
        _notes(scene.stage)


def _notes(stage: Stage) -> None:
    if stage.splits is None:
        about = "There are too few rows, groups or times to hold any out."
    else:
        about = (
            f"“Held out” is cross-validated in {len(stage.splits.folds)} folds. If the columns "
            "or settings were picked by looking at these rows, it is optimistic too."
        )
    st.caption(f"**Scores:** {stage.metric.label}. {about}")
    st.caption("Learners are fitted on the rows drawn. Zoom or turn one picture, and all follow.")
    text.show_notes([*stage.view.notes, *(stage.splits.notes if stage.splits else ())])


def _legend(scene: Scene) -> None:
    view, entries = scene.stage.view, []
    flat = len(view.axes) == 2 and not scene.looks["raised"]
    if scene.looks["small"]:
        entries.append(("", "inherit", f"{view.target_name}:"))
        for code, name in enumerate(view.target.classes[:MOST_CLASSES_IN_LEGEND]):
            marks = MARKS if flat else "●■◆✚✖○□"
            entries.append((marks[code % len(marks)], style.colour(code), str(name)))
        if len(view.frame) > len(view.target):
            entries.append(("☆" if flat else "◇", "inherit", "unlabelled"))
        if scene.outlined:
            entries.append(("┈", "inherit", "true concept"))
    if scene.looks["small"] and not view.target.n_classes:
        values = np.linspace(view.target.values.min(), view.target.values.max(), 6)
        colours = sample_colorscale(style.NUMBER_SCALE, len(values))
        entries[1:1] = zip("██████", colours, map(style.number, values), strict=True)
    if view.target.n_classes and (flat or scene.looks["small"]):
        entries.append(("◯", "inherit", "outlined: a mistake on a training row"))
    spans = "".join(
        f'<span><span style="color:{colour}">{mark}</span> {html.escape(name)}</span>'
        for mark, colour, name in entries
    )
    st.html(f'<div style="display:flex;flex-wrap:wrap;gap:0 1.1em;font-size:15px">{spans}</div>')
