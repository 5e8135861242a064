"""An answer in plain sentences. The page, the report and the command all show these."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from fselect_core.evaluation.nested import Evaluation
from fselect_core.evaluation.word_steps import last_words

if TYPE_CHECKING:
    from fselect_core.evaluation.answer import Answer

Quote = Callable[[Any], str]
_MOST_NAMED = 8
_WORTH_SAYING = 0.01


def number(value: float) -> str:
    """Three digits that matter, without an exponent where people would not write one."""
    if abs(value) >= 100:
        return f"{float(f'{value:.3g}'):,.0f}"
    return f"{value:.3g}"


def score_text(value: float, evaluation: Evaluation) -> str:
    if evaluation.metric.name.startswith("neg_") and evaluation.metric.name != "neg_log_loss":
        return number(value)
    decimals = 3 if 0.995 <= value < 0.9995 else 2
    return f"{round(value, decimals) + 0.0:.{decimals}f}"


def with_interval(evaluation: Evaluation) -> str:
    low, high = (score_text(end, evaluation) for end in evaluation.interval)
    span = f"{low} to {high}" if low.startswith("-") else f"{low}–{high}"
    return f"{score_text(evaluation.score, evaluation)} ({span})"


def listed(names: Sequence[Any], quote: Quote = str, most: int = _MOST_NAMED) -> str:
    words = [quote(name) for name in names[:most]]
    if len(names) > most:
        words.append(f"{len(names) - most} more")
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def sentences(answer: "Answer", quote: Quote) -> dict[str, str]:
    """Only the topics that have something to say, in reading order."""
    topics = {"flag": _flag(answer, quote), "headline": _headline(answer, quote)}
    if answer.selected:
        topics["columns"] = f"Most useful first: {listed(answer.selected, quote, 30)}."
        topics["everyday"] = _everyday(answer, quote)
        topics["all_columns"] = _all_columns(answer)
        topics["stability"] = _stability(answer)
    if answer.compared:
        topics["compared"] = (
            f"Your own list scores {with_interval(answer.compared)} on the same folds. "
            "That flatters it if it was picked by looking at these rows."
        )
    if (tested := answer.evaluation.test_score) is not None:
        topics["test"] = (
            f"On the test set, which no choice saw: {score_text(tested, answer.evaluation)}."
        )
    return {topic: text for topic, text in topics.items() if text}


def _metric_name(evaluation: Evaluation) -> str:
    label = evaluation.metric.label
    plain = label[1].islower() and not label.startswith("Matthews")
    return label[0].lower() + label[1:] if plain else label


def _headline(answer: "Answer", quote: Quote) -> str:
    result, count = answer.evaluation, len(answer.selected)
    total, target = answer.study.width, quote(answer.target)
    scored = f"{_metric_name(result)} {with_interval(result)}"
    chance = score_text(result.chance_score, result)
    things = "words" if _all_words(answer) else "columns"
    if not count:
        return (
            f"There is no evidence that any of the {total:,} {things} predicts {target}: the best "
            f"attempt has {scored}, and chance is {chance}. More rows could reveal a weak effect."
        )
    if count == total:
        subject = "The one column predicts" if total == 1 else f"All {total:,} columns predict"
        return f"{subject} {target} with {scored}; chance is {chance}."
    subject = f"These {count:,} of {total:,} {things} predict"
    if count == 1:
        subject = f"This 1 of {total:,} {things} predicts"
    everything = score_text(result.all_features_score, result)
    return f"{subject} {target} with {scored}; all {total:,} give {everything}; chance is {chance}."


def _all_words(answer: "Answer") -> bool:
    final = answer.study.final
    is_word = final.schema.from_sparse[answer.study.allowed]
    return last_words(final.transformers) is not None and bool(is_word.all())


def _flag(answer: "Answer", quote: Quote) -> str:
    if not answer.flagged:
        return ""
    one = len(answer.flagged) == 1
    text = (
        f"{listed(answer.flagged, quote)} {'alone gives' if one else 'each give'} "
        f"{quote(answer.target)} away: was this known beforehand?"
    )
    if other := answer.without_flagged:
        rest = _headline(other, quote)
        text += f" Without {'it' if one else 'them'}: {rest[0].lower()}{rest[1:]}"
    return text


def _everyday(answer: "Answer", quote: Quote) -> str:
    rows = answer.held_out
    if answer.task == "regression":
        missed = (rows.actual - rows.predicted).abs().median()
        blind = (rows.actual - rows.actual.median()).abs().median()
        return (
            f"A prediction is typically {number(missed)} off; "
            f"always guessing the middle value is {number(blind)} off."
        )
    by_class = (rows.actual == rows.predicted).groupby(rows.actual).agg(["mean", "size"])
    found = (by_class["mean"] * 100).round().astype(int)
    if len(by_class) == 2:
        common, rare = by_class["size"].sort_values(ascending=False, kind="stable").index
        alarms = 100 - found[common]
        cases, others = f"{quote(rare)} cases", quote(common)
        if not str(rare)[:1].isalpha() or str(rare).lower() in ("yes", "no", "true", "false"):
            cases, others = f"cases where {quote(answer.target)} is {quote(rare)}", "others"
        return (
            f"It finds {found[rare]} of 100 {cases}, "
            f"with {alarms} false alarm{'' if alarms == 1 else 's'} in 100 {others}."
        )
    return (
        f"It recognises {found.mean():.0f} of 100 cases of a typical class, and {found.min()} of "
        f"100 of the hardest, {quote(found.idxmin())}."
    )


def _all_columns(answer: "Answer") -> str:
    result = answer.evaluation
    lost = result.all_features_score - result.score
    if len(answer.selected) == answer.study.width:
        return ""
    if lost <= _WORTH_SAYING * result.metric.unit(answer.study.problem.target):
        return ""
    sure = result.all_features_score > result.interval[1]
    return (
        f"Selecting loses {score_text(lost, result)} to keeping every column"
        + ("." if sure else ", which is within the noise.")
        + " Keep them all if the score is all that matters."
    )


def _stability(answer: "Answer") -> str:
    value = answer.evaluation.stability
    if np.isnan(value):
        return ""
    if value >= 0.75:
        return f"The choice is stable ({value:.2f}): the folds picked much the same columns."
    degree = "only partly stable" if value >= 0.4 else "unstable"
    return (
        f"The choice is {degree} ({value:.2f}): the folds picked different columns. The score "
        "belongs to the procedure, and other lists would do as well."
    )
