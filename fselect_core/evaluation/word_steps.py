"""Where `WordFeatures` meets a procedure: it is added, found, and told the names in use."""

from typing import Any

from sklearn.base import clone
from sklearn.pipeline import Pipeline

from fselect_core.arrays import Ints
from fselect_core.errors import InputError
from fselect_core.induction import FeatureInducer
from fselect_core.loading import Dataset
from fselect_core.loading.notes import named
from fselect_core.preparation import WordFeatures
from fselect_core.preparation.tokens import text_columns
from fselect_core.problem import Problem
from fselect_core.progress import ProgressCallback
from fselect_core.scorers.screen import needs_screen, screen_note, survivors
from fselect_core.selection import Selector
from fselect_core.table import Table, has_names, texts_as_column


class ScreenWords(Selector):
    """Of many sparse columns, those that any method that needs a dense table gets to see."""

    def choose(self, problem: Problem, progress: ProgressCallback | None) -> Ints:
        return survivors(problem)

    def transform(self, X: Any) -> Any:
        return X.select(self.chosen_) if isinstance(X, Table) else super().transform(X)


def rows_for(transformers: Pipeline, problem: Problem) -> Any:
    """The screen takes the table itself, which spares making thousands of pandas columns."""
    screens = isinstance(transformers[0], ScreenWords) and problem.table.is_sparse
    return problem.table if screens else problem.raw


def flat_steps(transformer: Any, name: str = "features") -> list[tuple[str, Any]]:
    """The steps of a transformer, with any pipelines in it laid out in one line."""
    if not isinstance(transformer, Pipeline):
        return [] if transformer in (None, "passthrough") else [(name, transformer)]
    steps = [pair for own, step in transformer.steps for pair in flat_steps(step, own)]
    if len(dict(steps)) < len(steps):
        return [(f"{own}{place}", step) for place, (own, step) in enumerate(steps)]
    return steps


def last_words(transformer: Any) -> WordFeatures | None:
    steps = flat_steps(transformer)
    return steps[-1][1] if steps and isinstance(steps[-1][1], WordFeatures) else None


def free_text(X: Any) -> list[Any]:
    """A Dataset knows its kinds; a frame shows them by its content."""
    if isinstance(X, Dataset):
        return [name for name in X.X.columns if X.kinds.get(name) == "text"]
    if (column := texts_as_column(X)) is not X:
        return list(column.columns)
    return text_columns(X) if has_names(X) else []


def with_words(features: Any, X: Any, words: WordFeatures | None = None) -> Any:
    """`features`, ending in the words of any free text. A user's own step may read it instead."""
    if words is not None and not isinstance(words, WordFeatures):
        raise InputError(f"words must be a WordFeatures, not {words!r}.")
    earlier, own = apart(features)
    steps, texts = flat_steps(earlier), free_text(X)
    if (words := words or own) is None:
        if not texts or not all(isinstance(step, FeatureInducer) for _, step in steps):
            return features
        words = WordFeatures()
    if words.columns is None and texts:  # settled once, so that every fold reads the same ones
        words = clone(words).set_params(columns=texts)
    return Pipeline([*steps, ("words", words)]) if steps else words


def apart(features: Any) -> tuple[Any, WordFeatures | None]:
    """What comes before a final `WordFeatures`, and that step."""
    if (words := last_words(features)) is None:
        return features, None
    steps = flat_steps(features)[:-1]
    return Pipeline(steps) if len(steps) > 1 else steps[0][1] if steps else None, words


def named_in_words(words: WordFeatures, rows: Any, selector: Any) -> Table:
    """Fit the words, and make the selector's lists of names hold in this fold.

    A listed word gets its column however rare it is here. To exclude a text excludes its words.
    """
    lists = {role: _listed(getattr(selector, role, None)) for role in ("keep", "exclude")}
    if asked := [*lists["keep"], *lists["exclude"]]:
        words.set_params(include=[*_listed(words.include), *asked])
    table, texts = words.fit_table(rows), words.text_columns_
    if kept := [name for name in lists["keep"] if name in texts]:
        raise InputError(
            f"{kept[0]!r} is free text, which is used word by word. List words instead, "
            f"such as '{kept[0]}: price'."
        )
    if barred := [name for name in lists["exclude"] if name in texts]:
        own = words.sources_.index[words.sources_.isin(barred)]
        selector.set_params(exclude=[*(n for n in lists["exclude"] if n not in texts), *own])
    return table


def _listed(names: Any) -> list[Any]:
    return [] if names is None else [names] if isinstance(names, str) else list(names)


def word_notes(transformers: Any, allowed: Table) -> list[str]:
    """What a reader of an answer in words should know."""
    words, notes = last_words(transformers), []
    if words is not None and allowed.from_sparse.any():
        notes.append(
            f"{named(words.text_columns_)} gave {allowed.from_sparse.sum():,} words, each a column "
            "of its own. Every fold learned its own vocabulary."
        )
        if others := allowed.names[~allowed.from_sparse].tolist():
            notes.append(
                f"Beside the words, the answer could use {named(others)}. Exclude any that is "
                "another label of the same text, or would not be known for a new one."
            )
    if needs_screen(allowed):
        screen = screen_note("Each fold's choice")
        notes.append(f"{screen} Words that only work together may be missed.")
    return notes
