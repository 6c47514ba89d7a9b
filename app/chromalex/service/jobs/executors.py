"""Where chunks run: local processes, or a Dask cluster."""

import multiprocessing.connection
import os
import signal
import sys
import threading
from concurrent.futures import Executor, ProcessPoolExecutor
from contextlib import suppress
from multiprocessing.connection import Connection
from multiprocessing.sharedctypes import Synchronized
from typing import Protocol

import psutil

from chromalex.service.settings import Settings
from chromalex.startup import prepare_worker
from chromalex.stopping import Order, give_order

# Below the server's own priority, so that pages stay quick while jobs fill every core.
_WORKER_NICENESS = 5
# Windows can wait on 63 handles at once, and the pool needs two for itself.
_MOST_WORKERS_ON_WINDOWS = 61


class Workers(Protocol):
    @property
    def executor(self) -> Executor: ...

    @property
    def count(self) -> int: ...

    def recover(self, broken: Executor) -> None:
        """Replace `broken`, unless another job that it failed has already done so."""

    def close(self) -> None: ...


def open_workers(settings: Settings) -> Workers:
    if settings.dask_address:
        from chromalex.service.jobs import cluster  # needs the dask extra

        return cluster.connect(settings)
    if sys.platform == "win32":
        return LocalWorkers(min(settings.workers, _MOST_WORKERS_ON_WINDOWS))
    return LocalWorkers(settings.workers)


class _Pool(ProcessPoolExecutor):
    """A process pool with a pipe to each worker, by which orders reach a busy one."""

    def __init__(self, count: int) -> None:
        context = multiprocessing.get_context("spawn")
        readers, self._writers = zip(*(context.Pipe(duplex=False) for _ in range(count)), strict=True)
        self._writing = threading.Lock()
        super().__init__(count, context, _prepare_worker, (readers, context.Value("i")))

    def relay(self, name: str, order: Order) -> None:
        with self._writing:
            for writer in self._writers:
                writer.send((name, order))


class LocalWorkers:
    def __init__(self, count: int) -> None:
        self.count = count
        self._lock = threading.Lock()
        self._closed = False
        self.executor = self._start()

    def recover(self, broken: Executor) -> None:
        with self._lock:
            if self.executor is broken and not self._closed:
                self.executor = self._start()

    def close(self) -> None:
        with self._lock:
            self._closed = True
            # Chunks keep no state, so there is no reason to wait for them. Python 3.14 has a method for this.
            for process in list((self.executor._processes or {}).values()):
                process.kill()
            self.executor.shutdown(wait=False, cancel_futures=True)

    def _start(self) -> ProcessPoolExecutor:
        executor = _Pool(self.count)
        for _ in range(self.count):
            executor.submit(_warm_up)
        threading.Thread(target=_break_when_a_worker_dies, args=[executor], daemon=True).start()
        return executor


def _break_when_a_worker_dies(executor: ProcessPoolExecutor) -> None:
    """The pool notices a death by itself, unless the worker was halfway through sending a result.

    It then waits for the rest for ever, because the pipe has other writers. Closing them all ends the wait.
    """
    processes, results = list(executor._processes.values()), executor._result_queue
    multiprocessing.connection.wait([process.sentinel for process in processes])
    for process in processes:
        process.kill()
    with suppress(OSError):  # the pool may be closing it too
        results._writer.close()  # type: ignore[attr-defined]


def _prepare_worker(pipes: tuple[Connection, ...], taken: "Synchronized[int]") -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the server, which then stops its workers
    prepare_worker()
    if sys.platform == "win32":
        psutil.Process().nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)
    else:
        os.nice(_WORKER_NICENESS)
    with taken.get_lock():
        pipe = pipes[taken.value]
        taken.value += 1
    threading.Thread(target=_take_orders, args=[pipe], daemon=True).start()


def _take_orders(pipe: Connection) -> None:
    """The pipe ends when the server does, however that happens, and so does the worker."""
    with suppress(EOFError, OSError):
        while True:
            give_order(*pipe.recv())
    os._exit(1)


def _warm_up() -> None:
    """Import the analyses and compile the search before the first job needs them."""
    from chromalex.partitions.search import warm_up
    from chromalex.service import registry  # noqa: F401

    warm_up()
