"""The likely times that the pages show, against the processor time that the jobs take.

`python -m benchmarks.costs refit [WORD ...]` times the small steps that the estimates are made of,
or those with a WORD in their name, and rewrites `fselect_core/cost/rates.json`.
"""

import json
import sys
import time
import warnings
from functools import partial

import numpy as np
from scipy.optimize import nnls
from sklearn.base import clone
from threadpoolctl import threadpool_limits

import fselect_core as fs
from benchmarks._tables import made_up, table_of, texts
from benchmarks.timing import duration, header, row
from fselect_core import cost
from fselect_core.cost import Shape, rates
from fselect_core.evaluation import relevance_report
from fselect_core.evaluation.comparison import compare
from fselect_core.evaluation.contenders import USUAL
from fselect_core.induction import WAYS
from fselect_core.learners import LEARNERS
from fselect_core.learners.fitting import fit_and_predict
from fselect_core.metrics import find_metric
from fselect_core.objectives import OBJECTIVES, Resampled
from fselect_core.preparation import Preparer, WordFeatures
from fselect_core.problem import Problem
from fselect_core.scorers import SCORERS, rank_columns
from fselect_core.selection.elimination_weights import WEIGHTED_LEARNERS
from fselect_core.selection.embedded_tree import TREES
from fselect_core.spaces import PROJECTIONS, project
from fselect_core.splits import make_splits

SMALLEST, MIDDLING = (200, 6), (600, 20)
LADDERS = (
    [(800, 6), (3200, 6), (12_800, 6), (51_200, 6)],
    [(200, 30), (200, 150), (200, 750), (200, 3750)],
    [MIDDLING, (1800, 50), (5400, 100), (16_200, 150)],
)
# Only these compare each row with every other. For the rest, such a term would fit noise.
PAIRWISE = ("knn", "rbf_svm", "relie", "tsne", "isomap")
ENOUGH_SECONDS, MANY_CLASSES = 0.25, 10


def processor_seconds(work):
    start = time.process_time()
    work()
    return time.process_time() - start


def time_fit(name, problem):
    train, test = (problem.take(rows) for rows in make_splits(problem).folds[0])
    learner, metric = fs.make_learner(name, problem.task), find_metric(None, problem.task)
    return processor_seconds(lambda: fit_and_predict(learner, train, test, metric))


def objective_of(name, problem):
    units = list(np.arange(problem.table.shape[1])[:, None])
    if name in OBJECTIVES:
        return OBJECTIVES[name].build(problem, units)
    learner, metric = fs.make_learner(name, problem.task), find_metric(None, problem.task)
    return Resampled(problem, units, learner, metric, make_splits(problem))


def time_subset(name, problem):
    """The table's columns are the subset, and further ones are tried with it."""
    rows, size = problem.table.shape
    moves = 40 if name in LEARNERS and LEARNERS[name].fast else 6
    wider = Problem.of(*made_up(rows, size + moves, problem.target.n_classes))
    objective = objective_of(name, wider)
    objective(frozenset(), np.arange(1))
    step = partial(objective, frozenset(range(size - 1)), np.arange(size, size + moves))
    return processor_seconds(step) / moves


def time_words(problem):
    frame, _ = texts(*problem.table.shape)
    return processor_seconds(lambda: WordFeatures(["text"]).fit_table(frame))


def timer(work):
    return lambda problem: processor_seconds(lambda: work(problem))


def fitting(estimator):
    return timer(lambda problem: clone(estimator).fit(problem.raw, problem.target.decoded()))


def steps():
    """Each step's timer, the tasks that it suits, and the most columns that it is asked about."""
    both, small = ("classification", "regression"), Problem.of(*made_up(*SMALLEST))
    yield "prepare", timer(lambda it: Preparer().learn(it.table, it.target)), both, None
    yield "words", time_words, (), 750
    yield "auto", fitting(fs.AutoSelector()), both, None
    yield "lasso", fitting(fs.LassoSelector(n_jobs=1)), both, None
    judge = timer(lambda it: relevance_report(it.raw, it.target.decoded(), n_jobs=1))
    yield "relevance", judge, both, None
    for name, learner in LEARNERS.items():
        yield f"fit:{name}", partial(time_fit, name), learner.tasks, None
        if not objective_of(name, small).refits:
            yield f"subset:{name}", partial(time_subset, name), learner.tasks, 150
        if name in WEIGHTED_LEARNERS:
            selector = fs.EliminationSelector(name, 1, n_jobs=1)
            yield f"eliminate:{name}", fitting(selector), learner.tasks, None
        if name in TREES:
            yield f"tree:{name}", fitting(fs.TreeSelector(name, n_jobs=1)), learner.tasks, None
    for name, objective in OBJECTIVES.items():
        if objective.build:
            yield f"subset:{name}", partial(time_subset, name), objective.tasks, 50
    for name, scorer in SCORERS.items():
        if name == "bns" or not scorer.for_words:
            yield f"rank:{name}", timer(partial(rank_columns, scorer=name)), scorer.tasks, None
    for name in PROJECTIONS:
        draw = timer(lambda it, name=name: project(it.raw, it.target.decoded(), name))
        yield f"project:{name}", draw, (), None
    for name in WAYS:
        yield f"build:{name}", fitting(fs.FeatureInducer(name)), both, 150


def measure(step, timed, tasks, widest):
    def seconds(rows, columns, classes=2):
        X, y = made_up(rows, columns, classes)
        problem = Problem.of(X.abs() if "multinomial" in step else X, y)
        first = timed(problem)
        return first if first > 0.03 else min(first, timed(problem), timed(problem))

    seconds(*SMALLEST)  # compiles
    found = {SMALLEST: seconds(*SMALLEST)}
    enough = ENOUGH_SECONDS / (30 if step.startswith("subset:") else 1)
    for ladder in LADDERS:
        for rung, (rows, columns) in enumerate(ladder):
            if columns > (widest or columns):
                break
            found[rows, columns] = seconds(rows, columns)
            if rung and found[rows, columns] > max(enough, 3 * found[SMALLEST]):
                break
    # Each point is divided by its own time, so that the errors are relative.
    design = np.array([rates.terms(Shape(*shape)) / taken for shape, taken in found.items()])
    lengths = np.linalg.norm(design, axis=0)
    design[:, rates.POWERS[:, 0] == 2] *= any(word in step for word in PAIRWISE)
    prices = nnls(design / lengths, np.ones(len(design)))[0] / lengths

    def times(classes):
        try:
            return seconds(*MIDDLING, classes) / found[MIDDLING]
        except fs.InputError:
            return 1.0

    power = np.log(max(times(MANY_CLASSES), 1)) / np.log(MANY_CLASSES / 2) if tasks else 0.0
    regression = times(0) if "regression" in tasks else 1.0
    return [
        [float(f"{price:.2g}") for price in prices],
        round(float(power), 2),
        round(regression, 2),
    ]


def refit(words):
    stored = json.loads(rates.FILE.read_text(encoding="utf-8")) if words else {}
    for step, *how in steps():
        if not words or any(word in step for word in words):
            stored[step] = measure(step, *how)
            print(step, stored[step], flush=True)
    lines = [f"{json.dumps(step)}: {json.dumps(rate)}" for step, rate in sorted(stored.items())]
    rates.FILE.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


def jobs(data):
    """Each page's first job: its estimate, and the work."""
    X, y, shape = data.X, data.y, Shape.of(data)
    linear = "lda" if shape.classes else "linear"
    yield "Answer", cost.analysis_seconds(shape), lambda: fs.analyze(data, n_jobs=1)
    selectors = {
        "Rank": fs.RankSelector(learner=linear, n_jobs=1),
        "Search": fs.SearchSelector(linear, n_jobs=1),
        "Embedded": fs.EliminationSelector(n_jobs=1),
    }
    for page, selector in selectors.items():
        yield page, cost.nested_seconds(selector, shape), partial(fs.evaluate, selector, X, y)
    builder = fs.FeatureInducer()
    yield "Build, once", cost.building_seconds(builder, shape), partial(builder.fit, X, y)
    work = partial(compare, USUAL, X, y, learner="knn", n_jobs=1)
    yield "Compare", cost.comparison_seconds(USUAL, shape, "knn"), work
    yield "Relevance", cost.relevance_seconds(shape), partial(relevance_report, X, y, n_jobs=1)


def run(names=("tiny", "mixed, with gaps", "20 classes", "regression"), most_seconds=20):
    """Jobs that are likely to take longer than `most_seconds` are left out."""
    warnings.simplefilter("ignore")
    header("Table", "Job", "The page says", "Estimate", "Processor time", "Estimate ÷ time")
    with threadpool_limits(1):
        for *_, work in jobs(fs.load(table_of("tiny"), target="target")):
            work()  # compiles
        for name in names:
            for job, likely, work in jobs(fs.load(table_of(name), target="target")):
                if likely <= most_seconds:
                    taken = processor_seconds(work)
                    times = duration(likely), duration(taken), f"{likely / taken:.1f}"
                    row(name, job, cost.in_words(likely), *times)


if __name__ == "__main__":
    if sys.argv[1:2] == ["refit"]:
        warnings.simplefilter("ignore")
        with threadpool_limits(1):
            refit(sys.argv[2:])
    else:
        run()
