"""A Python script that repeats an analysis. Users' text enters it only as string literals."""

from dataclasses import fields, is_dataclass
from typing import Any

from sklearn.base import BaseEstimator

from fselect_core.evaluation import Answer
from fselect_core.export.document import restored, saved_form
from fselect_core.export.settings import Settings, example_of
from fselect_core.export.templating import TEMPLATES
from fselect_core.loading import Dataset

_LONGEST_LINE = 70


def to_script(answer: Answer, data: Dataset) -> str:
    settings = restored(saved_form(Settings.of(answer, data)))
    return TEMPLATES.get_template("script.py.jinja").render(
        code=code,
        example=example_of(data),
        in_memory=data.reading.get("format") == "frame",
        settings=settings,
        selected=answer.selected,
        score=round(answer.evaluation.score, 6),
    )


def code(value: Any, indent: int = 0) -> str:
    """Source for plain data, or for one of `fs`'s own dataclasses or estimators."""
    if is_dataclass(value) or isinstance(value, BaseEstimator):
        kind: Any = type(value)
        own, usual = _arguments(value), _arguments(kind())
        changed = (f"{name}={code(item)}" for name, item in own.items() if item != usual[name])
        return f"fs.{kind.__name__}({', '.join(changed)})"
    if isinstance(value, list):
        items, margin = [code(item, indent + 4) for item in value], " " * indent
        if len(line := ", ".join(items)) <= _LONGEST_LINE:
            return f"[{line}]"
        return "[\n" + "".join(f"{margin}    {item},\n" for item in items) + f"{margin}]"
    return repr(str(value) if isinstance(value, str) else value)


def _arguments(value: Any) -> dict[str, Any]:
    if is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in fields(value)}
    return dict(value.get_params(deep=False))
