"""Color naming: languages, comparisons and the 2017 paper."""

from typing import Annotated, Any, Literal

from pydantic import Field

from chromalex import naming
from chromalex.color.chips import CHIP_COUNT
from chromalex.color.palette import Palette
from chromalex.errors import InputError
from chromalex.naming.common import overlap
from chromalex.naming.language import Language, LanguageSource
from chromalex.naming.mapping import MapSettings, partition_language
from chromalex.naming.shipped import shipped_wcs
from chromalex.papers.jraissati_douven import study
from chromalex.schema import Name, Record
from chromalex.service.kind import Kind
from chromalex.service.kinds.partitions import find_palette
from chromalex.service.languages import LanguageId, all_languages, resolve_language
from chromalex.service.store.library import Library

_MAX_LABELS, _MAX_CATEGORIES = 100_000, 1000
_Sources = Annotated[list[LanguageSource] | None, Field(min_length=1, max_length=4)]


class LanguageChoice(MapSettings):
    id: LanguageId


Labels = list[Annotated[int, Field(ge=0, le=1_000_000)] | None]
_SideLabels = Annotated[Labels, Field(min_length=2, max_length=_MAX_LABELS)]


class NamedLabels(Record):
    name: Name
    labels: _SideLabels


Side = Annotated[
    _SideLabels | LanguageId | LanguageChoice | NamedLabels,
    Field(
        description="Labels (null for unnamed), a language's id, or an object with `id` and settings for its "
        "mode map, or with `labels` and their `name`. Two lists of labels may be of any one length, such as "
        "two partitions of your own points."
    ),
]


def chip_palette(library: Library, *, palette: Literal["chips", "wcs-table"] = "chips") -> Palette | None:
    """Finds other coordinates for the chips, if they are asked for.

    Args:
        palette: The chips' coordinates: computed from their Munsell notations, or the WCS's own table.
    """
    return None if palette == "chips" else find_palette(palette, library)


def _in_path(library: Library, *, id: LanguageId) -> Language:
    return resolve_language(id, library)


def _named(library: Library, *, language: LanguageId) -> Language:
    return resolve_language(language, library)


def _named_or_labeled(
    library: Library,
    *,
    language: LanguageId | None = None,
    labels: Annotated[Labels, Field(min_length=CHIP_COUNT, max_length=CHIP_COUNT)] | None = None,
) -> Language:
    """Finds a language, or makes one of labels.

    Args:
        labels: In place of `language`: a category for each chip in number order, null for unnamed.
    """
    if language is not None and labels is None:
        return resolve_language(language, library)
    if labels is not None and language is None:
        return partition_language(labels)
    raise InputError("language, labels: give exactly one of them.")


def _listed(
    library: Library, *, source: LanguageSource | None = None, overlapping: LanguageId | None = None
) -> list[Language]:
    """Finds the languages to list.

    Args:
        overlapping: Only those that name enough of this language's colors to be compared with it.
    """
    languages = all_languages(library, sources=[source] if source else None)
    if overlapping is None:
        return languages
    own = resolve_language(overlapping, library)
    return [each for each in languages if overlap(own, each)]


def _against(library: Library, *, against: LanguageId | None = None) -> Language | None:
    """Finds what a language is compared with.

    Args:
        against: What the indices compare with. On the chips, by default, the usual W's optimum with as many
            categories.
    """
    return resolve_language(against, library, field="against") if against else None


def _peers(
    library: Library, language: Language, *, settings: MapSettings, peers: _Sources = None
) -> list[Language]:
    """Finds the languages to rank among.

    Args:
        peers: Where the languages to rank among come from: by default `wcs`, or off the chips `upload`.
    """
    return all_languages(library, settings, peers or (["wcs"] if language.on_chips else ["upload"]))


def _among(
    library: Library, language: Language, *, settings: MapSettings, among: _Sources = None
) -> list[Language]:
    """Finds the candidates for the nearest languages.

    Args:
        among: Where to look: by default `wcs` and `marjieh`, or off the chips `upload`. Berlin and Kay's maps
            name mostly clear examples, which flatters them.
    """
    return all_languages(
        library, settings, among or (["wcs", "marjieh"] if language.on_chips else ["upload"])
    )


def _a(library: Library, *, a: Side) -> Language:
    return _side("a", a, library)


def _b(library: Library, *, b: Side) -> Language:
    return _side("b", b, library)


def _side(field: str, side: Side, library: Library) -> Language:
    if isinstance(side, str):
        return resolve_language(side, library, field=field)
    if isinstance(side, LanguageChoice):
        try:
            return resolve_language(side.id, library, side, field)
        except InputError as error:
            error.faults = [fault if fault.field == field else fault.under(field) for fault in error.faults]
            raise
    labels, name = (side, f"Partition {field}") if isinstance(side, list) else (side.labels, side.name)
    if not 1 <= len(set(labels) - {None}) <= _MAX_CATEGORIES:
        raise InputError(f"{field}: give labels with 1 to {_MAX_CATEGORIES:,} different categories.")
    return partition_language(labels, name)


def _french(library: Library, *, french: LanguageId | None = None) -> Language | None:
    """Finds the language in French's place.

    Args:
        french: A language to put in French's place, to which the mode map's settings apply. Without one,
            Figs 6 and 7 show Chavacano, which has 11 terms.
    """
    return resolve_language(french, library, field="french") if french else None


def _wcs_with_answers(library: Library) -> list[Language]:
    return [resolve_language(language.id, library) for language in shipped_wcs()]


# The analyses give their data parameters the same names, and a kind uses only the resolvers that it needs.
_JOB: dict[str, Any] = {"language": _named, "palette": chip_palette, "against": _against, "peers": _peers}
_GET = _JOB | {"language": _in_path}
_ASSESS: dict[str, Any] = _JOB | {"language": _named_or_labeled, "among": _among}

ANALYSES = (
    Kind("languages", naming.list_languages, "GET /languages", languages=_listed),
    Kind("language", naming.mode_map, "GET /languages/{id}", **_GET),
    Kind("rotations", naming.rotations, "GET /languages/{id}/rotations", **_GET),
    Kind("baseline", naming.baseline, "GET /languages/{id}/baseline", **_GET),
    Kind("rank", naming.rank, "GET /languages/{id}/rank", **_GET),
    Kind("nearest", naming.nearest, "GET /languages/{id}/nearest", language=_in_path, peers=_among),
    Kind("assess", naming.assess, "POST /assess", **_ASSESS),
    Kind("compare", naming.compare, "POST /compare", a=_a, b=_b, palette=chip_palette),
    Kind("jraissati-douven", study, "GET /studies/jraissati-douven", french=_french, wcs=_wcs_with_answers),
    Kind("language-optimum", naming.language_optimum, **_JOB),
    Kind("resample", naming.resample, **_JOB),
)
