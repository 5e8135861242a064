"""Choosing among the proposals: once by rank, or round after round."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import chdtri

from fselect_core.arrays import Ints
from fselect_core.induction.formulas import Formula
from fselect_core.induction.model import Model, stepwise
from fselect_core.induction.proposals import Proposals, thresholds_of

FALSE_ALARMS = 0.01  # how often luck may pass one family of formulas
LEAST_SHARE = 0.002
_MOST_GIVEN, _MOST_WEIGHTS = 60, 250
_LEADERS, _FINALISTS, _BATCH, _PROMISING, _FINE_THRESHOLDS = 24, 10, 3, 20, 63
_SAME = 0.98
_NOTHING_LEFT = 3.0


class Found(NamedTuple):
    """`gain` is in nats on the training rows; `merit` is that less a charge for complexity."""

    formula: Formula
    gain: float
    merit: float = 0.0
    passes: bool = True


Judge = Callable[[Sequence[Formula], Sequence[Formula]], int | None]
"""Given the model's columns and some candidates, the place of the one to accept, if any."""


class Growth:
    """`fixed` are the user's own formulas: they count as columns that are already there."""

    def __init__(self, proposals: Proposals, fixed: Sequence[Formula], groups: Ints | None) -> None:
        self.proposals, self.fixed, self.groups = proposals, list(fixed), groups
        self.blank = blank = proposals.blank
        given = [*fixed, *proposals.given]
        most = max(min(_MOST_GIVEN, len(blank.target) // 10, _MOST_WEIGHTS // blank.freedom), 2)
        least = chdtri(len(blank.signals), 1 / (len(given) + 10)) / 2
        self.base = [
            given[i] for i in stepwise(proposals.values(given), blank.signals, most, least)
        ]
        self.found: list[Found] = []
        self.model = self.first_model = self._fitted([])
        self._promising: list[Formula] = []

    def rank(self, most: int) -> list[Found]:
        """The best of one round, each judged against the original columns only."""
        finalists, rule = self._round(max(3 * most, _FINALISTS))
        if rule is not None:
            return [rule]
        for each in filter(lambda each: each.passes, self._trials(finalists)):
            if len(self.found) < most and not self._repeats((tuned := self._tuned(each)).formula):
                self.found.append(tuned)
        return self.found

    def chain(self, most: int, judge: Judge | None, on_round: Callable[[], None]) -> list[Found]:
        """Without a judge, each round adds the batch with the best gains."""
        for number in range(most + 1):
            if len(self.found) >= most or self._is_solved():
                break
            on_round()
            finalists, rule = self._round(_FINALISTS)
            before = len(self.found)
            if judge is not None:
                self._add_judged(finalists, rule, judge)
            elif rule is not None:
                return self._with_parts(rule)[-most:]
            else:
                self._add_batch(finalists, min(_BATCH, most - before))
            # An empty first round gets a second, which combines its near misses.
            if len(self.found) == before and number > 0:
                break
        return self.found if judge else self._pruned()

    @property
    def _built(self) -> list[Formula]:
        return [*self.fixed, *(each.formula for each in self.found)]

    def _is_solved(self) -> bool:
        classes_are_parted = bool(self.found and self.blank.target.n_classes)
        least = self._bar(1) if classes_are_parted else 0
        return self.model.loss < max(least, LEAST_SHARE * self.model.total)

    def _columns(self, found: Sequence[Found]) -> list[Formula]:
        built = [each.formula for each in found]
        sources = [source for formula in built for source in self.proposals.sources(formula)]
        return list(dict.fromkeys([*self.base, *self.fixed, *sources, *built]))

    def _fitted(self, found: Sequence[Found]) -> Model:
        return Model(self.proposals.values(self._columns(found)), self.blank.target)

    def _round(self, count: int) -> tuple[list[Formula], Found | None]:
        """The finalists by McCallum's gain, and any rule that fits every row."""
        proposals, built = self.proposals, self._built
        candidates = proposals.candidates(self.model, [*built, *self._promising])
        candidates = [each for each in candidates if each not in built]
        if not candidates:
            return [], None
        costs = np.array([proposals.cost(each, built) for each in candidates])
        added, alone = proposals.quick_gains(candidates, self.model, self.blank)

        def top(gains: np.ndarray, most: int) -> Ints:
            return np.argsort(-gains.round(6), kind="stable")[:most]

        promising = [*top(alone - costs, _PROMISING), *top(added - costs, _PROMISING // 2)]
        self._promising = [candidates[index] for index in promising]
        leaders = top(added - costs, max(_LEADERS, count))
        gains = self.model.fixed_gains(proposals.values([candidates[i] for i in leaders]))
        finalists = leaders[top(gains - costs[leaders], count)]
        fits_all = np.flatnonzero(alone > (1 - 1e-7) * len(self.blank.target) / 2)
        return [candidates[i] for i in finalists], self._rule([candidates[i] for i in fits_all])

    def _rule(self, fitting: list[Formula]) -> Found | None:
        """The shortest test that gives every row's class, if it is too short to do so by luck.

        On few rows the original columns imitate such a rule so well that its gain proves little.
        """
        tests = [each for each in fitting if each.is_test]
        if not tests or self.blank.target.n_classes != 2:
            return None
        rule = min(tests, key=lambda each: self.proposals.cost(each, self.fixed))
        evidence = self.blank.total
        if self.groups is not None:
            evidence *= len(np.unique(self.groups)) / len(self.groups)
        lucky = evidence < self.proposals.cost(rule, self.fixed) - np.log(FALSE_ALARMS)
        if lucky or self.first_model.loss < _NOTHING_LEFT or self._repeats(rule, self.base):
            return None
        return Found(rule, self.first_model.loss)

    def _with_parts(self, rule: Found) -> list[Found]:
        parts = [part for part in rule.formula.parts if len(part.parts) == 2]
        gains = [self._trial(part, self.first_model).gain for part in parts]
        return [*map(Found, parts, gains), rule]

    def _bar(self, cost: float) -> float:
        return float(chdtri(self.blank.freedom, FALSE_ALARMS * np.exp(-cost)) / 2)

    def _trial(self, formula: Formula, model: Model, beside_sources: bool = True) -> Found:
        proposals = self.proposals
        proposals.pause()
        values = proposals.values(
            [formula, *(proposals.sources(formula) if beside_sources else [])]
        )
        trial = model.trial(values[0], values[1:], self.groups)
        cost = proposals.cost(formula, [each for each in self._built if each != formula])
        passes = trial.gain > self._bar(cost) and trial.share > LEAST_SHARE
        if self.groups is not None:
            passes &= trial.robust > cost + 2
        elif not model.target.n_classes:
            passes &= trial.robust > cost / 2
        # Beside its parts, a and b says as much as a xor b: prefer the one that says more alone.
        alone = 2 * self.blank.quick_gains(values[:1])[0] / values.shape[1]
        return Found(formula, trial.gain, round(trial.gain * (1 + alone / 10) - cost, 4), passes)

    def _trials(self, formulas: Sequence[Formula]) -> list[Found]:
        trials = (self._trial(formula, self.model) for formula in formulas)
        return sorted(trials, key=lambda each: -each.merit)

    def _repeats(self, formula: Formula, others: Sequence[Formula] | None = None) -> bool:
        """Whether it is all but a copy of another, or only recombines the parts of a built one."""
        if others is None:
            others = self._built
            if any(set(formula.leaves()) == set(other.leaves()) for other in others):
                return True
        values = self.proposals.values([formula, *others])
        return bool((np.abs(values[1:] @ values[0]) > _SAME * values.shape[1]).any())

    def _tuned(self, found: Found) -> Found:
        """With each threshold moved to its best place on a finer grid."""
        for leaf in list(found.formula.leaves()):
            if leaf.operation in ("above", "at_most"):
                name = leaf.arguments[0]
                values = self.proposals.columns.codes(name)[0]
                cuts = thresholds_of(values[~np.isnan(values)], _FINE_THRESHOLDS)
                moved = [Formula(leaf.operation, (name, cut)) for cut in cuts]
                options = [found.formula.replacing(leaf, each) for each in moved]
                best = self._trials(self.proposals.best(options, self.model, 2))[0]
                if best.passes and best.merit > found.merit:
                    found = best
        return found

    def _accept(self, found: Found) -> None:
        self.found.append(found)
        self.model = self._fitted(self.found)

    def _add_batch(self, finalists: list[Formula], most: int) -> None:
        for _ in range(most):
            passing = [each for each in self._trials(finalists) if each.passes]
            if not passing:
                return
            self._accept(self._tuned(passing[0]))
            # Rivals over the same columns wait for the next round, which may have better ones.
            taken = set(self.proposals.sources(passing[0].formula))
            others = (each.formula for each in passing[1:])
            finalists = [each for each in others if taken.isdisjoint(self.proposals.sources(each))]

    def _add_judged(self, finalists: list[Formula], rule: Found | None, judge: Judge) -> None:
        passing = [each for each in self._trials(finalists) if each.passes]
        offered = [*([rule] if rule else []), *map(self._tuned, passing[:1]), *passing[1:]]
        # A difference adds nothing to a linear model, but may help a tree or nearest neighbours.
        for formula in self._promising[:_FINALISTS]:
            family = [formula, *self.proposals.sources(formula), *self._built]
            own, *rivals = self.proposals.quick_gains(family, self.blank)[0]
            lead = own - max(rivals, default=0)
            leads = lead > self._bar(self.proposals.cost(formula, self._built))
            if leads and self._trial(formula, self.blank, beside_sources=False).passes:
                offered.append(Found(formula, lead))
        # Tests of the same columns say much the same, so only the one with most merit is tried.
        distinct: dict[object, Found] = {}
        for each in offered:
            made_of = frozenset(self.proposals.sources(each.formula))
            distinct.setdefault(made_of if each.formula.is_test else each.formula, each)
        if offered := list(distinct.values()):
            words = [each for each in self._columns(self.found) if each.operation == "has"]
            known = list(dict.fromkeys([*words, *self._built]))
            if (place := judge(known, [each.formula for each in offered])) is not None:
                self._accept(offered[place])

    def _pruned(self) -> list[Found]:
        """Without the features that later ones have made needless."""
        for each in self.found[:-1]:
            others = [other for other in self.found if other is not each]
            if self._trial(each.formula, self._fitted(others)).gain < self._bar(2):
                self.found = others
        return self.found
