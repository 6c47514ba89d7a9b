"""`chromalex run`."""

import json
import re
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, BinaryIO

import typer

from chromalex.errors import InputError

if TYPE_CHECKING:
    from chromalex.service.bundles.repeating import Repetition

_ZIP = b"PK\x03\x04"
_DIFFERS = 3
_CONTROLS = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")


def run(
    request: Annotated[
        typer.FileBinaryRead,
        typer.Argument(help="A JSON file of `kind` and that kind's fields, a bundle, or - for stdin."),
    ],
    csv: Annotated[bool, typer.Option("--csv", help="Print the result's main table as CSV.")] = False,
    table: Annotated[str | None, typer.Option(help="Print this table as CSV.")] = None,
    figure: Annotated[str | None, typer.Option(help="Print what this figure shows as CSV.")] = None,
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
    bundle: Annotated[
        Path | None, typer.Option(help="Also save the result as a bundle, from which anyone can repeat it.")
    ] = None,
    tolerance: Annotated[
        float | None, typer.Option(help="How far a repeat's numbers may be from its bundle's. Default: 1e-4.")
    ] = None,
) -> None:
    """Run one analysis, with no server, and print its result as JSON.

    Given a bundle, repeat its analysis and say whether the numbers agree. If not, the exit status is 3.
    """
    start = request.read(len(_ZIP))
    repeating = start == _ZIP
    fields = {} if repeating else _read(start + request.read())
    if bundle and repeating:
        raise InputError("--bundle: this is a bundle already.")
    if tolerance is not None and not repeating:
        raise InputError("--tolerance: it is for repeating a bundle.")

    from chromalex.figures.drawable import draw, parse_options
    from chromalex.figures.output import FigureFormat
    from chromalex.service import workbench
    from chromalex.tables import to_csv

    names: dict[FigureFormat, str | None] = {
        "svg": svg,
        "png": png,
        "pdf": pdf,
        "vega-lite": vega_lite,
        "csv": figure,
    }
    formats, figure_options = [format for format, name in names.items() if name], parse_options(options)
    if len(formats) + bool(table) > 1:
        raise InputError("Give only one of --table, --figure, --svg, --png, --pdf and --vega-lite.")

    if repeating:
        repetition = _repeat(start, request, tolerance)
        report = [*repetition.headlines(), *repetition.notes]
        result, status = repetition.repeated, 0 if repetition.agrees else _DIFFERS
        if files:
            workbench.save_files(result, files)
    else:
        folder = Path(getattr(request, "name", "")).parent  # of stdin, the current one
        result, status = workbench.run_request(fields, files, folder), 0
        report = result.provenance.import_notes if result.provenance else []
    only_report = repeating and not (formats or csv or table)
    for line in report:
        # A bundle's text must not steer the terminal.
        print(_CONTROLS.sub("\ufffd", line), file=sys.stdout if only_report else sys.stderr)
    if formats:
        sys.stdout.buffer.write(draw(result, names[formats[0]], figure_options).to_bytes(formats[0]))
    elif csv or table:
        sys.stdout.buffer.write(to_csv(result.table(table)))
    elif not only_report:
        sys.stdout.buffer.write(result.model_dump_json().encode() + b"\n")
    if bundle:  # last, so that a path that cannot be written does not cost the result
        from chromalex.service.bundle_files import save_bundle

        print(save_bundle(result, bundle), file=sys.stderr)
    raise typer.Exit(status)


def _repeat(start: bytes, rest: BinaryIO, tolerance: float | None) -> "Repetition":
    from chromalex.service.bundle_files import Bundle
    from chromalex.service.bundles.archive import MAX_BUNDLE_BYTES
    from chromalex.service.bundles.comparison import TOLERANCE

    opened = Bundle(start + rest.read(MAX_BUNDLE_BYTES))
    return opened.repeat(tolerance=TOLERANCE if tolerance is None else tolerance)


def _read(content: bytes) -> dict[str, Any]:
    try:
        fields = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise InputError(f"The request is not valid JSON: {error}.") from None
    if not isinstance(fields, dict):
        raise InputError('The request must be a JSON object, such as {"kind": "optimize", "k": 6}.')
    return fields
