"""What every page shares within one visitor's session: the data, its preparation and a subset.

A widget keeps its value across pages when it is given a `key` and `persist_state="session"`. If
its choices depend on the data, make the key with `data_key`, so that new data resets it.
"""

import weakref
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field
from typing import Any, TypeVar, cast

import streamlit as st

from fselect_core.loading import EXAMPLES, Dataset
from fselect_core.preparation import Preparation
from pages.parts.jobs import Job

T = TypeVar("T")


@dataclass(frozen=True)
class Subset:
    """Column names, most useful first, and in plain words where they came from."""

    columns: tuple[str, ...]
    origin: str


@dataclass
class _Workspace:
    """One dataset with all that was derived from it, so that both are replaced together."""

    dataset: Dataset
    preparation: Preparation
    subset: Subset | None = None
    results: dict[str, Any] = field(default_factory=dict)
    jobs: dict[str, Job[Any]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        # Also runs by itself once the session of a visitor who has left is freed.
        self.close = weakref.finalize(self, _stop, self.jobs)


def _stop(jobs: dict[str, Job[Any]]) -> None:
    for each in jobs.values():
        each.stop()


def dataset() -> Dataset:
    """The current data: the first example until the visitor chooses something else."""
    return _workspace().dataset


def set_dataset(data: Dataset) -> None:
    """Make `data` current. Unless it is the same data, results and the subset are dropped."""
    if data.digest == dataset().digest:
        _workspace().dataset = data
    else:
        _start_afresh(data, preparation())


def preparation() -> Preparation:
    return _workspace().preparation


def set_preparation(choices: Preparation) -> None:
    """Make `choices` current. If they differ, results and the subset are dropped."""
    if choices != preparation():
        _start_afresh(dataset(), choices)


def subset() -> Subset | None:
    return _workspace().subset


def set_subset(columns: Iterable[str], origin: str) -> None:
    _workspace().subset = Subset(tuple(columns), origin)


def result(name: str, make: Callable[[], T]) -> T:
    """What a page keeps under `name` until the data or its preparation changes; made if absent."""
    results = _workspace().results
    if name not in results:
        results[name] = make()
    return cast(T, results[name])


def job(name: str) -> Job[Any] | None:
    """The latest job of this name on the current data, running or finished."""
    return _workspace().jobs.get(name)


def start_job(name: str, work: Callable[[Job[T]], T]) -> Job[T]:
    """Start `work` in the background, in place of any earlier job of this name."""
    if earlier := job(name):
        earlier.stop()
    started = _workspace().jobs[name] = Job(work)
    return started


def forget_results(keep: Collection[str] = ()) -> None:
    """Drop the subset, and every result and job but those named, as when the columns change."""
    workspace = _workspace()
    workspace.subset = None
    for name in workspace.results.keys() - keep:
        del workspace.results[name]
    for name in workspace.jobs.keys() - keep:
        workspace.jobs.pop(name).stop()


def data_key(name: str) -> str:
    """A widget key that changes with the data."""
    return f"{name}-{dataset().digest[:16]}"


def _start_afresh(data: Dataset, choices: Preparation) -> None:
    _workspace().close()
    st.session_state["workspace"] = _Workspace(data, choices)


def _workspace() -> _Workspace:
    if "workspace" not in st.session_state:
        st.session_state["workspace"] = _Workspace(_first_example(), Preparation())
    return cast(_Workspace, st.session_state["workspace"])


@st.cache_resource(show_spinner=False)
def _first_example() -> Dataset:
    return next(iter(EXAMPLES.values())).load()
