"""Sweeps over W's assumptions."""

from dataclasses import replace
from typing import Annotated

from pydantic import Field

from chromalex.color.palette import Palette
from chromalex.naming.language import Language
from chromalex.schema import Name
from chromalex.service.kind import Kind
from chromalex.service.kinds.partitions import find_palette
from chromalex.service.languages import LanguageId, all_languages, resolve_language
from chromalex.service.store.library import Library
from chromalex.sweeps import sweep
from chromalex.sweeps.cells import NamedPalette


def swept_languages(
    library: Library,
    *,
    languages: Annotated[list[LanguageId] | None, Field(min_length=1, max_length=300)] = None,
) -> list[Language]:
    """Finds the languages of a sweep.

    Args:
        languages: What the optima are compared with. By default, the WCS's languages, English and Russian.
    """
    if languages is None:
        return all_languages(library, sources=("wcs", "marjieh"))
    # A sweep reads only the mode maps, so its hash must not depend on whether the answers are at hand.
    return [replace(resolve_language(each, library), data=None) for each in dict.fromkeys(languages)]


def swept_palettes(
    library: Library,
    *,
    palette: Annotated[list[Name], Field(min_length=1, max_length=10)] = ["chips"],  # noqa: B006
) -> dict[str, Palette]:
    """Finds the palettes of a sweep.

    Args:
        palette: `chips`, `wcs-table`, `munsell`, or the id of up to 20,000 uploaded points.
    """
    found = {key: find_palette(key, library) for key in palette}
    uploads = library.versions(found)
    return found | {key: NamedPalette(found[key], name) for key, (name, *_) in uploads.items()}


ANALYSES = (Kind("sweep", sweep, languages=swept_languages, palettes=swept_palettes),)
