"""A dataset as one long table under the usual headers, with stimuli in the units that were declared."""

import math
import re
from collections.abc import Iterable
from dataclasses import fields
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from chromalex.arrays import Floats, Ints
from chromalex.color.munsell import format_hue
from chromalex.color.palette import Palette
from chromalex.color.spaces import StimulusSpace
from chromalex.io import cells
from chromalex.io.answers import NamingData
from chromalex.io.importing import Content
from chromalex.io.levels import in_order
from chromalex.io.observations import Choices, NamingCounts, Points, Prior, Reconstructions
from chromalex.io.other_columns import as_frame, beside
from chromalex.io.roles import AS_GIVEN, exported_header
from chromalex.io.spaces import HUE_TURN, centered
from chromalex.tables import FORMULA

Columns = dict[str, NDArray[Any]]
Row = dict[str, str | int | float | None]

_STIMULI = ("stimulus", "target", "distractor")
_LABELS = ("language", "speaker", "subject", "group", "condition", "term")
_MAX_LEVELS = 200
_BLOCK_ROWS = 100_000


def tidy_columns(content: Content) -> Columns:
    if isinstance(content, list):
        parts = [_language_columns(language) for language in content]
        columns = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
        people = {name: columns.pop(name) for name in ("language", "speaker")}
        return people | _color_columns(content[0].palette, columns.pop("chip")) | columns
    if isinstance(content, Points):
        weights = {} if content.weights is None else {"weight": content.weights}
        return _color_columns(content.palette, np.arange(len(content.lab))) | weights
    if isinstance(content, Prior):
        colors = _color_columns(content.palette, np.arange(len(content.palette)))
        return colors | {"probability": content.probability}
    if isinstance(content, Reconstructions):
        return _reconstruction_columns(content)
    if isinstance(content, NamingCounts):
        columns = _count_columns(content)
    else:
        orders = content.levels if isinstance(content, Choices) else {}
        names = (field.name for field in fields(content) if field.name not in ("space", "levels"))
        columns = {name: getattr(content, name) for name in names}
        columns |= {
            name: in_order(columns[name], orders[name]) for name in ("group", "condition") if name in orders
        }
    stimuli = {name: _in_units(columns[name], content.space) for name in _STIMULI if name in columns}
    return columns | stimuli | _as_hues(stimuli, content.space)


def _color_columns(palette: Palette, index: Ints) -> Columns:
    if palette.grid is not None:
        return {"chip": index + 1}
    return {
        **dict(zip("Lab", palette.lab[index].T, strict=True)),
        "white_point": np.full(len(index), palette.white, dtype=object),
        "hex": np.array(palette.hex, dtype=object)[index],
    }


def _count_columns(naming: NamingCounts) -> Columns:
    columns: Columns = {}
    if answers := naming.by_speaker:
        columns["speaker"] = np.array(answers.speakers, dtype=object)[answers.speaker]
        stimulus, term, count = answers.stimulus, answers.term, answers.count
    else:
        stimulus, term = np.nonzero(naming.counts)
        count = naming.counts[stimulus, term]
    terms = np.array(naming.terms, dtype=object)
    return columns | {"stimulus": naming.stimulus[stimulus], "term": terms[term], "count": count}


def _reconstruction_columns(trials: Reconstructions) -> Columns:
    space = trials.space

    def signed(difference: Floats) -> Floats:
        turn = space.period or HUE_TURN
        return np.round(difference if space.kind == "line" else centered(difference, turn), 10)

    columns: Columns = {
        "subject": trials.subject,
        "condition": in_order(trials.condition, trials.levels.get("condition")),
    }
    if (sizes := trials.set_size) is not None:
        columns["set_size"] = sizes if np.isnan(sizes).any() else sizes.astype(int)
    response = _in_units(trials.response, space)
    items = () if trials.non_targets is None else _in_units(trials.non_targets, space).T
    others = {f"non_target_{place}": values for place, values in enumerate(items, 1)}
    if trials.target is None:
        return columns | {name: signed(values) for name, values in ({"error": response} | others).items()}
    pair = {"target": _in_units(trials.target, space), "response": response}
    error = {"error": signed(response - pair["target"])}
    return columns | pair | error | others | _as_hues(pair | others, space)


def _as_hues(stimuli: Columns, space: StimulusSpace) -> Columns:
    """Munsell hues by name, each with its number in a column of its own."""
    columns: Columns = {}
    for name, numbers in stimuli.items() if space.kind == "munsell" else ():
        hues, places = np.unique(numbers, return_inverse=True)
        names = [None if math.isnan(hue) else format_hue(hue) for hue in hues.tolist()]
        columns |= {name: np.array(names, dtype=object)[places], f"{name}_number": np.round(numbers, 10)}
    return columns


def non_target_columns(names: Iterable[str]) -> list[str]:
    return [name for name in names if re.fullmatch(r"non_target_\d+", name)]


def tidy_frame(content: Content) -> pd.DataFrame:
    return with_others(pd.DataFrame(tidy_columns(content)), content)


def with_others(usual: pd.DataFrame, content: Content, others: pd.DataFrame | None = None) -> pd.DataFrame:
    """The content's usual columns, followed by `others` or else by the other columns that it holds."""
    if not isinstance(content, Reconstructions):
        return usual if others is None else beside(usual, others)
    others = as_frame(content.others, len(usual), content.levels) if others is None else others
    # These names mean a role even where the trials lack it.
    items = non_target_columns(name.removesuffix(AS_GIVEN) for name in others.columns)
    return beside(usual, others, ["target", "response", "set_size", *items])


def exported_frame(content: Content) -> pd.DataFrame:
    """The tidy frame, with headers and text that are read back the same."""
    usual = pd.DataFrame(
        {name: _compact(values) for name, values in tidy_columns(content).items()}, copy=False
    )
    table = with_others(usual, content)
    is_naming = isinstance(content, list | NamingCounts)
    for name in table.select_dtypes(exclude="number"):
        column = table[name].astype("category")
        texts = column.cat.categories
        as_numbers = name not in usual and all(map(cells.is_value, texts))
        table[name] = column.cat.rename_categories(
            [
                _as_text(text, as_numbers or (is_naming and name == "term" and cells.is_mark(text)))
                for text in texts
            ]
        )
    headers = {name: exported_header(name, "target" in usual) for name in table.columns if name not in usual}
    if (
        isinstance(content, Choices)
        and np.isin(content.correct, (0, 1)).all()
        and (content.trials != 1).any()
    ):
        # Otherwise a 1 could be one right answer or all of them.
        headers["correct"] = "proportion"
    return table.rename(columns=headers)


def _as_text(text: str, misread: bool) -> str:
    """An import takes off one apostrophe. The CSV's writer adds that of a formula."""
    needs_one = misread or cells.is_defused(text)
    return "'" + text if needs_one and not FORMULA.match(text) else text


def _compact(values: NDArray[Any]) -> Any:
    """Text as a categorical, without ever a Python string for every row."""
    if values.dtype.kind != "U":
        return values
    blocks = np.array_split(values, len(values) // _BLOCK_ROWS + 1)
    return pd.api.types.union_categoricals([pd.Categorical(block) for block in blocks])


def _in_units(values: Floats, space: StimulusSpace) -> Floats:
    if not space.period:
        return values
    # Rounding can carry an angle up to the full turn.
    angles = np.round(values / math.tau * space.period, 10)
    return np.where(angles == space.period, 0, angles)


def _language_columns(language: NamingData) -> Columns:
    answers = language.answers
    return {
        "language": np.full(len(answers.chip), language.name, dtype=object),
        "speaker": np.array(language.speakers or ("",), dtype=object)[answers.speaker],
        "chip": answers.chip,
        "term": np.array(language.terms, dtype=object)[answers.term],
        "count": answers.count,
    }


def tidy_rows(columns: Columns, most: int | None = None) -> list[Row]:
    """Every row, or `most` of them drawn at random (the same each time) and left in order."""
    length = len(next(iter(columns.values())))
    if most is not None and length > most:
        chosen = np.sort(np.random.default_rng(0).choice(length, most, replace=False))
        columns = {name: values[chosen] for name, values in columns.items()}
    lists = [
        (np.ma.masked_invalid(values) if values.dtype.kind == "f" else values).tolist()
        for values in columns.values()
    ]
    return [dict(zip(columns, row, strict=True)) for row in zip(*lists, strict=True)]


def levels(columns: Columns) -> dict[str, list[str]]:
    """The first 200 distinct subjects, conditions and the like, in their own order or that of appearance."""
    labels = {
        name: getattr(columns[name], "categories", columns[name]) for name in _LABELS if name in columns
    }
    return {name: list(dict.fromkeys(values.tolist()))[:_MAX_LEVELS] for name, values in labels.items()}
