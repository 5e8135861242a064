"""The named searches."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from fselect_core.methods import BOTH_TASKS, Catalogue, Method
from fselect_core.objectives import Subset
from fselect_core.searches import walks
from fselect_core.searches.judge import Judge
from fselect_core.searches.space import Space


@dataclass(frozen=True)
class Search(Method):
    """`patience` is the number of stale steps at which it stops unless told otherwise; a gain
    of `slack` or less is stale. A search that `reaches_goal` returns exactly `n_features`
    columns; for the others that is the most.
    """

    walk: Callable[[Subset, Space, Judge], walks.Walk]
    starts_full: bool = False
    patience: int | None = None
    slack: float = 0.0
    reaches_goal: bool = True


def _sequential(name: str, explanation: str, patience: int | None = None) -> Search:
    forward, floating = name.endswith("forward"), name.startswith("floating")
    walk = partial(walks.sequential, forward=forward, floating=floating)
    label = name.replace("_", " ").capitalize()
    return Search(name, label, explanation, BOTH_TASKS, walk, not forward, patience)


SEARCHES = Catalogue(
    "search",
    _sequential("forward", "Start with nothing and add the most useful column each time.", 5),
    _sequential("backward", "Start with everything and drop the least useful column each time."),
    _sequential("floating_forward", "Forward, but drop a column again whenever that helps.", 8),
    _sequential("floating_backward", "Backward, but take a column back whenever that helps."),
    Search(
        "stepwise",
        "Stepwise",
        "Add or delete one column, whichever helps most, until nothing helps.",
        BOTH_TASKS,
        walks.stepwise,
        reaches_goal=False,
    ),
    Search(
        "best_first",
        "Best first",
        "Always go on from the best subset seen so far, trying good moves together.",
        BOTH_TASKS,
        walks.best_first,
        patience=5,
        slack=0.001,
        reaches_goal=False,
    ),
    Search(
        "exhaustive",
        "Exhaustive",
        "Try every subset up to a size. Sure, but the cost explodes.",
        BOTH_TASKS,
        walks.exhaustive,
    ),
)
