"""The categories that a simulated group has on the wheel."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from chromalex.color.palette import Palette
from chromalex.color.spaces import Circle
from chromalex.errors import InputError, MissingSourceError
from chromalex.experiments.naming_block import HUES, nearest_named
from chromalex.experiments.prediction.categories import category_source, has_single_answers
from chromalex.experiments.settings import DEGREES
from chromalex.experiments.simulation.analysis import WHEEL
from chromalex.experiments.wheels import LabWheel
from chromalex.memory.category_fits import NamedCategories
from chromalex.memory.category_resampling import NamingSample
from chromalex.memory.category_sources import from_naming, place_categories
from chromalex.memory.stimuli import MemoryCategory, in_field
from chromalex.naming.data import Naming, as_language
from chromalex.naming.language import Language
from chromalex.naming.modemap import naming_counts

Speech = Naming | Language | Sequence[MemoryCategory | Mapping[str, Any]]


class Speakers(NamedTuple):
    """This is a group's language: its id and name if it has them, and its categories on the wheel."""

    id: str | None
    name: str | None
    named: NamedCategories


def speakers_of(given: Speech, wheel: LabWheel, field: str) -> Speakers:
    """Naming of the wheel and typed categories are read as a fit reads them."""
    if isinstance(given, Language) or (isinstance(given, Naming) and given.space is None):
        with in_field(field):
            language = as_language(given)
            return Speakers(language.id, language.name, _on_wheel(language, wheel))
    if isinstance(given, str):
        raise InputError(f"{field}: give naming data, a Language or a list of categories, not a name.")
    if isinstance(given, Naming) and given.space and not given.space.period:
        raise InputError(
            f"{field}: this is naming on a line or of Munsell hues. Give naming of the whole wheel."
        )
    _, placed = place_categories({field: given}, Circle(DEGREES), np.radians(HUES), None)
    if len(placed[field].names) < 2:
        raise InputError(f"{field}: give two or more categories, since participants name every hue.")
    names = set(given.frame.get("language", ())) if isinstance(given, Naming) else set()
    return Speakers(None, str(names.pop()) if len(names) == 1 else None, placed[field])


def _on_wheel(language: Language, wheel: LabWheel) -> NamedCategories:
    """Each hue takes the answers of the nearest colors that were named."""
    if missing := category_source(language, "auto").missing_source:
        raise MissingSourceError(missing)
    if language.data is None or not has_single_answers(language):
        raise InputError(
            f"{language.name} is only a map of one term for each color, which does not say how wide its "
            "categories are. Give several speakers' own answers, or type the categories."
        )
    counts = naming_counts(language.data)[language.named][:, language.columns]
    near = nearest_named(
        Palette(wheel.lab()[HUES], white=wheel.white), language.palette.subset(language.named)
    )
    row, term = np.nonzero(table := counts[near["color"]])
    answers = {"stimulus": np.radians(HUES)[near["hue"]][row], "term": np.array(language.words)[term]}
    found = from_naming(NamingSample.of(pd.DataFrame(answers | {"count": table[row, term]})), None, WHEEL)
    if len(found.names) < 2:
        raise InputError(f"{language.name} has one term for this whole wheel. Choose another lightness.")
    return replace(found.in_order(), notes=[])
