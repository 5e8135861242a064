"""One run of a search: the background work, and all that the page remembers about it."""

from dataclasses import dataclass, field, replace

import plotly.graph_objects as go

from fselect_core.evaluation import Evaluation
from fselect_core.learners import LEARNERS
from fselect_core.metrics import METRICS
from fselect_core.objectives import OBJECTIVES
from fselect_core.plots.history import History
from fselect_core.searches import SEARCHES
from fselect_core.selection import SearchSelector
from pages.parts import honest_score
from pages.parts.features import Features
from pages.parts.jobs import Job


@dataclass
class Cursor:
    """Where the visitor is in a search. `seen` counts candidates; None once the step is taken."""

    history: History
    step: int
    seen: int | None = None
    playing: bool = False
    _rewound: bool = False

    @property
    def at_start(self) -> bool:
        return self.step == 0 and self.seen == 1

    @property
    def at_end(self) -> bool:
        return self.step == len(self.history.trace) - 1 and self.seen is None

    def go_to(self, step: int) -> None:
        self.step, self.seen, self.playing = step, None, False

    def nudge(self, by: int) -> None:
        """One candidate on or back. Taking the step comes after its last candidate."""
        self.playing = False
        if self.at_end if by > 0 else self.at_start:
            return
        place = (self.seen or self._taken_at()) + by
        if not 1 <= place <= self._taken_at():
            self.step += by
            place = 1 if by > 0 else self._taken_at()
        self.seen = None if place == self._taken_at() else place

    def toggle_replay(self) -> None:
        self.playing, self.seen = not self.playing, None
        if self.playing:
            self.step, self._rewound = 0, True

    def tick(self) -> None:
        if self._rewound:  # the first tick shows the first step
            self._rewound = False
        elif self.playing and not self.at_end:
            self.step += 1
        else:
            self.playing = False

    def _taken_at(self) -> int:
        return len(self.history.candidates(self.step)) + 1


@dataclass
class Run:
    """`evaluation` is None if the run was stopped, or failed, before the honest score."""

    selector: SearchSelector
    cursor: Cursor
    evaluation: Evaluation | None = None
    pictures: dict[int, go.Figure] = field(default_factory=dict)

    def from_the_start(self) -> "Run":
        """The same run with a cursor of its own, for another visitor."""
        return replace(self, cursor=Cursor(self.cursor.history, self.selector.best_step_))


@dataclass
class Memory:
    """The latest run that gave a result stays until another does, so a refusal loses nothing."""

    shown: Run | None = None
    measure_under_way: str = ""
    replaces_subset: bool = False


def search_then_score(settings: SearchSelector, columns: Features, job: Job[Run]) -> Run:
    selector = honest_score.select(settings, columns, job)
    run = job.result = Run(selector, Cursor(History(selector), selector.best_step_))
    if not selector.stopped_:
        run.evaluation = honest_score.repeat(settings, columns, job, "search")
    return run


def uses_learner(selector: SearchSelector) -> bool:
    return OBJECTIVES[selector.objective].build is None


def measure(selector: SearchSelector) -> str:
    """The name of what the search maximises."""
    if uses_learner(selector):
        return METRICS[selector.scoring].label
    return OBJECTIVES[selector.objective].label


def title(selector: SearchSelector) -> str:
    judge = LEARNERS[selector.learner] if uses_learner(selector) else OBJECTIVES[selector.objective]
    return f"{SEARCHES[selector.search].label} search ({judge.label})"
