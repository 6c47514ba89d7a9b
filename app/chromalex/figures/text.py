"""Numbers as a figure prints them, and text fitted to the room that there is."""

import unicodedata
from collections.abc import Sequence
from functools import lru_cache

# Helvetica's widths in ems. Digits and the other Latin letters are 0.56.
_CHARACTERS_BY_WIDTH = {
    0.17: "'",
    0.22: "ijl",
    0.28: " !,./:;I[\\]ft|",
    0.33: '"()-`r{}',
    0.39: "*",
    0.49: "J^cksvxyz",
    0.60: "+<=>FTZ~",
    0.66: "&ABEKPSVXY",
    0.71: "CDHNRUw",
    0.77: "GOQ",
    0.82: "Mm",
    0.88: "%",
    0.94: "W",
    0.99: "@",
}
_WIDTHS = {each: width for width, characters in _CHARACTERS_BY_WIDTH.items() for each in characters}


def _ems(character: str) -> float:
    if character.isascii():
        return _WIDTHS.get(character, 0.56)
    if unicodedata.combining(character):
        return 0
    if unicodedata.east_asian_width(character) in "WF" or character == "…":
        return 1
    return 0.75 if character.isupper() else 0.6


@lru_cache(4096)
def text_width(text: str, size: float = 12) -> float:
    """About how many pixels wide the text is at that font size."""
    return size * sum(map(_ems, text))


def shorten(text: str, width: float, size: float = 12) -> str:
    """The text, cut with an ellipsis if it is wider than `width` pixels."""
    if text_width(text, size) <= width:
        return text
    room = width / size - 1
    for kept, character in enumerate(text):
        if (room := room - _ems(character)) < 0:
            return text[: max(kept, 1)] + "…"
    return text


def wrap(text: str, width: float, size: float = 12) -> list[str]:
    """The text as lines of at most `width` pixels, broken only between words."""
    lines: list[str] = []
    for word in text.split():
        if lines and text_width(f"{lines[-1]} {word}", size) <= width:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines


def fixed(value: float | None, digits: int = 2, sign: str = "") -> str:
    """The value to that many decimals, with a true minus sign. What is undefined prints as a dash."""
    return "–" if value is None else f"{value:{sign}z,.{digits}f}".replace("-", "−")


def signed(value: float | None, digits: int = 2) -> str:
    """As `fixed`, with a plus sign on what is positive."""
    return fixed(value, digits, "+" if value and round(value, digits) else "")


def number(value: float | None, significant: int = 3) -> str:
    """The value to that many significant digits, though whole numbers are never rounded away."""
    if value is None or 10**significant - 0.5 <= abs(value) < 1e12:
        return fixed(value, 0)
    return f"{value:z,.{significant}g}".replace("e-0", "e-").replace("e+", "e").replace("-", "−")


def told_apart(values: Sequence[float]) -> list[str]:
    """The values to four significant digits, or to as many more as it takes to print no two alike.

    They label the rows of a CSV too, so they can be read back as numbers.

    >>> told_apart([0.1 + 0.2, 1 / 3, 2000.0, 1e-5]), told_apart([1.00001, 1.0000234])
    (['0.3', '0.3333', '2000', '1e-05'], ['1.00001', '1.00002'])
    """
    rounded = ([float(f"{value:.{digits}g}") for value in values] for digits in range(4, 18))
    distinct = next(each for each in rounded if len(set(each)) == len(set(values)))
    return [str(value).removesuffix(".0") for value in distinct]


def percent(share: float | None, digits: int = 0) -> str:
    """A share from 0 to 1 as a percentage."""
    return "–" if share is None else fixed(100 * share, digits) + "%"


def count(n: float, noun: str, plural: str | None = None) -> str:
    """A number with its noun, such as "1 trial" or "1,200 trials"."""
    return f"{n:,.0f} {noun if n == 1 else plural or noun + 's'}"
