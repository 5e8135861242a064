"""When a search stops, and which of its steps is the result."""

from collections.abc import Sequence
from dataclasses import dataclass

from fselect_core.searches.judge import Candidate


@dataclass
class Stopping:
    """Watches the steps. One that gains enough on the `leader` replaces it; others are stale.

    With `min_gain` a step must gain that much, which may be negative. Otherwise it must gain
    over `slack`, or do as well with fewer columns. Steps above `most` columns never lead.
    """

    most: int
    patience: int | None
    min_gain: float | None = None
    slack: float = 0.0
    resolution: float = 0.0
    leader: Candidate | None = None
    stale: int = 0

    def is_done_after(self, step: Candidate) -> bool:
        if step.size > self.most:
            return False
        if self.leader is None or self._gains(step, self.leader):
            self.leader, self.stale = step, 0
        else:
            self.stale += 1
        return self.patience is not None and self.stale >= self.patience

    def _gains(self, step: Candidate, leader: Candidate) -> bool:
        gain = step.merit - leader.merit
        if self.min_gain is not None:
            return gain >= self.min_gain - self.resolution / 2
        return gain > self.slack or (gain >= 0 and step.size < leader.size)

    def pick(self, steps: Sequence[Candidate], goal: int | None, tolerance: float) -> int:
        """The best step at the goal or else overall, then the smallest within `tolerance`."""
        allowed = [step for step in steps if step.size <= self.most] or [steps[-1]]
        if self.min_gain is not None and self.leader is not None:
            best = self.leader
        else:
            if goal is not None and not (self.patience and self.stale >= self.patience):
                nearest = max(step.size for step in allowed)
                allowed = [step for step in allowed if step.size == nearest]
            best = min(allowed, key=lambda step: step.rank)
        if tolerance:
            floor = best.merit - tolerance - self.resolution / 2
            close = [step for step in allowed if step.merit >= floor]
            best = min(close, key=lambda step: (step.size, step.rank))
        return next(index for index, step in enumerate(steps) if step is best)
