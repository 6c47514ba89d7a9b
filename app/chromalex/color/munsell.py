"""Munsell notation. A hue is a number in (0, 100]: 10R is 10, 10YR is 20, and so on to 10RP, which is 100."""

import math
import re
from typing import NamedTuple

from chromalex.errors import InputError

FAMILIES = ("R", "YR", "Y", "GY", "G", "BG", "B", "PB", "P", "RP")

_NUMBER = r"([0-9]{1,3}(?:[.,][0-9]{1,12})?|[.,][0-9]{1,12})"
_HUE = rf"{_NUMBER}\s?({'|'.join(FAMILIES)})"
_HUE_PATTERN = re.compile(_HUE)
_COLOR_PATTERN = re.compile(rf"{_HUE}\s?{_NUMBER}\s?/\s?{_NUMBER}")
_NEUTRAL_PATTERN = re.compile(rf"N\s?{_NUMBER}\s?(?:/\s?(?:0(?:[.,]0+)?)?)?")


class MunsellColor(NamedTuple):
    """A neutral has no hue, and chroma 0."""

    hue: float | None
    value: float
    chroma: float

    def __str__(self) -> str:
        if self.hue is None:
            return f"N {self.value:g}/"
        return f"{format_hue(self.hue)} {self.value:g}/{self.chroma:g}"


def parse_hue(text: str) -> float:
    """The number of a hue, in any case and with a decimal point or comma.

    >>> parse_hue("7.5BG")
    57.5
    """
    match = _HUE_PATTERN.fullmatch(_tidy(text))
    if not match or _number(match[1]) > 10:
        raise InputError(
            f"{text[:40]!r} is not a Munsell hue. Write a number up to 10 and one of "
            f"{', '.join(FAMILIES)}, such as 7.5BG."
        )
    return (10 * FAMILIES.index(match[2]) + _number(match[1])) or 100.0


def format_hue(hue: float) -> str:
    """The name of a hue number, which may lie outside (0, 100], to two decimals.

    >>> format_hue(105)
    '5R'
    """
    hue = round(hue % 100, 2) or 100
    family = math.ceil(hue / 10) - 1
    return f"{round(hue - 10 * family, 2):g}{FAMILIES[family]}"


def parse_notation(text: str) -> MunsellColor:
    """A full notation: hue, value and chroma, or N and a value.

    >>> parse_notation("5G 6/8")
    MunsellColor(hue=45.0, value=6.0, chroma=8.0)
    """
    tidy = _tidy(text)
    if match := _NEUTRAL_PATTERN.fullmatch(tidy):
        color = MunsellColor(None, _number(match[1]), 0.0)
    elif match := _COLOR_PATTERN.fullmatch(tidy):
        hue, chroma = parse_hue(match[1] + match[2]), _number(match[4])
        color = MunsellColor(hue if chroma else None, _number(match[3]), chroma)
    else:
        raise InputError(
            f"{text[:40]!r} is not a Munsell notation. Write it as 5G 6/8, or N 5/ for a neutral."
        )
    if color.value > 10:
        raise InputError(f"{text[:40]!r} has a Munsell value above 10.")
    return color


def _tidy(text: str) -> str:
    return " ".join(text.upper().split())


def _number(text: str) -> float:
    return float(text.replace(",", "."))
