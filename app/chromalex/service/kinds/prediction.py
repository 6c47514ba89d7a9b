"""From naming to memory: predicted bias and experiment design."""

from contextlib import suppress
from typing import Annotated

import pandas as pd
from pydantic import Field

from chromalex.color.chips import CHIP_COUNT
from chromalex.color.munsell import MunsellColor
from chromalex.color.spaces import Spectrum
from chromalex.errors import InputError, NotFoundError
from chromalex.experiments import design, fit_pairs, power, predict, wheel_plan, wheel_power
from chromalex.experiments.pairs.answers import MOST_COLORS
from chromalex.experiments.prediction.check import check_prediction
from chromalex.experiments.simulation.languages import Speech
from chromalex.io.observations import NamingCounts
from chromalex.memory.paper import FOCUSED, study1_summary
from chromalex.memory.presets import PRESETS
from chromalex.memory.stimuli import MOST_CATEGORIES, MemoryCategory, Position
from chromalex.naming.data import Naming
from chromalex.naming.language import Language
from chromalex.naming.mapping import partition_language
from chromalex.schema import Name
from chromalex.service.kind import Kind
from chromalex.service.kinds.data import stored_choices
from chromalex.service.languages import LanguageId, resolve_language
from chromalex.service.store.library import Library

_Speech = LanguageId | Annotated[list[MemoryCategory], Field(min_length=2, max_length=MOST_CATEGORIES)]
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
    return name if name in PRESETS else resolve_language(name, library, field=field)


def _group_languages(
    library: Library, *, languages: Annotated[dict[Name, LanguageId], Field(min_length=2, max_length=2)]
) -> dict[str, Language | str]:
    """Finds each group's language.

    Args:
        languages: For each of two groups, by its name, a language id or a hue-line preset.
    """
    return {
        group: _language_or_preset(library, f"languages.{group}", each) for group, each in languages.items()
    }


def _choices_of_colors(
    library: Library,
    *,
    dataset: Name,
    colors: Annotated[dict[Name, Position], Field(max_length=MOST_COLORS)] | None = None,
) -> pd.DataFrame:
    """Finds 2AFC choices, and the colors that their stimuli stand for.

    Args:
        dataset: The id of 2AFC choices.
        colors: Unless its stimuli are Munsell hues, the number that stands for each color in it, by the
            color's Munsell notation or hex code.
    """
    choices = stored_choices(library, dataset=dataset)
    if choices.frame["trials"].isna().any():
        raise InputError("dataset: these are proportions of unknown size. Import them with their `trials`.")
    shown = {name: choices.stimuli(name).round(6).tolist() for name in ("target", "distractor")}
    stimuli, space = {*shown["target"], *shown["distractor"]}, choices.space
    if isinstance(space, Spectrum) and colors is None:
        names = {hue: str(MunsellColor(hue, space.value, space.chroma)) for hue in stimuli}
    else:
        names = {round(number, 6): color for color, number in (colors or {}).items()}
        if space.kind != "line" or len(names) < len(colors or {}) or not stimuli <= names.keys():
            raise InputError(
                "colors: the dataset's stimuli must be Munsell hues, or numbers on a line that each have one "
                'color here, as in {"5PB 5/8": 1, "#4f7cb8": 2}.'
            )
    return choices.frame.assign(**{column: [names[each] for each in own] for column, own in shown.items()})


def _first_speech(library: Library, *, a: _Speech) -> Speech:
    """Finds the first group's categories.

    Args:
        a: A language id, the id of a dataset of naming on a circle, or typed categories in degrees.
    """
    return _speech(library, "a", a)


def _second_speech(library: Library, *, b: _Speech) -> Speech:
    """Finds the second group's categories.

    Args:
        b: Any of those that `a` can be.
    """
    return _speech(library, "b", b)


def _speech(library: Library, field: str, given: str | list[MemoryCategory]) -> Speech:
    if not isinstance(given, str):
        return given
    with suppress(NotFoundError):
        if (found := library.datasets.get(given)).space == "circle":
            naming = Naming.of(library.dataset(given, NamingCounts))
            # Naming of a wheel has no language's name, so it takes its group's in a study, or its dataset's.
            group = found.from_experiment and found.settings.get("constants", {}).get("language")
            naming.frame["language"] = group or found.name
            return naming
    return resolve_language(given, library, field=field)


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
    Kind("fit-pairs", fit_pairs, trials=_choices_of_colors, languages=_group_languages),
    Kind("wheel-plan", wheel_plan, "POST /wheel-plan", a=_first_speech, b=_second_speech),
    Kind("wheel-power", wheel_power, a=_first_speech, b=_second_speech),
)
