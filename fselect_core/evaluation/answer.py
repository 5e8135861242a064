"""What `analyze` returns."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from fselect_core.errors import InputError
from fselect_core.evaluation import wording
from fselect_core.evaluation.nested import Evaluation, Study
from fselect_core.evaluation.recipe import Recipe
from fselect_core.methods import Task
from fselect_core.progress import ProgressCallback


@dataclass(frozen=True, repr=False)
class Answer:
    """Which columns matter, how well they predict, and how sure that is.

    `selected` is empty when the evidence does not beat chance; `pipeline` then makes one guess
    for every row. `curve` holds nested scores by number of columns. `flagged` columns give the
    target away, and `without_flagged` is the answer without them. `compared` is the evaluation
    of the user's own list. A `provisional` answer has no curve, losses or roles yet.
    """

    selected: list[Hashable]
    columns: pd.DataFrame
    evaluation: Evaluation
    pipeline: Any
    curve: pd.DataFrame
    target: str
    learner: str
    notes: list[str]
    recipe: Recipe
    study: Study
    provisional: bool = False
    flagged: list[Hashable] = field(default_factory=list)
    without_flagged: "Answer | None" = None
    compared: Evaluation | None = None

    @property
    def task(self) -> Task:
        return self.study.problem.task

    @property
    def rows(self) -> int:
        """How many rows were used, which is fewer than were given if they were sampled."""
        return len(self.study.problem)

    @property
    def held_out(self) -> pd.DataFrame:
        """The actual and the predicted target of each row that a fold held out."""
        predicted = self.evaluation.predictions
        actual = self.study.problem.target.decoded()
        both = pd.DataFrame({"actual": actual, "predicted": predicted.array}, predicted.index)
        return both[predicted.notna().to_numpy()].astype(actual.dtype)

    def sentences(self, quote: Callable[[Any], str] = str) -> dict[str, str]:
        """The answer in words, by topic. `quote` wraps every name that came from the user."""
        return wording.sentences(self, quote)

    def leaky_score(self) -> float:
        """What selecting on all rows and then cross-validating would claim. Not an estimate."""
        return self.study.leaky_score()

    def shuffled_control(
        self, n_jobs: int | None = -1, progress: ProgressCallback | None = None
    ) -> Evaluation:
        """The same procedure with the target shuffled. It should score about chance."""
        problem, procedure = self.study.problem, self.study.procedure
        order = np.random.default_rng(procedure.seed).permutation(len(problem))
        shuffled = replace(problem, target=problem.target.take(order))
        cv = self.recipe.outer_folds(len(problem))
        return Study.run(procedure, shuffled, cv, False, n_jobs, progress).evaluation

    def score_list(
        self,
        columns: Sequence[Hashable],
        n_jobs: int | None = -1,
        progress: ProgressCallback | None = None,
    ) -> Evaluation:
        """Just these columns on the same folds, with the learner still chosen inside them."""
        schema = self.study.final.schema
        listed = schema.names[schema.positions(columns, "The list to compare")].tolist()
        if not listed:
            raise InputError("The list to compare is empty. Name at least one column.")
        only = replace(self.recipe, keep=tuple(listed), exclude=(), max_features=len(listed))
        procedure, splits = only.procedure(self.study.scorer.metric), self.study.scorer.splits
        return Study.run(procedure, self.study.problem, splits, False, n_jobs, progress).evaluation

    def _repr_html_(self) -> str:
        from fselect_core.export.report import notebook_html

        return notebook_html(self)

    def __repr__(self) -> str:
        return "\n".join(self.sentences().values())
