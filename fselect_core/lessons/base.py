"""How a lesson is declared. What it shows depends on the value of its control alone."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import pandas as pd
import plotly.graph_objects as go

from fselect_core.loading import EXAMPLES
from fselect_core.preparation import Preparation

Value = str | int | float


@dataclass(frozen=True)
class Control:
    """`options` give each value its label. The value of "picks" is its chosen options, joined."""

    label: str
    options: Mapping[Any, str]
    default: Value
    kind: Literal["choice", "slider", "picks"] = "choice"


def choice(label: str, options: Mapping[str, str]) -> Control:
    return Control(label, options, next(iter(options)))


def slider(label: str, options: Iterable[int], default: int, unit: str = "") -> Control:
    return Control(label, {value: f"{value:,}{unit}" for value in options}, default, "slider")


@dataclass(frozen=True)
class Setup:
    """The same data and choices on a full page.

    `data` is an example's name, or a table whose last column is the target. `roles` are options of
    `load`, and `settings` the page's choices by their names in the core, such as `learner`.
    """

    page: str
    data: str | pd.DataFrame
    subset: Sequence[Any] = ()
    settings: Mapping[str, Any] = field(default_factory=dict)
    preparation: Preparation = field(default_factory=Preparation)
    roles: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Scene:
    """`text` is Markdown, and `facts` are the computed values that it quotes.

    The figures stand side by side, equally wide unless `widths` says otherwise.
    """

    figures: Sequence[go.Figure]
    text: str
    facts: Mapping[str, Any]
    setup: Setup
    widths: Sequence[int] | None = None


@dataclass(frozen=True)
class Part:
    """One point of a lesson. Setting the control to `reveal` settles the `prediction`.

    `caution` corrects a common mistake; it would give the answer away, so it waits for the
    control to move. A part that `needs` an example is offered only with it.
    """

    name: str
    label: str
    question: str
    prediction: str
    control: Control
    reveal: Value
    scene: Callable[[Any], Scene]
    credit: str
    caution: str = ""
    needs: str | None = None


@dataclass(frozen=True)
class Lesson:
    name: str
    title: str
    every_part: Sequence[Part]

    @property
    def parts(self) -> dict[str, Part]:
        """Those whose data is at hand, by name."""
        return {p.name: p for p in self.every_part if p.needs is None or p.needs in EXAMPLES}
