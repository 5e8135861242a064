"""Category codes to one-of-c columns or to ranks, as scikit-learn's encoders, all at once."""

import numpy as np

from fselect_core.arrays import Floats, Ints
from fselect_core.preparation.choices import Preparation
from fselect_core.preparation.steps import Fill

GAP_LEVEL = -2.0


class Levels:
    """A gap is a level, or gets the mode. Rare levels share the last place in their column.

    `sources` gives the column behind each output, and `meanings` its code: NaN for the rare
    levels, None for a rank. Each column's possible codes have a stretch of numbered slots, the
    last of which stands for all higher codes.
    """

    def __init__(self, codes: Floats, choices: Preparation) -> None:
        self.fill = None if choices.missing_indicator else Fill(codes, "mode")
        self.ordinal = choices.encoding == "ordinal"
        self.beyond = np.fmax.reduce(codes, initial=0) + 1
        sizes = (self.beyond - GAP_LEVEL + 1).astype(np.intp)
        self.firsts = np.cumsum(sizes) - sizes
        counts = np.bincount(self._slots(codes).ravel())
        seen = np.flatnonzero(counts)  # a sample of rows may hold few of very many levels
        counts, heads = counts[seen], np.searchsorted(seen, self.firsts)
        column = np.searchsorted(self.firsts, seen, "right") - 1

        rank = np.empty_like(seen)  # the commonest first, and then the higher code
        rank[np.lexsort((-seen, -counts, column))] = np.arange(len(seen)) - heads[column]
        common = (counts >= choices.min_level_rows) & (rank < choices.max_levels - 1)
        n_common, n_rare = (np.add.reduceat(x, heads, dtype=np.intp) for x in (common, ~common))
        before = np.cumsum(common) - 1 - (np.cumsum(n_common) - n_common)[column]
        places = np.where(common, before, n_common[column])
        self.sources: Ints = np.arange(len(sizes))
        self.meanings: list[float | None] = [None] * len(sizes)
        if self.ordinal:
            self.places = np.full(sizes.sum(), -1)
            self.places[seen] = places
            return
        # Two levels need one column, not two that say the same.
        n_levels = n_common + (n_rare > 0)
        self.paired = n_levels == 2
        self.widths = n_levels - self.paired
        self.starts = np.cumsum(self.widths) - self.widths
        self.places = np.repeat(n_common - self.paired, sizes)
        self.places[seen] = places = places - self.paired[column]
        self.sources = np.repeat(self.sources, self.widths)
        meanings, own = np.full(len(self.sources), np.nan), common & (places >= 0)
        meant = seen - self.firsts[column] + GAP_LEVEL
        meanings[(self.starts[column] + places)[own]] = meant[own]
        self.meanings = meanings.tolist()

    def _slots(self, codes: Floats) -> Ints:
        filled = np.fmax(codes, GAP_LEVEL) if self.fill is None else self.fill(codes)
        return np.asarray(np.minimum(filled, self.beyond) - GAP_LEVEL + self.firsts, np.intp)

    def __call__(self, codes: Floats) -> Floats:
        places = self.places[self._slots(codes)]
        if self.ordinal:
            return places.astype(float)
        # A place beyond its column's is an unseen level's: no level, or between two.
        marks = np.where(places < self.widths, places >= 0, 0.5 * self.paired)
        encoded = np.zeros((len(codes), len(self.sources)), order="F")
        rows = np.arange(len(codes))[:, None]
        encoded[rows, self.starts + np.clip(places, 0, self.widths - 1)] = marks
        return encoded
