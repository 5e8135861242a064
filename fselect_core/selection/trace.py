"""The record of a search: its steps, and everything that each step compared."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from fselect_core.arrays import Floats, Ints
from fselect_core.objectives import Subset, moved
from fselect_core.searches import Batch, Candidate
from fselect_core.selection.units import Units


def _spread(fold_scores: Floats) -> Any:
    count = fold_scores.shape[-1]
    centred = fold_scores - fold_scores.sum(axis=-1, keepdims=True) / count
    return np.sqrt(np.vecdot(centred, centred) / max(count - 1, 1))


@dataclass
class Trace:
    units: Units
    start: Subset
    steps: list[Candidate] = field(default_factory=list)
    batches: list[list[Batch]] = field(default_factory=list)
    rows: list[dict[str, Any]] = field(default_factory=list)

    def record(self, step: Candidate, batches: list[Batch], evaluations: int) -> dict[str, Any]:
        before = self.steps[-1].subset if self.steps else self.start
        row = {
            "size": step.size,
            **self._change(before, step.subset),
            "score": step.score,
            "spread": float(_spread(step.fold_scores)),
            "fold_scores": tuple(step.fold_scores.tolist()),
            "merit": step.merit,
            "evaluations": evaluations,
            **({} if step.nodes is None else {"nodes": step.nodes}),
        }
        self.steps.append(step)
        self.batches.append(batches)
        self.rows.append(row)
        return row

    def _change(self, before: Subset, after: Subset) -> dict[str, Any]:
        parts = {"subset": after, "added": after - before, "dropped": before - after}
        return {key: self.units.names_in(part) for key, part in parts.items()}

    @cached_property
    def frame(self) -> pd.DataFrame:
        return pd.DataFrame(self.rows).rename_axis("step")

    def candidates(self, step: int) -> pd.DataFrame:
        """The subsets scored on the way to this step, best first. `order` is when."""
        parts, chosen = [], self.steps[step].subset
        for batch in self.batches[step]:
            subsets = [moved(batch.base, move) for move in batch.moves.tolist()]
            part = pd.DataFrame([self._change(batch.base, subset) for subset in subsets])
            found = batch.found
            parts.append(
                part.assign(
                    parent=pd.Series([self.units.names_in(batch.base)] * len(part)),
                    size=batch.sizes,
                    score=found.scores,
                    spread=_spread(found.fold_scores),
                    merit=batch.merits,
                    loss=found.losses,
                    chosen=[subset == chosen for subset in subsets],
                )
            )
        if not parts:  # best-first can move to a subset that an earlier step scored
            listed = "subset added dropped parent size score spread merit loss chosen order"
            return pd.DataFrame(columns=listed.split())
        frame = pd.concat(parts, ignore_index=True)
        frame["order"] = frame.index + self.rows[step]["evaluations"] - len(frame)
        best_first = frame.sort_values(
            ["merit", "size", "loss"], ascending=[False, True, True], kind="stable"
        )
        return best_first.reset_index(drop=True)

    def by_usefulness(self, step: int) -> Ints:
        """That step's columns: those it started with by what dropping them cost, then as added."""
        subset = self.steps[step].subset
        place = dict.fromkeys(sorted(subset), (0, -np.inf, 0.0))
        for batch in (b for batches in self.batches[: step + 2] for b in batches):
            if batch.base >= subset:
                for index, move in enumerate(batch.moves.tolist()):
                    if move in subset:
                        place[move] = (0, batch.merits[index], -batch.found.losses[index])
        before = self.start
        for arrival, taken in enumerate(self.steps[: step + 1], start=1):
            place |= dict.fromkeys((taken.subset - before) & subset, (arrival, 0.0, 0.0))
            before = taken.subset
        ranked = sorted(place, key=place.__getitem__)
        return self.units.usable.take(np.concatenate([self.units.members[unit] for unit in ranked]))
