"""`chromalex data`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from chromalex.errors import ChromalexError

if TYPE_CHECKING:
    from chromalex.service.store.sources import Sources

app = typer.Typer(no_args_is_help=True, help="Get the public data sets.")


@app.command()
def fetch(
    names: Annotated[
        list[str] | None, typer.Argument(help="As `data list` names them. Default: all.")
    ] = None,
) -> None:
    """Download public data sets from their publishers, and check each file's SHA-256."""
    from chromalex.io.catalogue import SOURCES
    from chromalex.service.settings import load_settings

    sources, failed = _sources(), False
    for name in names or SOURCES:
        try:
            sources.fetch(name, load_settings().source_mirror)
        except ChromalexError as error:
            print(f"Error: {error}", file=sys.stderr)
            failed = True
        else:
            sources.prepare(name)
            _print_status(name, sources)
    raise typer.Exit(int(failed))


@app.command()
def add(
    paths: Annotated[list[Path], typer.Argument(help="Published files, or folders that hold them.")],
) -> None:
    """Add public files that you already have. A running server sees them at once."""
    sources = _sources()
    for name in sources.add(*paths):
        sources.prepare(name)
        _print_status(name, sources)


@app.command("list")
def list_sources() -> None:
    """Show the public data sets, and which are here."""
    from chromalex.io.catalogue import SOURCES

    sources = _sources()
    for name in SOURCES:
        _print_status(name, sources)


def _sources() -> "Sources":
    from chromalex.service.settings import load_settings
    from chromalex.service.store.sources import Sources

    return Sources(load_settings().home)


def _print_status(name: str, sources: "Sources") -> None:
    from chromalex.io.catalogue import SOURCES

    source = SOURCES[name]
    missing = [file.name for file in source.files if not sources.has_file(name, file)]
    print(f"{name:<11} {source.credit}: {'needs ' + ', '.join(missing) if missing else 'added'}")
