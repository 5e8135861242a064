"""Where the Boundaries page gets its rows: the current data, a generator or the canvas.

Made rows go through the Data page's own source, as a file would, so every page can use them.
"""

from dataclasses import dataclass, field
from functools import partial
from typing import cast

import pandas as pd
import streamlit as st

from fselect_core.loading import Dataset
from fselect_core.loading.concepts import COLUMNS, CONCEPTS, TARGET, with_noise_columns
from fselect_core.plots.boundary import Truth
from pages.parts import boundaries_canvas, state, text
from pages.parts.data_source import Source, Upload, desk

OWN, GENERATE, PAINT = "Your data", "Generate", "Paint"
_KEY = "boundaries-source"
_NOISE_COLUMNS = (0, 1, 2, 5, 10, 20, 50, 100)


@dataclass
class Studio:
    """The made rows, and the data that they stand in for until the visitor goes back to it."""

    points: boundaries_canvas.Points = field(default_factory=list)
    made: Source | None = None
    earlier: tuple[Source, Dataset, state.Subset | None] | None = None

    def use(self, name: str, frame: pd.DataFrame) -> None:
        content = frame.to_csv(index=False).encode()
        if self.made is not None and self.made.upload and self.made.upload.content == content:
            return
        earlier = self.earlier or (desk().current, state.dataset(), state.subset())
        kinds = dict.fromkeys(frame.columns.drop(TARGET), "number")
        source = Source(Upload(name, content), roles={"target": TARGET, "kinds": kinds})
        source.refresh()
        if source.problem is not None:
            raise source.problem
        desk().current = self.made = source
        self.earlier = earlier

    def go_back(self) -> None:
        if self.earlier is not None:
            desk().current, data, subset = self.earlier
            state.set_dataset(data)
            if subset is not None:
                state.set_subset(subset.columns, subset.origin)
        self.made = self.earlier = None


def studio() -> Studio:
    return cast(Studio, st.session_state.setdefault("boundaries-studio", Studio()))


def choose() -> str:
    own = studio()
    if own.made is not None and desk().current is not own.made:  # the Data page moved on
        own.made = own.earlier = None
        st.session_state[_KEY] = OWN
    st.session_state.setdefault(_KEY, OWN)
    source = st.segmented_control(
        "Rows",
        [OWN, GENERATE, PAINT],
        required=True,
        label_visibility="collapsed",
        key=_KEY,
        persist_state="session",
    )
    if source == OWN:
        own.go_back()
    return str(source)


def generate() -> Truth:
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        name = st.selectbox(
            "Shape",
            list(CONCEPTS),
            format_func=lambda name: CONCEPTS[name].label,
            help="\n".join(f"- **{c.label}.** {c.explanation}" for c in CONCEPTS.values()),
            key="boundaries-concept",
            persist_state="session",
        )
        rows = _slider("Rows", (4, 10, 20, 50, 100, 200, 300, 500, 1000, 2000), 200)
        noise = _slider("Scatter", (0.25, 0.5, 0.75, 1.0, 1.5, 2.0, 3.0), 1.0)
        noise_columns = _slider("Noise columns", _NOISE_COLUMNS, 0)
        seed = st.number_input(
            "Sample", 1, 9999, key="boundaries-sample", persist_state="session", width=120
        )
    concept = CONCEPTS[name]
    studio().use(concept.label, concept.frame(int(rows), noise, int(noise_columns), seed - 1))
    return partial(concept.truth, noise=noise)


def paint() -> bool:
    """Whether there is enough on the canvas to learn from."""
    own = studio()
    boundaries_canvas.show(own.points, partial(setattr, own, "points"))
    frame = boundaries_canvas.frame_of(own.points)
    noise_columns = int(_slider("Noise columns", _NOISE_COLUMNS, 0))
    if frame[TARGET].nunique() < 2 or (frame[list(COLUMNS)].nunique() < 2).any():
        return False
    with text.input_errors_shown():
        own.use("Painted points", with_noise_columns(frame, noise_columns))
        return True
    return False


def _slider(label: str, options: tuple[float, ...], default: float) -> float:
    key = f"boundaries-{label.lower().replace(' ', '-')}"
    return st.select_slider(label, options, default, key=key, persist_state="session")
