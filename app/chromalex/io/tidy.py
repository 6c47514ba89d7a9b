"""A dataset as one long table under the usual headers, with stimuli in the units that were declared."""

import math
from dataclasses import fields
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from chromalex.arrays import Floats
from chromalex.color.chips import CHIP_COUNT
from chromalex.color.munsell import format_hue
from chromalex.color.spaces import StimulusSpace
from chromalex.io.answers import NamingData
from chromalex.io.importing import Content
from chromalex.io.observations import NamingCounts, Points, Prior, Reconstructions
from chromalex.io.spaces import HUE_TURN

Columns = dict[str, NDArray[Any]]
Row = dict[str, str | int | float | None]

_STIMULI = ("stimulus", "target", "response", "distractor")
_LABELS = ("language", "speaker", "subject", "group", "condition", "term")
_MAX_LEVELS = 200


def tidy_columns(content: Content) -> Columns:
    if isinstance(content, list):
        parts = [_language_columns(language) for language in content]
        return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
    if isinstance(content, Points):
        return dict(zip("Lab", content.lab.T, strict=True))
    if isinstance(content, Prior):
        return {"chip": np.arange(1, CHIP_COUNT + 1), "probability": content.probability}
    if isinstance(content, NamingCounts):
        stimulus, term = np.nonzero(content.counts)
        columns = {
            "stimulus": content.stimulus[stimulus],
            "term": np.array(content.terms, dtype=object)[term],
            "count": content.counts[stimulus, term],
        }
    else:
        columns = {
            field.name: getattr(content, field.name) for field in fields(content) if field.name != "space"
        }
    space = content.space
    turn = space.period or HUE_TURN
    columns |= {name: _in_units(columns[name], space) for name in _STIMULI if name in columns}
    if isinstance(content, Reconstructions):
        error = columns["response"] - columns["target"]
        columns["error"] = np.round(
            error if space.kind == "line" else (error + turn / 2) % turn - turn / 2, 10
        )
    for name in _STIMULI:
        if name in columns and space.kind == "munsell":
            hues, places = np.unique(columns[name], return_inverse=True)
            columns[f"{name}_number"] = np.round(columns[name], 10)
            columns[name] = np.array([format_hue(hue) for hue in hues.tolist()], dtype=object)[places]
    return columns


def tidy_frame(content: Content) -> pd.DataFrame:
    return pd.DataFrame(tidy_columns(content))


def _in_units(values: Floats, space: StimulusSpace) -> Floats:
    return np.round(values / math.tau * space.period, 10) if space.period else values


def _language_columns(language: NamingData) -> Columns:
    answers = language.answers
    return {
        "language": np.full(len(answers.chip), language.name, dtype=object),
        "speaker": np.array(language.speakers or ("",), dtype=object)[answers.speaker],
        "chip": answers.chip + 1,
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
    """The first 200 distinct subjects, conditions and the like, in order of appearance."""
    return {
        name: list(dict.fromkeys(columns[name].tolist()))[:_MAX_LEVELS] for name in _LABELS if name in columns
    }
