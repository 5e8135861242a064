"""Loading the compiled loops and drawing the lessons before a class needs them all at once."""

from functools import cache

import fselect_core as fs
from fselect_core.loading import EXAMPLES
from fselect_core.progress import report
from pages.parts.jobs import Job


@cache
def start() -> Job[None]:
    """Once for the server. It queues like a visitor of its own."""
    return Job(_warm, owner="server")


def _warm(job: Job[None]) -> None:
    _use_each_loop(job)
    _draw_each_lesson(job)


def _draw_each_lesson(job: Job[None]) -> None:
    # Imported here, so that the first page does not wait for them.
    from fselect_core.lessons import LESSONS
    from pages.parts.lesson_scenes import scene

    for lesson in LESSONS.values():
        for part in lesson.parts.values():
            for value in (part.control.default, part.reveal):
                report(job.report, "Warming up", 0.0)
                scene(lesson.name, part.name, value, False)


def _use_each_loop(job: Job[None]) -> None:
    data = EXAMPLES["iris"].load()
    learners = "knn", "logistic", "id3", "svm", "tree"
    scorers = "relieff", "mrmr", "information_gain"
    selectors = [fs.SearchSelector(learner, n_features=1) for learner in learners]
    selectors += [fs.RankSelector(name, n_features=1) for name in scorers]
    for selector in [*selectors, fs.LassoSelector(), fs.AutoSelector()]:
        report(job.report, "Warming up", 0.0)
        selector.fit(data.X, data.y)
