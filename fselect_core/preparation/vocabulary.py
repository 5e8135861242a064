"""The words of one text column, and their weights in each text."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse
from sklearn.preprocessing import normalize

from fselect_core.arrays import Ints
from fselect_core.methods import BOTH_TASKS, Catalogue, Method
from fselect_core.preparation.tokens import spaced_words, words_of
from fselect_core.sparsity import Sparse, holding

_TEXT = pa.large_string()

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
        required = [word for word in dict.fromkeys(asked) if words_of(word) == word.split(" ")]
        terms, owners, lengths = self._terms(texts)
        coded = pa.concat_arrays([pa.array(required, _TEXT), terms]).dictionary_encode()
        words, codes = coded.dictionary, coded.indices.to_numpy()[len(required) :]
        counts = _counted(owners, codes, (len(texts), len(words)))
        rows = np.diff(counts.indptr)
        within = np.flatnonzero((rows >= min_rows) & (rows <= max_share * len(texts) + 1e-9))
        kept = within[pc.sort_indices(words.take(within)).to_numpy()]
        kept = kept[np.sort(np.argsort(-rows[kept], kind="stable")[:max_words])]
        kept = np.append(kept, np.setdiff1d(np.arange(len(required)), kept))
        self.words: list[str] = words.take(kept).to_pylist()
        self.rarity = np.log((1 + len(texts)) / (1 + rows[kept])) + 1
        return self._weighted(counts[:, kept].tocsr(), lengths)

    def apply(self, texts: Sequence[str]) -> Sparse:
        terms, owners, lengths = self._terms(texts)
        codes = pc.index_in(terms, pa.array(self.words, _TEXT)).fill_null(-1).to_numpy()
        counts = _counted(owners[codes >= 0], codes[codes >= 0], (len(texts), len(self.words)))
        return self._weighted(counts.tocsr(), lengths)

    def _terms(self, texts: Sequence[str]) -> tuple[pa.Array, Ints, Ints]:
        """Every word and phrase, the text that each is in, and each text's number of words.

        Arrow splits and numbers them, since a Python string for each would be most of the cost.
        """
        spaced = pa.array([spaced_words(text).strip() for text in texts], pa.large_binary())
        split = pc.ascii_split_whitespace(spaced.view(_TEXT))
        words, rows = split.flatten(), np.arange(len(texts), dtype=np.int32)
        owners = np.repeat(rows, np.diff(split.offsets))
        if not (filled := pc.binary_length(words).to_numpy() > 0).all():  # an empty text gives ""
            words, owners = words.filter(filled), owners[filled]
        terms, holders = [words], [owners]
        for size in range(2, self.phrases + 1):
            starts = np.flatnonzero(owners[size - 1 :] == owners[: 1 - size])
            parts = (words.take(starts + place) for place in range(size))
            terms.append(pc.binary_join_element_wise(*parts, pa.scalar(" ", _TEXT)))
            holders.append(owners[starts])
        lengths = np.bincount(owners, minlength=len(texts))
        return pa.concat_arrays(terms), np.concatenate(holders), lengths

    def _weighted(self, counts: Sparse, lengths: Ints) -> Sparse:
        if self.weighting == "presence":
            return holding(counts, np.ones(counts.nnz))
        if self.weighting == "rate":
            return holding(counts, 100 * counts.data / np.repeat(lengths, np.diff(counts.indptr)))
        if self.weighting == "tfidf" and counts.nnz:
            return normalize(holding(counts, counts.data * self.rarity[counts.indices]))
        return counts


def _counted(rows: Ints, codes: Ints, shape: tuple[int, int]) -> Sparse:
    """Stored by column, where a word's repeats come to lie together without any sorting."""
    return sparse.coo_array((np.ones(len(codes)), (rows, codes)), shape).tocsc()
