"""`fselect-lab analyze`: its options. The work is imported only once they have been read."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click

from fselect_core.errors import InputError

_FILE = click.Path(dir_okay=False, path_type=Path)


class BadInput(click.ClickException):
    exit_code = 2


class _Command(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        try:
            return super().parse_args(ctx, args)
        except click.UsageError as error:  # one message, without the usage above it
            raise BadInput(f"{error.format_message()} See --help.") from None


@contextmanager
def _lasting_objects() -> Iterator[None]:
    """Modules stay until the end, so the collector need not search them, now or on exit."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def _columns(*names: str, help: str) -> Any:
    return click.option(*names, multiple=True, metavar="COLUMNS", help=help)


def _values(*names: str, help: str) -> Any:
    return click.option(*names, multiple=True, metavar="VALUE", help=help)


@click.command("analyze", cls=_Command)
@click.argument("file", type=_FILE)
@click.option("--target", metavar="COLUMN", help="The column to predict. Default: a guess.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON instead of sentences.")
@click.option("--max-features", "-k", type=click.IntRange(1), help="At most this many columns.")
@_columns("--keep", help="Must be in the answer.")
@_columns("--never-use", "--exclude", "exclude", help="Must not be in the answer.")
@_columns("--compare", help="Your own list, scored beside ours.")
@click.option("--metric", "scoring", help="Default: balanced_accuracy, or r2 for a number.")
@click.option("--folds", "cv", type=click.IntRange(2, 1000), help="Outer folds. Default: 5.")
@click.option("--seed", "random_state", type=click.IntRange(0, 2**31), help="Default: 0.")
@click.option("--settings", type=_FILE, help="Repeat saved JSON. Other options override it.")
@click.option("--report", type=_FILE, help="Write the HTML report here.")
@click.option("--save-json", type=_FILE, help="Write the results and settings here.")
@click.option("--script", type=_FILE, help="Write a Python script that repeats this here.")
@click.option("--reduced", type=_FILE, help="Write the selected columns here, as CSV.")
@click.option("--predictions", type=_FILE, help="Write predictions for unlabelled rows here.")
@click.option("--predict", type=_FILE, help="Make --predictions for this file's rows instead.")
@click.option("--task", type=click.Choice(["classification", "regression"]))
@click.option("--group", metavar="COLUMN", help="Rows that share its value stay in one fold.")
@click.option("--time", metavar="COLUMN", help="Train on earlier rows, test on later ones.")
@_columns("--drop", help="Leave out while loading.")
@click.option("--kind", "kinds", multiple=True, metavar="COLUMN=KIND", help="Such as zip=category.")
@_values("--unknown", help="A target value that marks rows to predict.")
@_values("--class", "classes", help="Use only the classes given.")
@click.option("--test", type=_FILE, help="A test file, which no choice sees.")
@click.option("--split", metavar="COLUMN", help="Marks training and test rows.")
@click.option("--test-value", help="The value of --split that marks test rows.")
@click.option("--labels", type=_FILE, help="A file of labels, joined by identifier.")
@click.option("--join-on", metavar="COLUMN", help="The identifier to join --labels on.")
@click.option("--sheet", help="Of a spreadsheet.")
@click.option("--encoding", help="Such as cp1250.")
@click.option("--separator", help="One character, or 'tab'.")
@click.option("--decimal", type=click.Choice([".", ","]), help="The decimal mark.")
@click.option("--day-first/--month-first", default=None, help="How to read 03/04/2024.")
@click.option("--header/--no-header", default=None, help="Whether the first line holds names.")
@click.option("--first-line", type=click.IntRange(1), help="Where the table starts.")
@click.option("--skip-line", "skip_lines", type=click.IntRange(1), multiple=True)
@click.option("--keep-line", "keep_lines", type=click.IntRange(1), multiple=True)
@click.option("--uneven-lines", type=click.Choice(["skip", "fill"]))
@_values("--missing", help="Also means a gap, such as -999.")
@_values("--not-missing", help="Is a real value, such as NA.")
@click.option("--transpose", is_flag=True, default=None, help="Each row of FILE is a feature.")
@click.option("--jobs", type=click.IntRange(1), help="Cores to use. Default: all.")
@click.option("--progress/--no-progress", default=None, help="Default: shown in a terminal.")
def analyze_command(**options: Any) -> None:
    """Say which columns of FILE predict the target, and how well.

    COLUMNS are names divided by commas. Options that take COLUMNS or a VALUE can be repeated.
    """
    with _lasting_objects():
        from fselect_core.cli.run import printable, run

    try:
        run({name: value for name, value in options.items() if value not in (None, ())})
    except InputError as error:
        flag = getattr(error, "option", "").replace("_", "-")
        raise BadInput(printable(str(error)) + (f" (See --{flag}.)" if flag else "")) from None
