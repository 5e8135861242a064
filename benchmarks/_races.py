"""One search with 5 folds, as scikit-learn, mlxtend and we run it.

Everyone gets the same folds and the same standardised table, which spares the peers a scaler.
"""

import warnings
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from mlxtend.feature_selection import ExhaustiveFeatureSelector
from mlxtend.feature_selection import SequentialFeatureSelector as MlxtendSelector
from sklearn.feature_selection import SequentialFeatureSelector
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.pipeline import make_pipeline

import fselect_core as fs
from benchmarks.timing import timed

CV = StratifiedKFold(5, shuffle=True, random_state=0)


class Result(NamedTuple):
    """`gain` is our subset's score less the peer's, both by the peer's estimator."""

    ours: float
    theirs: float
    gain: float


@dataclass(frozen=True)
class Race:
    """`model` is the peers' estimator. `frame` is our form of `X`, where that differs."""

    learner: Any
    model: Any
    X: Any
    y: np.ndarray
    search: str = "forward"
    size: int = 10
    metric: str = "accuracy"
    frame: Any = None

    @property
    def scoring(self) -> str:
        return "r2" if isinstance(self.model, LinearRegression) else self.metric

    @property
    def settings(self) -> dict[str, Any]:
        return {"cv": list(CV.split(self.X, self.y)), "scoring": self.scoring}

    def behind(self, *steps: object) -> "Race":
        return replace(self, model=make_pipeline(*steps, self.model), metric=self.scoring)

    def run(self, peer_jobs: tuple[int, ...] = (1,)) -> Result:
        """Against the fastest of the peers that can do the work, at any of these `n_jobs`."""
        with warnings.catch_warnings(action="ignore"):
            theirs, their_columns = min(
                (self._timed(peer, self.X) for jobs in peer_jobs for peer in self._peers(jobs)),
                key=lambda run: run[0],
            )
            ours, columns = self.ours()
            return Result(ours, theirs, self._worth(columns) - self._worth(their_columns))

    def ours(self, **more: Any) -> tuple[float, Any]:
        selector = fs.SearchSelector(self.learner, self.search, self.size, **self.settings, **more)
        return self._timed(selector, self.X if self.frame is None else self.frame)

    def _peers(self, n_jobs: int) -> list[Any]:
        model, size, settings = self.model, self.size, {**self.settings, "n_jobs": n_jobs}
        if self.search == "exhaustive":
            return [ExhaustiveFeatureSelector(model, 1, size, print_progress=False, **settings)]
        how = {"forward": self.search.endswith("forward"), "floating": "floating" in self.search}
        peers = [MlxtendSelector(model, size, **how, **settings)]
        if not how["floating"] and not np.isnan(self.X).any():  # scikit-learn's refuses gaps
            goal = {"n_features_to_select": size, "direction": self.search}
            peers.append(SequentialFeatureSelector(model, **goal, **settings))
        return peers

    def _timed(self, selector: Any, X: Any) -> tuple[float, Any]:
        seconds, _ = timed(lambda: selector.fit(X, self.y), patience=1)
        columns = getattr(selector, "best_idx_", None) or getattr(selector, "k_feature_idx_", None)
        return seconds, list(columns or selector.get_support(indices=True))

    def _worth(self, columns: Any) -> float:
        scores = cross_val_score(self.model, self.X[:, columns], self.y, **self.settings)
        return float(scores.mean())
