"""`chromalex run`."""

import json
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from chromalex.errors import InputError
from chromalex.tables import to_csv


def run(
    request: Annotated[
        typer.FileBinaryRead,
        typer.Argument(help="A JSON file of `kind` and that kind's fields, or - for stdin."),
    ],
    csv: Annotated[bool, typer.Option("--csv", help="Print the result's main table as CSV.")] = False,
    table: Annotated[str | None, typer.Option(help="Print this table as CSV.")] = None,
    svg: Annotated[str | None, typer.Option(help="Print this figure as SVG.")] = None,
    files: Annotated[
        Path | None, typer.Option(help="A folder for the result's files, such as a certificate.")
    ] = None,
) -> None:
    """Run one analysis, with no server, and print its result as JSON."""
    fields = _read(request.read())

    from chromalex.service import workbench

    shown = sys.stderr.isatty()
    result = workbench.run_request(fields, files, _show_progress if shown else None)
    if shown:
        print("\r    \r", end="", file=sys.stderr)
    for note in result.provenance.import_notes if result.provenance else []:
        print(note, file=sys.stderr)
    if svg:
        sys.stdout.buffer.write(result.svg(svg).encode())
    elif csv or table:
        sys.stdout.buffer.write(to_csv(result.table(table)))
    else:
        sys.stdout.buffer.write(result.model_dump_json().encode() + b"\n")


def _read(content: bytes) -> dict[str, Any]:
    try:
        fields = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise InputError(f"The request is not valid JSON: {error}.") from None
    if not isinstance(fields, dict):
        raise InputError('The request must be a JSON object, such as {"kind": "optimize", "k": 6}.')
    return fields


def _show_progress(progress: float, _: dict[str, Any]) -> None:
    print(f"\r{progress:4.0%}", end="", file=sys.stderr, flush=True)
