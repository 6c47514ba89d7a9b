"""Runs an analysis's chunks on an executor, with progress, cancellation and checkpoints."""

import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, MutableMapping
from concurrent.futures import BrokenExecutor, Executor, Future, wait
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, TypeVar

Chunk = TypeVar("Chunk")
Outcome = TypeVar("Outcome")

_CANCEL_POLL_SECONDS = 0.05


class JobCancelledError(Exception):
    pass


@dataclass
class Work:
    """The default, with no executor, runs every chunk in the calling thread."""

    executor: Executor | None = None
    workers: int = 1
    on_progress: Callable[[float, dict[str, Any]], None] | None = None
    cancelled: threading.Event = field(default_factory=threading.Event)
    # JSON values that outlive a crash: a job that runs again finds what it had put here.
    checkpoints: MutableMapping[str, Any] = field(default_factory=dict)
    # Downloads that belong to the result, by file name.
    files: dict[str, bytes] = field(default_factory=dict)

    def report(self, progress: float, **live: Any) -> None:
        """Publish the share done, 0 to 1, and any JSON that a watcher can draw meanwhile."""
        self._stop_if_cancelled()
        if self.on_progress:
            self.on_progress(min(max(progress, 0.0), 1.0), live)

    def map(self, function: Callable[[Chunk], Outcome], chunks: Iterable[Chunk]) -> Generator[Outcome]:
        """Yield each chunk's outcome, in order. `function` and the chunks must pickle.

        Only a few chunks are submitted ahead, so jobs share the workers and leaving the loop early is cheap.
        """
        if self.executor is None:
            for chunk in chunks:
                self._stop_if_cancelled()
                yield function(chunk)
            return
        waiting = iter(chunks)
        running: deque[Future[Outcome]] = deque()
        try:
            while True:
                for chunk in islice(waiting, 2 * self.workers - len(running)):
                    running.append(self.executor.submit(function, chunk))
                if not running:
                    return
                self._stop_if_cancelled()
                while not wait([running[0]], _CANCEL_POLL_SECONDS).done:
                    self._stop_if_cancelled()
                    # Before Python 3.12, a pool that breaks can leave some of its futures unanswered.
                    if getattr(self.executor, "_broken", False):
                        raise BrokenExecutor("A worker died.")
                yield running.popleft().result()
        finally:
            for future in running:
                future.cancel()

    def collect(self, function: Callable[[Chunk], Outcome], chunks: Iterable[Chunk]) -> list[Outcome]:
        """`map` to a list, reporting the share of chunks done."""
        planned = list(chunks)
        outcomes = []
        for outcome in self.map(function, planned):
            outcomes.append(outcome)
            self.report(len(outcomes) / len(planned))
        return outcomes

    def call(self, function: Callable[[Chunk], Outcome], chunk: Chunk) -> Outcome:
        """Run one chunk on a worker."""
        (outcome,) = self.map(function, [chunk])
        return outcome

    def _stop_if_cancelled(self) -> None:
        if self.cancelled.is_set():
            raise JobCancelledError
