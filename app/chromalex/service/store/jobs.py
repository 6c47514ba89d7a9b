"""Jobs in the database. Every change of status is one transaction that checks the status it starts from."""

import secrets
from collections import UserDict
from collections.abc import Callable, Mapping
from typing import Any, Literal, NamedTuple

import sqlalchemy as sa
from sqlalchemy.dialects.sqlite import insert as upsert

from chromalex.errors import BusyError, NotFoundError
from chromalex.service.store.database import Database, Selection, metadata, timestamp

Status = Literal["queued", "running", "succeeded", "failed", "cancelled"]
UNFINISHED = ("queued", "running")
MAX_ATTEMPTS = 8
LONGEST_TITLE = 200

jobs = sa.Table(
    "jobs",
    metadata,
    sa.Column("position", sa.Integer, primary_key=True),
    sa.Column("id", sa.Text, nullable=False, unique=True),
    sa.Column("kind", sa.Text, nullable=False, index=True),
    sa.Column("status", sa.Text, nullable=False, index=True),
    sa.Column("attempts", sa.Integer, nullable=False),
    sa.Column("created_at", sa.Text, nullable=False),
    sa.Column("started_at", sa.Text),
    sa.Column("finished_at", sa.Text),
    sa.Column("error", sa.Text),
    sa.Column("summary", sa.JSON, nullable=False),
    # The large columns come last, so that a list never reads them.
    sa.Column("request", sa.JSON, nullable=False),
    sa.Column("live", sa.JSON),
    sa.Column("result", sa.Text),
    sa.Index("ix_jobs_kind_status", "kind", "status"),
)
_LISTED = [column for column in jobs.c if column.name not in ("request", "live", "result")]


def _belonging_to_a_job(name: str, *columns: sa.Column[Any]) -> sa.Table:
    job_id = sa.Column("job_id", sa.Text, sa.ForeignKey("jobs.id", ondelete="CASCADE"), primary_key=True)
    return sa.Table(name, metadata, job_id, *columns)


files = _belonging_to_a_job(
    "job_files",
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("content", sa.LargeBinary, nullable=False),
)
checkpoints = _belonging_to_a_job(
    "job_checkpoints",
    sa.Column("key", sa.Text, primary_key=True),
    sa.Column("value", sa.JSON, nullable=False),
)
# Apart from the jobs, so that listing or renaming one never reads or writes its result.
labels = _belonging_to_a_job(
    "job_labels",
    sa.Column("title", sa.Text, nullable=False, index=True),
    sa.Column("fingerprint", sa.Text, nullable=False, index=True),
    sa.Column("datasets", sa.JSON, nullable=False),
)
_LABELED = jobs.join(labels)
# Built once, since an upgrade numbers every job, and building a query takes longer than running it.
_IS_TITLED = labels.c.title == sa.bindparam("title")
_TITLED = sa.select(labels.c.title).where(_IS_TITLED)
_NAMESAKE = _IS_TITLED | labels.c.title.between(sa.bindparam("low"), sa.bindparam("high"))
_OWN_TITLE = (
    sa.select(labels.c.title).where(_NAMESAKE, labels.c.fingerprint == sa.bindparam("fingerprint")).limit(1)
)
_NAMESAKES = sa.select(sa.func.count()).where(_NAMESAKE)


class Label(NamedTuple):
    """A job's label says what it is: to people, and to a request that might reuse it."""

    title: str
    fingerprint: str
    datasets: dict[str, str]
    """The name of each dataset that it read, by id. It is empty if the name is not known."""


class JobStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(
        self,
        kind: str,
        request: dict[str, Any],
        label: Label,
        max_queued: int,
        attachments: Mapping[str, bytes] | None = None,
        *,
        numbered: bool = True,
    ) -> dict[str, Any]:
        """With `numbered`, a title that a different job has already gets a number after it."""
        job = {
            "id": secrets.token_hex(8),
            "kind": kind,
            "status": "queued",
            "attempts": 0,
            "created_at": timestamp(),
            "summary": {
                name: value for name, value in request.items() if isinstance(value, str | int | float)
            },
            "request": request,
        }
        with self._database.writing() as connection:
            queued = connection.execute(
                sa.select(sa.func.count()).where(jobs.c.status == "queued")
            ).scalar_one()
            if queued >= max_queued:
                raise BusyError(f"The queue is full, with {queued} jobs. Wait for some, or cancel them.")
            connection.execute(jobs.insert(), job)
            _attach(connection, str(job["id"]), attachments)
            _resume(connection, str(job["id"]), label.fingerprint)
            row = (_numbered(connection, label) if numbered else label)._asdict()
            connection.execute(labels.insert(), {"job_id": job["id"], **row})
        return job | row

    def find(self, fingerprint: str) -> str | None:
        """The id of a job with that fingerprint which has succeeded, or else of one that still may."""
        alike = sa.select(jobs.c.id).select_from(_LABELED).where(labels.c.fingerprint == fingerprint)
        usable = alike.where(jobs.c.status.not_in(("failed", "cancelled")))
        with self._database.reading() as connection:
            return connection.scalar(usable.order_by(jobs.c.status != "succeeded", jobs.c.position).limit(1))

    def relabel(self, job_id: str, **changes: Any) -> None:
        with self._database.writing() as connection:
            connection.execute(labels.update().where(labels.c.job_id == job_id).values(changes))

    def start_over(self, job_id: str, fingerprint: str, datasets: dict[str, str]) -> None:
        """Notes that a job has other data or code than before, and so drops the steps that it had saved."""
        with self._database.writing() as connection:
            connection.execute(checkpoints.delete().where(checkpoints.c.job_id == job_id))
            own = labels.update().where(labels.c.job_id == job_id)
            connection.execute(own.values(fingerprint=fingerprint, datasets=datasets))

    def label_earlier(self, label: Callable[[str, dict[str, Any], str | None], Label]) -> None:
        """Gives each job that has no label the one that `label` makes of its kind, request and result."""
        lacking = sa.select(jobs.c.id, jobs.c.kind, jobs.c.request, jobs.c.result).where(
            jobs.c.id.not_in(sa.select(labels.c.job_id))
        )
        with self._database.reading() as connection:
            rows = connection.execute(lacking.order_by(jobs.c.position))
            made = {row.id: label(row.kind, row.request, row.result) for row in rows}
        if made:
            with self._database.writing() as connection:
                for job_id, each in made.items():
                    connection.execute(
                        labels.insert(), {"job_id": job_id, **_numbered(connection, each)._asdict()}
                    )

    def get(self, job_id: str) -> dict[str, Any]:
        """Every column, with `result` as JSON text, and the names of the job's `files`."""
        with self._database.reading() as connection:
            # An earlier job has no label until a server starts.
            query = sa.select(jobs, labels).outerjoin_from(jobs, labels).where(jobs.c.id == job_id)
            job = connection.execute(query).mappings().first()
            if job is None:
                raise _no_such_job(job_id)
            names = connection.scalars(sa.select(files.c.name).where(files.c.job_id == job_id)).all()
        return {**job, "files": names}

    def page(self, limit: int, before: int | None, search: str, **wanted: str) -> list[sa.RowMapping]:
        """Newest first, from just below the position `before`. A title must hold each word of `search`."""
        query = sa.select(*_LISTED, labels.c.title, labels.c.datasets).select_from(_LABELED)
        query = query.order_by(jobs.c.position.desc()).limit(limit)
        for word in search.casefold().split():
            query = query.where(sa.func.instr(sa.func.casefold(labels.c.title), word) > 0)
        if before is not None:
            query = query.where(jobs.c.position < before)
        query = query.where(*(jobs.c[name] == value for name, value in wanted.items()))
        with self._database.reading() as connection:
            return list(connection.execute(query).mappings())

    def file(self, job_id: str, name: str) -> bytes:
        query = sa.select(files.c.content).where(files.c.job_id == job_id, files.c.name == name)
        with self._database.reading() as connection:
            content = connection.scalar(query)
        if content is None:
            raise NotFoundError(f"name: job {job_id!r} has no file {name!r}. Its `files` lists what it has.")
        return content

    def delete(self, job_id: str) -> None:
        if not self._database.delete(Selection(jobs, jobs.c.id == job_id)):
            raise _no_such_job(job_id)

    def ids(self, selection: Selection) -> list[str]:
        with self._database.reading() as connection:
            return list(connection.scalars(sa.select(jobs.c.id).where(selection.where)))

    def claim(self) -> sa.Row[Any] | None:
        """Mark the oldest queued job as running, and return its id, kind and request."""
        oldest = sa.select(sa.func.min(jobs.c.position)).where(jobs.c.status == "queued").scalar_subquery()
        with self._database.writing() as connection:
            return connection.execute(
                jobs.update()
                .where(jobs.c.position == oldest)
                .values(status="running", started_at=timestamp(), attempts=jobs.c.attempts + 1)
                .returning(jobs.c.id, jobs.c.kind, jobs.c.request)
            ).first()

    def finish(
        self,
        job_id: str,
        status: Status,
        *,
        result: str | None = None,
        error: str | None = None,
        live: dict[str, Any] | None = None,
        attachments: Mapping[str, bytes] | None = None,
    ) -> None:
        """Does nothing to a job that has already finished or been deleted."""
        with self._database.writing() as connection:
            changed = connection.execute(
                jobs.update()
                .where(jobs.c.id == job_id, jobs.c.status.in_(UNFINISHED))
                .values(status=status, finished_at=timestamp(), result=result, error=error, live=live)
            ).rowcount
            if changed and status != "cancelled":
                connection.execute(checkpoints.delete().where(checkpoints.c.job_id == job_id))
                _attach(connection, job_id, attachments)

    def requeue(self, job_id: str | None = None, *, blameless: bool = False) -> None:
        """Queue a running job again, or all of them, failing any that has used up its attempts.

        An orderly shutdown is `blameless`: it costs the job no attempt.
        """
        running = jobs.update().where(jobs.c.status == "running")
        if job_id is not None:
            running = running.where(jobs.c.id == job_id)
        with self._database.writing() as connection:
            if not blameless:
                error = (
                    f"The job was interrupted {MAX_ATTEMPTS} times, perhaps for lack of memory. "
                    "Submit it again, smaller if it can be."
                )
                exhausted = running.where(jobs.c.attempts >= MAX_ATTEMPTS)
                connection.execute(exhausted.values(status="failed", finished_at=timestamp(), error=error))
            attempts = jobs.c.attempts - int(blameless)
            connection.execute(running.values(status="queued", started_at=None, attempts=attempts))

    def checkpoints(self, job_id: str) -> "Checkpoints":
        return Checkpoints(self._database, job_id)


class Checkpoints(UserDict[str, Any]):
    """A running job's saved steps: whatever is put in is on disk before the assignment returns."""

    def __init__(self, database: Database, job_id: str) -> None:
        self._database, self._job_id = database, job_id
        query = sa.select(checkpoints.c.key, checkpoints.c.value).where(checkpoints.c.job_id == job_id)
        with database.reading() as connection:
            self.data = {row.key: row.value for row in connection.execute(query)}

    def __setitem__(self, key: str, value: Any) -> None:
        is_running = sa.select(jobs.c.id).where(jobs.c.id == self._job_id, jobs.c.status == "running")
        save = upsert(checkpoints).values(job_id=self._job_id, key=key, value=value)
        with self._database.writing() as connection:
            if connection.scalar(is_running):
                connection.execute(save.on_conflict_do_update(set_={"value": save.excluded.value}))
        self.data[key] = value


def jobs_naming(prefix: str, since: str) -> Selection:
    """The jobs that, at `since` or later, named or read a dataset whose id starts with `prefix`."""
    named = sa.or_(*(sa.func.instr(jobs.c.request, start + prefix) > 0 for start in '"@'))
    read = sa.select(labels.c.job_id).where(sa.func.instr(labels.c.datasets, f'"{prefix}') > 0)
    # A job that takes all languages at hand finds them when it starts.
    when = sa.case((named, jobs.c.created_at), else_=sa.func.coalesce(jobs.c.started_at, jobs.c.created_at))
    return Selection(jobs, (when >= since) & (named | jobs.c.id.in_(read)))


def _numbered(connection: sa.Connection, label: Label) -> Label:
    stem = label.title if len(label.title) <= LONGEST_TITLE else f"{label.title[: LONGEST_TITLE - 10]}…"
    alike = {"title": stem, "low": f"{stem} (1", "high": f"{stem} (:"}  # a colon follows the digits
    own = connection.scalar(_OWN_TITLE, alike | {"fingerprint": label.fingerprint})
    number = 0 if own else connection.execute(_NAMESAKES, alike).scalar_one()
    while not own:
        number += 1
        own = f"{stem} ({number})" if number > 1 else stem
        if connection.scalar(_TITLED, {"title": own}):
            own = None
    return label._replace(title=own)


def _resume(connection: sa.Connection, job_id: str, fingerprint: str) -> None:
    """Hands a new job the checkpoints of the last one with its fingerprint that was cancelled with any."""
    donors = sa.select(jobs.c.id).select_from(_LABELED.join(checkpoints))
    donors = donors.where(labels.c.fingerprint == fingerprint, jobs.c.status == "cancelled")
    if donor := connection.scalar(donors.order_by(jobs.c.position.desc()).limit(1)):
        connection.execute(checkpoints.update().where(checkpoints.c.job_id == donor).values(job_id=job_id))


def _attach(connection: sa.Connection, job_id: str, attachments: Mapping[str, bytes] | None) -> None:
    for name, content in (attachments or {}).items():
        connection.execute(files.insert().values(job_id=job_id, name=name, content=content))


def _no_such_job(job_id: str) -> NotFoundError:
    return NotFoundError(f"id: there is no job {job_id!r}. It may have been deleted.")
