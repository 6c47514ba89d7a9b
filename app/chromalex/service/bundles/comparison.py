"""Compares two results as JSON, value by value."""

import math
import re
from dataclasses import dataclass, field
from typing import Any, Literal

from chromalex.schema import Record

# Another processor moves a fit by about 1e-6, and an efficiency score by 1e-5.
TOLERANCE = 1e-4

_LISTED = 200
_WORDS_OF_A_SENTENCE = 8
# Where a result came from and how long it took are no part of what it says.
_IGNORED = ("provenance", "iterations")
_WORDING = ("notes", "name", "title", "about", "citation")
# The colors in which terms and categories are drawn.
_PAINT, _HEX = ("hex", "colors"), re.compile("#[0-9a-f]{6}")
_P_VALUES = ("p", "p_bonferroni")
_PRINTED = re.compile(r"(−?\d{1,15}(?:\.\d{1,15})?)")
_ROW_NAMES = ("question", "group", "condition", "model", "parameter", "subject", "contrast", "id", "term")


class Difference(Record):
    what: Literal["number", "label", "wording"]
    """A label is an answer, a model's name or the like, or the size of a table."""
    where: str
    bundle: bool | int | float | str | None
    repeat: bool | int | float | str | None


@dataclass
class Comparison:
    """Two numbers agree if they are within the tolerance times the larger, or times 1 if both are smaller.

    P values must also agree in their logarithms, and the numbers in a sentence up to their rounding.
    With `newer_fields`, the repeat may have fields that the claim lacks.
    """

    tolerance: float
    newer_fields: bool
    numbers: int = 0
    largest: float = 0.0
    counts: dict[str, int] = field(default_factory=lambda: dict.fromkeys(("number", "label", "wording"), 0))
    differences: list[Difference] = field(default_factory=list)
    unclaimed: dict[str, None] = field(default_factory=dict)

    def compare(self, claimed: Any, repeated: Any, where: str = "", key: str = "") -> None:
        if _is_number(claimed) and _is_number(repeated):
            self.numbers += 1
            if claimed != repeated:
                self._numbers(claimed, repeated, where, key)
        elif isinstance(claimed, dict) and isinstance(repeated, dict):
            for name in claimed | repeated:
                if self.newer_fields and name not in claimed:
                    self.unclaimed[name] = None
                elif name not in _IGNORED:
                    self.compare(claimed.get(name), repeated.get(name), f"{where}.{name}".lstrip("."), name)
        elif isinstance(claimed, list) and isinstance(repeated, list):
            if len(claimed) != len(repeated):
                self._add("wording" if key in _WORDING else "label", where, claimed, repeated)
            for place, (one, other) in enumerate(zip(claimed, repeated, strict=False)):
                self.compare(one, other, f"{where}[{place}{_row_name(one)}]", key)
        elif claimed != repeated or type(claimed) is not type(repeated):
            worded = isinstance(claimed, str) and isinstance(repeated, str)
            painted = worded and key in _PAINT and bool(_HEX.fullmatch(claimed) and _HEX.fullmatch(repeated))
            worded = worded and (painted or key in _WORDING or self._reworded(claimed, repeated))
            self._add("wording" if worded else "label", where, claimed, repeated)

    def _reworded(self, claimed: str, repeated: str) -> bool:
        """Whether they are sentences, and not one sentence that reports other numbers."""
        if len(repeated.split()) < _WORDS_OF_A_SENTENCE:
            return False
        one, other = _PRINTED.split(claimed), _PRINTED.split(repeated)
        return one[::2] != other[::2] or all(map(self._round_alike, one[1::2], other[1::2]))

    def _round_alike(self, *printed: str) -> bool:
        one, other = (float(each.replace("−", "-")) for each in printed)
        last_digit = 10.0 ** -min(len(each.partition(".")[2]) for each in printed)
        return abs(one - other) < 1.5 * last_digit or _apart(one, other) <= self.tolerance

    def _numbers(self, claimed: float, repeated: float, where: str, key: str) -> None:
        apart = _apart(claimed, repeated)
        if key in _P_VALUES and min(claimed, repeated) > 0:
            apart = max(apart, _apart(math.log(claimed), math.log(repeated)))
        self.largest = max(self.largest, apart)
        if apart > self.tolerance or (isinstance(claimed, int) and isinstance(repeated, int)):
            self._add("number", where, claimed, repeated)

    def _add(
        self, what: Literal["number", "label", "wording"], where: str, claimed: Any, repeated: Any
    ) -> None:
        self.counts[what] += 1
        if self.counts[what] <= _LISTED:
            self.differences.append(
                Difference(what=what, where=where, bundle=_shown(claimed), repeat=_shown(repeated))
            )


def by_objective(result: dict[str, Any]) -> dict[str, Any]:
    """An efficiency result with F = complexity − β·accuracy in place of each point of its frontier.

    Near a β at which a word splits, F is all but flat along the frontier, so rounding decides where on it a
    solve stops.
    """
    points = [
        {"beta": each["beta"], "objective": each["complexity"] - each["beta"] * each["accuracy"]}
        for each in result["frontier"]
    ]
    return result | {"frontier": points}


def _apart(one: float, other: float) -> float:
    return abs(one - other) / max(abs(one), abs(other), 1)


def _is_number(value: object) -> bool:
    return type(value) in (int, float)


def _row_name(row: object) -> str:
    if not isinstance(row, dict):
        return ""
    names = [row[key][:40] for key in _ROW_NAMES if isinstance(row.get(key), str) and row[key]]
    return f": {', '.join(names)}" if names else ""


def _shown(value: Any) -> Any:
    return f"{len(value):,} entries" if isinstance(value, list | dict) else value
