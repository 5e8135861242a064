"""How relevant columns relate in a sample: which stand in for which, and which work together."""

import numpy as np
import pandas as pd
from scipy import stats

from fselect_core.arrays import Floats, Ints
from fselect_core.evaluation.relevance_codes import determines, joint, sizes_of
from fselect_core.preparation import Preparer
from fselect_core.preparation.discretise import quantile_classes
from fselect_core.problem import Problem

_CHANCE = 0.01
_NEAR_COPY = 0.9
_MOST_NAMED = 5
_MOST_PARTNERS_TRIED = 30


class Company:
    """`members` are the columns found relevant, and any near-copies of them."""

    def __init__(self, problem: Problem, found: Ints) -> None:
        self.table, self.rows, target = problem.table, len(problem), problem.target
        self.y = target.values if target.n_classes else quantile_classes(target.values, 4)
        preparer = Preparer()
        prepared, self.owners = preparer.learn(self.table, target), preparer.owners_
        self.units, self.ranks = (
            _unit_length(prepared),
            _unit_length(stats.rankdata(prepared, axis=0)),
        )
        # One shared level does not make a category a copy, so only whole columns are compared.
        alone = np.bincount(self.owners)[self.owners] == 1
        alone |= np.char.equal(preparer.suffixes_.astype(str), "")
        links = self.ranks[:, alone].T @ self.ranks[:, alone & np.isin(self.owners, found)]
        bar = max(_NEAR_COPY, np.tanh(6 / np.sqrt(max(self.rows - 3, 1))))
        self.members = np.union1d(found, self.owners[alone][(np.abs(links) > bar).any(axis=1)])
        self.bins = {member: self._binned(member) for member in self.members.tolist()}

    def _binned(self, column: int) -> Ints:
        values = self.table.values[:, column]
        codes, known = pd.factorize(values, use_na_sentinel=False)[0], ~np.isnan(values)
        if self.table.is_category[column] or codes.max() < 7:
            return codes
        codes[~known], codes[known] = 0, 1 + quantile_classes(values[known], 4)
        return pd.factorize(codes)[0]

    def _evidence(self, a: Ints, b: Ints, given: Ints) -> tuple[float, float]:
        """Information in nats beyond what chance gives, and the G-test's p."""
        ratio = sizes_of(a, b, given) * sizes_of(given) / (sizes_of(a, given) * sizes_of(b, given))
        kinds = [np.bincount(given, 1 / sizes_of(x, given)).round() - 1 for x in (a, b)]
        freedom, statistic = max(float(kinds[0] @ kinds[1]), 1.0), 2 * np.log(ratio).sum()
        return (statistic - freedom) / (2 * self.rows), float(stats.chi2.sf(statistic, freedom))

    def _links(self, column: int, others: Ints) -> Floats:
        """The largest rank correlation with each of the others, from 0 to 1."""
        theirs = np.flatnonzero(np.isin(self.owners, others))
        pairs = np.abs(self.ranks[:, theirs].T @ self.ranks[:, self.owners == column])
        links = np.zeros(self.table.shape[1])
        np.maximum.at(links, self.owners[theirs], pairs.max(axis=1, initial=0))
        return links[others]

    def stand_ins(self, column: int) -> tuple[list[int], bool]:
        """The members that carry some of its information, and whether they carry it all."""
        others = self.members[self.members != column]
        links = self._links(column, others)
        nearest = np.argsort(-links, kind="stable")[:_MOST_PARTNERS_TRIED]
        others, links = others[nearest], links[nearest]
        if not len(others):
            return [], False
        own = self._codes(column)
        if copies := [other for other in others.tolist() if self._gives(other, own)]:
            return copies[:_MOST_NAMED], True
        nothing = joint([], self.rows)
        found = np.array([self._evidence(self.bins[column], self.bins[o], nothing) for o in others])
        strengths = np.maximum(links, np.sqrt(1 - np.exp(-2 * np.maximum(found[:, 0], 0))))
        missed, chance, sources = self._regression(column, others[: max(1, self.rows // 5)])
        if missed < 1e-6:
            return sources[:_MOST_NAMED], True
        if min(chance, found[:, 1].min() * len(others)) > _CHANCE:
            return [], False
        best = np.argsort(-strengths, kind="stable")[:_MOST_NAMED]
        return others[best[strengths[best] >= 0.7 * strengths.max()]].tolist(), False

    def _codes(self, column: int) -> Ints:
        """Rising with the values, gaps last."""
        return np.unique(self.table.values[:, column], return_inverse=True)[1]

    def _gives(self, other: int, own: Ints) -> bool:
        """A column of all-different values determines any other, so that counts only in order."""
        codes = self._codes(other)
        if not determines(codes, own):
            return False
        steps = np.diff(own[np.argsort(codes)])
        return bool(codes.max() < self.rows / 2 or steps.min() >= 0 or steps.max() <= 0)

    def _regression(self, column: int, others: Ints) -> tuple[float, float, list[int]]:
        """The share of variance that a linear mix of the others misses, its p, and who mixes."""
        theirs = np.flatnonzero(np.isin(self.owners, others))
        own = self.units[:, self.owners == column]
        weights, _, rank, _ = np.linalg.lstsq(self.units[:, theirs], own, rcond=1e-8)
        if not rank or (spare := self.rows - rank - 1) < 2:
            return 1.0, 1.0, []
        missed = np.square(own - self.units[:, theirs] @ weights).sum(axis=0)[own.any(axis=0)]
        least = max(float(missed.min(initial=1)), 1e-300)
        chance = stats.f.sf((1 - least) / rank / (least / spare), rank, spare) * len(missed)
        sizes = np.bincount(self.owners[theirs], np.abs(weights).sum(axis=1))
        sources = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes > 1e-4)]
        return float(missed.max(initial=0)), float(chance), sources.tolist()

    def partners(self, column: int, among: Ints) -> list[int]:
        """For a column that says nothing alone, the members in whose company it does."""
        own, others = self.bins[column], among[among != column][:_MOST_PARTNERS_TRIED].tolist()

        def evidence(company: list[int]) -> tuple[float, float]:
            return self._evidence(own, self.y, joint([self.bins[o] for o in company], self.rows))

        alone, chance = evidence([])
        if chance < _CHANCE:
            return []
        few = others[:8]
        pairs = [[first, second] for place, first in enumerate(few) for second in few[:place]]
        for companies in ([[other] for other in others], pairs, [few]):
            if trials := [(*evidence(company), company) for company in companies]:
                gain, chance, company = min(trials, key=lambda trial: (trial[1], -trial[0]))
                if chance * len(trials) < _CHANCE / 10 and gain > 4 * alone:
                    return company
        return []


def _unit_length(values: Floats) -> Floats:
    centred = values - values.mean(axis=0)
    lengths = np.linalg.norm(centred, axis=0)
    return np.asarray(centred / np.where(lengths > 1e-9, lengths, np.inf))
