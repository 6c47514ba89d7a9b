"""Analyses that are not yet functions."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from chromalex.digest import data_sha256
from chromalex.library import Library
from chromalex.result import Provenance, Result
from chromalex.running import using
from chromalex.schema import Record
from chromalex.version import __version__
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

    def check(self, request: Any, library: Library) -> None:
        self.load(request, library)

    def execute(self, request: Any, library: Library, work: Work) -> Result:
        import_notes: list[str] = []
        inputs = self.load(request, library.noting(import_notes))
        with using(work):
            result = self.run(request, inputs, work)
        result.files.update(work.files)
        provenance = Provenance(
            request={"kind": self.kind, **request.model_dump(mode="json")},
            seed=getattr(request, "seed", None),
            version=__version__,
            data_sha256=data_sha256(inputs),
            import_notes=list(dict.fromkeys(import_notes)),
        )
        return result.with_provenance(provenance)


AnyAnalysis = Any
