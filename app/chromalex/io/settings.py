"""What a user declares about a file."""

import codecs
import math
from contextlib import suppress
from dataclasses import asdict
from typing import Annotated, Any, Literal, TypedDict

from pydantic import AfterValidator, BeforeValidator, Field

from chromalex.color.colorimetry import White
from chromalex.color.spaces import StimulusSpace
from chromalex.io.limits import MAX_COLUMNS, MAX_FILES, MAX_SPELLINGS
from chromalex.schema import Name, Record, RequestRecord, validated

Kind = Literal["naming", "ratings", "reconstruction", "choices", "points", "prior"]
Space = Literal["chips", "colors", "line", "munsell", "circle"]
# In order of preference, where a table gives its colors in several ways.
Notation = Literal["chips", "munsell", "hex", "srgb", "lab", "lch"]
Merge = Literal["case", "accents", "spaces"]
Layout = Literal["long", "counts", "speakers", "grid", "foci"]
NonTargetCoding = Literal["absolute", "relative_to_target", "relative_to_response"]

_ESCAPE_CODECS = ("idna", "punycode", "raw-unicode-escape", "unicode-escape")
_NAMED_PERIODS = {"degrees": 360.0, "radians": math.tau}


def _named_period(period: object) -> object:
    return _NAMED_PERIODS.get(period, period) if isinstance(period, str) else period


def _text_encoding(name: str) -> str:
    with suppress(LookupError, ValueError):
        "".encode(name)  # fails for codecs that are not for text, such as base64
        if (canonical := codecs.lookup(name).name) not in _ESCAPE_CODECS:
            return canonical
    raise ValueError("this is not an encoding. Use a name such as utf-8 or windows-1251")


Period = Annotated[float, Field(ge=1e-6, le=1e9), BeforeValidator(_named_period)]
WhiteName = Annotated[White, BeforeValidator(lambda name: name.upper() if isinstance(name, str) else name)]
Text = Annotated[str, Field(max_length=200)]


class RowFilter(Record):
    """Keeps the rows in which `column` passes the test."""

    column: Name
    test: Literal["is", "is not", "<", "<=", ">", ">="] = "is"
    values: list[Text | float] = Field(min_length=1, max_length=1000)
    """Any of these for `is` and `is not`; one number for the other tests."""


class ImportSettings(RequestRecord):
    kind: Kind
    name: Name | None = None
    """The dataset's name; by default, it is made from the files'."""
    space: Space | None = None
    """What the stimulus values mean. It may be left out only where the file leaves no doubt."""
    period: Period | None = None
    """On a circle, the full turn in the file's units: 360, 180, `degrees`, `radians`. Results use it too."""
    periods: dict[Name, Period] = Field(default={}, max_length=10)
    """The full turn of any role whose units differ from `period`, such as {"target": 180}."""
    value: float | None = Field(default=None, gt=0, lt=10)
    """The Munsell value of hues that are written without one."""
    chroma: float | None = Field(default=None, gt=0, le=50)
    """The Munsell chroma of hues that are written without one."""
    notation: Notation | None = None
    """How the colors of naming, points or a prior are written. By default, as the table shows."""
    white: WhiteName | None = None
    """The white point of CIELAB or LCh. If none is declared, the report says which was taken."""
    rgb_scale: float | None = Field(default=None, gt=0, le=2**16)
    """The sRGB value of full intensity, such as 255 or 1. It is needed where the values leave a doubt."""
    bin: float | None = Field(default=None, ge=0.01, le=100)
    """Pools the colors in each cube of CIELAB that is this many ΔE wide, at the cube's center."""
    lookup_columns: dict[Name, Name] = Field(default={}, max_length=10)
    """The lookup's column for the `code`, and for the `color` or each coordinate, if not the evident one."""
    merge: list[Merge] | None = Field(default=None, max_length=3)
    """For naming: the differences that do not make another term. By default, case and spaces for words on
    colors other than the chips, and none elsewhere."""
    spellings: dict[Name, Name] = Field(default={}, max_length=MAX_SPELLINGS)
    """For naming: the term that a spelling stands for, such as {"gray": "grey"}."""
    min_answers: int = Field(default=0, ge=0, le=10**9)
    """For naming: leaves out each term that its language gave fewer times than this."""
    layout: Layout | None = None
    """For naming: a row for each answer, a column for each term or each speaker, the 10 by 41 grid, or
    a column for each term that holds the stimuli picked as its best examples."""
    columns: dict[Name, Name | Annotated[list[Name], Field(max_length=MAX_COLUMNS)] | None] = Field(
        default={}, max_length=20
    )
    """The column for a role, such as {"target": "TargetColor"}, or null; for `non_targets`, a list."""
    ignore: list[Name] = Field(default=[], max_length=MAX_COLUMNS)
    """Columns not to read."""
    constants: dict[Name, Name | float | Annotated[list[Name | float], Field(max_length=MAX_FILES)]] = Field(
        default={}, max_length=20
    )
    """A role's value in every row, or a list with one for each file. `{file}` and `{sheet}` give names.
    For reconstruction, any other name adds a column."""
    difference: list[Name] | None = Field(default=None, min_length=2, max_length=2)
    """For reconstruction: two columns whose difference, first less second, is the error."""
    non_target_coding: NonTargetCoding | None = None
    """Whether a non-target is a stimulus, itself less the target, or the response less itself. By default it
    is the first, or the second where there is no target."""
    filters: list[RowFilter] | None = Field(default=None, max_length=20)
    """A row is kept if it passes all of these. By default there are none, but for Gibson et al.'s file."""
    keep_practice: bool = False
    """Whether to keep the rows that a column marks as practice, such as `phase` or `is_practice`."""
    separate_subjects: bool = False
    """Whether the same subject or speaker label means different people in different files."""
    subjects_within: Name | None = None
    """For reconstruction: a column, such as `group`, in each level of which subjects are numbered afresh."""
    left_key: Name | None = None
    """For choices: the answer that means the left stimulus."""
    right_key: Name | None = None
    """For choices: the answer that means the right stimulus."""
    no_answer: list[Text | float] = Field(default=["*", "?"], max_length=100)
    """What stands for no answer, besides an empty cell, such as -1. An empty list says that nothing does."""
    sheets: list[Name] = Field(default=[], max_length=MAX_FILES)
    """The sheets of a workbook, or the tables of an R, MATLAB or JSON file; by default, the one that fits."""
    header_row: int | None = Field(default=None, ge=0, le=1000)
    """The row that names the columns, or 0 if none does; by default it is found."""
    separator: Literal[",", ";", "\t", "|", " "] | None = None
    decimal: Literal[".", ","] | None = None
    encoding: Annotated[Name, AfterValidator(_text_encoding)] | None = None


class ImportOptions(TypedDict, total=False):
    """The keywords with which a data object says how its frame or files are to be read.

    They are those of `ImportSettings`, less the kind and the space. docs/reference.md describes each.
    """

    name: str
    periods: dict[str, float | str]
    layout: Layout
    columns: dict[str, str | list[str] | None]
    ignore: list[str]
    constants: dict[str, Any]
    difference: list[str]
    non_target_coding: NonTargetCoding
    filters: list[dict[str, Any]]
    keep_practice: bool
    separate_subjects: bool
    subjects_within: str
    left_key: str
    right_key: str
    no_answer: list[str | float]
    sheets: list[str]
    header_row: int
    separator: str
    decimal: str
    encoding: str


class NamingOptions(ImportOptions, total=False):
    """The keywords of naming, whose stimuli may be any colors and whose terms may be typed freely."""

    lookup: Any
    lookup_columns: dict[str, str]
    notation: Notation
    white: White
    rgb_scale: float
    bin: float
    merge: list[Merge]
    spellings: dict[str, str]
    min_answers: int


def space_settings(space: StimulusSpace) -> dict[str, Any]:
    return {"space": space.kind, **asdict(space)}


def import_settings(**fields: Any) -> ImportSettings:
    """Validates fields that come from a form or a Python call."""
    return validated(ImportSettings, fields)
