"""Communicative efficiency."""

from typing import Annotated

from pydantic import Field

from chromalex import naming
from chromalex.arrays import Floats
from chromalex.color.chips import CHIP_COUNT
from chromalex.errors import InputError
from chromalex.io.observations import Prior
from chromalex.io.public import Survey
from chromalex.naming.information.scores import Selection
from chromalex.naming.information.shipped import PRIOR_LANGUAGES
from chromalex.naming.language import Language
from chromalex.schema import Name
from chromalex.service.kind import Kind
from chromalex.service.kinds.naming import chip_palette
from chromalex.service.languages import LanguageId, resolve_language
from chromalex.service.store.library import Library

_SURVEYS: tuple[Survey, ...] = ("wcs", "marjieh")
_Ids = Annotated[list[LanguageId] | None, Field(max_length=300)]
_Weights = Annotated[
    list[Annotated[float, Field(ge=0, le=1e15)]], Field(min_length=CHIP_COUNT, max_length=CHIP_COUNT)
]


def _languages(library: Library, *, languages: _Ids = None) -> Selection:
    """Finds the languages to score.

    Args:
        languages: By default the WCS's and Marjieh et al.'s, if those sources have been added, and every
            upload.
    """
    found = Selection()
    if languages is None:
        found.missing_sources = [name for name in _SURVEYS if not library.has_source(name)]
        surveys = [library.survey(name) for name in _SURVEYS if name not in found.missing_sources]
        languages = [key for source in (*surveys, library.uploaded_languages()) for key in source]
    found.extend(resolve_language(key, library) for key in dict.fromkeys(languages))
    return found


def _language(library: Library, *, language: LanguageId | None = None) -> Language | None:
    return resolve_language(language, library) if language else None


def _prior(
    library: Library,
    *,
    prior: Name | _Weights = "wcs",
    prior_languages: Annotated[_Ids, Field(min_length=1)] = None,
) -> str | list[float] | Floats | list[Language]:
    """Finds a prior, or the languages to infer it from.

    Args:
        prior: `wcs` (the shipped prior), `uniform`, `inferred` (from `prior_languages`), the id of an
            uploaded prior, or a weight for each of the 330 chips. Weights are scaled to sum to 1.
        prior_languages: Whose naming the `inferred` prior comes from. By default, the 95 WCS languages of
            the shipped prior.
    """
    if prior == "inferred":
        return [resolve_language(key, library) for key in prior_languages or PRIOR_LANGUAGES]
    if prior_languages:
        raise InputError("prior_languages: these are used only when `prior` is 'inferred'. Set it so.")
    if isinstance(prior, str) and prior not in ("wcs", "uniform"):
        return library.dataset(prior, Prior).probability
    return prior


ANALYSES = (
    Kind("efficiency", naming.efficiency, "POST /efficiency", languages=_languages),
    Kind("optimal-system", naming.optimal_system, "POST /efficiency/system", language=_language),
    Kind("frontier", naming.frontier, languages=_languages, prior=_prior, palette=chip_palette),
)
