"""Every error leaves the server as JSON with one readable `detail`."""

import difflib
import errno
import json
from collections.abc import Mapping
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, Field

from chromalex.errors import ChromalexError, MissingSourceError, StorageError
from chromalex.refusals import refusal
from chromalex.service.http.root_path import route_path


class FieldProblem(BaseModel):
    field: str = Field(description="The request's field that is at fault, or empty.")
    message: str
    path: str | None = Field(None, description="The part of the field, if any, such as groups.1.terms.")
    reason: str | None = Field(None, description="The message, worded to stand beside that part.")


class Problem(BaseModel):
    detail: str
    source: str | None = None
    problems: list[FieldProblem] = Field([], description="`detail` again, worded for a form.")


# For a router's `responses`, so that the schema describes errors as they are sent.
_AS_JSON = {"content": {"application/json": {"schema": {"$ref": "#/components/schemas/Problem"}}}}
PROBLEMS: dict[int | str, dict[str, Any]] = {
    "4XX": {
        "model": Problem,
        **_AS_JSON,
        "description": "`detail` says what is wrong; `source`, a public data set to add.",
    },
    507: {"model": Problem, **_AS_JSON, "description": "The home folder cannot be written."},
}


def problem(status: int, detail: str, headers: Mapping[str, str] | None = None, **more: object) -> Response:
    # json.dumps escapes all but ASCII, so text that is not valid Unicode can be quoted back.
    return Response(json.dumps({"detail": detail, **more}), status, headers, "application/json")


def handle_problems(app: FastAPI) -> None:
    @app.exception_handler(ChromalexError)
    async def known(_: Request, error: ChromalexError) -> Response:
        if isinstance(error, MissingSourceError):
            return problem(error.status, str(error), source=error.source)
        return problem(error.status, str(error), problems=[fault.worded() for fault in error.faults])

    @app.exception_handler(RequestValidationError)
    async def invalid(request: Request, error: RequestValidationError) -> Response:
        kind = error.body.get("kind") if isinstance(error.body, dict) else None
        return await known(request, refusal(_in_users_terms(each, kind) for each in error.errors()))

    @app.exception_handler(404)
    async def no_such_path(request: Request, _: Exception) -> Response:
        path = route_path(request.scope)[:200]
        alike = (
            difflib.get_close_matches(path, app.openapi()["paths"], n=4, cutoff=0.7)
            if "/api/" in path
            else []
        )
        advice = f"Did you mean one of: {', '.join(alike)}?" if alike else "See /docs for what there is."
        return problem(404, f"path: there is nothing at {path}. {advice}")

    @app.exception_handler(OSError)
    async def disk_full(_: Request, error: OSError) -> Response:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise error
        return problem(StorageError.status, "The disk is full. Free some space and try again.")


def _in_users_terms(error: dict[str, Any], kind: object) -> dict[str, Any]:
    place, *path = error["loc"]
    if path and path[0] == kind:  # the job kind leads the path to each of its fields
        del path[0]
    if error["type"] == "json_invalid":
        return {
            **error,
            "loc": [place],
            "msg": f"Not valid JSON at character {path[0]}: {error['ctx']['error']}",
        }
    if error["type"] == "union_tag_not_found" and not path:
        return {**error, "type": "missing", "loc": ["kind"], "msg": "Field required"}
    if error["type"] == "union_tag_invalid" and not path:
        return {**error, "loc": ["kind"], "msg": f"Input should be one of {error['ctx']['expected_tags']}"}
    if error["type"] == "string_type" and isinstance(error["input"], dict) and "file" in error["input"]:
        advice = "A server reads no file by its path. Upload it to POST /datasets, and give the id"
        return {**error, "loc": path, "msg": advice}
    if isinstance(error.get("input"), bytes) and not path:
        return {**error, "msg": "Send a JSON object, with the header Content-Type: application/json"}
    if error["type"] == "value_error" and not path:
        return {**error, "loc": []}
    return {**error, "loc": path or [place]}
