"""Choosing the columns on the axes, starting from the best view."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from hashlib import blake2b

import streamlit as st

from fselect_core.errors import InputError
from fselect_core.loading import Dataset
from fselect_core.preparation import Preparation
from fselect_core.progress import report
from fselect_core.scorers.screen import screen_note
from fselect_core.spaces import BestViews, best_views
from fselect_core.spaces.axes import can_take_log
from pages.parts import features, jobs, state

SECONDS_WORTH_WAITING = 1.5
AXES = ("Across", "Up", "Depth")
AXES_IN_3D = ("Across", "Depth", "Up")


def ranked(pool: Sequence[str], size: int) -> BestViews | InputError:
    """The best views among these columns, or why there are none."""
    name = f"views-{size}-{digest(pool)}"
    job: jobs.Job[BestViews] | None = state.job(name)
    if job is None or job.stopped:
        whole = len(pool) == features.dataset().X.shape[1]
        data = features.drawable(() if whole else pool)
        X = data.X if whole else data.X[list(pool)]
        work = partial(_rank, replace(data, X=X), len(pool), size, state.preparation())
        job = state.start_job(name, work, [features.transformer()])
        job.wait(SECONDS_WORTH_WAITING)
    if job.running or not (found := job.result or job.error):
        raise jobs.Pending(job)
    return found


def _rank(
    data: Dataset, offered: int, size: int, preparation: Preparation, job: jobs.Job[BestViews]
) -> BestViews:
    report(job.report, "Looking for the best views…", 0.0)
    views = best_views(data.X, data.y, size, data.groups, data.time, preparation, n_jobs=-1)
    if data.X.shape[1] == offered:
        return views
    return replace(views, notes=(screen_note("The search for views"), *views.notes))


def digest(names: Sequence[str]) -> str:
    return blake2b(repr(sorted(names)).encode(), digest_size=4).hexdigest()


def subset_or_all(size: int) -> list[str]:
    subset = state.subset()
    enough = subset is not None and len(subset.columns) >= size
    return list(subset.columns if subset and enough else features.dataset().X.columns)


def keys(page: str, pool: Sequence[str], size: int) -> list[str]:
    """A new pool of columns opens on its own best view."""
    return [state.data_key(f"{page}-{size}d-{axis}-{digest(pool)}") for axis in AXES[:size]]


def choose(page: str, pool: Sequence[str], size: int, first: Sequence[str] = ()) -> list[str]:
    """One menu for each axis. They open on `first`, or else on the best view in the pool."""
    names = list(features.dataset().X.columns)
    if not first:
        views = ranked(pool, size) if len(pool) > size else None
        first = views.best if isinstance(views, BestViews) else pool[:size]
    labels, chosen = (AXES_IN_3D if size == 3 else AXES), []
    for label, key, name in zip(labels, keys(page, pool, size), first, strict=False):
        index = names.index(name)
        chosen.append(st.selectbox(label, names, index, key=key, persist_state="session"))
    return chosen


def log_axes(page: str, columns: Sequence[str]) -> list[str]:
    """Opens on the columns whose log the learners see, so that their geometry is straight."""
    X, logged = features.dataset().X, state.preparation().log
    able = [name for name in dict.fromkeys(columns) if can_take_log(X[name])]
    return st.multiselect(
        "Log scale",
        able,
        able if logged else [],
        help="For skewed columns with no negative value. It changes the axis, not the data.",
        placeholder="None",
        select_all=False,
        disabled=not able,
        key=state.data_key(f"{page}-log-{digest(able)}-{logged}"),
        persist_state="session",
    )
