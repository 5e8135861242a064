"""All that is needed to repeat an analysis, as plain data that is checked and never evaluated."""

import csv
import hashlib
from collections.abc import Callable, Collection, Mapping
from dataclasses import asdict, dataclass, fields, replace
from typing import Any

import numpy as np
import pandas as pd

from fselect_core.errors import InputError
from fselect_core.evaluation import Answer, analyze
from fselect_core.evaluation.word_steps import apart, free_text
from fselect_core.induction import FeatureInducer, Formula
from fselect_core.loading import EXAMPLES, Dataset, load
from fselect_core.loading.assembly import ASKED
from fselect_core.loading.notes import quoted
from fselect_core.loading.roles import Roles
from fselect_core.loading.spelling import tidy
from fselect_core.metrics import METRICS, Metric
from fselect_core.preparation import Preparation, WordFeatures
from fselect_core.progress import ProgressCallback
from fselect_core.splits import Resampling
from fselect_core.table import Table

Schema = dict[str, Any]
TEXT: Schema = {"type": "string"}
TEXTS: Schema = {"type": "array", "items": TEXT}
_COUNT: Schema = {"type": "integer", "minimum": 1}
_FOLDS: Schema = {"type": "integer", "minimum": 2, "maximum": 1000}
_YES_NO: Schema = {"type": "boolean"}


def record(properties: Mapping[str, Schema], *required: str) -> Schema:
    """The schema of an object that has no other keys."""
    closed = {"type": "object", "additionalProperties": False}
    return closed | {"properties": properties, "required": list(required)}


@dataclass(frozen=True)
class Option:
    """A keyword of `analyze`: the shape that it is saved in, and the ways there and back."""

    schema: Schema
    save: Callable[[Any], Any] = lambda value: value
    restore: Callable[[Any], Any] = lambda value: value


def _changed_fields(value: Any) -> dict[str, Any]:
    usual = {field.name: field.default for field in fields(value)}
    return {name: own for name, own in asdict(value).items() if own != usual[name]}


def _save_cv(cv: Any) -> Any:
    cv = Resampling(cv) if isinstance(cv, str) else cv
    return asdict(cv) if isinstance(cv, Resampling) else cv


def _save_metric(scoring: Any) -> Any:
    return scoring.name if isinstance(scoring, Metric) and scoring in METRICS.values() else scoring


_RESAMPLING = record(
    {
        "method": TEXT,
        "folds": _FOLDS,
        "repeats": {"type": ["integer", "null"], "maximum": 1000},
        "test_share": {"type": "number"},
    }
)
_PREPARATION = record(
    dict.fromkeys(["encoding", "impute", "scale", "discretise"], TEXT)
    | dict.fromkeys(["max_levels", "min_level_rows", "bins"], _COUNT)
    | dict.fromkeys(["missing_indicator", "log"], _YES_NO)
)
_INDUCER = record(
    {
        "method": {"type": ["string", "null"]},
        "formulas": {"type": "array", "maxItems": 1000},
        "cv": {"anyOf": [_FOLDS, _RESAMPLING]},
        "preparation": _PREPARATION,
        "random_state": {"type": "integer", "minimum": 0, "maximum": 2**31},
        "max_features": _COUNT,
        **dict.fromkeys(["families", "exclude"], TEXTS),
        **dict.fromkeys(["learner", "scoring"], TEXT),
    }
)
_WORDS = record(
    {"weighting": TEXT, "max_share": {"type": "number"}}
    | {"max_words": {"anyOf": [_COUNT, {"type": "null"}]}}
    | dict.fromkeys(["phrases", "min_rows"], _COUNT)
    | dict.fromkeys(["columns", "include"], TEXTS)
)


def _save_words(words: WordFeatures) -> dict[str, Any]:
    usual = WordFeatures().get_params()
    return {name: value for name, value in words.get_params().items() if value != usual[name]}


def _checked_formulas(formulas: Any) -> list[Any]:
    return [Formula.from_json(each).to_json() for each in formulas]


def _save_inducer(features: Any) -> Any:
    if type(features) is not FeatureInducer:
        return features
    usual = FeatureInducer().get_params()
    ways: dict[str, Any] = {name: option.save for name, option in OPTIONS.items()}
    ways |= {"formulas": _checked_formulas, "families": list}
    own = features.get_params(deep=False) | {"exclude": features.barred or None}
    changed = {name: value for name, value in own.items() if value != usual[name]}
    return {name: ways[name](value) if name in ways else value for name, value in changed.items()}


def _restore_inducer(saved: dict[str, Any]) -> FeatureInducer:
    ways: dict[str, Any] = {name: option.restore for name, option in OPTIONS.items()}
    ways |= {"formulas": _checked_formulas, "families": tuple}
    return FeatureInducer(
        **{n: ways[n](value) if n in ways else value for n, value in saved.items()}
    )


# A new keyword needs only a line here: the JSON, its check and the script all follow from these.
OPTIONS = {
    "cv": Option(
        {"anyOf": [_FOLDS, _RESAMPLING]},
        _save_cv,
        lambda cv: Resampling(**cv) if isinstance(cv, dict) else cv,
    ),
    "scoring": Option(TEXT, _save_metric),
    "max_features": Option(_COUNT),
    "keep": Option(TEXTS, list),
    "exclude": Option(TEXTS, list),
    "features": Option(_INDUCER, _save_inducer, _restore_inducer),
    "words": Option(_WORDS, _save_words, lambda saved: WordFeatures(**saved)),
    "compare": Option(TEXTS, list),
    "preparation": Option(_PREPARATION, _changed_fields, lambda saved: Preparation(**saved)),
    "random_state": Option({"type": "integer", "minimum": 0, "maximum": 2**31}),
}
LOAD_SCHEMA = record(
    dict.fromkeys(["target", "group", "time", "task", "split", "test_value", "join_on"], TEXT)
    | dict.fromkeys(["sheet", "encoding", "separator", "decimal", "uneven_lines"], TEXT)
    | dict.fromkeys(["drop", "classes", "unknown", "missing", "not_missing"], TEXTS)
    | dict.fromkeys(["day_first", "header", "transpose"], _YES_NO)
    | {name: {"type": "array", "items": _COUNT} for name in ("skip_lines", "keep_lines")}
    | {"first_line": _COUNT}
    | {"kinds": {"type": "object", "additionalProperties": {"anyOf": [TEXT, TEXTS]}}},
    "target",
)


@dataclass(frozen=True)
class Settings:
    """`loading` and `analysis` are keywords for `load` and `analyze`. `file` and `companions`
    are names to show: no path is ever opened because saved settings mention it.
    """

    file: str
    fingerprint: str
    companions: Mapping[str, str]
    loading: Mapping[str, Any]
    analysis: Mapping[str, Any]

    @classmethod
    def of(cls, answer: Answer, data: Dataset) -> "Settings":
        if answer.provisional:
            raise InputError("A provisional answer cannot be repeated. Let the analysis finish.")
        given = {field.name: getattr(answer.recipe, field.name) for field in fields(answer.recipe)}
        given["features"], words = apart(answer.recipe.features)
        if words is not None and _save_words(words) != {"columns": free_text(data)}:
            given["words"] = words
        if answer.compared is not None:
            given["compare"] = sorted(answer.compared.subsets[0], key=str)
        unset = (None, (), Preparation())
        analysis = {
            name: value.item() if isinstance(value, np.generic) else value
            for name, value in given.items()
            if not any(type(value) is type(empty) and value == empty for empty in unset)
        }
        return cls(data.name, fingerprint(data), data.companions, data.options, analysis)

    def load(self, source: Any, test: Any = None, labels: Any = None, **changes: Any) -> Dataset:
        """Read `source` as the first time. `changes` are keywords of `load` that override."""
        second = {"test": test, "labels": labels}
        self.require_companions([role for role, file in second.items() if file is not None])
        data = load(source, **{**self.loading, **second, **changes})
        return replace(data, notes=(*self.differences(data), *data.notes))

    def analyze(
        self, data: Dataset, n_jobs: int | None = -1, progress: ProgressCallback | None = None
    ) -> Answer:
        return analyze(data, **self.analysis, n_jobs=n_jobs, progress=progress)

    def require_companions(self, given: Collection[str]) -> None:
        for role, name in self.companions.items():
            if role not in given:
                raise InputError(
                    f"These settings also need the {role} file {quoted(name)}. Give it as well."
                )

    def differences(self, data: Dataset) -> list[str]:
        if fingerprint(data) == self.fingerprint:
            return []
        return [
            f"This table differs from the one that the settings were saved for "
            f"({quoted(self.file)}), so the answer may differ too."
        ]


def fingerprint(data: Dataset) -> str:
    """Of the values as read, so that saving the same table in another form changes nothing."""
    digest = hashlib.sha256()
    for part in (data.X, data.y, data.groups, data.time, data.X_test, data.y_test):
        if part is not None:
            table = Table.of(pd.DataFrame(part))
            levels = [list(map(str, own)) for own in table.levels if own is not None]
            digest.update(ascii((table.names.tolist(), levels)).encode())
            digest.update(np.nan_to_num(table.values, nan=np.inf).astype("<f8").tobytes())
    return digest.hexdigest()


def example_of(data: Dataset) -> str | None:
    """The name of the built-in example that the data came from, if any."""
    names = (name for name, example in EXAMPLES.items() if example.label == data.name)
    return next(names, None) if data.reading.get("format") == "frame" else None


def typed_names(
    typed: str,
    columns: Collection[str],
    left_out: Mapping[str, str] | None = None,
    texts: Collection[str] = (),
) -> list[str]:
    """Column names divided by commas, tabs or lines. Quote one with a comma, unless it is alone.

    A word of one of the `texts` is named like `review: excellent`.
    """
    names: list[str] = []
    for line in typed.replace("\t", "\n").splitlines():
        whole = tidy(line) in columns
        cells = [line] if whole else next(csv.reader([line], skipinitialspace=True), [])
        names += filter(None, map(tidy, cells))
    for name, reason in (left_out or {}).items():
        if name in names:
            raise InputError(f"{quoted(name)} is not in use: it is {reason}. Take it off the list.")
    words = tuple(f"{text}: " for text in texts)
    Roles(drop=[name for name in names if not name.startswith(words)]).check_names(columns)
    return list(dict.fromkeys(names))


def not_in_use(data: Dataset) -> dict[str, str]:
    """Why each of the file's other columns is not in `data.X`."""
    reasons = {name: "dropped" if why == ASKED else why for name, why in data.left_out.items()}
    return reasons | {data.target: "the target"}
