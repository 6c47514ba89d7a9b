"""The one path from a request to a result, whichever interface it came through."""

from collections.abc import Mapping
from typing import Any

from pydantic import ValidationError

from chromalex.digest import data_sha256
from chromalex.errors import InputError
from chromalex.legacy import AnyAnalysis, Request
from chromalex.library import Library
from chromalex.result import Provenance, Result
from chromalex.schema import describe_problems
from chromalex.version import __version__
from chromalex.work import Work


def parse_request(analysis: AnyAnalysis, fields: Mapping[str, Any]) -> Request:
    try:
        return analysis.request.model_validate(fields)
    except ValidationError as error:
        raise InputError(describe_problems(error.errors())) from None


def execute(analysis: AnyAnalysis, request: Request, library: Library, work: Work) -> Result:
    import_notes: list[str] = []
    inputs = analysis.load(request, library.noting(import_notes))
    result: Result = analysis.run(request, inputs, work)
    provenance = Provenance(
        request={"kind": analysis.kind, **request.model_dump(mode="json")},
        seed=getattr(request, "seed", None),
        version=__version__,
        data_sha256=data_sha256(inputs),
        import_notes=list(dict.fromkeys(import_notes)),
    )
    return result.with_provenance(provenance)
