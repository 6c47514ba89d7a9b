"""Errors that a user can act on. Each message says where the fault is and what to do."""


class ChromalexError(Exception):
    """Every refusal is one of these, and its text says what is wrong and what to do."""

    status = 400


class InputError(ChromalexError, ValueError):
    status = 422


class NotFoundError(ChromalexError, LookupError):
    status = 404


class ConflictError(ChromalexError):
    """The request is well formed, but the present state of things does not allow it."""

    status = 409


class MissingSourceError(ConflictError):
    """The analysis needs a public data set that has not been added."""

    def __init__(self, source: str) -> None:
        super().__init__(source)
        self.source = source

    def __str__(self) -> str:
        return (
            f"This needs the public data set '{self.source}'. Get it on the Datasets page, with "
            f"`chromalex data fetch {self.source}`, or from disk with `chromalex data add FILE`. "
            "In Python, `chromalex.run` then uses it; the library's functions take its file by `read_naming`."
        )


class TooLargeError(ChromalexError):
    status = 413


class BusyError(ChromalexError):
    status = 429


class StorageError(ChromalexError):
    """The home folder cannot be used: it is full, in use, or from a newer version."""

    status = 507
