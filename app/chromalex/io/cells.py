"""What one cell's text means. Each reader gives NaN, or -1 for an index, if the text is not of its kind."""

import ast
import math
import re
import unicodedata
from collections.abc import Sequence
from functools import cache

import numpy as np

from chromalex.arrays import Floats, Ints
from chromalex.color.chips import CHIP_COUNT, HUE_COLUMNS, ROWS, chips
from chromalex.color.munsell import MunsellColor, parse_hue, parse_notation
from chromalex.errors import InputError
from chromalex.tables import FORMULA, INNER_FORMULA

_LARGEST = 1e15
_LONGEST_NUMBER = 100
_LONGEST_LIST = 1_000_000
_ORDINARY = re.compile(r"-?[0-9]{1,15}(?:\.[0-9]+)?")
_PLAIN = re.compile(r"[+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?")
_COMMA_DECIMAL = re.compile(r"[+-]?(?:\d*|[1-9]\d{0,2}(?:[. ']\d{3})+),\d+(?:[eE][+-]?\d+)?")
_GROUPED = {
    ".": re.compile(r"[+-]?[1-9]\d{0,2}(?:[, ']\d{3})+(?:\.\d*)?"),
    ",": re.compile(r"[+-]?[1-9]\d{0,2}(?:[. ']\d{3})+"),
}
_ACCOUNTING = re.compile(r"\(([\d.,' ]+)\)|([\d.,' ]+)-")
_SHOWS_POINT = re.compile(r"-?\d+\.(?:\d{1,2}|\d{4,})")
_EITHER = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
_GRID_CODE = re.compile(r"([A-Z])[ ,_-]?(\d{1,2})")
_HEX = re.compile(r"(#|0x)?([0-9a-f]{6})(?:ff)?|#([0-9a-f]{3})", re.IGNORECASE)
_TRIPLE = re.compile(r"(s?rgb|lab|lch|c)? ?[(\[]?([^()\[\]]+)[)\]]?", re.IGNORECASE)
_LONE_ITEM = re.compile(r"""\[ ?(['"]?)([^\[\],;'"]+)\1 ?\]""")
_LIST = re.compile(r"\[([^\[\]]*)\]|c?\(([^()]*[,;][^()]*)\)")
_HTML = re.compile(r"<[a-zA-Z][^<>]*>")
# What programs write in a cell that has no value.
BLANKS = {"", "NA", "N/A", "#N/A", "NaN", "nan", "NULL", "null", "None", "-"}
# In lower case, those and what programs write for a number that could not be computed.
NO_NUMBERS = {
    *map(str.casefold, BLANKS),
    *(".", "[]", "inf", "-inf", "infinity", "-infinity", "#div/0!", "#value!", "#num!", "#ref!", "#name?"),
}
# What JavaScript and Python write where nobody answered.
NOTHING = ("null", "None", "[]", "[null]", "[None]")
LIST_STARTS = ("['", '["')
_TRUTH = {
    **dict.fromkeys(("true", "t", "yes", "y", "correct", "hit"), 1.0),
    **dict.fromkeys(("false", "f", "no", "n", "incorrect", "wrong", "miss", "error"), 0.0),
}


def number(text: str, decimal: str = ".") -> float:
    """A finite number. `decimal` settles only what could be read two ways, such as 1,234."""
    if len(text) > _LONGEST_NUMBER:
        return math.nan
    if decimal == "." and _ORDINARY.fullmatch(text):
        return float(text)
    if text.startswith("[") and (item := _LONE_ITEM.fullmatch(text)):
        # Only a program writes a list, and always with a decimal point.
        return number(item[2].strip()) if len(item[2].split()) == 1 else math.nan
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).replace("−", "-").removesuffix("°").rstrip()
    if text.endswith("%"):
        return number(text.rstrip("% "), decimal) / 100
    if text.endswith((")", "-")) and (negative := _ACCOUNTING.fullmatch(text)):
        return -number(negative[1] or negative[2], decimal)
    if _EITHER.fullmatch(text):
        text = text.replace("," if decimal == "." else ".", "").replace(",", ".")
    elif _PLAIN.fullmatch(text):
        pass
    elif _COMMA_DECIMAL.fullmatch(text) or _GROUPED[","].fullmatch(text):
        text = re.sub(r"[. ']", "", text).replace(",", ".")
    elif _GROUPED["."].fullmatch(text):
        text = re.sub(r"[, ']", "", text)
    else:
        return math.nan
    value = float(text)
    return value if abs(value) <= _LARGEST else math.nan


def unlisted(text: str) -> str:
    """The one item of a cell such as `['left']`, as PsychoPy writes a key. Any other cell is itself."""
    item = _LONE_ITEM.fullmatch(text) if text.startswith("[") else None
    return item[2].strip() if item else text


def listed_items(text: str) -> list[str] | None:
    """The items of a list in one cell, or None if it is not one.

    >>> listed_items("[0.5, -2]"), listed_items("[10 200]"), listed_items("['5G', '7.5 BG']")
    (['0.5', '-2'], ['10', '200'], ['5G', '7.5 BG'])
    """
    if not (inside := _LIST.fullmatch(text)):
        return None
    items = inside[1] or inside[2] or ""
    separator = next((mark for mark in ";," if mark in items), None)
    return [item.strip(" '\"") for item in items.split(separator)]


def undefused(text: str) -> str:
    """Text without the apostrophes that an export puts before what would not be read back as that text."""
    if "'" not in text:
        return text
    first, *others = INNER_FORMULA.split(text[1:] if is_defused(text) else text)
    return first + "".join(part.removeprefix("'") for part in others)


def is_defused(text: str) -> bool:
    """Whether an import would take a leading apostrophe off this text."""
    bare = text.lstrip("'")
    return bare != text and bool(FORMULA.match(bare) or is_mark(bare))


def is_mark(text: str) -> bool:
    """Whether this, as a term, would by default be no answer or a list of terms."""
    return text in ("*", "?", "null", "[]") or text.startswith(LIST_STARTS)


def is_value(text: str) -> bool:
    """Whether a column with only such cells holds numbers."""
    return text.casefold() in NO_NUMBERS or text in ("*", "?") or looks_numeric(text)


def is_html(text: str) -> bool:
    return "<" in text and bool(_HTML.search(text))


def looks_numeric(text: str) -> bool:
    return not math.isnan(number(text))


def is_measurement(text: str) -> bool:
    """Whether this is a number, a chip, a hue or a color, as headers seldom are."""
    is_color = is_hex(text) or (text.endswith(")") and triple(text) is not None)
    return is_color or looks_numeric(text) or chip(text) >= 0 or not math.isnan(hue(text))


def decimal_mark(texts: Sequence[str], separator: str | None) -> str | None:
    """The decimal mark that a column shows, or None if it has a number that could be read two ways."""
    shown, doubtful = set(), set()
    if "," not in "".join(texts) and any(_SHOWS_POINT.fullmatch(text) for text in texts):
        return "."
    for text in texts:
        mark = max(".,", key=text.rfind)
        if mark not in text:
            continue
        if is_ambiguous_number(text):
            doubtful.add(mark)
        elif text.count(mark) == 1 and mark not in shown and looks_numeric(text):
            shown.add(mark)
    if not doubtful:
        return "."
    if shown:
        return shown.pop() if len(shown) == 1 else None
    if doubtful == {"."}:
        # Beside whole numbers, 1.200 is more likely 1200: a decimal would have been written 1.2.
        grouped = (
            text for text in texts if is_ambiguous_number(text) and (separator == ";" or text[-1] == "0")
        )
        return None if any(map(str.isdigit, texts)) and any(grouped) else "."
    # Spreadsheets separate with semicolons just where the comma is the decimal mark.
    return "," if doubtful == {","} and separator == ";" else None


def is_ambiguous_number(text: str) -> bool:
    return bool(_EITHER.fullmatch(text.strip("%° ()+-−")))


def correctness(text: str, decimal: str) -> float:
    return _TRUTH.get(unlisted(text).casefold(), number(text, decimal))


def munsell_color(text: str) -> MunsellColor | None:
    try:
        return parse_notation(text)
    except InputError:
        return None


def hue(text: str) -> float:
    """The hue number of `5G` or `5G 6/8`."""
    if "/" in text:
        color = munsell_color(text)
        return math.nan if color is None or color.hue is None else color.hue
    try:
        return parse_hue(text)
    except InputError:
        return math.nan


def hex_color(text: str) -> float:
    """The 24 bits of `#1a80c0`, `1A80C0`, `0x1a80c0` or `#18c`. An opaque alpha may follow."""
    code = _HEX.fullmatch(text)
    return int(code[2] or "".join(2 * digit for digit in code[3]), 16) if code else math.nan


def is_hex(text: str, bare: bool = False) -> bool:
    """Unless `bare` codes are expected, one needs its prefix or both letters and digits, as no word has."""
    code = _HEX.fullmatch(text)
    return bool(code and (bare or code[1] or code[3] or not (text.isalpha() or looks_numeric(text))))


def triple(text: str) -> tuple[float, ...] | None:
    """The numbers of `rgb(26, 128, 192)`, `[0.1 0.5 0.75]` or `50;-20,5;31`."""
    if len(text) > _LONGEST_NUMBER or not (inside := _TRIPLE.fullmatch(text)):
        return None
    # A percentage is a share of full intensity in sRGB, and has no one meaning elsewhere.
    if "%" in text and (inside[1] or "").casefold() not in ("rgb", "srgb"):
        return None
    for separator in (";", ",", None):
        if len(parts := inside[2].split(separator)) == 3:
            numbers = tuple(number(part.strip()) for part in parts)
            return None if any(map(math.isnan, numbers)) else numbers
    return None


def grid_cell(text: str) -> tuple[float, float]:
    """The row, from 0 for A, and the column of a code such as `F17`, in the WCS's grid or not."""
    code = _GRID_CODE.fullmatch(text.upper())
    # N5 is Munsell's notation for a gray.
    return (ord(code[1]) - ord("A"), int(code[2])) if code and code[1] != "N" else (math.nan, math.nan)


def chip(text: str) -> int:
    """The index of a chip given by its WCS number, its grid code or its Munsell notation."""
    row, column = grid_cell(text)
    if not math.isnan(row):
        return int(grid_chips(np.array(row), np.array(column)))
    if looks_numeric(text):
        value = number(text)
        return int(value) - 1 if value.is_integer() and 1 <= value <= CHIP_COUNT else -1
    return _chips_by_color().get(munsell_color(text), -1)


def grid_chips(row: Floats, column: Floats) -> Ints:
    """The WCS writes white and black across the whole of rows A and J; each is one chip."""
    grid = np.where(chips().grid < 0, chips().grid[:, :1], chips().grid)
    inside = np.isin(row, range(len(ROWS))) & np.isin(column, range(HUE_COLUMNS + 1))
    cell = np.where(inside, [row, column], 0).astype(int)
    return np.where(inside, grid[cell[0], cell[1]], -1)


@cache
def _chips_by_color() -> dict[MunsellColor | None, int]:
    return {parse_notation(notation): index for index, notation in enumerate(chips().munsell)}


def listed_terms(text: str) -> list[str] | None:
    """The terms of a cell such as ['Blue', 'Green'], or None if it is not such a list."""
    if len(text) > _LONGEST_LIST or not (text == "[]" or text.startswith(LIST_STARTS)):
        return None
    try:
        items = ast.literal_eval(text)
        "".join(items).encode()  # fails unless every item is text that can be stored
    except (ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
        return None
    return items if isinstance(items, list) else None
