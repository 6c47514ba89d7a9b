"""Analyses that are not yet functions."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from chromalex.library import Library
from chromalex.result import Result
from chromalex.schema import Record
from chromalex.work import Work


class Request(Record):
    pass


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
