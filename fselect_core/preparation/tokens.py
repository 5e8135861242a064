"""From a text to its words, and from a table to the columns that hold free text."""

import html
import unicodedata
from collections.abc import Hashable
from typing import Any

import numpy as np
import pandas as pd
import regex

from fselect_core.writing import UNSPACED, starts_small, unspaced_words

_WORD_OR_RUN = regex.compile(rf"({UNSPACED}+)|([\w--{UNSPACED}--\p{{Pc}}]+)", regex.V1)
_CHARACTER = regex.compile(r"\X")
# Soft hyphens and variation selectors cannot be seen; folding leaves a second dot on Turkish İ.
_INVISIBLE = regex.compile(r"[\u00ad\u200d\ufe00-\ufe0f]|(?<=i)\u0307")
_ASCII_WORDS = bytes(ord(c.lower()) if c.isalnum() else 32 for c in map(chr, range(128))).ljust(256)

_SAMPLED_TEXTS = 100
_FEWEST_WORDS, _SENTENCE, _PARAGRAPH = 2.5, 5, 8
_MANY_TEXTS = 100


def words_of(text: str) -> list[str]:
    """Runs of letters, digits and combining marks, in order, with case folded away.

    Scripts without spaces, such as Chinese and Thai, give each pair of neighbouring characters.
    """
    return spaced_words(text).decode().split()


def spaced_words(text: str) -> bytes:
    """`words_of` in UTF-8, with one or more spaces between them."""
    text = html.unescape(text)  # or scraped text would be full of the words amp and lt
    if text.isascii():
        return text.encode().translate(_ASCII_WORDS)
    folded = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", text).casefold())
    words = []
    for run, word in _WORD_OR_RUN.findall(_INVISIBLE.sub("", folded)):
        if word:
            words.append(word)
        else:
            characters = _CHARACTER.findall(run)
            words += list(map(str.__add__, characters, characters[1:])) or characters
    return " ".join(words).encode()


def text_columns(frame: pd.DataFrame) -> list[Hashable]:
    """The columns of strings that read as sentences, and not as categories, names or codes."""
    strings = [dtype.type in (str, np.object_) for dtype in frame.dtypes]
    return [name for name, column in frame.loc[:, strings].items() if _is_prose(column)]


def _is_prose(column: "pd.Series[Any]") -> bool:
    if pd.api.types.infer_dtype(column) != "string":
        return False
    filled = column.dropna()
    distinct = filled.unique()
    if not len(distinct):
        return False
    sample = [text[:1000] for text in distinct[:: len(distinct) // _SAMPLED_TEXTS + 1]]
    # Spaces alone part the words here, so that dates, paths and codes count as one.
    pieces = [piece for text in sample for piece in text.split() if piece[0].isalpha()]
    length = max(len(pieces), sum(map(unspaced_words, sample))) / len(sample)
    prose = length >= _PARAGRAPH or (
        length >= _FEWEST_WORDS and sum(map(starts_small, pieces)) > len(pieces) / 3
    )
    varied = len(distinct) > len(filled) / 2 or (
        len(distinct) > _MANY_TEXTS and length >= _SENTENCE
    )
    return prose and varied
