"""The `fselect-lab` command. Alone it opens the dashboard; subcommands join the `main` group."""

import os
from pathlib import Path

import click

from fselect_core.cli.analyze import analyze_command
from fselect_core.cli.dashboard import open_dashboard


@click.group(invoke_without_command=True)
@click.option("--port", type=click.IntRange(1, 65535), help="Default: the first free from 8501.")
@click.option("--no-browser", is_flag=True, help="Print the address without opening it.")
@click.option("--classroom", is_flag=True, help="Serve everyone on this computer's network.")
@click.option(
    "--course",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    metavar="FOLDER",
    help="Offer the tables in this folder as examples, to every visitor.",
)
@click.option("--scheduler", metavar="ADDRESS", help="Spread the work over this Dask cluster.")
@click.version_option(package_name="fselect-lab")
@click.pass_context
def main(
    context: click.Context,
    port: int | None,
    no_browser: bool,
    classroom: bool,
    course: Path | None,
    scheduler: str | None,
) -> None:
    """Find which columns of a table matter. Without a command, open the dashboard."""
    if scheduler:
        os.environ["FSELECT_SCHEDULER"] = scheduler
    if context.invoked_subcommand is None:
        context.exit(open_dashboard(port, no_browser, classroom, course))


main.add_command(analyze_command)
