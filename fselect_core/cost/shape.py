"""What a job's time depends on, of all that is in a table."""

from dataclasses import dataclass, replace

from fselect_core.evaluation.word_steps import free_text
from fselect_core.loading import Dataset
from fselect_core.preparation import Preparation
from fselect_core.scorers.screen import MOST_WORDS

_ROWS_LOOKED_AT = 500


@dataclass(frozen=True)
class Shape:
    """`columns` counts the words that pass the screen, and a column becomes `spread` once encoded.

    `classes` is 0 for regression, and `words` is how many a row's texts have on average.
    """

    rows: float
    columns: float
    classes: int = 2
    spread: float = 1.0
    words: float = 0.0

    @classmethod
    def of(cls, data: Dataset, preparation: Preparation | None = None) -> "Shape":
        most_levels, texts = (preparation or Preparation()).max_levels, free_text(data)
        rows, width = data.X.shape
        some = data.X.iloc[:: max(rows // _ROWS_LOOKED_AT, 1)]
        levels = some.select_dtypes(exclude=["number", "datetime"]).nunique().drop(texts)
        columns = width - len(texts) + MOST_WORDS * bool(texts)
        spread = 1 + (levels[levels > 2].clip(upper=most_levels) - 1).sum() / columns
        words = sum(len(str(text).split()) for name in texts for text in some[name]) / len(some)
        classes = data.y.nunique() if data.task == "classification" else 0
        return cls(rows, columns, classes, float(spread), words)

    @property
    def encoded(self) -> "Shape":
        """As a learner sees it, with a column for each level of a category."""
        return replace(self, columns=self.columns * self.spread, spread=1.0)

    def share_of_rows(self, share: float) -> "Shape":
        return replace(self, rows=self.rows * share)

    def at_most(self, rows: float | None = None, columns: float | None = None) -> "Shape":
        return replace(
            self,
            rows=min(self.rows, rows or self.rows),
            columns=min(self.columns, columns or self.columns),
        )
