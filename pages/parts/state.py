"""What every page shares within one visitor's session: the data, its preparation and a subset.

A widget keeps its value across pages when it is given a `key` and `persist_state="session"`. If
its choices depend on the data, make the key with `data_key`, so that new data resets it. Its key
also names it in links, so it must not change from one release to the next.
"""

import weakref
from collections.abc import Callable, Collection, Iterable, Mapping
from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any, TypeVar, cast

import joblib
import streamlit as st

from fselect_core.loading import EXAMPLES, Dataset
from fselect_core.preparation import Preparation
from pages.parts import shared, visitors
from pages.parts.jobs import Job

T = TypeVar("T")


@dataclass(frozen=True)
class Subset:
    """Column names, most useful first, and in plain words where they came from."""

    columns: tuple[str, ...]
    origin: str


@dataclass(frozen=True)
class Origin:
    """The example that a dataset is, with the options of `load` that the visitor chose."""

    example: str
    roles: Mapping[str, Any]
    reading: Mapping[str, Any]


# By identity, and only if declared: any other dataset is private, whatever its name or content.
_ORIGINS: "weakref.WeakKeyDictionary[Dataset, Origin]" = weakref.WeakKeyDictionary()


@dataclass
class _Workspace:
    """One dataset with all that was derived from it, so that both are replaced together."""

    dataset: Dataset
    preparation: Preparation
    subset: Subset | None = None
    results: dict[str, Any] = field(default_factory=dict)
    jobs: dict[str, Job[Any]] = field(default_factory=dict)

    def close(self) -> None:
        for each in self.jobs.values():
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


def declare_example(data: Dataset, made_from: Origin) -> None:
    """Say that `data` holds nothing of a visitor's, so that it may be linked to and shared."""
    _ORIGINS[data] = deepcopy(made_from)


def origin() -> Origin | None:
    """None unless the current data is an example or a course file, and nothing more."""
    return _ORIGINS.get(dataset())


def preparation() -> Preparation:
    return _workspace().preparation


def set_preparation(choices: Preparation) -> None:
    """Make `choices` current. If they differ, results and the subset are dropped."""
    if choices != preparation():
        _start_afresh(dataset(), choices)


def inducer() -> Any:
    """The unfitted `FeatureInducer` that the Build page put to use on this data, or None."""
    digest, chosen = st.session_state.get("inducer", (None, None))
    return chosen if digest == dataset().digest else None


def set_inducer(chosen: Any, keep: Collection[str] = ()) -> None:
    """Put an inducer, or None, to use. The subset goes, and all results but those in `keep`."""
    st.session_state["inducer"] = dataset().digest, chosen
    forget_results(keep)


def subset() -> Subset | None:
    return _workspace().subset


def set_subset(columns: Iterable[str], origin: str) -> None:
    _workspace().subset = Subset(tuple(columns), origin)


def result(name: str, make: Callable[[], T], share: object = None) -> T:
    """What a page keeps under `name` until the data or its preparation changes; made if absent.

    `share` is as for `start_job`.
    """
    results = _workspace().results
    if name not in results:
        key = _shared_key(name, share)
        results[name] = shared.value(key, make) if key else make()
    return cast(T, results[name])


def job(name: str) -> Job[Any] | None:
    """The latest job of this name on the current data, running or finished."""
    return _workspace().jobs.get(name)


def start_job(
    name: str,
    work: Callable[[Job[T]], T],
    share: object = None,
    own: Callable[[T], T] | None = None,
) -> Job[T]:
    """Start `work` in the background, in place of any earlier job of this name.

    `share` is all that the result depends on besides the name, the data and its preparation. With
    it, work on an example is done once for all visitors, so none may change the result: `own`
    makes a visitor's copy of one that they will change.
    """
    earlier, key = job(name), _shared_key(name, share)
    started = shared.follow(key, work, dataset().X.size, own) if key else Job(work)
    if earlier:
        earlier.stop()
    _workspace().jobs[name] = started
    visitors.stop_on_leaving(started)
    return started


def is_busy() -> bool:
    return any(each.running for each in _workspace().jobs.values())


def _shared_key(name: str, share: object) -> str | None:
    if share is None or (source := origin()) is None:
        return None
    columns = source.example, dataset().digest, preparation(), inducer()
    return str(joblib.hash([name, share, *columns], "sha1"))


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


def tied(key: str, value: Any, on_change: Callable[[Any], object]) -> dict[str, Any]:
    """Keywords for a widget that shows `value` and reports the visitor's changes."""
    st.session_state[key] = value
    return {"key": key, "on_change": lambda: on_change(st.session_state[key])}


def _start_afresh(data: Dataset, choices: Preparation) -> None:
    _workspace().close()
    st.session_state["workspace"] = _Workspace(data, choices)


def _workspace() -> _Workspace:
    if "workspace" not in st.session_state:
        st.session_state["workspace"] = _Workspace(_first_example(), Preparation())
    return cast(_Workspace, st.session_state["workspace"])


@st.cache_resource(show_spinner=False)
def _first_example() -> Dataset:
    name, example = next(iter(EXAMPLES.items()))
    data = example.load()
    declare_example(data, Origin(name, {"target": example.target, **example.roles}, {}))
    return data
