"""What can be built from a table: its simplest tests and amounts, and their combinations."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import combinations, islice
from math import log
from typing import Any

import numpy as np

from fselect_core.arrays import Floats, Ints
from fselect_core.induction import pairs
from fselect_core.induction.columns import Columns
from fselect_core.induction.formulas import Formula, make, reading_order
from fselect_core.induction.model import Model, standardised
from fselect_core.induction.pairs import FEWEST_ROWS

FAMILIES = ("logic", "arithmetic", "phrases")
MOST_TESTS, MOST_AMOUNTS, MOST_WORDS = 1000, 500, 300
MOST_LEVELS, FEW_VALUES, MOST_LEAVES = 30, 8, 6
_THRESHOLDS_IN_ALL, _MOST_AGREEMENTS, _MOST_SWITCHES = 300, 2000, 30
_SHORTLIST = 30
_CELLS_AT_ONCE, _COLUMNS_AT_ONCE = 500_000, 200


class Proposals:
    """`given` are the columns already there, as formulas: numbers, levels and words."""

    def __init__(
        self, columns: Columns, families: Sequence[str], blank: Model, pause: Callable[[], None]
    ) -> None:
        self.columns, self.families, self.blank, self.pause = columns, families, blank, pause
        self.given: list[Formula] = []
        self.tests: list[Formula] = []
        self.amounts: list[Formula] = []
        self._phrases: list[tuple[Hashable, Any, Ints]] = []
        self._n_words = 1
        self._read_table()
        self._n_tests, self._n_amounts = max(len(self.tests), 2), max(len(self.amounts), 2)
        self._given_by_source = defaultdict(list)
        for formula in self.given:
            self._given_by_source[formula.sources[0]].append(formula)
        self.tests = self.best(self.tests, blank, MOST_TESTS) if "logic" in families else []
        if "arithmetic" not in families:
            self.amounts = []
        self.amounts = self.best(self.amounts, blank, MOST_AMOUNTS)
        self.given = self.best(self.given, blank, MOST_TESTS)
        for name in sorted(columns.texts, key=reading_order):
            self._read_text(name)
        self._n_phrases = max(sum(len(runs) for _, _, runs in self._phrases), 1)

    def _read_table(self) -> None:
        columns, alike = self.columns, defaultdict(list)
        names = sorted(columns.others.columns, key=reading_order)
        cuts = int(np.clip(_THRESHOLDS_IN_ALL // max(len(names), 1), 1, 9))
        for at, name in enumerate(names):
            if at % _COLUMNS_AT_ONCE == 0:
                self.pause()
            values, levels = columns.codes(name)
            known = values[~np.isnan(values)]
            if FEWEST_ROWS <= len(known) <= len(values) - FEWEST_ROWS:
                self._both(make("missing", name))
            distinct, counts = np.unique(known, return_counts=True)
            if len(distinct) < 2:
                continue
            if levels is None and len(distinct) > 2:
                self.given.append(make("column", name))
            if levels is None and not columns.is_number(name):  # a date
                continue
            seen = distinct.tolist() if levels is None else levels[distinct.astype(int)].tolist()
            seen = [each if isinstance(each, int | float) else str(each) for each in seen]
            if len(distinct) == 2:
                yes_no = columns.is_yes_no(name)
                self._both(make("yes", name) if yes_no else make("is", name, seen[1]))
                continue
            common = np.sort(np.argsort(-counts, kind="stable")[:MOST_LEVELS])
            is_level = [make("is", name, seen[i]) for i in common if counts[i] >= FEWEST_ROWS]
            if levels is not None:
                self._both(*is_level)
                alike[frozenset(map(str, levels))].append(name)
                continue
            self.amounts.append(make("column", name))
            thresholds = thresholds_of(known, cuts)
            if len(distinct) <= FEW_VALUES and not (distinct % 1).any():
                self.tests += is_level
                thresholds = [cut for cut in thresholds if distinct[1] <= cut < distinct[-2]]
                alike[frozenset(seen)].append(name)
            self.tests += [make("above", name, cut) for cut in thresholds]
        agreeing = (pair for same in alike.values() for pair in combinations(same, 2))
        self.tests += [make("same", *pair) for pair in islice(agreeing, _MOST_AGREEMENTS)]

    def _both(self, *formulas: Formula) -> None:
        self.given += formulas
        self.tests += formulas

    def _read_text(self, name: Hashable) -> None:
        text = self.columns.texts[name]
        held, words = text.phrases(1, FEWEST_ROWS)
        self._n_words += len(words)
        counts, half = held.sum(axis=1), MOST_WORDS // 2
        # Words that say nothing alone may still go together, so the commonest are tried too.
        common = np.argsort(-counts * (text.n_rows - counts), kind="stable")[:half]
        chosen = words[np.union1d(common, _strongest(held, self.blank.signals, half)), 0]
        tests = [make("has", name, word) for word in sorted(text.words[chosen])]
        self.given += tests
        if "phrases" in self.families:
            self.tests += tests
            self._phrases += [(name, *text.phrases(length, FEWEST_ROWS)) for length in (2, 3)]

    def values(self, formulas: Sequence[Formula]) -> Floats:
        """One standardised row for each formula."""
        values = np.empty((len(formulas), self.columns.n_rows))
        for span in self._blocks(len(formulas)):
            values[span] = standardised([self.columns(each) for each in formulas[span]])
        return values

    def _blocks(self, count: int) -> Iterator[slice]:
        size = max(_CELLS_AT_ONCE // self.columns.n_rows, 1)
        return (slice(start, start + size) for start in range(0, count, size))

    def quick_gains(self, formulas: Sequence[Formula], *models: Model) -> Floats:
        """One row for each model."""
        gains = np.empty((len(models), len(formulas)))
        for span in self._blocks(len(formulas)):
            self.pause()
            values = self.values(formulas[span])
            gains[:, span] = [model.quick_gains(values) for model in models]
        return gains.round(6)

    def best(self, formulas: list[Formula], model: Model, most: int) -> list[Formula]:
        if len(formulas) <= most:
            return formulas
        order = np.argsort(-self.quick_gains(formulas, model)[0], kind="stable")
        return [formulas[index] for index in np.sort(order[:most])]

    def sources(self, formula: Formula) -> list[Formula]:
        """The columns already there that the formula is made from."""
        found = []
        for leaf in formula.leaves():
            if leaf.operation == "has":
                name, phrase = leaf.arguments
                found += [make("has", name, word) for word in phrase.split()]
                continue
            for name in leaf.sources:
                own = self._given_by_source[name]
                found += [leaf] if leaf in own and len(own) > FEW_VALUES else own
        return list(dict.fromkeys(found))

    def cost(self, formula: Formula, found: Sequence[Formula]) -> float:
        """The log of how many formulas are as simple as this one: the gain that luck may give."""
        if formula.operation == "has":
            return log(self._n_phrases if " " in formula.arguments[1] else self._n_words)
        choices = log(self._n_tests if formula.is_test else self._n_amounts)
        if formula in found or not formula.parts:
            return choices
        own = 0 if formula.operation == "not" else 1
        return own + sum(self.cost(part, found) for part in formula.parts)

    def candidates(self, model: Model, parts: Sequence[Formula]) -> list[Formula]:
        """The most promising of all that one more operation makes; `parts` were built earlier."""
        signals = [model.signals, self.blank.signals]
        found = [test for test in self.tests if test not in self.sources(test)]
        found = self.best(found, model, _SHORTLIST)
        for name, held, runs in self._phrases:
            words = self.columns.texts[name].words
            best = runs[_strongest(held, model.signals, _SHORTLIST)]
            found += [make("has", name, " ".join(words[run])) for run in best]
        if self.tests:
            found += self._logical(signals, [part for part in parts if part.is_test])
        if self.amounts:
            found += self._arithmetic(model, signals, [part for part in parts if not part.is_test])
        return [each for each in dict.fromkeys(found) if len(list(each.leaves())) <= MOST_LEAVES]

    def _logical(self, signals: list[Floats], parts: list[Formula]) -> Iterator[Formula]:
        tests = list(dict.fromkeys([*self.tests, *parts]))
        bits = pairs.pack(map(self.columns, tests))
        distinct = np.sort(np.unique(bits, axis=0, return_index=True)[1])
        for i, j in pairs.best_logical_pairs(bits[distinct], signals, _SHORTLIST, self.pause):
            a, b = tests[distinct[i]], tests[distinct[j]]
            yield from (make(operation, a, b) for operation in ("and", "or", "xor"))
            yield from (make("and", a, make("not", b)), make("and", make("not", a), b))

    def _arithmetic(
        self, model: Model, signals: list[Floats], parts: list[Formula]
    ) -> Iterator[Formula]:
        amounts = list(dict.fromkeys([*self.amounts, *parts]))
        positive = {each for each in amounts if not (self.columns(each) <= 0).any()}
        powers = [make(power, each) for each in amounts for power in ("square", "cube")]
        powers += [make("log", each) for each in amounts if each in positive]
        yield from self.best(powers, model, _SHORTLIST)
        switches = [each for each in self.given if each.operation in ("yes", "is")]
        amounts += self.best(switches, self.blank, _MOST_SWITCHES)
        values = np.array([self.columns(each) for each in amounts], dtype=float)
        for i, j in pairs.best_arithmetic_pairs(values, signals, _SHORTLIST, self.pause):
            a, b = amounts[i], amounts[j]
            if not a.is_test:
                yield make("product", a, b)
            if not b.is_test:
                yield from (make("ratio", *two) for two in ((a, b), (b, a)) if two[1] in positive)
                yield make("difference", a, b)
                if a.operation == b.operation == "column":
                    yield make("sum", make("square", a), make("square", b))


def thresholds_of(values: Floats, count: int) -> list[float]:
    """Up to `count` cuts at even quantiles: the roundest number in each gap between values."""
    distinct, counts = np.unique(values, return_counts=True)
    if counts.max() > len(values) / 2:  # or a column of mostly zeros would be cut only at zero
        counts = np.minimum(counts, len(values) - counts.max())
    ranks = np.arange(1, count + 1) / (count + 1) * counts.sum()
    below = np.unique(np.minimum(np.searchsorted(counts.cumsum(), ranks), len(distinct) - 2))
    return [_roundest(*distinct[place : place + 2].tolist()) for place in below]


def _roundest(low: float, high: float) -> float:
    middles = (float(f"{(low + high) / 2:.{digits}g}") for digits in range(1, 13))
    if low.is_integer() and high - low == 1:
        return low
    return 0.0 if low < 0 < high else next((cut for cut in middles if low <= cut < high), low)


def _strongest(held: Any, signals: Floats, most: int) -> Ints:
    counts = held.sum(axis=1)
    scores = ((held @ signals.T) ** 2).sum(axis=1) / (counts * (1 - counts / held.shape[1]) + 1)
    return np.argsort(-scores.round(6), kind="stable")[:most]
