"""The transformer that adds built features to a table."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from fselect_core.arrays import Ints
from fselect_core.copies import groups_with_copies
from fselect_core.errors import InputError, whole_number
from fselect_core.induction.columns import Columns
from fselect_core.induction.formulas import Formula
from fselect_core.induction.growth import Found, Growth
from fselect_core.induction.model import Model
from fselect_core.induction.proposals import FAMILIES, Proposals
from fselect_core.learners import learner_for, task_for
from fselect_core.methods import BOTH_TASKS, Catalogue, Method
from fselect_core.metrics import find_metric
from fselect_core.objectives.base import STAY
from fselect_core.objectives.resampled import Resampled
from fselect_core.preparation import Preparation
from fselect_core.preparation.preparer import takes_raw_columns
from fselect_core.preparation.tokens import text_columns
from fselect_core.problem import Problem
from fselect_core.progress import ProgressCallback, report
from fselect_core.sampling import sample_rows
from fselect_core.splits import make_splits
from fselect_core.table import Table, has_names, names_of

WAYS = Catalogue(
    "way to build features",
    Method(
        "gain",
        "Likelihood gain",
        "McCallum's way: add the features that most raise a log-linear model's likelihood, "
        "refit it, and go on from there.",
        BOTH_TASKS,
    ),
    Method(
        "rank",
        "Rank and keep the best",
        "Score every candidate once by what it adds to your columns, and keep the best few.",
        BOTH_TASKS,
    ),
    Method(
        "forward",
        "Forward chaining",
        "Add the feature that helps the learner most; it can then be a part of the next.",
        BOTH_TASKS,
    ),
)
MOST_ROWS = 20_000
_MOST_ROWS_TIMES_CLASSES = 60_000
_NEARLY_ALL = 0.95  # with this many groups for each row, the rows are as good as independent
_LEAST_IMPROVEMENT = 0.002


class FeatureInducer(TransformerMixin, BaseEstimator):
    """Returns the columns as they came, followed by features built from them.

    `formulas` are your own, as nested lists, and are always added; with `method=None` nothing
    else is. `learner`, `scoring`, `cv` and `preparation` serve `method="forward"`. Nothing is
    built from a column in `exclude`. After `fit`, `formulas_`, `sources_` and `gains_` describe
    the built columns, by name.
    """

    def __init__(
        self,
        method: str | None = "gain",
        max_features: int = 10,
        families: Sequence[str] = FAMILIES,
        formulas: Sequence[Any] | None = None,
        exclude: Sequence[Hashable] | None = None,
        learner: Any = None,
        scoring: Any = None,
        cv: Any = 5,
        preparation: Preparation | None = None,
        random_state: int | None = 0,
    ) -> None:
        self.method = method
        self.max_features = max_features
        self.families = families
        self.formulas = formulas
        self.exclude = exclude
        self.learner = learner
        self.scoring = scoring
        self.cv = cv
        self.preparation = preparation
        self.random_state = random_state

    @property
    def barred(self) -> list[Hashable]:
        if self.exclude is None:
            return []
        return [self.exclude] if isinstance(self.exclude, str) else list(self.exclude)

    def fit(
        self,
        X: Any,
        y: Any = None,
        groups: Any = None,
        time: Any = None,
        progress: ProgressCallback | None = None,
    ) -> Self:
        """A group's rows count as one piece of evidence; with `time`, folds train on the past."""
        frame = _as_frame(X)
        barred = self.barred
        own = [Formula.from_json(each) for each in self.formulas or []]
        own = [each for each in dict.fromkeys(own) if not set(each.sources) & set(barred)]
        _require(frame, [name for each in own for name in each.sources])
        texts, found = text_columns(frame), []
        if self.method is not None:
            WAYS.find(self.method)
            problem = Problem.of(frame, y, groups, time, task_for(y, self.learner, self.scoring))
            allowed = np.flatnonzero(~frame.columns.isin(barred))
            found = self._induce(problem, frame, allowed, texts, own, progress)
        self.formulas_: dict[str, Formula] = {}
        self.gains_: dict[str, float] = {}
        for formula, gain, *_ in [*(Found(each, np.nan) for each in own), *found]:
            name = str(formula)
            while name in frame.columns or name in self.formulas_:
                name += " (built)"
            self.formulas_[name], self.gains_[name] = formula, gain
        self.sources_ = {name: list(each.sources) for name, each in self.formulas_.items()}
        self._needed = list(dict.fromkeys(n for names in self.sources_.values() for n in names))
        self._texts = [name for name in texts if name in self._needed]
        others = [name for name in self._needed if name not in texts]
        self._schema = Table.of(frame[others]).take(np.arange(0)) if others else None
        self._names, self._named = names_of(frame), has_names(X)
        self.n_features_in_ = frame.shape[1]
        self.__dict__.pop("feature_names_in_", None)
        if self._named and all(isinstance(name, str) for name in self._names):
            self.feature_names_in_ = self._names
        self._built(frame.iloc[:1])  # a formula that does not suit its columns fails here
        return self

    def _induce(
        self,
        problem: Problem,
        frame: pd.DataFrame,
        allowed: Ints,
        texts: Sequence[Hashable],
        own: list[Formula],
        progress: ProgressCallback | None,
    ) -> list[Found]:
        most, rounds = whole_number("max_features", self.max_features), 0
        families = [self.families] if isinstance(self.families, str) else list(self.families)
        if unknown := [name for name in families if name not in FAMILIES]:
            raise InputError(f"There is no family {unknown[0]!r}. Choose from: {FAMILIES}.")
        limit = min(MOST_ROWS, _MOST_ROWS_TIMES_CLASSES // max(problem.target.n_classes, 1))
        if len(problem) > limit:
            rows = sample_rows(problem.target, limit, True, self.random_state or 0)
            problem, frame = problem.take(rows), frame.iloc[rows]
        groups = groups_with_copies(problem.table, problem.groups)[0]
        if groups is not None and len(np.unique(groups)) > _NEARLY_ALL * len(groups):
            groups = None
        frame = frame if len(allowed) == frame.shape[1] else frame.iloc[:, allowed]

        def pause() -> None:
            report(progress, "Building features", 1 - 0.7**rounds)

        def on_round() -> None:
            nonlocal rounds
            rounds += 1

        pause()
        columns = Columns(frame, [name for name in texts if name in frame.columns], None)
        blank = Model(np.empty((0, len(frame))), problem.target)
        growth = Growth(Proposals(columns, families, blank, pause), own, groups)
        if self.method == "rank":
            return growth.rank(most)
        judge = _LearnerJudge(self, problem, columns, pause) if self.method == "forward" else None
        return growth.chain(most, judge, on_round)

    def transform(self, X: Any) -> pd.DataFrame:
        """Tests come out as 0 and 1, and arithmetic as floats."""
        check_is_fitted(self, "formulas_")
        frame = _as_frame(X)
        if self._named and has_names(X):
            _require(frame, list(self._names))
            frame = frame[list(self._names)]
        elif frame.shape[1] == self.n_features_in_:
            frame = frame.set_axis(self._names, axis=1)
        else:
            raise InputError(
                f"X has {frame.shape[1]} features, but FeatureInducer is expecting "
                f"{self.n_features_in_} features as input. Pass the columns that it was fitted on."
            )
        return pd.concat([frame, self._built(frame)], axis=1) if self.formulas_ else frame.copy()

    def _built(self, frame: pd.DataFrame) -> pd.DataFrame:
        columns = Columns(frame[self._needed], self._texts, self._schema)
        values = {
            name: columns(formula).astype(int if formula.is_test else float)
            for name, formula in self.formulas_.items()
        }
        return pd.DataFrame(values, index=frame.index)

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        check_is_fitted(self, "formulas_")
        names = list(self._names if input_features is None else input_features)
        if len(names) != self.n_features_in_:
            raise InputError(f"input_features should have length equal to {self.n_features_in_}.")
        if self._named and names != list(self._names):
            raise InputError("input_features is not equal to feature_names_in_.")
        return np.array([*names, *self.formulas_], dtype=object)

    def __sklearn_tags__(self) -> Any:
        tags = takes_raw_columns(super().__sklearn_tags__())
        tags.target_tags.required = self.method is not None
        tags.transformer_tags.preserves_dtype = []
        return tags


class _LearnerJudge:
    """Accepts the first candidate that helps by a standard error, and is within one of the best."""

    def __init__(self, settings: FeatureInducer, problem: Problem, columns: Columns, pause: Any):
        self.settings, self.problem, self.columns, self.pause = settings, problem, columns, pause
        self.metric = find_metric(settings.scoring, problem.task, problem.target.n_classes)
        self.splits = make_splits(problem, settings.cv, settings.random_state or 0)

    def __call__(self, known: Sequence[Formula], candidates: Sequence[Formula]) -> int | None:
        settings, given = self.settings, self.columns.others.reset_index(drop=True)
        built = pd.DataFrame(np.array([self.columns(f) * 1.0 for f in [*known, *candidates]]).T)
        frame = pd.concat([given.add_prefix("given "), built.add_prefix("built ")], axis=1)
        problem = replace(self.problem, table=Table.of(frame), frame=frame)
        usual = "logistic" if problem.target.n_classes else "linear"
        learner = learner_for(
            usual if settings.learner is None else settings.learner,
            problem,
            self.metric,
            settings.preparation,
            settings.random_state or 0,
        )
        units = np.arange(frame.shape[1])
        objective = Resampled(problem, list(units[:, None]), learner, self.metric, self.splits)
        objective.on_pause = self.pause
        base, moves = np.split(units, [-len(candidates)])
        scores = objective(frozenset(base.tolist()), np.append(moves, STAY))
        least = _LEAST_IMPROVEMENT * self.metric.unit(problem.target)

        def beats(one: int, other: int) -> bool:
            leads = scores.fold_scores[one] - scores.fold_scores[other]
            error = np.nan_to_num(leads.std() / np.sqrt(max(len(leads) - 1, 1)))
            return bool(scores.scores[one] - scores.scores[other] > max(error, least))

        best = int(scores.scores[:-1].round(8).argmax())
        return next((at for at in range(best + 1) if beats(at, -1) and not beats(best, at)), None)


def _as_frame(X: Any) -> pd.DataFrame:
    if not isinstance(X, pd.DataFrame) or 0 in X.shape:
        table = Table.of(X)  # refuses what is not a table
        plain = sparse.issparse(X) or not table.kinds.any()
        X = pd.DataFrame(table.values if plain else X).infer_objects()
    names = names_of(X)
    return X if has_names(X) else X.set_axis(names, axis=1)  # type: ignore[no-any-return]


def _require(frame: pd.DataFrame, names: Sequence[Hashable]) -> None:
    if absent := [name for name in names if name not in frame.columns]:
        raise InputError(
            f"These rows lack the column {absent[0]!r}. Add it, or check its spelling."
        )
