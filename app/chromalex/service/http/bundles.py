"""Open a bundle, and repeat it as a job."""

from typing import Any

from fastapi import APIRouter, Response, UploadFile

from chromalex.service.bundles.contents import Contents, consistent
from chromalex.service.bundles.manifest import Manifest
from chromalex.service.http.dependencies import ServicesDep
from chromalex.service.http.jobs import Job, accepted
from chromalex.service.http.overviews import Overview, overview
from chromalex.service.http.responses import json_response
from chromalex.service.jobs.kinds import BUNDLE_FILE
from chromalex.service.jobs.titles import kind_words

router = APIRouter(tags=["Bundles"])


class OpenedBundle(Overview):
    """All of this is the bundle's own claim. Its figures are never sent: draw them from `result`."""

    title: str
    """What people call its kind of analysis."""
    manifest: Manifest
    request: dict[str, Any]
    methods: str
    result: dict[str, Any]


@router.post(
    "/bundles/open", response_model=OpenedBundle, summary="Show what a bundle claims, storing nothing"
)
def open_bundle(file: UploadFile) -> Response:
    return _opened(file.file.read())


@router.post("/bundles/repeat", status_code=202, response_model=Job, summary="Repeat a bundle as a job")
def repeat_bundle(file: UploadFile, services: ServicesDep) -> Response:
    name = (file.filename or BUNDLE_FILE)[-200:]
    job, _ = services.runner.submit("repeat", {"bundle": name}, {BUNDLE_FILE: file.file.read()})
    return accepted(job, services)


@router.get("/jobs/{id}/claim", response_model=OpenedBundle, summary="Show the bundle that a job repeats")
def get_claim(id: str, services: ServicesDep) -> Response:
    return _opened(services.runner.store.file(id, BUNDLE_FILE))


def _opened(content: bytes) -> Response:
    contents = Contents(content)
    with consistent("its result"):
        found = overview(contents.result)
    return json_response(
        OpenedBundle(
            **dict(found),
            title=kind_words(contents.kind.kind)[0],
            manifest=contents.manifest,
            request=contents.request,
            methods=contents.methods,
            result=contents.claim,
        )
    )
