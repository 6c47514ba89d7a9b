"""The one path from a request to a result, whichever interface it came through."""

from collections.abc import Iterable, Mapping
from typing import Any

from pydantic import ValidationError

from chromalex.digest import data_sha256
from chromalex.errors import InputError
from chromalex.library import Library
from chromalex.result import AnyAnalysis, Provenance, Request, Result
from chromalex.version import __version__
from chromalex.work import Work

_PROBLEMS_SHOWN = 5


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


def describe_problems(problems: Iterable[Mapping[str, Any]]) -> str:
    """Pydantic's errors as sentences that each start with the field."""
    sentences = list(dict.fromkeys(map(_describe, problems)))
    more = len(sentences) - _PROBLEMS_SHOWN
    return " ".join(sentences[:_PROBLEMS_SHOWN]) + (f" There are {more} more problems." if more > 0 else "")


def _describe(problem: Mapping[str, Any]) -> str:
    # The members of a union appear in the path under generated names, such as "list[float]".
    steps = [step for step in problem["loc"] if isinstance(step, int) or not _is_type_name(step)]
    field = "".join(f"[{step}]" if isinstance(step, int) else f".{step[:60]}" for step in steps).lstrip(".")
    message = problem["msg"].removeprefix("Value error, ").rstrip(".")
    if problem["type"] == "extra_forbidden":
        message = "Not a known field. Check its spelling, or remove it"
    if not field or message.startswith(f"{field}:"):
        return f"{message}."
    return f"{field}: {message}."


def _is_type_name(step: str) -> bool:
    return "[" in step or step.startswith("constrained-") or step in ("float", "int", "str")
