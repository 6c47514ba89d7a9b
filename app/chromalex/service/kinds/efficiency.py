"""Communicative efficiency."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Annotated, Any

from pydantic import Field

from chromalex import naming
from chromalex.color.palette import Palette
from chromalex.errors import Fault, InputError, NotFoundError
from chromalex.io.observations import Prior
from chromalex.io.public import Survey
from chromalex.naming.information.footing import MOST_COLORS, Selection
from chromalex.naming.information.records import EfficiencyResult
from chromalex.naming.information.shipped import PRIOR_LANGUAGES
from chromalex.naming.language import Language
from chromalex.naming.mapping import MapSettings
from chromalex.result import Result
from chromalex.schema import Name, Record
from chromalex.service.kind import Kind, Resolver
from chromalex.service.kinds.naming import chip_palette
from chromalex.service.languages import LanguageId, resolve_language, told_apart
from chromalex.service.store.library import Library, Reads
from chromalex.work import Work

_SURVEYS: tuple[Survey, ...] = ("wcs", "marjieh")
_Ids = Annotated[list[LanguageId] | None, Field(max_length=300)]
_Weights = Annotated[list[Annotated[float, Field(ge=0, le=1e15)]], Field(max_length=MOST_COLORS)]
_Colors = Annotated[
    LanguageId
    | Annotated[list[LanguageId], Field(min_length=1, max_length=300)]
    | Annotated[list[int], Field(max_length=MOST_COLORS)]
    | None,
    Field(
        description="Score only on these: chip numbers, or the id of a language, or several, for the colors "
        "that they all name."
    ),
]


def _languages(library: Library, *, languages: _Ids = None, colors: _Colors = None) -> Selection:
    """Finds the languages to score.

    Args:
        languages: They are scored on the colors that they all name. By default, the WCS's and Marjieh et
            al.'s, if those sources have been added, and the uploads: those of them that name every chip, or
            all of `colors`.
    """
    found = Selection()
    if languages is None:
        found.at_hand = True
        found.missing_sources = [name for name in _SURVEYS if not library.has_source(name)]
        surveys = [library.survey(name) for name in _SURVEYS if name not in found.missing_sources]
        # A part of a language is on these colors the same as its whole, and must not be counted beside it.
        named = [resolve_language(key, library, field="colors") for key in _ids_among(colors)]
        wholes = [each.part_of or each.id for each in named]
        sources = (*surveys, library.uploaded_languages(), wholes)
        languages = [key for source in sources for key in source]
    found.extend(told_apart((_with_notes(key, library) for key in dict.fromkeys(languages)), library))
    return found


def _with_notes(key: str, library: Library) -> Language:
    language = resolve_language(key, library)
    if language.source != "upload":
        return language
    return replace(language, import_notes=tuple(library.datasets.import_notes(language.part_of or key)))


def _language(
    library: Library, *, language: LanguageId | None = None, speaker: Name | None = None
) -> Language | None:
    """Finds the language to set beside the optimal system.

    Args:
        speaker: Score only this speaker's answers, on the colors that they named.
    """
    if speaker and not language:
        raise InputError("speaker: give the `language` whose speaker this is.")
    return resolve_language(language, library, MapSettings(speaker=speaker)) if language else None


def _colors(library: Library, *, colors: _Colors = None) -> list[Language] | list[int] | None:
    if colors is None:
        return None
    numbers = [each for each in colors if isinstance(each, int)]
    return [resolve_language(key, library, field="colors") for key in _ids_among(colors)] or numbers


def _ids_among(colors: _Colors) -> list[str]:
    return [colors] if isinstance(colors, str) else [each for each in colors or () if isinstance(each, str)]


def _prior(
    library: Library,
    *,
    prior: Name | _Weights | None = None,
    prior_languages: Annotated[_Ids, Field(min_length=1)] = None,
) -> str | list[float] | Palette | list[Language] | None:
    """Finds a prior, or the languages to infer it from.

    Args:
        prior: `wcs` (the shipped prior), `uniform`, `inferred` (from `prior_languages`), the id of an
            uploaded prior, or a weight for each color. It is restricted to the colors scored, and scaled to
            sum to 1. The default is `wcs` on the chips, and elsewhere the palette's weights or `uniform`.
            Without `colors`, an uploaded prior's own are scored.
        prior_languages: Whose naming the `inferred` prior comes from. By default, the 95 WCS languages of
            the shipped prior.
    """
    if prior == "inferred":
        return [resolve_language(key, library) for key in prior_languages or PRIOR_LANGUAGES]
    if prior_languages:
        raise InputError("prior_languages: these are used only when `prior` is 'inferred'. Set it so.")
    if isinstance(prior, str) and prior not in ("wcs", "uniform"):
        try:
            stored = library.dataset(prior, Prior)
        except NotFoundError as error:
            error.faults = [Fault("prior", "This prior is not here. It may have been deleted.")]
            raise
        colors = stored.palette
        weighted = Palette(colors.lab, colors.grid, white=colors.white, weights=stored.probability)
        # On the chips, it is stored with a 0 for each that its file did not list.
        return weighted if colors.grid is None else weighted.subset(stored.probability > 0)
    return prior


class _Scoring(Kind):
    """A scoring reads every upload to see which have its colors, and passes on the notes of only those."""

    def run(self, request: Record, data: Mapping[str, Any], reads: Reads, work: Work) -> Result:
        result = super().run(request, data, reads, work)
        assert isinstance(result, EfficiencyResult) and result.provenance
        left_out, languages = {each.id for each in result.left_out}, data["languages"]
        unused = {note for each in languages if each.id in left_out for note in each.import_notes}
        unused -= {note for each in languages if each.id not in left_out for note in each.import_notes}
        notes = [note for note in reads.notes if note not in unused]
        return result.with_provenance(result.provenance.model_copy(update={"import_notes": notes}))


_FOOTING: dict[str, Resolver] = {"prior": _prior, "colors": _colors}
ANALYSES = (
    _Scoring("efficiency", naming.efficiency, "POST /efficiency", languages=_languages, **_FOOTING),
    Kind("optimal-system", naming.optimal_system, "POST /efficiency/system", language=_language, **_FOOTING),
    _Scoring("frontier", naming.frontier, None, languages=_languages, palette=chip_palette, **_FOOTING),
)
