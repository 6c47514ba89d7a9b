"""Takes jobs from the queue and sees each to its end.

A job's function runs on one of a few threads here, and sends its chunks to the shared workers.
"""

import logging
import threading
from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from chromalex.errors import ChromalexError, NotFoundError, StorageError
from chromalex.result import Result
from chromalex.service.bundles.stored import mentioned
from chromalex.service.jobs.executors import Workers
from chromalex.service.jobs.kinds import JOB_KINDS, Files, earlier_label
from chromalex.service.jobs.titles import Names
from chromalex.service.store.deleted import deleted_data_named
from chromalex.service.store.jobs import JobStore, Label
from chromalex.service.store.library import Library
from chromalex.stopping import AbandonedError
from chromalex.work import Work

logger = logging.getLogger(__name__)

# More jobs than workers run at once, so that a long proof does not hold up a quick search.
_EXTRA_THREADS = 2
_STORAGE_RETRY_SECONDS = 1.0
_SHUTDOWN_SECONDS = 2.0


@dataclass
class Running:
    progress: float = 0.0
    live: dict[str, Any] = field(default_factory=dict)
    cancelled: threading.Event = field(default_factory=threading.Event)
    work: Work = field(default_factory=Work)


class JobRunner:
    def __init__(self, store: JobStore, library: Library, workers: Workers, max_queued: int) -> None:
        self.store = store
        self.running: dict[str, Running] = {}
        self._library, self._workers, self._max_queued = library, workers, max_queued
        self._watchers: defaultdict[str, set[Callable[[], object]]] = defaultdict(set)
        self._watchers_lock = threading.Lock()
        # Held while a job is claimed or cancelled, so that a cancellation always finds the running job.
        self._queue = threading.Condition()
        self._submitting = threading.Lock()  # so that of two like requests at once, one reuses the other
        self._stopping = threading.Event()
        self._threads = [
            threading.Thread(target=self._serve, name="job", daemon=True)
            for _ in range(workers.count + _EXTRA_THREADS)
        ]

    def start(self) -> None:
        self.store.label_earlier(partial(earlier_label, names=Names(self._library)))
        self.store.requeue()  # whatever was running when the last server died
        for thread in self._threads:
            thread.start()

    def stop(self) -> None:
        with self._queue:
            self._stopping.set()
            for job in list(self.running.values()):
                job.cancelled.set()
            self._queue.notify_all()
        for thread in self._threads:
            thread.join(_SHUTDOWN_SECONDS)
        self.store.requeue(blameless=True)

    def submit(
        self,
        kind: str,
        fields: dict[str, Any],
        files: Files | None = None,
        *,
        title: str | None = None,
        reuse: bool = False,
    ) -> tuple[dict[str, Any], bool]:
        """Gives the job, and whether it is new: with `reuse`, one that gives the same result may serve."""
        prepared = JOB_KINDS[kind].prepare(fields, files or {}, self._library, check=True)
        with self._submitting:
            if reuse and (found := self.store.find(prepared.fingerprint)):
                with suppress(NotFoundError):  # deleted just now
                    return self.store.get(found), False
            made = title or JOB_KINDS[kind].title(fields, Names(self._library))
            label = Label(made, prepared.fingerprint, prepared.datasets)
            job = self.store.add(kind, prepared.request, label, self._max_queued, files, numbered=not title)
        with self._queue:
            self._queue.notify()
        return job, True

    def rerun(self, job_id: str) -> dict[str, Any]:
        """Submits a job's request again, as a new job with its title."""
        job = self.store.get(job_id)
        files = self._inputs(job_id, job["kind"])
        with deleted_data_named(job, self._library, "to run it again"):
            return self.submit(job["kind"], job["request"], files, title=job["title"])[0]

    def cancel(self, job_id: str) -> None:
        """What the job had found so far is kept."""
        job = self.running.get(job_id, Running())
        live = dict(job.live)
        if live and (findings := job.work.findings()):
            live["result"] = findings.model_dump(mode="json")
        self._end(job_id, partial(self.store.finish, job_id, "cancelled", live=live or None))

    def delete(self, job_id: str) -> None:
        self._end(job_id, partial(self.store.delete, job_id))

    @contextmanager
    def watch(self, job_id: str, on_change: Callable[[], object]) -> Iterator[None]:
        """Call `on_change`, from any thread, whenever the job's status or progress changes."""
        with self._watchers_lock:
            self._watchers[job_id].add(on_change)
        try:
            yield
        finally:
            with self._watchers_lock:
                self._watchers[job_id].remove(on_change)
                if not self._watchers[job_id]:
                    del self._watchers[job_id]

    def _inputs(self, job_id: str, kind: str) -> Files:
        return {name: self.store.file(job_id, name) for name in JOB_KINDS[kind].inputs}

    def _end(self, job_id: str, record: Callable[[], None]) -> None:
        with self._queue:
            record()
            if job := self.running.get(job_id):
                job.cancelled.set()
        self._announce(job_id)

    def _announce(self, job_id: str) -> None:
        with self._watchers_lock:
            for on_change in self._watchers.get(job_id, ()):
                on_change()

    def _serve(self) -> None:
        while claimed := self._next_job():
            job_id, kind, fields, job = claimed
            self._announce(job_id)
            self._record(job_id, job, self._attempt(job_id, kind, fields, job))
            with self._queue:
                if self.running.get(job_id) is job:  # a requeued job may already be running elsewhere
                    del self.running[job_id]
            self._announce(job_id)

    def _next_job(self) -> tuple[str, str, dict[str, Any], Running] | None:
        with self._queue:
            while not self._stopping.is_set():
                try:
                    row = self.store.claim()
                except StorageError:
                    self._queue.wait(_STORAGE_RETRY_SECONDS)
                    continue
                if row:
                    job = self.running[row.id] = Running()
                    return row.id, row.kind, row.request, job
                self._queue.wait()
        return None

    def _attempt(self, job_id: str, kind: str, fields: dict[str, Any], job: Running) -> Callable[[], None]:
        """Run the job, and return the step that records how it went."""

        def on_progress(progress: float, live: dict[str, Any]) -> None:
            job.progress, job.live = progress, live or job.live
            self._announce(job_id)

        executor = self._workers.executor
        try:
            work = job.work = Work(executor, self._workers.count, on_progress, job.cancelled, watched=True)
            with closing(work):
                outcome = self._execute(job_id, kind, fields, work)
            result = outcome.model_dump_json()
            return partial(self.store.finish, job_id, "succeeded", result=result, attachments=outcome.files)
        except AbandonedError:
            return lambda: None
        except BrokenExecutor:
            self._workers.recover(executor)
            return partial(self.store.requeue, job_id)
        except StorageError:
            self._stopping.wait(_STORAGE_RETRY_SECONDS)
            return partial(self.store.requeue, job_id)
        except ChromalexError as error:
            return partial(self.store.finish, job_id, "failed", error=str(error))
        except Exception as error:
            logger.exception("Job %s failed", job_id)
            message = (
                f"Chromalex failed on this job ({type(error).__name__}). The server's log has the details."
            )
            return partial(self.store.finish, job_id, "failed", error=message)

    def _execute(self, job_id: str, kind: str, fields: dict[str, Any], work: Work) -> Result:
        queued, files = self.store.get(job_id), self._inputs(job_id, kind)
        with deleted_data_named(queued, self._library, "to run it"):
            prepared = JOB_KINDS[kind].prepare(fields, files, self._library, check=False)
        # The home, or Chromalex itself, may have changed while the job was queued or interrupted.
        if queued["fingerprint"] != prepared.fingerprint:
            self.store.start_over(job_id, prepared.fingerprint, prepared.datasets)
        work.checkpoints = self.store.checkpoints(job_id)
        result = prepared.run(work)
        # A request for all languages at hand looks at every upload, and may pass some over.
        used = mentioned(prepared.datasets, fields, result)
        if len(used) < len(prepared.datasets):
            with suppress(StorageError):  # a full disk must not cost the result
                self.store.relabel(job_id, datasets={key: prepared.datasets[key] for key in used})
        return result

    def _record(self, job_id: str, job: Running, record: Callable[[], None]) -> None:
        """On a full disk, hold on to the outcome until there is room for it."""
        while True:
            try:
                return record()
            except StorageError as error:
                job.live = {**job.live, "waiting": str(error)}
                self._announce(job_id)
                if job.cancelled.wait(_STORAGE_RETRY_SECONDS):
                    return None
