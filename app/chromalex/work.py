"""Runs an analysis's chunks on an executor, with progress, cancellation and checkpoints."""

import math
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, MutableMapping
from concurrent.futures import BrokenExecutor, Executor, Future, wait
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, Protocol, TypeVar, runtime_checkable
from uuid import uuid4

from pydantic import BaseModel

from chromalex.stopping import AbandonedError, Order, give_order, run_as, stop_if_abandoned

Chunk = TypeVar("Chunk")
Outcome = TypeVar("Outcome")

_CANCEL_POLL_SECONDS = 0.05


def call(chunk: Callable[[], Outcome]) -> Outcome:
    """Runs a chunk that holds its own function, such as a `partial`."""
    return chunk()


@runtime_checkable
class Remote(Protocol):
    """An executor whose chunks run in other processes."""

    def relay(self, name: str, order: Order) -> None:
        """Call `give_order` in each of them."""


@dataclass
class Work:
    """The default, with no executor, runs every chunk in the calling thread."""

    executor: Executor | None = None
    workers: int = 1
    on_progress: Callable[[float, dict[str, Any]], object] | None = None
    cancelled: threading.Event = field(default_factory=threading.Event)
    # Called again and again while a chunk is awaited.
    on_wait: Callable[[], object] = field(default=lambda: None)
    # Whether `on_progress` shows the live findings too, and not only the share done.
    watched: bool = False
    # JSON values that outlive a crash: a job that runs again finds what it had put here.
    checkpoints: MutableMapping[str, Any] = field(default_factory=dict)
    # An analysis whose finished part is worth keeping sets this, to give that part if the job is cancelled.
    findings: Callable[[], BaseModel | None] = field(default=lambda: None)
    # The chunks that each unfinished `map` has submitted, by the name that they run under.
    _submitted: dict[str, deque[Future[Any]]] = field(default_factory=dict, init=False)

    def report(self, progress: float, **live: Any) -> None:
        """Publish the share done, 0 to 1, and any JSON that a watcher can draw meanwhile."""
        self.stop_if_cancelled()
        if self.on_progress:
            self.on_progress(min(max(progress, 0.0), 1.0), live)

    def map(
        self, function: Callable[[Chunk], Outcome], chunks: Iterable[Chunk], deadline: float = math.inf
    ) -> Generator[Outcome]:
        """Yield each chunk's outcome, in order. `function` and the chunks must pickle.

        Only a few chunks are submitted ahead, so jobs share the workers, and leaving the loop abandons them.
        After `deadline`, on `time.monotonic`'s clock, the executor's chunks return their best so far.
        """
        if self.executor is None:
            for chunk in chunks:
                self.stop_if_cancelled()
                yield function(chunk)
            return
        name, waiting = uuid4().hex, iter(chunks)
        running = self._submitted[name] = deque()
        try:
            while True:
                for chunk in islice(waiting, 2 * self.workers - len(running)):
                    running.append(self.executor.submit(run_as, name, function, chunk))
                if not running:
                    return
                self.stop_if_cancelled()
                while not wait([running[0]], _CANCEL_POLL_SECONDS).done:
                    self.stop_if_cancelled()
                    self.on_wait()
                    # Before Python 3.12, a pool that breaks can leave some of its futures unanswered.
                    if getattr(self.executor, "_broken", False):
                        raise BrokenExecutor("A worker died.")
                    if time.monotonic() > deadline:
                        self._tell(name, Order.FINISH, running)
                        deadline = math.inf
                yield running.popleft().result()
        finally:
            self._abandon(name)

    def ahead(self, chunks: Iterable[Callable[[], Outcome]]) -> Generator[Outcome]:
        """Like `map`, but the first chunks start now, beside whatever is done before they are awaited."""
        nothing: Callable[[], Any] = int
        outcomes = self.map(call, [nothing, *chunks])
        next(outcomes)
        return outcomes

    def collect(self, function: Callable[[Chunk], Outcome], chunks: Iterable[Chunk]) -> list[Outcome]:
        """`map` to a list, reporting the share of chunks done."""
        planned = list(chunks)
        outcomes = []
        for outcome in self.map(function, planned):
            outcomes.append(outcome)
            self.report(len(outcomes) / len(planned))
        return outcomes

    def call(self, function: Callable[[Chunk], Outcome], chunk: Chunk, deadline: float = math.inf) -> Outcome:
        """Run one chunk on a worker."""
        (outcome,) = self.map(function, [chunk], deadline)
        return outcome

    def stop_if_cancelled(self) -> None:
        """Raise if the job has been cancelled. A long loop on the job's own thread calls this."""
        stop_if_abandoned()  # a chunk may run a whole analysis, as a sweep's do
        if self.cancelled.is_set():
            raise AbandonedError

    def close(self) -> None:
        """Abandon every chunk. A traceback can keep a `map` alive, and so from doing this itself."""
        for name in list(self._submitted):
            self._abandon(name)

    def _abandon(self, name: str) -> None:
        running = self._submitted.pop(name, deque())
        for future in running:
            future.cancel()
        self._tell(name, Order.ABANDON, running)

    def _tell(self, name: str, order: Order, running: deque[Future[Any]]) -> None:
        if not isinstance(self.executor, Remote):
            give_order(name, order)
        elif running:
            self.executor.relay(name, order)
