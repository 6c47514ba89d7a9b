"""The three parts of an analysis: its request, its result and the function between them."""

from typing import Any, Self, TypeVar

from chromalex.errors import InputError
from chromalex.figures import Drawable
from chromalex.schema import Record

Offered = TypeVar("Offered")
Table = list[dict[str, Any]]


class Provenance(Record):
    request: dict[str, Any]
    """The request with its `kind` and every default: give it to `chromalex run` to repeat the analysis."""
    seed: int | None
    version: str
    data_sha256: str
    """A hash of the data that the analysis read."""
    import_notes: list[str] = []
    """What the import of each dataset that was read had decided on the user's behalf, or doubted."""


class Result(Drawable):
    provenance: Provenance | None = None

    def with_provenance(self, provenance: Provenance) -> Self:
        """A copy, because an analysis may hand the same cached result to several requests."""
        return self.model_copy(update={"provenance": provenance})

    def tables(self) -> dict[str, Table]:
        """What can be had as CSV, the default first. Unless overridden, each field that lists records."""
        fields = self.model_dump(mode="json").items()
        return {
            name: rows
            for name, rows in fields
            if isinstance(rows, list) and rows and isinstance(rows[0], dict)
        }

    def table(self, name: str | None = None) -> Table:
        return _pick(self.tables(), name, "table")


def _pick(offered: dict[str, Offered], name: str | None, what: str) -> Offered:
    if not offered:
        raise InputError(f"format: this result has no {what}. Ask for JSON, or export from the dashboard.")
    if name is not None and name not in offered:
        raise InputError(f"{what}: this result has no {what} {name!r}. Use one of: {', '.join(offered)}.")
    return offered[name or next(iter(offered))]
