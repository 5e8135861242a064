"""An answer as JSON, and the settings in it opened again."""

import json
import math
from importlib import metadata
from typing import Any

import numpy as np
from jsonschema import Draft202012Validator, validators
from jsonschema.exceptions import best_match

from fselect_core.errors import InputError
from fselect_core.evaluation import Answer, Evaluation
from fselect_core.export.settings import LOAD_SCHEMA, OPTIONS, TEXT, Settings, record
from fselect_core.loading import Dataset
from fselect_core.loading.notes import quoted
from fselect_core.loading.source import read_bytes

FORMAT, FORMAT_VERSION = "fselect-lab answer", 1

_SETTINGS = record(
    {
        "file": TEXT,
        "fingerprint": TEXT,
        "companions": record({"test": TEXT, "labels": TEXT}),
        "load": LOAD_SCHEMA,
        "analyze": record({name: option.schema for name, option in OPTIONS.items()}),
    },
    *("file", "fingerprint", "companions", "load", "analyze"),
)
# JSON Schema counts 5.0 as an integer, which range() does not.
_TYPES = Draft202012Validator.TYPE_CHECKER.redefine("integer", lambda _, value: type(value) is int)
_CHECK = validators.extend(Draft202012Validator, type_checker=_TYPES)(_SETTINGS)


def program_version() -> str | None:
    """None in a clone that was not installed."""
    try:
        return metadata.version("fselect-lab")
    except metadata.PackageNotFoundError:
        return None


def to_json(answer: Answer, data: Dataset | None = None) -> str:
    """The results and, if they can be repeated from `data`'s file, the settings."""
    document = {"format": FORMAT, "format_version": FORMAT_VERSION, "version": program_version()}
    results, settings = _results(answer), None
    if data is not None:
        try:
            settings = saved_form(Settings.of(answer, data))
        except InputError as error:
            results["notes"].append(str(error))
    return json.dumps(_plain(document | results | {"settings": settings}), indent=2) + "\n"


def saved_form(settings: Settings) -> dict[str, Any]:
    """Checked as on opening, so that nothing is saved that would not open."""
    saved = {
        "file": settings.file,
        "fingerprint": settings.fingerprint,
        "companions": dict(settings.companions),
        "load": dict(settings.loading),
        "analyze": {
            name: OPTIONS[name].save(value) if name in OPTIONS else value
            for name, value in settings.analysis.items()
        },
    }
    if fault := _fault(saved):
        raise InputError(
            f"These settings cannot be saved ({fault}). "
            "Only names, numbers and built-in choices can be: use those."
        )
    return saved


def restored(saved: dict[str, Any]) -> Settings:
    analysis = {name: OPTIONS[name].restore(value) for name, value in saved["analyze"].items()}
    return Settings(
        saved["file"], saved["fingerprint"], saved["companions"], saved["load"], analysis
    )


def read_settings(source: Any) -> Settings:
    """From the path, bytes or file object of what `to_json` wrote, in any release so far."""
    content, again = read_bytes(source)[:], "Choose a JSON file as Feature Selection Lab saved it."
    try:
        document = json.loads(content)
    except (ValueError, RecursionError):
        raise InputError(f"The settings file is not valid JSON. {again}") from None
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise InputError(f"This JSON is not a saved answer. {again}")
    version = document.get("format_version")
    if type(version) is not int or not 1 <= version <= FORMAT_VERSION:
        raise InputError(
            f"The settings have format version {quoted(version)}, and this release reads up to "
            f"{FORMAT_VERSION}. Update Feature Selection Lab."
        )
    if document.get("settings") is None:
        raise InputError("This answer was saved without settings. Save a finished one of a file.")
    if fault := _fault(document["settings"]):
        raise InputError(f"The settings are not valid ({fault}). {again}")
    return restored(document["settings"])


def _fault(saved: Any) -> str | None:
    if (error := best_match(_CHECK.iter_errors(saved))) is None:
        return None
    return f"{'.'.join(map(str, ['settings', *error.absolute_path]))[:80]}: {error.message[:160]}"


def _scores(result: Evaluation) -> dict[str, Any]:
    return {"score": result.score, "interval": result.interval}


def _results(answer: Answer) -> dict[str, Any]:
    result, other, compared = answer.evaluation, answer.without_flagged, answer.compared
    return {
        "target": answer.target,
        "task": answer.task,
        "selected": answer.selected,
        "metric": result.metric.name,
        **_scores(result),
        "all_features_score": result.all_features_score,
        "chance_score": result.chance_score,
        "test_score": result.test_score,
        "stability": result.stability,
        "learner": answer.learner,
        "rows": answer.rows,
        "provisional": answer.provisional,
        "sentences": answer.sentences(),
        "notes": list(answer.notes),
        "flagged": answer.flagged,
        "without_flagged": other and {"selected": other.selected, **_scores(other.evaluation)},
        "compared": compared and {"columns": compared.subsets[0], **_scores(compared)},
        "fold_scores": result.fold_scores.tolist(),
        "subsets": result.subsets,
        "curve": answer.curve.reset_index().to_dict("records"),
        "columns": answer.columns.reset_index().to_dict("records"),
    }


def _plain(value: Any) -> Any:
    """JSON has no NaN, and a column's name can be any object."""
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    value = value.item() if isinstance(value, np.generic) else value
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    return value if value is None or isinstance(value, str | int) else str(value)
