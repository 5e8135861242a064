"""The words of one text column, and their weights in each text."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, count, repeat

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize

from fselect_core.arrays import Ints
from fselect_core.methods import BOTH_TASKS, Catalogue, Method
from fselect_core.preparation.tokens import words_of
from fselect_core.sparsity import Sparse, holding

WEIGHTINGS = Catalogue(
    "weighting",
    Method("presence", "Present or not", "1 if the text holds the word.", BOTH_TASKS),
    Method("count", "Counts", "How often the text holds the word.", BOTH_TASKS),
    Method("rate", "Rates", "How often per hundred words, so that length drops out.", BOTH_TASKS),
    Method(
        "tfidf", "Tf-idf", "Counts, with rare words weighted up and length removed.", BOTH_TASKS
    ),
)


class Vocabulary:
    """`phrases` is the most neighbouring words that one column may stand for."""

    def __init__(self, weighting: str, phrases: int) -> None:
        self.weighting, self.phrases = weighting, phrases

    def learn(
        self,
        texts: Sequence[str],
        min_rows: int,
        max_share: float,
        max_words: int | None,
        asked: Sequence[str] = (),
    ) -> Sparse:
        """Keep the words within the limits and those `asked` for, and weigh them in these texts."""
        codes = defaultdict(count().__next__)  # type: ignore[var-annotated]
        required = [codes[word] for word in asked if words_of(word) == word.split(" ")]
        counts, lengths = self._counted(texts, lambda terms: map(codes.__getitem__, terms))
        counts.resize(len(texts), len(codes))
        words, rows = list(codes), np.bincount(counts.indices, minlength=len(codes))
        within = np.flatnonzero((rows >= min_rows) & (rows <= max_share * len(texts) + 1e-9))
        kept = np.array(sorted(within.tolist(), key=words.__getitem__), dtype=np.intp)
        kept = kept[np.sort(np.argsort(-rows[kept], kind="stable")[:max_words])]
        kept = np.append(kept, np.setdiff1d(required, kept).astype(np.intp))
        self.words = {words[code]: place for place, code in enumerate(kept.tolist())}
        self.rarity = np.log((1 + len(texts)) / (1 + rows[kept])) + 1
        return self._weighted(counts[:, kept], lengths)

    def apply(self, texts: Sequence[str]) -> Sparse:
        unknown = len(self.words)
        counts, lengths = self._counted(texts, lambda t: map(self.words.get, t, repeat(unknown)))
        counts.resize(len(texts), unknown)
        return self._weighted(counts, lengths)

    def _counted(
        self, texts: Sequence[str], coded: Callable[[Iterable[str]], Iterable[int]]
    ) -> tuple[Sparse, Ints]:
        """Counts by text and code, and each text's number of words. One text is held at a time."""
        lengths, ends = [], [0]

        def by_text() -> Iterator[list[str]]:
            for text in texts:
                terms = words = words_of(text)
                for size in range(2, self.phrases + 1):
                    runs = zip(*(words[start:] for start in range(size)), strict=False)
                    terms = [*terms, *map(" ".join, runs)]
                lengths.append(len(words))
                ends.append(ends[-1] + len(terms))
                yield terms

        codes = np.fromiter(coded(chain.from_iterable(by_text())), np.int32)
        shape = len(texts), int(codes.max(initial=0)) + 1
        # By way of columns the repeats come to lie together, which is quicker than sorting.
        counts = sparse.csr_array((np.ones(len(codes)), codes, ends), shape).tocsc()
        counts.sum_duplicates()
        return counts.tocsr(), np.array(lengths)

    def _weighted(self, counts: Sparse, lengths: Ints) -> Sparse:
        if self.weighting == "presence":
            return holding(counts, np.ones(counts.nnz))
        if self.weighting == "rate":
            return holding(counts, 100 * counts.data / np.repeat(lengths, np.diff(counts.indptr)))
        if self.weighting == "tfidf" and counts.nnz:
            return normalize(holding(counts, counts.data * self.rarity[counts.indices]))
        return counts
