"""Complementary ways to order the columns, each with the learner that suits it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from fselect_core.arrays import Ints
from fselect_core.errors import InputError
from fselect_core.learners import make_learner
from fselect_core.methods import BOTH_TASKS, Catalogue, Method, Task
from fselect_core.metrics import Metric
from fselect_core.objectives import Resampled
from fselect_core.preparation import Preparation
from fselect_core.progress import ProgressCallback, checkpoint, report
from fselect_core.sampling import sample_rows
from fselect_core.searches import SEARCHES, Judge, Space
from fselect_core.selection.workbench import Workbench
from fselect_core.splits import make_splits
from fselect_core.table import Table

_FORWARD_STEPS = 300
_FORWARD_RIDGE = 0.02
_COPIES_SOUGHT_AMONG = 150
_WRAPPED_COLUMNS = 12
_WRAPPED_ROWS = 1200


def light_settings(learner: str, rows: int) -> dict[str, Any]:
    """Cheaper settings, for fits that only compare subsets."""
    trees = {"n_estimators": int(np.clip(25_000 // rows, 20, 64))}
    return {"extra_trees": trees, "boosting": {"n_estimators": 30}, "logistic": {"tol": 1e-4}}.get(
        learner, {}
    )  # type: ignore[return-value]


def by_least_squares(bench: Workbench, _: Ints) -> Ints:
    """Forward selection by the training fit, which passes over columns that repeat others."""
    X, y = bench.values - bench.values.mean(axis=0), bench.y
    X /= np.maximum(np.linalg.norm(X, axis=0), 1e-9)
    outputs = (y[:, None] == np.arange(y.max() + 1)) if bench.target.n_classes else y[:, None]
    outputs = outputs - outputs.mean(axis=0)
    outputs /= np.linalg.norm(outputs, axis=0) * np.sqrt(outputs.shape[1])
    overlaps, novelty = X.T @ outputs, np.full(X.shape[1], 1 + _FORWARD_RIDGE)
    taken, count, unexplained = np.zeros((_FORWARD_STEPS, X.shape[1])), 0, 1.0
    widths, waiting = bench.summed(np.ones(X.shape[1])), bench.kept.tolist()
    order: list[int] = []
    while True:
        # Each further level of a category would gain this much by chance.
        gains = bench.summed(np.square(overlaps).sum(axis=1) / novelty)
        gains = np.round(gains - (widths - 1) * unexplained / len(y), 12)
        gains[order] = -np.inf
        if len(order) == len(gains) or count >= min(_FORWARD_STEPS, len(y)):
            rest = np.argsort(-gains, kind="stable")[: len(gains) - len(order)]
            whole = np.append(order, rest).astype(np.intp)
            return whole[~np.isin(whole, bench.kept)]
        checkpoint()
        order.append(waiting.pop() if waiting else int(np.argmax(gains)))
        for column in np.flatnonzero(bench.owners == order[-1])[: _FORWARD_STEPS - count]:
            length = np.sqrt(novelty[column])
            along = (X[:, column] @ X - taken[:count, column] @ taken[:count]) / length
            explained = overlaps[column] / length
            overlaps -= np.outer(along, explained)
            novelty = np.maximum(novelty - along**2, _FORWARD_RIDGE)
            taken[count], count, unexplained = along, count + 1, unexplained - explained @ explained


def by_trees(bench: Workbench, _: Ints) -> Ints:
    """Drop the columns that extra trees use least, and refit, so that interactions surface."""
    trees = int(np.clip(40_000 // len(bench.y), 20, 100))
    settings: dict[str, Any] = {"n_estimators": trees, "greed": 2 if bench.target.n_classes else 1}
    model = make_learner("extra_trees", bench.target.task, bench.metric, **settings)[-1]
    active: Ints = bench.free
    dropped: list[Ints] = []
    copies = active[:0]
    sought_copies = False
    while len(active) > 1:
        prepared = bench.prepared(np.append(bench.kept, active))
        model.random_state = bench.seed + len(active)
        model.learn(bench.values[:, prepared], bench.y)
        importance = bench.summed(model.feature_importances_, prepared)[active]
        active = active[np.argsort(-importance, kind="stable")]
        if not sought_copies and len(active) <= _COPIES_SOUGHT_AMONG:
            originals, sought_copies = bench.without_copies(active), True
            active, copies = originals, active[~np.isin(active, originals)]
            if len(copies):  # they shared their importance, so measure it again
                continue
        count = len(active)
        count = count // 3 if count > 150 else int(count * 0.6) if count > 12 else max(count - 2, 1)
        active, dropped = active[:count], [active[count:], *dropped]
    return np.concatenate([active, *dropped, copies])


def by_neighbours(bench: Workbench, tree_order: Ints) -> Ints:
    """The trees' order, with its head reordered by a backward search with kNN."""
    head = tree_order[:_WRAPPED_COLUMNS]
    rows = sample_rows(bench.target, _WRAPPED_ROWS, bench.metric.balanced, bench.seed)
    if len(head) < 2 or len(rows) < 20:
        return tree_order
    columns = np.append(bench.kept, head)
    prepared = bench.prepared(columns)
    table = Table.of(bench.values[np.ix_(rows, prepared)])
    problem = replace(bench.problem.take(rows), table=table)
    try:
        splits = make_splits(problem, 4, bench.seed)
    except InputError:  # too few groups or times are left to hold any out
        return tree_order
    units = [np.flatnonzero(bench.owners[prepared] == column) for column in columns]
    learner = make_learner("knn", problem.task, bench.metric, Preparation(scale="none"))
    widths = np.ones(len(units), dtype=np.intp)
    objective = Resampled(problem, units, learner, bench.metric, splits)
    objective.on_pause = checkpoint
    judge = Judge(objective, widths)
    space = Space(widths, frozenset(range(len(bench.kept))), len(units), len(bench.kept) + 1)
    steps = SEARCHES["backward"].walk(space.everything, space, judge)
    lasted = np.bincount([unit for step in steps for unit in step.subset])[len(bench.kept) :]
    return np.append(head[np.argsort(-lasted)], tree_order[len(head) :])


@dataclass(frozen=True)
class Route(Method):
    """`order` gets the previous route's order, and returns the columns that are not kept."""

    order: Callable[[Workbench, Ints], Ints]
    learners: tuple[str, str]
    most: int | None = None
    most_classes: int | None = None

    def learner_name(self, task: Task) -> str:
        return self.learners[task == "regression"]

    def learner(
        self, task: Task, metric: Metric, preparation: Preparation | None, seed: int, rows: int = 0
    ) -> Any:
        """With `rows`, in the light settings for that many."""
        name = self.learner_name(task)
        settings = light_settings(name, rows) if rows else {}
        if name == "linear":
            settings["alpha"] = 1.0
        return make_learner(name, task, metric, preparation, seed, **settings)


ROUTES = Catalogue(
    "route",
    Route(
        "linear",
        "Linear",
        "forward selection by least squares, with a ridge-penalised linear or logistic model",
        BOTH_TASKS,
        by_least_squares,
        ("logistic", "linear"),
    ),
    Route(
        "trees",
        "Trees",
        "recursive elimination by the importances of extremely randomised trees, with those trees",
        BOTH_TASKS,
        by_trees,
        ("extra_trees", "extra_trees"),
    ),
    Route(
        "boosting",
        "Boosting",
        "the same elimination, with gradient-boosted shallow trees",
        BOTH_TASKS,
        lambda _, tree_order: tree_order,
        ("boosting", "boosting"),
        most_classes=2,
    ),
    Route(
        "neighbours",
        "Neighbours",
        "backward search among the trees' best columns, with five nearest neighbours",
        BOTH_TASKS,
        by_neighbours,
        ("knn", "knn"),
        most=40,
    ),
)


def orders(
    bench: Workbench, wanted: set[str], progress: ProgressCallback | None
) -> dict[str, Ints]:
    """Each wanted route's order of all the bench's columns."""
    found: dict[str, Ints] = {}
    order: Ints = bench.free
    learnable = np.ptp(bench.y) > 0
    for name, route in ROUTES.items():
        if name in wanted or (name == "trees" and wanted != {"linear"}):
            report(progress, "Ordering the columns", 0.0)
            order = route.order(bench, order) if learnable else order
            found[name] = np.append(bench.kept, order)
    return found
