"""Errors that a user can act on. Each message says where the fault is and what to do."""

import re
from functools import cached_property
from typing import NamedTuple

# Only these fields are followed by a dot, or a file's name would pass for one.
_NAMED = re.compile(
    r"(?:(?P<keyed>group_categories|languages|priors|vary)\.(?P<key>[^:]+)"
    r"|(?P<path>(?:columns|constants|texts)\.\w+|[a-z][a-z_\d]*(?:\[\d{1,9}\])*)(?:, [a-z_]+)*)"
    r": (?P<rest>.*)",
    re.DOTALL,
)
Steps = tuple[str | int, ...]


def as_sentence(text: str) -> str:
    """Gives a plain first word a capital: not β, nor a name such as memory_sd."""
    return re.sub(r"^[a-z](?=[a-z]*[ ,])", lambda first: first[0].upper(), text)


class Fault(NamedTuple):
    """A fault is one thing that is wrong with a request, worded to stand beside its field in a form."""

    field: str
    message: str
    within: Steps = ()
    """The way to it inside the field, such as (1, "terms") in `groups`."""

    @classmethod
    def of(cls, text: str) -> "Fault":
        """The fault in a text such as "k: give at most 330.", which may name no field, or several."""
        if not (named := _NAMED.fullmatch(text)):
            return cls("", text)
        inner = cls.of(named["rest"])
        message = as_sentence(inner.message)
        if named["keyed"]:
            return inner._replace(message=f"For “{named['key']}”: {message}").under(named["keyed"])
        steps = (int(step) if step.isdecimal() else step for step in re.findall(r"\w+", named["path"]))
        return inner._replace(message=message).under(*steps)

    def under(self, *steps: str | int) -> "Fault":
        """The same fault, where its request is the part of a larger one that is at `steps`."""
        field, *within = (*steps, self.field, *self.within) if self.field or not steps else steps
        return Fault(str(field)[:60], self.message, tuple(within))

    def worded(self) -> dict[str, str]:
        """Its `field` and `message` and, if it is in a named part of the field, that `path` and `reason`."""
        worded = {"field": self.field, "message": self._placed(self.within)}
        if depth := max((at for at, step in enumerate(self.within, 1) if isinstance(step, str)), default=0):
            path = ".".join(str(step)[:60] for step in (self.field, *self.within[:depth]))
            worded |= {"path": path, "reason": self._placed(self.within[depth:])}
        return worded

    def _placed(self, steps: Steps) -> str:
        entry = [f"entry {step + 1}" for step in steps if isinstance(step, int)][:1]
        place = ", ".join(entry + [step[:60].replace("_", " ") for step in steps if isinstance(step, str)])
        return f"{self.message.removesuffix('.')} ({place})." if place else self.message


class ChromalexError(Exception):
    """Every refusal is one of these, and its text says what is wrong and what to do."""

    status = 400

    @cached_property
    def faults(self) -> list[Fault]:
        return [Fault.of(str(self))]


class InputError(ChromalexError, ValueError):
    status = 422

    def within(self, text: str, *steps: str | int) -> "InputError":
        """The same refusal, of the part of a request that is at `steps`. `text` leads its message."""
        error = InputError(f"{text}{self}")
        error.faults = [fault.under(*steps) for fault in self.faults]
        return error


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
