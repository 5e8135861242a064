"""Raw columns to the numbers that a model sees, fitted on training rows only."""

from fselect_core.preparation.choices import (
    DISCRETISATIONS,
    ENCODINGS,
    IMPUTATIONS,
    SCALINGS,
    Preparation,
)
from fselect_core.preparation.preparer import Preparer
from fselect_core.preparation.vocabulary import WEIGHTINGS
from fselect_core.preparation.words import WordFeatures

__all__ = [
    "DISCRETISATIONS",
    "ENCODINGS",
    "IMPUTATIONS",
    "SCALINGS",
    "WEIGHTINGS",
    "Preparation",
    "Preparer",
    "WordFeatures",
]
