"""What a user can choose about preparation."""

from dataclasses import dataclass

from fselect_core.errors import InputError
from fselect_core.methods import BOTH_TASKS, Catalogue, Method


def _choices(family: str, *rows: tuple[str, str, str]) -> Catalogue[Method]:
    return Catalogue(family, *(Method(*row, BOTH_TASKS) for row in rows))


ENCODINGS = _choices(
    "encoding",
    ("one_of_c", "One-of-c", "Each level gets its own yes/no column."),
    ("ordinal", "Ordinal", "The levels are numbered in one column, which implies an order."),
)
IMPUTATIONS = _choices(
    "imputation",
    ("mean", "Mean", "A gap gets the mean of the training rows."),
    ("median", "Median", "A gap gets the middle value of the training rows."),
    ("mode", "Mode", "A gap gets the commonest value of the training rows."),
    ("model", "A model", "A gap is predicted from the row's other numbers by regression."),
)
SCALINGS = _choices(
    "scaling",
    ("auto", "As the learner needs", "Standardise for learners that measure distances or angles."),
    ("none", "None", "Numbers keep their units."),
    ("centre", "Centre", "Subtract the mean."),
    ("standardise", "Standardise", "Subtract the mean and divide by the standard deviation."),
    ("unit_range", "Scale to [0, 1]", "The training minimum becomes 0 and the maximum 1."),
    ("unit_norm", "Unit-norm rows", "Each row's numbers are divided by their joint length."),
    ("whiten", "Whiten", "Remove correlations too, by the inverse square root of the covariance."),
)
DISCRETISATIONS = _choices(
    "discretisation",
    ("none", "None", "Numbers stay numbers."),
    ("equal_width", "Equal width", "Bins span equal ranges."),
    ("equal_frequency", "Equal frequency", "Bins hold equally many rows."),
    ("mdl", "MDL", "Cut where the classes change, as long as a cut pays for itself."),
)


@dataclass(frozen=True)
class Preparation:
    """Unfitted choices, passed as `preparation=`.

    A category keeps at most `max_levels` levels; the rest, and those seen fewer than
    `min_level_rows` times, share one. `log` applies to columns with no negative training value.
    """

    encoding: str = "one_of_c"
    max_levels: int = 32
    min_level_rows: int = 2
    impute: str = "mean"
    missing_indicator: bool = True
    log: bool = False
    scale: str = "auto"
    discretise: str = "none"
    bins: int = 5

    def __post_init__(self) -> None:
        ENCODINGS.find(self.encoding)
        IMPUTATIONS.find(self.impute)
        SCALINGS.find(self.scale)
        DISCRETISATIONS.find(self.discretise)
        for name, least in (("max_levels", 2), ("min_level_rows", 1), ("bins", 2)):
            if getattr(self, name) < least:
                raise InputError(f"{name} must be {least} or more, not {getattr(self, name)}.")

    @property
    def couples_columns(self) -> bool:
        """Whether one column's prepared values depend on which others are present."""
        return self.impute == "model" or self.scale in ("unit_norm", "whiten")
