"""Nested figures behind the headline: the score by size, and what each column is worth."""

from collections import defaultdict
from dataclasses import replace

import numpy as np
import pandas as pd

from fselect_core.arrays import Ints
from fselect_core.evaluation.nested import Study
from fselect_core.evaluation.procedure import Choice
from fselect_core.objectives import STAY, Resampled
from fselect_core.parallel import map_in_threads
from fselect_core.predictions import Predictions
from fselect_core.progress import ProgressCallback, Tally, checkpoint, stoppable
from fselect_core.sampling import sample_rows
from fselect_core.selection.auto import MOST_ROWS, sizes_up_to
from fselect_core.selection.routes import ROUTES
from fselect_core.selection.sizes import predict_by_size
from fselect_core.splits import Fold

_LARGEST_SIZE = 100
_MOST_DROPPED = 30


def curve_and_losses(
    study: Study, n_jobs: int | None, progress: ProgressCallback | None
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Both use each outer fold's own route, order and columns, with its learner's light settings.

    A column's loss is averaged over the folds that chose it.
    """
    scorer = replace(study.scorer, splits=replace(study.scorer.splits, bootstrap=False))
    metric, procedure = scorer.metric, study.procedure
    most = min(_LARGEST_SIZE, *(len(choice.selector.order_) for choice in study.choices))
    sizes = sizes_up_to(most)
    tally = Tally(progress, "Measuring what each column is worth", len(scorer.folds))

    def run(index: int) -> tuple[Predictions, dict[object, float]]:
        with stoppable(tally.part(index), "") as part:
            return measure(study.choices[index], *scorer.folds[index], part)

    def measure(
        choice: Choice, train: Ints, test: Ints, part: ProgressCallback | None
    ) -> tuple[Predictions, dict[object, float]]:
        target = study.problem.target.take(train)
        train = train[sample_rows(target, MOST_ROWS, metric.balanced, procedure.seed)]
        both = choice.built(study.problem.take(np.append(train, test))).without_frame()
        fold = Fold(np.arange(len(train)), len(train) + np.arange(len(test)))
        route, order = ROUTES[choice.selector.route_], choice.selector.order_
        learner = route.learner(
            both.task, metric, procedure.preparation, procedure.seed, len(train)
        )
        seen, unseen = (both.take(rows) for rows in fold)
        by_size = predict_by_size(seen, unseen, order, sizes, learner, metric, part)

        units = np.arange(len(choice.columns))
        one_fold = replace(scorer.splits, folds=[fold], tiny=False)
        objective = Resampled(
            both.select(choice.columns), list(units[:, None]), learner, metric, one_fold
        )
        objective.on_pause = checkpoint
        scores = objective(frozenset(units.tolist()), np.append(STAY, units[:_MOST_DROPPED])).scores
        return by_size, dict(zip(choice.names, scores[0] - scores[1:], strict=False))

    predicted, lost = zip(*map_in_threads(run, range(len(scorer.folds)), n_jobs), strict=True)
    scores, fold_scores = scorer(predicted)
    curve = pd.DataFrame(
        {"score": scores, "spread": fold_scores.std(axis=1)}, pd.Index(sizes, name="size")
    )
    by_name = defaultdict(list)
    for name, loss in (pair for fold in lost for pair in fold.items()):
        by_name[name].append(loss)
    rows = [(np.round(np.mean(each), 12), _error(each)) for each in by_name.values()]
    names = pd.Index(list(by_name), tupleize_cols=False)
    return curve, pd.DataFrame(rows, names, ["loss", "error"])


def _error(losses: list[float]) -> float:
    """One fold alone vouches for nothing."""
    return float(np.std(losses, ddof=1) / np.sqrt(len(losses))) if len(losses) > 1 else np.inf
