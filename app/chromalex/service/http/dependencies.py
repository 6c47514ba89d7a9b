"""What a running server holds, and how an endpoint gets at it."""

import shutil
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Request

from chromalex.service.jobs.executors import open_workers
from chromalex.service.jobs.runner import JobRunner
from chromalex.service.settings import Settings
from chromalex.service.store.database import Database
from chromalex.service.store.home import claim_home, kept_token
from chromalex.service.store.jobs import JobStore
from chromalex.service.store.library import Library


@dataclass(frozen=True)
class Services:
    settings: Settings
    database: Database
    library: Library
    runner: JobRunner
    token: str | None


@contextmanager
def open_services(settings: Settings) -> Iterator[Services]:
    with claim_home(settings.home), closing(Database(settings.home)) as database:
        database.prepare()
        token = None
        if settings.needs_token:
            token = settings.token.get_secret_value() if settings.token else kept_token(settings.home)
        library = Library(database, settings.home)
        shutil.rmtree(library.scratch, ignore_errors=True)
        with closing(open_workers(settings)) as workers:
            runner = JobRunner(JobStore(database), library, workers, settings.max_queued_jobs)
            runner.start()
            try:
                yield Services(settings, database, library, runner, token)
            finally:
                runner.stop()


async def _services(request: Request) -> Services:
    return request.app.state.services


ServicesDep = Annotated[Services, Depends(_services)]
