"""The grid of learners, with the legend and the notes that they share."""

import html
from collections.abc import Sequence

import streamlit as st

from fselect_core.plots import style
from pages.parts import boundaries_panel, text
from pages.parts.boundaries_canvas import MARKS
from pages.parts.boundaries_panel import Scene

SLOW = ("rbf_svm", "forest", "extra_trees", "neural_net")
MOST_CLASSES_IN_LEGEND = 40
HEIGHTS = {1: 560, 2: 360, 3: 270}
HEIGHTS_IN_3D = {1: 620, 2: 440}


def across(learners: int, in_3d: bool, narrow: bool) -> int:
    return 1 if learners == 1 else 2 if learners <= 4 or in_3d or narrow else 3


def looks(count: int, in_3d: bool, narrow: bool) -> dict[str, object]:
    height = HEIGHTS_IN_3D[count] if in_3d else HEIGHTS[count + narrow]
    return {"height": height, "small": count > 1}


def show(learners: Sequence[str], scene: Scene, count: int) -> None:
    _legend(scene)
    others = [name for name in learners if name != "tree"]
    slots = {}
    for start in range(0, len(others), count):
        slots |= dict(zip(others[start : start + count], st.columns(count), strict=False))
    if "tree" in learners:
        slots["tree"] = st.container()
    for name in sorted(slots, key=lambda name: SLOW.index(name) if name in SLOW else -1):
        with slots[name]:
            boundaries_panel.show(name, scene)
    stage = scene.stage
    if stage.splits is None:
        about = "There are too few rows, groups or times to hold any out."
    else:
        about = (
            f"“Held out” is cross-validated in {len(stage.splits.folds)} folds. If the columns "
            "or settings were picked by looking at these rows, it is optimistic too."
        )
    sampled = " The learners are fitted on the rows drawn."
    st.caption(f"Scores are {stage.metric.label.replace('Bal', 'bal')}. {about}{sampled}")
    text.show_notes([*stage.view.notes, *(stage.splits.notes if stage.splits else ())])


def _legend(scene: Scene) -> None:
    view, entries = scene.stage.view, []
    flat = len(view.axes) == 2 and not scene.looks["raised"]
    if scene.looks["small"]:
        for code, name in enumerate(view.target.classes[:MOST_CLASSES_IN_LEGEND]):
            marks = MARKS if flat else "●■◆✚✖○□"
            entries.append((marks[code % len(marks)], style.colour(code), str(name)))
        if len(view.frame) > len(view.target):
            entries.append(("☆" if flat else "◇", "inherit", "unlabelled"))
        if scene.outlined:
            entries.append(("┈", "inherit", "true concept"))
    if view.target.n_classes and (flat or scene.looks["small"]):
        entries.append(("◯", "inherit", "outlined: a mistake on a training row"))
    spans = "".join(
        f'<span><span style="color:{colour}">{mark}</span> {html.escape(name)}</span>'
        for mark, colour, name in entries
    )
    st.html(f'<div style="display:flex;flex-wrap:wrap;gap:0 1.1em;font-size:15px">{spans}</div>')
