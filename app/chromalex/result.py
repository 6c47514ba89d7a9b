"""What every analysis returns: scalars, named tables, named figures, and where they came from."""

import platform
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from html import escape
from importlib.metadata import distributions
from itertools import islice
from textwrap import shorten
from typing import Any, Self

import pandas as pd
from pydantic import Field, PrivateAttr

from chromalex.errors import InputError
from chromalex.figures import Drawable
from chromalex.schema import Record
from chromalex.tables import frame

_LINE_LENGTH = 450
_NOTES_SHOWN, _ROWS_SHOWN = 3, 12
_NUMERICAL_LIBRARIES = (
    *("numpy", "scipy", "pandas", "numba", "llvmlite", "colour-science"),
    *("jax", "jaxlib", "numpyro", "arviz-stats", "formulaic"),
)


class Provenance(Record):
    """The provenance of a result is what it takes to repeat it."""

    request: dict[str, Any]
    """The settings with every default. With a `kind`, give it to `chromalex run` to repeat the analysis."""
    seed: int | None
    version: str
    data_sha256: str
    """A hash of the data that the analysis read."""
    import_notes: list[str] = Field(default_factory=list)
    """What the import of each dataset that was read had decided on the user's behalf, or doubted."""
    environment: dict[str, str] = Field(default_factory=dict)
    """The system, and the versions of Python and of the numerical libraries, that computed the result."""


@cache
def environment() -> dict[str, str]:
    system = {"system": f"{platform.system()} {platform.machine()}", "python": platform.python_version()}
    return system | {
        name: found.version for name in _NUMERICAL_LIBRARIES for found in islice(distributions(name=name), 1)
    }


@dataclass(frozen=True)
class _Inputs:
    """The data that a result was computed from. They take no part in comparing or pickling it."""

    data: Mapping[str, Any] | None = field(default=None, compare=False)

    def __reduce__(self) -> tuple[Any, ...]:
        return _Inputs, ()


class Result(Drawable):
    """A result holds an analysis's numbers as attributes, and gives them as tables and figures."""

    provenance: Provenance | None = None
    _files: dict[str, bytes] = PrivateAttr(default_factory=dict)
    _inputs: _Inputs = PrivateAttr(default_factory=_Inputs)

    @property
    def files(self) -> dict[str, bytes]:
        """The files that come with the result, such as a proof's certificate, by name."""
        return self._files

    def tables(self) -> dict[str, pd.DataFrame]:
        """Every table as a data frame, by name, with the main one first."""
        listed = ((name, rows) for name, rows in self if isinstance(rows, list) and rows)
        return {name: frame(rows) for name, rows in listed if isinstance(rows[0], Record)}

    def table(self, name: str | None = None) -> pd.DataFrame:
        """One table as a data frame: the named one, or else the main one."""
        tables = self.tables()
        if not tables:
            raise InputError("format: this result has no table. Ask for JSON.")
        if name is not None and name not in tables:
            raise InputError(f"table: this result has no table {name!r}. Use one of: {', '.join(tables)}.")
        return tables[name or next(iter(tables))]

    def headlines(self) -> list[str]:
        """The result in a line or a few. Unless overridden, this lists its scalars."""
        scalars = [(name, value) for name, value in self if isinstance(value, str | int | float)]
        texts = [
            f"{name} = {f'{value:,.6g}' if isinstance(value, float) else value}" for name, value in scalars
        ]
        return [", ".join(texts)] if texts else []

    def with_inputs(self, data: Mapping[str, Any]) -> Self:
        """A copy that holds on to the analysis's data, so that it can be saved as a bundle."""
        held = self.model_copy()
        held._inputs = _Inputs(data)
        return held

    def inputs(self) -> Mapping[str, Any] | None:
        """The analysis's data by parameter, unless the result has been read from JSON or a pickle."""
        return self._inputs.data

    def with_provenance(self, provenance: Provenance) -> Self:
        """A copy, because an analysis may hand the same cached result to several requests."""
        return self.model_copy(update={"provenance": provenance})

    def __repr__(self) -> str:
        return "\n  ".join([type(self).__name__, *(shorten(line, _LINE_LENGTH) for line in self._lines())])

    __str__ = __repr__

    def _repr_html_(self) -> str:
        parts = [f"<b>{type(self).__name__}</b>", *(f"<div>{escape(line)}</div>" for line in self._lines())]
        if self.figures():
            parts.append(f"<div>{self.svg()}</div>")
        if self.tables():
            parts.append(
                self.table().to_html(max_rows=_ROWS_SHOWN, index=False, float_format="{:.6g}".format)
            )
        return "\n".join(parts)

    def _lines(self) -> Iterator[str]:
        yield from self.headlines()
        notes = getattr(self, "notes", None) or (self.provenance.import_notes if self.provenance else [])
        yield from (f"note: {note}" for note in notes[:_NOTES_SHOWN])
        if len(notes) > _NOTES_SHOWN:
            where = "notes" if getattr(self, "notes", None) else "provenance.import_notes"
            yield f"and {len(notes) - _NOTES_SHOWN} more in `{where}`"
        if tables := [name for name, table in self.tables().items() if len(table)]:
            yield f"tables: {', '.join(tables)}"
        if figures := self.figures():
            yield f"figures: {', '.join(figures)}"
