"""`chromalex verify`."""

from pathlib import Path
from typing import Annotated

import typer

from chromalex.errors import InputError


def verify(
    certificate: Annotated[
        Path, typer.Argument(exists=True, dir_okay=False, help="The certificate.npz of a certify job.")
    ],
    points: Annotated[
        Path | None,
        typer.Option(
            exists=True,
            dir_okay=False,
            help="The points that it must be about: a spreadsheet of L, a and b, or a .json list of triples.",
        ),
    ] = None,
) -> None:
    """Check a proof's certificate, trusting nothing that the solver did. Exits with 1 if it is rejected."""
    from chromalex import checker

    expected = None if points is None else _read_points(points)
    try:
        verdict = checker.check(checker.read(certificate))
        checker.require(expected in (None, verdict.points.tolist()), "its points are not those of --points")
    except checker.RejectedError as error:
        typer.echo(f"Rejected: {error}.", err=True)
        raise typer.Exit(1) from None
    print(verdict)


def _read_points(path: Path) -> list[list[float]]:
    from pydantic import TypeAdapter, ValidationError

    from chromalex.analyses.library import Points
    from chromalex.datasets.files import read_paths
    from chromalex.datasets.importing import import_files
    from chromalex.datasets.settings import ImportSettings

    triples = TypeAdapter(list[list[float]])
    if path.suffix.lower() != ".json":
        content = import_files(read_paths(path), ImportSettings(kind="points")).content
        assert isinstance(content, Points)
        return triples.validate_python(content.lab.tolist())
    try:
        return triples.validate_json(path.read_text(encoding="utf-8-sig"))
    except (ValidationError, UnicodeError):
        raise InputError(
            "--points: a .json file must hold a list of triples, such as [[50, 0, 0]]."
        ) from None
