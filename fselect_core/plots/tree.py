"""A fitted tree to look at. It grows from left to right, so that names have room."""

from collections import deque
from typing import Any

import numpy as np
import plotly.graph_objects as go

from fselect_core.plots import style
from fselect_core.plots.tree_reading import Node, ReadableTree, read_tree

_PIXELS_PER_TIP = 42
_MOST_TIPS = 40


def tree_plot(fitted: Any, max_depth: int = 4, most_tips: int = _MOST_TIPS) -> go.Figure:
    """Our tree or scikit-learn's, bare or in a pipeline, in the user's names and units.

    A branch that goes on beyond `max_depth` questions or `most_tips` ends in a hollow mark.
    """
    tree = read_tree(fitted)
    nodes, depths, opened = _visible(tree, max_depth, most_tips)
    heights = _heights(nodes, opened)
    questions = {at: tree.question(at) for at in opened}
    deepest, tips = max(depths.values()), len(nodes) - len(opened)
    figure = style.new_figure(
        max(200, 70 + _PIXELS_PER_TIP * tips),
        xaxis={"visible": False, "range": [-0.75, deepest + 0.9]},
        yaxis={"visible": False, "range": [tips - 0.3, -0.7]},
        showlegend=tree.classes is not None,
    )
    longest = int(np.clip(80 / (deepest + 1.6), 12, style.LONGEST_LABEL))
    across: list[Any] = []
    down: list[Any] = []
    paths: dict[int, list[str]] = {0: []}
    notes = []
    for at, (name, answers) in questions.items():
        for child, answer in zip(nodes[at].children, answers, strict=True):
            paths[child] = [*paths[at], f"{style.label(name, 60)}: {style.label(answer, 60)}"]
            if child in nodes:
                across += [depths[at], depths[at], depths[child], None]
                down += [heights[at], heights[child], heights[child], None]
                text = style.label(answer, longest)
                notes.append(_note(text, depths[at], heights[child], "left", "bottom"))
        asked = f"<b>{style.label(name, longest)}</b>"
        notes.append(_note(asked, depths[at], heights[at], "right", "top"))
    line = {"color": style.faded(style.MUTED, 0.7), "width": 1.5}
    figure.add_scatter(
        x=across, y=down, mode="lines", line=line, hoverinfo="skip", showlegend=False
    )
    for at in nodes.keys() - opened:
        verdict = f"{_verdict(tree, nodes[at], longest)} ({nodes[at].rows:,})"
        going_on = " …" if nodes[at].children else ""
        notes.append(_note(verdict + going_on, depths[at], heights[at], "left", "middle"))

    by_class: dict[int, list[int]] = {}
    for at, node in nodes.items():
        by_class.setdefault(int(node.value.argmax()), []).append(at)
    for label, members in sorted(by_class.items()):
        cut_short = [at not in opened and bool(nodes[at].children) for at in members]
        marker = {
            "size": [9 + 13 * np.sqrt(nodes[at].rows / nodes[0].rows) for at in members],
            "symbol": [style.shape(label) + "-open" * hollow for hollow in cut_short],
            "color": style.colour(label),
            "opacity": 1,
            "line": {"width": [2 * hollow for hollow in cut_short]},
        }
        figure.add_scatter(
            x=[depths[at] for at in members],
            y=[heights[at] for at in members],
            mode="markers",
            marker=marker,
            name="" if tree.classes is None else style.label(tree.classes[label]),
            hovertext=["<br>".join([*paths[at], *_facts(tree, nodes[at])]) for at in members],
            hoverinfo="text",
        )
    return figure.update_layout(annotations=notes, legend={"itemsizing": "constant"})


def _visible(
    tree: ReadableTree, max_depth: int, most_tips: int
) -> tuple[dict[int, Node], dict[int, int], list[int]]:
    """The nodes on show, their depths, and those whose children are. Breadth first."""
    nodes, depths, opened, tips = {0: tree.node(0)}, {0: 0}, [], 1
    waiting = deque([0])
    while waiting:
        at = waiting.popleft()
        children = nodes[at].children
        if not children or depths[at] >= max_depth or (at and tips + len(children) > most_tips + 1):
            continue
        shown = {child: tree.node(child) for child in children}
        # The root is always opened; of more branches than fit, the fullest are drawn.
        for child in sorted(shown, key=lambda child: -shown[child].rows)[:most_tips]:
            nodes[child], depths[child] = shown[child], depths[at] + 1
            waiting.append(child)
        opened.append(at)
        tips = len(nodes) - len(opened)
    return nodes, depths, opened


def _heights(nodes: dict[int, Node], opened: list[int]) -> dict[int, float]:
    heights: dict[int, float] = {}
    tips = iter(range(len(nodes)))

    def place(at: int) -> float:
        below = [place(child) for child in nodes[at].children if at in opened and child in nodes]
        heights[at] = (below[0] + below[-1]) / 2 if below else next(tips)
        return heights[at]

    place(0)
    return heights


def _note(text: str, x: float, y: float, side: str, level: str) -> dict[str, Any]:
    shift = {"left": 14, "right": -10}[side]
    place = {"x": x, "y": y, "xanchor": side, "yanchor": level, "xshift": shift}
    return {"text": text, "showarrow": False, "font": {"size": 13}, "borderpad": 0, **place}


def _verdict(tree: ReadableTree, node: Node, longest: int) -> str:
    if tree.classes is None:
        return style.number(float(node.value[0]))
    return style.label(tree.classes[node.value.argmax()], longest)


def _facts(tree: ReadableTree, node: Node) -> list[str]:
    facts = [f"<b>{_verdict(tree, node, 60)}</b>, from {node.rows:,} training row(s)"]
    if tree.classes is not None:
        likeliest = np.argsort(-node.value, kind="stable")[:5]
        facts += [f"{style.label(tree.classes[c])}: {node.value[c]:.0%}" for c in likeliest]
    return facts
