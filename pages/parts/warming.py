"""Loading the compiled loops before a class needs them all at once."""

from functools import cache

import fselect_core as fs
from fselect_core.loading import EXAMPLES
from fselect_core.progress import report
from pages.parts.jobs import Job


@cache
def start() -> Job[None]:
    """Once for the server. It queues like a visitor of its own."""
    return Job(_use_each_loop, owner="server")


def _use_each_loop(job: Job[None]) -> None:
    data = EXAMPLES["iris"].load()
    selectors = [fs.SearchSelector(learner, n_features=1) for learner in ("knn", "id3")]
    selectors += [fs.RankSelector(name, n_features=1) for name in ("relieff", "mrmr")]
    for selector in [*selectors, fs.LassoSelector(), fs.AutoSelector()]:
        report(job.report, "Warming up", 0.0)
        selector.fit(data.X, data.y)
