"""Opening a lesson's set-up in the full pages: its data as a source, its choices as a link."""

from typing import Any

import streamlit as st

from fselect_core.lessons import Setup
from pages.parts import features, link_format, state, text
from pages.parts.data_source import Source, Upload, desk

_FROM_A_LESSON = "Lesson: "
# For each page, the names that its settings have in links.
_LINK_NAMES = {
    "Space": {"picture": "space-picture", "projection": "space-projection"},
    "Boundaries": {"view": "boundaries-view", "n_neighbors": "boundaries-knn-n-neighbors"},
    "Rank": {
        "scorer": "rank-scorer",
        "view": "rank-view",
        "cut": "rank-cut",
        "n_features": "rank-count",
        "learner": "rank-learner",
    },
    "Search": {
        "learner": "search-learner",
        "search": "search-search",
        "n_features": "search-size",
        "resampling": "search-resampling",
    },
    "Embedded": {"tab": "embedded-tab", "method": "embedded-method", "tree": "embedded-tree"},
    "Build": {"learner": "build-learner"},
}


def button(setup: Setup, title: str) -> None:
    upload = desk().current.upload
    label = f"Open in {setup.page}"
    if upload is not None and not upload.name.startswith(_FROM_A_LESSON):
        with st.popover(label, key="open-setup-over-upload"):
            st.markdown(f"This replaces your table {text.code(upload.name)} and its results.")
            pressed = st.button("Replace it", key="open-setup")
    else:
        pressed = st.button(label, key="open-setup")
    if pressed:
        _make_current(setup, title)
        link = link_format.Link(settings=link_settings(setup))
        st.switch_page(f"pages/{setup.page.lower()}.py", query_params=link_format.write(link))


def _make_current(setup: Setup, title: str) -> None:
    if isinstance(setup.data, str):
        source = Source.of_example(setup.data)
    else:
        upload = Upload(_FROM_A_LESSON + title, setup.data.to_csv(index=False).encode())
        source = Source(upload, roles={"target": setup.data.columns[-1]})
    source.roles |= setup.roles
    source.refresh()
    if source.problem is not None:
        raise source.problem
    desk().discard_waiting()
    desk().current = source
    state.set_preparation(setup.preparation)
    features.use(None)  # also drops earlier results, so that the page starts on this set-up
    if setup.subset:
        state.set_subset(setup.subset, f"the lesson “{title}”")


def link_settings(setup: Setup) -> link_format.Query:
    asked, named = dict(setup.settings), dict[str, Any]()
    if setup.page == "Boundaries":
        learners, view = asked.pop("learners"), asked.get("view", "2D")
        named[f"boundaries-learners-classification-{view.lower()}"] = learners
        if "C" in asked:
            named[f"boundaries-{learners[-1]}-C"] = asked.pop("C")
    if setup.page == "Space" and setup.subset:
        named["space-own"] = True
    if setup.page == "Rank" and "n_features" in asked:
        asked["cut"] = "count"
    if setup.page == "Search":
        asked.setdefault("search", "forward")
        asked.setdefault("n_features", None)
    if setup.page == "Build":
        named["build-source"] = "Your data"
    named |= {_LINK_NAMES[setup.page][name]: value for name, value in asked.items()}
    return {name: link_format.words(value) for name, value in named.items()}
