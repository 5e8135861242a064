"""The `fselect-lab` command. Alone it opens the dashboard; subcommands join the `main` group."""

import click

from fselect_core.cli.analyze import analyze_command
from fselect_core.cli.dashboard import open_dashboard


@click.group(invoke_without_command=True)
@click.option("--port", type=click.IntRange(1, 65535), help="Default: the first free from 8501.")
@click.option("--no-browser", is_flag=True, help="Print the address without opening it.")
@click.version_option(package_name="fselect-lab")
@click.pass_context
def main(context: click.Context, port: int | None, no_browser: bool) -> None:
    """Find which columns of a table matter. Without a command, open the dashboard."""
    if context.invoked_subcommand is None:
        context.exit(open_dashboard(port, no_browser))


main.add_command(analyze_command)
