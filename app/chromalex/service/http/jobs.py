"""Submit, list, follow, cancel and delete jobs."""

import asyncio
import operator
from collections.abc import AsyncGenerator, AsyncIterator, Mapping, Sequence
from contextlib import aclosing, suppress
from functools import reduce
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Body, Depends, Query, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.sse import EventSourceResponse
from pydantic import BaseModel, Discriminator, Field, StringConstraints
from pydantic_core import from_json

from chromalex.errors import ConflictError, NotFoundError
from chromalex.result import Result
from chromalex.schema import Record, record_type
from chromalex.service.bundles.making import bundle_job
from chromalex.service.http.bundle_format import EVERY_FORMAT, ResultFormat, bundle_response
from chromalex.service.http.dependencies import Services, ServicesDep
from chromalex.service.http.overviews import Overview, overview
from chromalex.service.http.responses import (
    ALSO_CSV,
    Format,
    csv_response,
    download,
    json_response,
    result_response,
)
from chromalex.service.jobs.kinds import JOB_KINDS
from chromalex.service.jobs.titles import derived_fields, kind_words
from chromalex.service.kind import Kind
from chromalex.service.registry import ANALYSES
from chromalex.service.store.jobs import LONGEST_TITLE, UNFINISHED, Status

router = APIRouter(prefix="/jobs", tags=["Jobs"])

_EVENT_INTERVAL_SECONDS = 0.03

Title = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=LONGEST_TITLE)]


def _with_kind(analysis: Kind) -> type[BaseModel]:
    kind: Any = Literal[analysis.kind]
    return record_type(f"{analysis.request.__name__}Job", analysis.request, {"kind": (kind, ...)})


JobRequest: Any = reduce(operator.or_, [_with_kind(each) for each in ANALYSES.values() if each.route is None])


class JobSummary(BaseModel):
    id: str
    kind: str
    title: str = Field(description="What it is, of which data, and the settings that are not the defaults.")
    status: Status
    progress: float = Field(description="The share done, from 0 to 1.")
    summary: dict[str, Any] = Field(description="The request's fields that hold one value.")
    error: str | None = None
    attempts: int
    created_at: str
    started_at: str | None = None
    finished_at: str | None = None
    deleted_datasets: list[str] = Field(
        description='The names of the datasets that it read and that have been deleted, or "" if unknown.'
    )


class Job(JobSummary):
    request: dict[str, Any]
    derived: list[str] = Field(description="The request's fields that spell out a search's default budget.")
    live: dict[str, Any] | None = Field(
        description="What a running or cancelled job has found so far. A cancelled sweep's has a `result`."
    )
    result: dict[str, Any] | None
    files: list[str] = Field([], description="Downloads, each at `/jobs/{id}/files/{name}`.")


class JobPage(BaseModel):
    jobs: list[JobSummary]
    next: int | None = Field(description="Give this as `before` for the next page.")


class JobFilter(Record):
    limit: int = Field(50, ge=1, le=500)
    before: int | None = Field(None, ge=0, lt=2**63)
    id: str | None = Field(None, max_length=100)
    """Only this job, without its result."""
    kind: str | None = Field(None, max_length=100)
    status: Status | None = None
    search: str = Field("", max_length=LONGEST_TITLE)
    """Words that the title must hold, in any order and case."""
    format: Literal["json", "csv"] = "json"


class Submission(Record):
    reuse: bool = False
    """Answer 200 with a job that is queued, running or has succeeded, if one has the same request, data,
    names and Chromalex."""
    title: Title | None = None
    """For a new job, in place of the one made from its request."""


class JobTitle(Record):
    title: Title


class KindOfJob(Record):
    kind: str
    title: str


class JobQuery(ResultFormat):
    wait: float = Field(0, ge=0, le=3600)
    """Seconds to wait for the job to finish before answering."""


@router.post(
    "",
    status_code=202,
    response_model=Job,
    responses={200: {"model": Job, "description": "An existing job, with `reuse`"}},
    summary="Submit a job",
)
def submit_job(
    request: Annotated[JobRequest, Discriminator("kind"), Body()],
    query: Annotated[Submission, Query()],
    services: ServicesDep,
) -> Response:
    fields = request.model_dump(mode="json", exclude={"kind"}, exclude_unset=True)
    job, is_new = services.runner.submit(request.kind, fields, title=query.title, reuse=query.reuse)
    return accepted(job, services, 202 if is_new else 200)


def accepted(stored: Mapping[str, Any], services: Services, status: int = 202) -> Response:
    response = json_response(_job(stored, services), status)
    response.headers["Location"] = f"/api/v1/jobs/{stored['id']}"
    return response


@router.get("", response_model=JobPage, responses=ALSO_CSV, summary="List jobs, newest first")
def list_jobs(query: Annotated[JobFilter, Query()], services: ServicesDep) -> Response:
    wanted = query.model_dump(include={"id", "kind", "status"}, exclude_none=True)
    rows = services.runner.store.page(query.limit + 1, query.before, query.search, **wanted)
    jobs = [JobSummary(**each) for each in _as_of_now(rows[: query.limit], services)]
    if query.format == "csv":
        return csv_response([job.model_dump() for job in jobs], "jobs.csv")
    return json_response(JobPage(jobs=jobs, next=rows[-2]["position"] if len(rows) > query.limit else None))


@router.get("/kinds", summary="List the kinds of job, with what people call them")
def list_kinds() -> list[KindOfJob]:
    return [KindOfJob(kind=kind, title=kind_words(kind)[0]) for kind in JOB_KINDS]


@router.get("/{id}", response_model=Job, responses=EVERY_FORMAT, summary="Get a job, waiting for it if asked")
async def get_job(id: str, query: Annotated[JobQuery, Query()], services: ServicesDep) -> Response:
    async with aclosing(_states(id, services)) as states:
        job = await anext(states)
        with suppress(TimeoutError):
            async with asyncio.timeout(query.wait):
                while job.status in UNFINISHED and query.wait:
                    job = await anext(states)
    if query.format == "json":
        return await run_in_threadpool(json_response, job)
    if query.format == "bundle":
        kind, content = await run_in_threadpool(bundle_job, id, services.runner.store, services.library)
        return bundle_response(content, kind)
    return await run_in_threadpool(_export, job, query)


@router.get("/{id}/overview", response_model=Overview, summary="A job's result in words and tables")
def get_overview(id: str, services: ServicesDep) -> Response:
    return json_response(overview(_result(_load(id, services))))


def _existing(id: str, services: ServicesDep) -> str:
    services.runner.store.get(id)  # a stream cannot answer 404 once it has begun
    return id


@router.get("/{id}/events", response_class=EventSourceResponse, summary="Follow a job until it ends")
async def follow_job(job_id: Annotated[str, Depends(_existing)], services: ServicesDep) -> AsyncIterator[Job]:
    with suppress(NotFoundError):  # deleted meanwhile
        async with aclosing(_states(job_id, services)) as states:
            async for job in states:
                yield job
                if job.status not in UNFINISHED:
                    return


@router.get(
    "/{id}/files/{name}",
    response_class=Response,
    responses={200: {"content": {"application/octet-stream": {}}}},
    summary="Download one of a job's files",
)
def get_job_file(id: str, name: str, services: ServicesDep) -> Response:
    return download(services.runner.store.file(id, name), name)


@router.post("/{id}/cancel", response_model=Job, summary="Cancel a job, unless it has finished")
def cancel_job(id: str, services: ServicesDep) -> Response:
    services.runner.cancel(id)
    return json_response(_load(id, services))


@router.post("/{id}/rerun", status_code=202, response_model=Job, summary="Run a job again, as a new job")
def rerun_job(id: str, services: ServicesDep) -> Response:
    return accepted(services.runner.rerun(id), services)


@router.patch("/{id}", response_model=Job, summary="Rename a job")
def rename_job(id: str, body: JobTitle, services: ServicesDep) -> Response:
    services.runner.store.relabel(id, title=body.title)
    return json_response(_load(id, services))


@router.delete("/{id}", status_code=204, summary="Delete a job, stopping it if it runs")
def delete_job(id: str, services: ServicesDep) -> None:
    services.runner.delete(id)


async def _states(job_id: str, services: Services) -> AsyncGenerator[Job]:
    """The job now, and again after each change. A burst of progress is thinned; the end is sent at once."""
    runner, loop, changed = services.runner, asyncio.get_running_loop(), asyncio.Event()
    with runner.watch(job_id, lambda: loop.call_soon_threadsafe(changed.set)):
        while True:
            changed.clear()
            yield await run_in_threadpool(_load, job_id, services)
            await changed.wait()
            with suppress(TimeoutError):
                async with asyncio.timeout(_EVENT_INTERVAL_SECONDS):
                    while job_id in runner.running:
                        changed.clear()
                        await changed.wait()


def _load(job_id: str, services: Services) -> Job:
    return _job(services.runner.store.get(job_id), services)


def _job(stored: Mapping[str, Any], services: Services) -> Job:
    (job,) = _as_of_now([stored], services)
    job["request"] = {"kind": stored["kind"], **stored["request"]}
    job["result"] = from_json(stored["result"]) if stored.get("result") else None
    return Job(**job, derived=derived_fields(job["kind"], job["request"]))


def _as_of_now(jobs: Sequence[Mapping[Any, Any]], services: Services) -> list[dict[str, Any]]:
    """Adds to stored jobs what changes without them: how far each has got, and which of its data are gone."""
    stored = services.library.versions({key for job in jobs for key in job["datasets"]})

    def now(job: Mapping[Any, Any]) -> dict[str, Any]:
        running = services.runner.running.get(job["id"]) if job["status"] == "running" else None
        return {
            **job,
            "progress": running.progress if running else float(job["status"] == "succeeded"),
            "live": running.live if running else job.get("live"),
            "deleted_datasets": [name for key, name in job["datasets"].items() if key not in stored],
        }

    return list(map(now, jobs))


def _export(job: Job, asked: Format) -> Response:
    return result_response(_result(job), asked, job.kind)


def _result(job: Job) -> Result:
    if (result := job.result or (job.live or {}).get("result")) is None:
        raise ConflictError(f"A job that is {job.status} has no result to export.")
    return JOB_KINDS[job.kind].result.model_validate(result)
