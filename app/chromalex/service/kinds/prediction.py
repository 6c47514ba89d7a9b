"""From naming to memory: predicted bias and experiment design."""

from typing import Annotated

import pandas as pd
from pydantic import Field

from chromalex.color.chips import CHIP_COUNT
from chromalex.errors import InputError, NotFoundError
from chromalex.experiments import design, power, predict
from chromalex.experiments.prediction.check import check_prediction
from chromalex.memory.paper import FOCUSED, study1_summary
from chromalex.memory.presets import PRESETS
from chromalex.naming.language import Language
from chromalex.naming.mapping import partition_language
from chromalex.service.kind import Kind
from chromalex.service.languages import LanguageId, resolve_language
from chromalex.service.store.library import Library

_Label = Annotated[int, Field(ge=0, lt=CHIP_COUNT)]
_Labels = Annotated[list[_Label | None] | None, Field(min_length=CHIP_COUNT, max_length=CHIP_COUNT)]


def _language_or_labels(
    library: Library, *, language: LanguageId | None = None, labels: _Labels = None
) -> Language:
    """Finds a language, or makes one of a partition.

    Args:
        labels: Any partition of the chips, in place of `language`.
    """
    if language is not None and labels is None:
        return resolve_language(language, library)
    if labels is not None and language is None:
        return partition_language(labels)
    raise InputError("language: give either a language id, such as wcs-16, or `labels`, but not both.")


def first_language(
    library: Library, *, a: Annotated[LanguageId, Field(examples=["marjieh-russian"])]
) -> Language | str:
    """Finds the first group's language.

    Args:
        a: A language id, or a hue-line preset: `english`, `berinmo` or `himba`.
    """
    return _language_or_preset(library, "a", a)


def second_language(
    library: Library, *, b: Annotated[LanguageId, Field(examples=["marjieh-english"])]
) -> Language | str:
    """Finds the second group's language.

    Args:
        b: Of the same sort as `a`.
    """
    return _language_or_preset(library, "b", b)


def _language_or_preset(library: Library, field: str, name: str) -> Language | str:
    try:
        return name if name in PRESETS else resolve_language(name, library)
    except NotFoundError as error:
        raise NotFoundError(field + str(error).removeprefix("language")) from None


def _english(library: Library) -> Language:
    return resolve_language("marjieh-english", library)


def _study1_bias(_: Library) -> pd.DataFrame:
    delayed = study1_summary().conditions["delayed"]
    return pd.DataFrame({"bias": delayed.bias, "se": delayed.se}, delayed.index).iloc[FOCUSED]


ANALYSES = (
    Kind("predict", predict, "POST /predict", language=_language_or_labels),
    Kind(
        "prediction-check", check_prediction, "GET /prediction-check", english=_english, measured=_study1_bias
    ),
    Kind("design", design, "POST /design", a=first_language, b=second_language),
    Kind("power", power, a=first_language, b=second_language),
)
