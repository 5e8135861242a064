"""The fitted pipeline that an answer hands over."""

from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, TransformerMixin, clone
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.pipeline import Pipeline

from fselect_core.errors import InputError
from fselect_core.evaluation.nested import Study
from fselect_core.table import has_names


class KeepColumns(TransformerMixin, BaseEstimator):
    """By name where both sides have names, so that rows need hold only these; else by place."""

    def __init__(self, names: Any, places: Any) -> None:
        self.names = names
        self.places = places

    def fit(self, X: Any, y: Any = None) -> Self:
        self.by_name_ = has_names(X)
        return self

    def transform(self, X: Any) -> Any:
        if not (self.by_name_ and has_names(X)):
            if isinstance(X, pd.DataFrame):
                return X.iloc[:, self.places]
            return (X.tocsr() if hasattr(X, "tocsr") else np.asarray(X))[:, self.places]
        if absent := [name for name in self.names if name not in X.columns]:
            raise InputError(f"These rows lack the column {absent[0]!r}. Add it, even if empty.")
        return X[self.names]


def final_pipeline(study: Study, has_signal: bool) -> Pipeline:
    problem, final = study.problem, study.final
    y = problem.target.decoded()
    if not has_signal:
        guess = DummyClassifier() if problem.target.n_classes else DummyRegressor()
        return Pipeline([("model", guess)]).fit(problem.raw, y)
    keep = KeepColumns(final.names, final.columns.tolist())
    built = final.built(problem)
    if built.index is not None:  # taken by name, so the other words need not be written out
        built = built.select(final.columns)
    fitted = Pipeline([("columns", keep), *clone(final.learner).steps]).fit(built.raw, y)
    building = [] if final.transformers is None else final.transformers.steps
    return Pipeline([*building, *fitted.steps])
