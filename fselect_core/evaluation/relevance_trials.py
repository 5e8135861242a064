"""Two trials on held-out rows: does a column help at all, and is it missed when left out?"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse, stats
from sklearn import config_context
from sklearn.tree import ExtraTreeRegressor

from fselect_core.arrays import Floats, Ints
from fselect_core.learners.base import row_weights
from fselect_core.parallel import map_in_threads
from fselect_core.preparation import Preparer
from fselect_core.problem import Problem
from fselect_core.progress import ProgressCallback, Tally, checkpoint, report, stoppable
from fselect_core.scorers.moments import mid_ranks
from fselect_core.splits import Splits

FEWEST_GROUPS = 10
_MOST_BUNDLES = 200
_TIME_BLOCKS = 48
_SCREENING_TREES = 24
_NARROWEST_SCREEN = 12


@dataclass(frozen=True)
class _Fold:
    """Prepared rows; `owners` gives the table's column behind each prepared one."""

    train: Ints
    test: Ints
    seen: Floats
    unseen: Floats
    owners: Ints


def _moves(tree: Any, unseen: Floats) -> tuple[Ints, Ints, Floats]:
    """For each split that a held-out row passes: the row, the column, and how far it is moved.

    Moves are measured from the mean of the held-out rows at that split. Otherwise a rare value,
    which sends them all one way, would get the credit for the splits that brought them there.
    """
    rows, nodes = tree.decision_path(unseen).nonzero()
    forks, values = np.flatnonzero(tree.feature >= 0), tree.value[:, :, 0]
    left, right = tree.children_left[forks], tree.children_right[forks]
    passing = np.bincount(nodes, minlength=tree.node_count)[:, None]
    share_left = passing[left] / np.maximum(passing[forks], 1)
    moves, split_on = np.zeros(values.shape, np.float32), np.zeros(tree.node_count, np.intp)
    apart = values[left] - values[right]
    moves[left], moves[right] = apart * (1 - share_left), -apart * share_left
    split_on[left] = split_on[right] = tree.feature[forks]
    rows, nodes = rows[nodes > 0], nodes[nodes > 0]
    return rows, split_on[nodes], moves[nodes]


class Trials:
    """Evidence is summed over bundles of held-out rows that are about independent of each other:
    whole groups, or stretches of time. It comes as a z score, normal where there is no effect.
    """

    def __init__(self, problem: Problem, splits: Splits, seed: int, n_jobs: int | None) -> None:
        self.width, self.seed, self.n_jobs = problem.table.shape[1], seed, n_jobs
        self.problem = problem
        y, rows = problem.target.values, len(problem)
        if problem.target.n_classes:
            classes = np.unique(y)
            self.outputs = (y[:, None] == classes[int(len(classes) == 2) :]) * 1.0
            self.weights = row_weights(y, "balanced")
        else:
            self.outputs, self.weights = ((y - y.mean()) / y.std())[:, None], np.ones(rows)
        self.folds = []
        for train, test in splits.folds:
            checkpoint()
            preparer = Preparer()
            seen = preparer.learn(problem.table.take(train), problem.target.take(train))
            unseen = np.clip(preparer.apply(problem.table.take(test)), -1e30, 1e30)
            self.folds.append(_Fold(train, test, seen, unseen, preparer.owners_))
        self.held_out = np.concatenate([fold.test for fold in self.folds])
        self.strata, self.bundlings = np.zeros(rows, dtype=np.intp), []
        groups = splits.groups
        if groups is not None and len(np.unique(groups)) >= FEWEST_GROUPS:
            self.bundlings.append(pd.factorize(groups)[0] % _MOST_BUNDLES)
        elif groups is not None:  # too few to compare with each other, so compare within them
            self.strata = pd.factorize(groups)[0]
        if problem.time is not None:
            # Unrelated columns drift together by chance, but not within every short stretch.
            blocks = int(np.clip(rows // 8, 2, _TIME_BLOCKS))
            stretch = (stats.rankdata(problem.time, "min") - 1) * blocks // rows
            self.strata = self.strata * blocks + stretch
            self.bundlings.append(stretch.astype(np.intp))
        self.bundlings = self.bundlings or [np.arange(rows) % _MOST_BUNDLES]

    def _trees(
        self, fold: _Fold, columns: Ints, count: int, share: float, leaf: int
    ) -> Iterator[tuple[Any, Floats]]:
        """Each fitted tree, with the held-out rows as it takes them."""
        seen = np.asfortranarray(fold.seen[:, columns], dtype=np.float32)
        unseen = np.ascontiguousarray(fold.unseen[:, columns], dtype=np.float32)
        outputs, weights = self.outputs[fold.train], self.weights[fold.train]
        rng = np.random.RandomState([self.seed, fold.test[0]])
        for _ in range(count):
            checkpoint()
            tree = ExtraTreeRegressor(max_features=share, min_samples_leaf=leaf, random_state=rng)
            with config_context(skip_parameter_validation=True):
                tree.fit(seen, outputs, weights, check_input=False)
            yield tree.tree_, unseen

    def _centred(self, values: Floats, rows: Ints) -> Floats:
        strata, weights = pd.factorize(self.strata[rows])[0], self.weights[rows]
        shares = weights / np.bincount(strata, weights)[strata]
        means = sparse.csr_array((shares, (strata, np.arange(len(rows))))) @ values
        return np.asarray(values - means[strata])

    def _z_scores(self, by_row: Floats) -> Floats:
        """From evidence by held-out row and column. The most cautious bundling counts."""
        scores = []
        for bundles in self.bundlings:
            sums = pd.DataFrame(by_row).groupby(bundles[self.held_out]).sum().to_numpy(float)
            if len(sums) < 2:
                return np.zeros(by_row.shape[1])
            error = np.maximum(sums.std(axis=0, ddof=1) / np.sqrt(len(sums)), 1e-12)
            t = sums.mean(axis=0) / error
            tail = np.maximum(stats.t.sf(np.abs(t), len(sums) - 1), 1e-300)
            scores.append(np.sign(t) * stats.norm.isf(tail))
        return np.asarray(np.min(scores, axis=0))

    def help_given(self, progress: ProgressCallback | None) -> Floats:
        """How surely each column moves held-out predictions the right way, through the splits of
        a forest or through its own rank order.
        """
        tally = Tally(progress, "Comparing columns with shuffled copies", len(self.folds))

        def run(index: int) -> tuple[Floats, Floats]:
            fold = self.folds[index]
            with stoppable(tally.part(index), "") as part:
                return self._agreement(self._screen(fold, part), fold.test)

        credits, variances = zip(
            *map_in_threads(run, range(len(self.folds)), self.n_jobs), strict=True
        )
        alone = self._trends(self.outputs[self.held_out])
        return np.maximum(self._surety(np.vstack(credits), sum(variances)), alone)

    def _agreement(self, moves: Floats, rows: Ints) -> tuple[Floats, Floats]:
        """By row and column, how moves of (rows, columns, outputs) agree with the target; and the
        variance of each column's total if they were unrelated.
        """
        misses = self._centred(self.outputs[rows], rows) * self.weights[rows, None]
        moves -= moves.mean(axis=0)
        variances = np.einsum("ijk,ijk->jk", moves, moves) @ np.square(misses).mean(axis=0)
        return np.einsum("ijk,ik->ij", moves, misses), variances

    def _surety(self, credits: Floats, variances: Any) -> Floats:
        """A rare value that never meets a rare class looks steady, so the lower z counts."""
        if_unrelated = credits.sum(axis=0) / np.sqrt(np.maximum(variances, 1e-24))
        return np.asarray(np.minimum(self._z_scores(credits), if_unrelated))

    def _trends(self, outputs: Floats) -> Floats:
        """Each column alone, since a forest credits only a few of many similar ones."""
        rows, preparer = self.held_out, Preparer()
        ranks = mid_ranks(preparer.learn(self.problem.table.take(rows), None))
        ranks, best = self._centred(ranks, rows), np.zeros(self.width)
        for misses in (self._centred(outputs, rows) * self.weights[rows, None]).T:
            checkpoint()
            credits = ranks * misses[:, None] * np.sign(misses @ ranks)
            variances = np.square(ranks).sum(axis=0) * np.square(misses).mean()
            np.maximum.at(best, preparer.owners_, self._surety(credits, variances))
        tries = 2 * self.outputs.shape[1] * np.bincount(preparer.owners_, minlength=self.width)
        chance = np.clip(stats.norm.sf(best) * np.maximum(tries, 1), 1e-300, 0.5)
        return np.asarray(stats.norm.isf(chance))

    def _screen(self, fold: _Fold, progress: ProgressCallback | None) -> Floats:
        """How far the splits on each column move each held-out row's prediction.

        The forests get ever fewer columns, chosen on training rows, so that noise hides no pair.
        """
        moved = np.zeros((len(fold.test), self.width, self.outputs.shape[1]), dtype=np.float32)
        columns = np.arange(len(fold.owners))
        leaf = int(np.clip(len(fold.train) // 150, 1, 8))
        while True:
            report(progress, "", 1 - np.log(len(columns)) / np.log(len(fold.owners) + 1))
            gains = np.zeros(len(columns))
            share = float(np.clip(50 / len(columns), 0.1, 0.5))
            for tree, unseen in self._trees(fold, columns, _SCREENING_TREES, share, leaf):
                gains += tree.compute_feature_importances(normalize=False)
                rows, split_on, moves = _moves(tree, unseen)
                np.add.at(moved, (rows, fold.owners[columns[split_on]]), moves)
            if len(columns) <= _NARROWEST_SCREEN:
                return moved
            fewer = max(_NARROWEST_SCREEN, len(columns) // 3)
            columns = columns[np.argsort(-gains, kind="stable")[:fewer]]

    def help_beside(self, known: Ints) -> Floats:
        """How surely each column follows what a linear model of `known` leaves over."""
        fitted = [self._linear(f, np.flatnonzero(np.isin(f.owners, known))) for f in self.folds]
        return self._trends(self.outputs[self.held_out] - np.vstack(fitted))

    def _linear(self, fold: _Fold, columns: Ints) -> Floats:
        outputs, weights = self.outputs[fold.train], self.weights[fold.train]
        seen = fold.seen[:, columns]
        centre, level = np.average(seen, 0, weights), np.average(outputs, 0, weights)
        weighted = (seen - centre).T * weights
        gram = weighted @ (seen - centre) + 0.1 * np.eye(len(columns))
        slopes = np.linalg.solve(gram, weighted @ (outputs - level))
        fitted = level + (fold.unseen[:, columns] - centre) @ slopes
        return np.asarray(np.clip(fitted, outputs.min(axis=0), outputs.max(axis=0)))

    def _misses(self, members: Ints, trees: int) -> Floats:
        """By held-out row, for the best of a linear model, a forest and their mean."""
        parts = []
        for fold in self.folds:
            columns = np.flatnonzero(np.isin(fold.owners, members))
            linear = forest = self._linear(fold, columns)
            if len(columns):
                leaf = int(np.clip(len(fold.train) // 150, 2, 8))
                grown = self._trees(fold, columns, trees, 1.0, leaf)
                votes = [tree.predict(unseen).reshape(linear.shape) for tree, unseen in grown]
                forest = np.mean(votes, axis=0)
            misses = [self.outputs[fold.test] - p for p in (linear, forest, (linear + forest) / 2)]
            if self.strata.any():
                misses = [self._centred(miss, fold.test) for miss in misses]
            parts.append(np.array(misses))
        every = np.concatenate(parts, axis=1)
        losses = np.square(every).sum(axis=2) @ self.weights[self.held_out]
        return np.asarray(every[losses.argmin()])

    def harm_without(self, members: Ints, progress: ProgressCallback | None) -> Floats:
        """How surely held-out predictions from `members` get worse when each is left out."""
        trees = int(np.clip(2e6 / (len(self.held_out) + 500) / len(members) ** 1.8, 5, 20))
        subsets = [members, *(np.delete(members, place) for place in range(len(members)))]
        tally = Tally(progress, "Leaving each column out", len(subsets))

        def run(index: int) -> Floats:
            misses = self._misses(subsets[index], trees)
            tally.finish(index)
            return misses

        whole, *others = map_in_threads(run, range(len(subsets)), self.n_jobs)
        without, weights = np.array(others), self.weights[self.held_out, None]
        harm = ((np.square(without) - np.square(whole)) * weights).sum(axis=2).T
        moves, misses = without - whole, without * weights
        variances = (np.square(moves).sum(axis=1) * np.square(misses).mean(axis=1)).sum(axis=1)
        if_unrelated = (moves * misses).sum(axis=(1, 2)) / np.sqrt(np.maximum(variances, 1e-24))
        return np.asarray(np.minimum(self._z_scores(harm), if_unrelated))
