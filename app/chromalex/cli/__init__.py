"""The `chromalex` command. Each subcommand imports what it needs only when it runs."""

import io
import sys
from typing import Annotated

import typer

from chromalex import startup
from chromalex.cli import bundle, data, run, serve, verify
from chromalex.errors import ChromalexError
from chromalex.version import __version__

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
app.command()(serve.serve)
app.command()(run.run)
app.command()(bundle.bundle)
app.command()(verify.verify)
app.add_typer(data.app, name="data")


@app.callback(invoke_without_command=True)
def _options(version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False) -> None:
    """A workbench for research on color memory and color naming."""
    if version:
        print(__version__)
        raise typer.Exit


def main() -> None:
    startup.prepare_process()
    startup.describes_fields = "serve" in sys.argv
    # Redirected on Windows, they would take a code page that lacks most scripts.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        app(prog_name="chromalex")
    except (ChromalexError, OSError) as error:
        sys.exit(f"Error: {error}")
