"""Names the deleted datasets that a job needs, where a refusal would give only an id."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from chromalex.errors import ConflictError, NotFoundError
from chromalex.service.store.identity import is_experiments
from chromalex.service.store.library import Library


@contextmanager
def deleted_data_named(job: Mapping[str, Any], library: Library, purpose: str) -> Iterator[None]:
    """Rewords a refusal within, if datasets that the job read are gone. `purpose` is like "to run it"."""
    try:
        yield
    except (ConflictError, NotFoundError):
        read = job["datasets"] or {}
        stored = library.versions(read)
        gone = [f"“{name}”" if name else "a dataset" for key, name in read.items() if key not in stored]
        if not gone:
            raise
        answers = all(is_experiments(key) for key in read if key not in stored)
        remedy = "Fit the study again" if answers else "Import the same files with the same settings"
        raise ConflictError(
            f"This job needs {' and '.join(gone)}, which {'have' if gone[1:] else 'has'} been deleted. "
            f"{remedy} {purpose}."
        ) from None
