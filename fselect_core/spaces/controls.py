"""The one or two settings of each learner that change its picture most."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from sklearn.pipeline import Pipeline

from fselect_core.learners import make_learner
from fselect_core.methods import Task
from fselect_core.preparation import Preparation


@dataclass(frozen=True)
class Control:
    """`setting` is the model's own name for it, and `unset` says what None means."""

    setting: str
    label: str
    options: tuple[Any, ...]
    default: Any
    unset: str = "no limit"

    def written(self, value: Any) -> str:
        return self.unset if value is None else _WORDS.get(value) or f"{value:g}"


_WORDS = {"balanced": "equal", "scale": "auto"}
_POWERS = (0.001, 0.01, 0.1, 1, 10, 100, 1000)
_DEPTHS = (1, 2, 3, 4, 5, 6, 8, 12, None)
_COST = Control("C", "Cost of a mistake, C", _POWERS, 1)
_PRIORS = Control("class_weight", "Class priors", ("balanced", None), "balanced", "as in the data")
_FOREST = (
    Control("n_estimators", "Trees", (1, 2, 5, 10, 30, 100, 200), 30),
    Control("max_depth", "Depth", _DEPTHS, None),
)

CONTROLS: dict[str, tuple[Control, ...]] = {
    "knn": (Control("n_neighbors", "Neighbours, k", (1, 2, 3, 5, 9, 15, 25, 51, 101), 5),),
    "naive_bayes": (_PRIORS,),
    "logistic": (_COST,),
    "lda": (_PRIORS,),
    "linear": (Control("alpha", "Ridge penalty", (0, 1, 10, 100, 1000, 10_000), 0),),
    "perceptron": (Control("max_iter", "Passes over the rows", (1, 2, 3, 5, 10, 30, 100), 10),),
    "svm": (_COST,),
    "rbf_svm": (
        Control("gamma", "Narrowness, γ", (0.03, 0.1, "scale", 1, 3, 10, 30), "scale"),
        _COST,
    ),
    "neural_net": (
        Control("hidden_layer_sizes", "Hidden units", (2, 3, 4, 6, 8, 12, 16, 32, 64), 8),
        Control("alpha", "Weight penalty", (0.001, 0.01, 0.1, 1, 10), 0.01),
    ),
    "forest": _FOREST,
    "extra_trees": _FOREST[:1],
    "tree": (Control("max_depth", "Depth of the tree", _DEPTHS, 3),),
}


def learner_with(
    name: str, task: Task, preparation: Preparation | None, settings: Mapping[str, Any]
) -> Pipeline:
    """The named learner with its controls at their defaults, but for `settings`."""
    learner = make_learner(name, task, preparation=preparation)
    chosen = {control.setting: control.default for control in CONTROLS.get(name, ())}
    if name == "perceptron":
        chosen["tol"] = None  # or it would stop before the passes are done
    model = learner[-1]
    getattr(model, "regressor", model).set_params(**{**chosen, **settings})
    return learner
