"""Between a search and its objective: penalties, the rule for ties, and the budget."""

from dataclasses import dataclass, field

import numpy as np

from fselect_core.arrays import Floats, Ints
from fselect_core.errors import InputError
from fselect_core.objectives import STAY, Objective, Scores, Subset, moved

_LOSS_DECIMALS = 6


@dataclass(frozen=True)
class Candidate:
    """`merit` is the score less any penalty, rounded so that equal subsets compare equal."""

    subset: Subset
    size: int
    score: float
    merit: float
    loss: float
    fold_scores: Floats
    nodes: float | None

    @property
    def rank(self) -> tuple[float, int, float]:
        """Smaller is better: higher merit, then fewer columns, then the lower smooth loss."""
        return -self.merit, self.size, self.loss


@dataclass(frozen=True)
class Batch:
    """The scored moves from one base subset."""

    base: Subset
    moves: Ints
    sizes: Ints
    merits: Floats
    found: Scores

    def ranked(self) -> Ints:
        """Best first, as `Candidate.rank` has it. What is still equal goes by unit id."""
        return np.lexsort((self.moves, self.found.losses, self.sizes, -self.merits))

    def candidate(self, index: int) -> Candidate:
        found = self.found
        return Candidate(
            moved(self.base, self.moves[index]),
            int(self.sizes[index]),
            float(found.scores[index]),
            float(self.merits[index]),
            float(found.losses[index]),
            found.fold_scores[index],
            None if found.nodes is None else float(found.nodes[index]),
        )

    def best(self) -> Candidate:
        return self.candidate(self.ranked()[0])


@dataclass
class Judge:
    """Answers None when there is no move to score or no budget left, which ends any search."""

    objective: Objective
    widths: Ints
    penalty: float = 0.0
    tree_penalty: float = 0.0
    budget: int | None = None
    evaluations: int = 0
    _recent: list[Batch] = field(default_factory=list)

    def __call__(self, base: Subset, moves: Ints) -> Batch | None:
        if self.budget is not None:
            moves = moves[: self.budget - self.evaluations]
        if not len(moves):
            return None
        found = self.objective(base, moves)
        self.evaluations += len(moves)
        change = np.append(self.widths, 0)
        inside = np.fromiter(base, np.intp, len(base))
        size = change[inside].sum()
        change[inside] *= -1
        sizes = size + change[moves]
        merits = found.scores - self.penalty * sizes
        if self.tree_penalty:
            if found.nodes is None:
                raise InputError("tree_penalty needs a tree. Choose the learner 'tree' or 'id3'.")
            merits = merits - self.tree_penalty * found.nodes
        found = found._replace(losses=found.losses.round(_LOSS_DECIMALS))
        self._recent.append(Batch(base, moves, sizes, self.rounded(merits), found))
        return self._recent[-1]

    def rounded(self, merits: Floats) -> Floats:
        return np.asarray(np.rint(merits / self.objective.resolution) * self.objective.resolution)

    def alone(self, subset: Subset) -> Candidate | None:
        batch = self(subset, np.array([STAY]))
        return batch.best() if batch else None

    def is_perfect(self, candidate: Candidate) -> bool:
        unpenalised = not self.tree_penalty and self.penalty >= 0
        return unpenalised and candidate.score >= self.objective.ceiling - self.objective.resolution

    def take_batches(self) -> list[Batch]:
        """All that was scored since the last call."""
        recent, self._recent = self._recent, []
        return recent
