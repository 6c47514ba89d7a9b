"""`chromalex verify`."""

import json
import math
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from chromalex.errors import InputError

if TYPE_CHECKING:
    from chromalex.checker import Verdict


def verify(
    certificate: Annotated[
        Path, typer.Argument(exists=True, dir_okay=False, help="The certificate.npz of a certify job.")
    ],
    points: Annotated[
        typer.FileBinaryRead | None,
        typer.Option(help="A JSON list of triples that the certificate must be about."),
    ] = None,
) -> None:
    """Check a proof's certificate, trusting nothing that the solver did. Exits with 1 if it is rejected."""
    from chromalex import checker

    expected = None if points is None else _read_points(points.read())
    try:
        verdict = checker.check(checker.read(certificate))
        is_chips = _is_about_the_chips(verdict)
        checker.require(is_chips or not verdict.on_chips, "its points are not the 330 chips, as it claims")
        checker.require(expected in (None, verdict.points.tolist()), "its points are not those of --points")
    except checker.RejectedError as error:
        typer.echo(f"Rejected: {error}.", err=True)
        raise typer.Exit(1) from None

    about = "the 330 WCS chips" if is_chips else f"{len(verdict.points)} points"
    gap = f"a gap of {verdict.upper_bound - verdict.w:.4f} is left"
    print(f"Valid: {f'optimal to within {checker.TOLERANCE}' if verdict.proved else f'not proved, {gap}'}.")
    print(f"  problem      {about}, at most {verdict.k} categories")
    print(
        f"  objective    W = {verdict.s_weight:g} S + D, sim = exp(-{verdict.similarity_scale:g} distance^2)"
    )
    print(f"  W            {verdict.w:.6f}")
    print(f"  upper bound  {math.ceil(verdict.upper_bound * 1e6) / 1e6:.6f}")
    print(f"  cases        {verdict.leaves}")


def _is_about_the_chips(verdict: "Verdict") -> bool:
    from chromalex.color.chips import chips

    return bool(verdict.points.tolist() == chips().lab.tolist())


def _read_points(content: bytes) -> list[list[float]]:
    from pydantic import TypeAdapter

    try:
        return TypeAdapter(list[list[float]]).validate_python(json.loads(content))
    except (ValueError, RecursionError):
        raise InputError(
            "--points: the file must hold a JSON list of triples, such as [[50, 0, 0]]."
        ) from None
