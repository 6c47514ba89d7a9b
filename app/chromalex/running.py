"""Gives a long analysis the `Work` that runs its chunks: a job's, or else threads with a progress bar."""

import os
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from contextvars import ContextVar
from functools import cache, partial
from typing import Any

from threadpoolctl import ThreadpoolController

from chromalex.work import Work

_MOST_WORKERS = 8
_BAR_AFTER_SECONDS = 0.5
_CHECKS_ONLY = Work()
_given: ContextVar[Work | None] = ContextVar("work", default=None)


class _ChecksPassed(BaseException):
    """Unwinds an analysis that was run only to see whether it refuses its request."""


@contextmanager
def working(description: str) -> Iterator[Work]:
    """Starts an analysis's long part, under a progress bar with that description.

    What comes before must be quick and raise whatever can be known to be wrong: it also runs when a job is
    submitted, so that a bad request is refused at once.
    """
    if (work := _given.get()) is _CHECKS_ONLY:
        raise _ChecksPassed
    if work is not None:
        yield work
    else:
        with on_threads(default_workers()) as work, progress_bar(work, description), using(work):
            yield work


@contextmanager
def using(work: Work) -> Iterator[None]:
    """Makes the analyses that are called within run their chunks through `work`."""
    token = _given.set(work)
    try:
        yield
    finally:
        _given.reset(token)


@contextmanager
def checks_only() -> Iterator[None]:
    """Ends an analysis that is called within as soon as it reaches `working`."""
    with suppress(_ChecksPassed), using(_CHECKS_ONLY):
        yield


@contextmanager
def on_threads(count: int) -> Iterator[Work]:
    """Threads serve, because kernels release the GIL, and spawning would run the caller's script again."""
    with (
        _thread_pools().limit(limits=1),
        ThreadPoolExecutor(count) as executor,
        closing(Work(executor, count)) as work,
    ):
        yield work


@contextmanager
def progress_bar(work: Work, description: str) -> Iterator[None]:
    """Shows the work's progress in a terminal or a notebook, once it has taken long enough to wait for."""
    if not ((sys.stderr and sys.stderr.isatty()) or "ipykernel" in sys.modules):
        yield
        return
    from tqdm import tqdm

    layout = "{desc}: {percentage:3.0f}% |{bar}| {elapsed}"
    with tqdm(
        desc=description, total=1, bar_format=layout, delay=_BAR_AFTER_SECONDS, miniters=0, leave=False
    ) as bar:
        work.on_progress = lambda progress, _: bar.update(progress - bar.n)
        work.on_wait = partial(bar.update, 0)  # one chunk can outlast the delay
        yield


def default_workers() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, _MOST_WORKERS)


@cache
def _thread_pools() -> Any:
    import scipy.linalg  # noqa: F401 (it has a BLAS of its own, which must be loaded to be limited)

    return ThreadpoolController()
