"""What `fselect-lab analyze` does with its options."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

import click
from tqdm import tqdm

from fselect_core import export
from fselect_core.errors import InputError
from fselect_core.evaluation import Answer, analyze
from fselect_core.evaluation.word_steps import free_text
from fselect_core.export.settings import OPTIONS, not_in_use, typed_names
from fselect_core.export.tables import read_second_file
from fselect_core.loading import Dataset, Table, load, read_table
from fselect_core.loading.load import READING_OPTIONS
from fselect_core.loading.notes import quoted
from fselect_core.loading.roles import Roles
from fselect_core.progress import Progress, ProgressCallback

_INPUTS = ("file", "test", "labels", "predict", "settings")
_OUTPUTS = ("report", "save_json", "script", "reduced", "predictions")
_ROLES = (*(field.name for field in fields(Roles)), "test", "labels", "join_on")

Options = dict[str, Any]


def run(given: Options) -> None:
    """Paths, files and names are checked first, so that a slip does not cost a long run."""
    _check_paths(given)
    saved = export.read_settings(given["settings"]) if "settings" in given else None
    table, data = _load(given, saved)
    second = read_second_file(given["predict"], data) if "predict" in given else None
    if "predictions" in given and second is None and not len(data.unlabelled):
        raise InputError("Every row has a target, so none is left to predict. Add --predict FILE.")
    options = {name: given[name] for name in OPTIONS if name in given}
    for name in (name for name in ("keep", "compare") if name in given):
        options[name] = (
            typed_names("\n".join(given[name]), data.X.columns, not_in_use(data), free_text(data))
            or None
        )
    if "exclude" in given:  # a column that loading left out is already never used
        barred = typed_names("\n".join(given["exclude"]), data.kinds, None, free_text(data))
        options["exclude"] = [n for n in barred if n in data.X.columns or n not in data.kinds]
    options = {**(saved.analysis if saved else {}), **options}
    with _bar(given.get("progress")) as progress:
        answer = analyze(data, **options, n_jobs=given.get("jobs", -1), progress=progress)
    click.echo(export.to_json(answer, data) if given["as_json"] else _in_words(answer), nl=False)

    def predictions() -> bytes:
        if second is None:
            predicted = export.predict_unlabelled(answer, data, table)
        else:
            predicted = export.predict_file(answer, data, second)
        for note in predicted.notes:
            click.echo(printable(f"Predictions: {note}"), err=True)
        return export.to_csv(predicted.table)

    makers: dict[str, Callable[[], bytes]] = {
        "report": lambda: export.to_html(answer, data).encode(),
        "save_json": lambda: export.to_json(answer, data).encode(),
        "script": lambda: export.to_script(answer, data).encode(),
        "reduced": lambda: export.to_csv(export.reduced_table(answer, data, table)),
        "predictions": predictions,
    }
    for output, make in makers.items():
        if output in given:
            _write(given[output], make())


def printable(text: str) -> str:
    """Users' text cannot steer the terminal, nor fail in one that lacks its letters."""
    shown = "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)
    encoding = sys.stdout.encoding or "utf-8"
    return shown.encode(encoding, "backslashreplace").decode(encoding)


def _check_paths(given: Options) -> None:
    if "predict" in given and "predictions" not in given:
        raise InputError("--predict needs a place for its results. Add --predictions FILE.")
    taken: list[Path] = [given[name] for name in _INPUTS if name in given]
    for path in (given[name] for name in _OUTPUTS if name in given):
        if any(_same_file(path, other) for other in taken):
            raise InputError(
                f"Writing {quoted(path, 200)} would overwrite another file of this command. "
                "Choose another name."
            )
        if not path.parent.is_dir():
            raise InputError(f"There is no folder {quoted(path.parent, 200)}. Make it first.")
        taken.append(path)


def _same_file(one: Path, other: Path) -> bool:
    if one.exists() and other.exists():
        return one.samefile(other)
    return one.resolve() == other.resolve()


def _load(given: Options, saved: "export.Settings | None") -> tuple[Table, Dataset]:
    earlier = dict(saved.loading) if saved else {}
    reading = {name: value for name, value in (earlier | given).items() if name in READING_OPTIONS}
    if reading.get("separator") in ("tab", r"\t"):
        reading["separator"] = "\t"
    table = read_table(given["file"], **reading)
    roles = {name: value for name, value in (earlier | given).items() if name in _ROLES}
    if "drop" in given:
        roles["drop"] = typed_names("\n".join(given["drop"]), table.columns)
    if "kinds" in given:
        roles["kinds"] = earlier.get("kinds", {}) | dict(map(_kind, given["kinds"]))
    if saved is None:
        return table, load(table, **roles)
    return table, replace(saved, loading={}).load(table, **roles)


def _kind(typed: str) -> tuple[str, str]:
    name, _, kind = typed.rpartition("=")
    if not name:
        raise InputError(f"--kind got {quoted(typed)}. Write COLUMN=KIND, such as zip=category.")
    return name, kind


@contextmanager
def _bar(wanted: bool | None) -> Iterator[ProgressCallback | None]:
    if not (sys.stderr.isatty() if wanted is None else wanted):
        yield None  # which also spares the provisional answer
        return
    shape = "{percentage:3.0f}%|{bar:25}| {elapsed} {desc}"
    with tqdm(total=1.0, bar_format=shape, leave=False, miniters=0, file=sys.stderr) as bar:

        def advance(progress: Progress) -> None:
            with bar.get_lock():
                bar.set_description_str(progress.stage, refresh=False)
                bar.update(max(progress.fraction - bar.n, 0) * (1 - 1e-9))

        yield advance


def _in_words(answer: Answer) -> str:
    lines = list(answer.sentences().values())
    if answer.selected:
        rows = answer.columns.head(len(answer.selected))
        width = min(40, max(6, *(len(str(name)) for name in rows.index)))
        lines += ["", f"{'Column':<{width}}  Folds  Lost without it  Role"]
        for name, row in rows.iterrows():
            loss = f"{row['loss']:z.3f}".replace("nan", "")
            lines.append(f"{name!s:<{width}}  {row['frequency']:5.0%}  {loss:>15}  {row['role']}")
    if answer.notes:
        lines += ["", *(f"Note: {note}" for note in answer.notes)]
    return "".join(f"{printable(line)}\n" for line in lines)


def _write(path: Path, content: bytes) -> None:
    try:
        path.write_bytes(content)
    except OSError as error:
        raise InputError(
            f"Cannot write {quoted(path, 200)}: {error.strerror}. Close it or choose another path."
        ) from None
