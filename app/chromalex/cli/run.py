"""`chromalex run`."""

import json
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from chromalex.errors import InputError


def run(
    request: Annotated[
        typer.FileBinaryRead,
        typer.Argument(help="A JSON file of `kind` and that kind's fields, or - for stdin."),
    ],
    csv: Annotated[bool, typer.Option("--csv", help="Print the result's main table as CSV.")] = False,
    table: Annotated[str | None, typer.Option(help="Print this table as CSV.")] = None,
    svg: Annotated[str | None, typer.Option(help="Print this figure as SVG.")] = None,
    png: Annotated[str | None, typer.Option(help="Print this figure as PNG.")] = None,
    pdf: Annotated[str | None, typer.Option(help="Print this figure as PDF.")] = None,
    vega_lite: Annotated[str | None, typer.Option(help="Print this figure as Vega-Lite.")] = None,
    options: Annotated[
        str | None, typer.Option(help='The figure\'s options as JSON, such as {"width": 480}.')
    ] = None,
    files: Annotated[
        Path | None, typer.Option(help="A folder for the result's files, such as a certificate.")
    ] = None,
) -> None:
    """Run one analysis, with no server, and print its result as JSON."""
    fields = _read(request.read())

    from chromalex.figures.drawable import draw, parse_options
    from chromalex.figures.output import FigureFormat
    from chromalex.service import workbench
    from chromalex.tables import to_csv

    names: dict[FigureFormat, str | None] = {"svg": svg, "png": png, "pdf": pdf, "vega-lite": vega_lite}
    formats, figure_options = [format for format, name in names.items() if name], parse_options(options)
    if len(formats) > 1:
        raise InputError("Give only one of --svg, --png, --pdf and --vega-lite.")

    result = workbench.run_request(fields, files)
    for note in result.provenance.import_notes if result.provenance else []:
        print(note, file=sys.stderr)
    if formats:
        sys.stdout.buffer.write(draw(result, names[formats[0]], figure_options).to_bytes(formats[0]))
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
