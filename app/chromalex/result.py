"""The three parts of an analysis: its request, its result and the function between them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any, Generic, Self, TypeVar

from pydantic import BaseModel, ConfigDict, Field

from chromalex.errors import InputError
from chromalex.library import Library
from chromalex.work import Work

Offered = TypeVar("Offered")
Table = list[dict[str, Any]]
Seed = Annotated[int, Field(ge=0, lt=2**32, description="Fixes every random draw, to make a run repeatable.")]
Name = Annotated[str, Field(min_length=1, max_length=200)]


class Model(BaseModel):
    """Refuses unknown fields, NaN and infinity: a value that is undefined is None."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, use_attribute_docstrings=True)


class Request(Model):
    pass


class Provenance(Model):
    request: dict[str, Any]
    """The request with its `kind` and every default: give it to `chromalex run` to repeat the analysis."""
    seed: int | None
    version: str
    data_sha256: str
    """A hash of the data that the analysis read."""
    import_notes: list[str] = []
    """What the import of each dataset that was read had decided on the user's behalf, or doubted."""


class Result(Model):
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

    def figures(self) -> dict[str, Callable[[], str]]:
        """What can be had as SVG outside the dashboard, the default first."""
        return {}

    def table(self, name: str | None = None) -> Table:
        return _pick(self.tables(), name, "table")

    def svg(self, name: str | None = None) -> str:
        return _pick(self.figures(), name, "figure")()


def _pick(offered: dict[str, Offered], name: str | None, what: str) -> Offered:
    if not offered:
        raise InputError(f"format: this result has no {what}. Ask for JSON, or export from the dashboard.")
    if name is not None and name not in offered:
        raise InputError(f"{what}: this result has no {what} {name!r}. Use one of: {', '.join(offered)}.")
    return offered[name or next(iter(offered))]


RequestType = TypeVar("RequestType", bound=Request)
Inputs = TypeVar("Inputs")
ResultType = TypeVar("ResultType", bound=Result)


@dataclass(frozen=True, kw_only=True)
class Analysis(Generic[RequestType, Inputs, ResultType]):
    kind: str
    summary: str
    request: type[RequestType]
    result: type[ResultType]
    # Resolves ids to data and raises whatever can be known to be wrong up front. It is quick, because it also
    # runs when a job is submitted. What it returns is hashed: dataclasses, models, arrays and plain values.
    load: Callable[[RequestType, Library], Inputs]
    run: Callable[[RequestType, Inputs, Work], ResultType]
    # "POST /reconstruct" or "GET /languages/{id}" answers at once, in the server. None makes a job kind.
    route: str | None = None


AnyAnalysis = Analysis[Any, Any, Any]
