"""Errors that a user can act on. Each message says where the fault is and what to do."""

import re
from functools import cached_property
from typing import NamedTuple, Self


class Fault(NamedTuple):
    """A fault is one thing that is wrong with a request, worded to stand beside its field in a form."""

    field: str
    message: str

    @classmethod
    def of(cls, text: str) -> Self:
        """The fault in a text such as "k: give at most 330.", which need not name a field."""
        if not (named := re.fullmatch(r"([a-z][a-z_\d]*)(?:\[\d+\])*: (.*)", text, re.DOTALL)):
            return cls("", text)
        # Only a plain word takes a capital: not β, nor a name such as memory_sd.
        return cls(named[1], re.sub(r"^[a-z](?=[a-z]*[ ,])", lambda first: first[0].upper(), named[2]))


class ChromalexError(Exception):
    """Every refusal is one of these, and its text says what is wrong and what to do."""

    status = 400

    @cached_property
    def faults(self) -> list[Fault]:
        return [Fault.of(str(self))]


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
