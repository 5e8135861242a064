"""One run of the Build page: build on all rows, then score with and without building."""

from dataclasses import dataclass, field
from typing import NamedTuple

from sklearn.base import clone

from fselect_core.cost import building_seconds, nested_seconds
from fselect_core.evaluation import Evaluation
from fselect_core.evaluation.contenders import KeepAll
from fselect_core.induction import FeatureInducer, followed_by
from fselect_core.loading import Dataset
from fselect_core.plots.induction import Boundaries
from fselect_core.preparation import Preparation, WordFeatures
from fselect_core.progress import share_of
from pages.parts import costs, features, honest_score
from pages.parts.jobs import Job

JOB = "build"


class Question(NamedTuple):
    data: Dataset
    inducer: FeatureInducer
    learner: str
    preparation: Preparation
    words: WordFeatures | None

    @property
    def key(self) -> str:
        return repr((self.data.digest, self.inducer.get_params(), self.learner, self.words))


@dataclass
class Run:
    """`scores` are before and after; None if the run was stopped, or failed, before them."""

    question: Question
    fitted: FeatureInducer
    scores: tuple[Evaluation, Evaluation] | None = None
    pictures: dict[tuple[str, ...], Boundaries] = field(default_factory=dict)


@dataclass
class Memory:
    asked: str = ""
    shown: Run | None = None


def likely_seconds(question: Question) -> float:
    data, inducer, learner, *_ = question
    shape = costs.shape(data)
    scores = sum(nested_seconds(learner, shape, builder) for builder in (None, inducer))
    return building_seconds(inducer, shape) + scores


def build_then_score(question: Question, job: Job[Run]) -> Run:
    data, inducer, learner, preparation, words = question
    building = share_of(job.report, "Building features", 0, 0.2)
    fitted = clone(inducer).fit(data.X, data.y, data.groups, data.time, building)
    run = job.result = Run(question, fitted)

    def score(builder: FeatureInducer | None, stage: str, start: float, end: float) -> Evaluation:
        selector = followed_by(features.with_words(builder, words), KeepAll())
        part = share_of(job.report, stage, start, end)
        return honest_score.evaluated(
            selector, data, part, learner=learner, preparation=preparation
        )

    before = score(None, "Scoring the columns as they are", 0.2, 0.3)
    run.scores = before, score(inducer, "Building again in each fold", 0.3, 1)
    return run
