"""Turns a language id into its mode map, wherever the language comes from."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from typing import Annotated

from pydantic import Field

from chromalex.color.chips import CHIP_COUNT
from chromalex.errors import Fault, InputError, NotFoundError
from chromalex.io.answers import NamingData
from chromalex.naming.common import restrict
from chromalex.naming.language import LABEL_CHARACTERS, Language, Source, decode_labels
from chromalex.naming.mapping import MapSettings, apply_settings, partition_language, under_rules
from chromalex.naming.modemap import Rules
from chromalex.naming.shipped import named_optimum, shipped_languages
from chromalex.service.store.library import Library

LanguageId = Annotated[
    str,
    Field(
        min_length=1,
        max_length=800,
        examples=["wcs-16"],
        description="`wcs-1`..`wcs-110`, `marjieh-english`, `marjieh-russian`, `bk-1`..`bk-20`, an uploaded "
        "language, `optimum-2`..`optimum-20`, or `map-` and one character for each chip's category. "
        "`ID@OTHER` is the first on only the colors that the other names.",
    ),
]

_BERLIN_KAY_IDS = frozenset(f"bk-{number}" for number in range(1, 21))
_BERLIN_KAY_NOTE = "Berlin and Kay mapped each term's range for one speaker, so many chips have no term."
_PARTITION_ID = re.compile(f"map-([{LABEL_CHARACTERS}]{{{CHIP_COUNT}}})")


def resolve_language(
    language_id: str, library: Library, settings: MapSettings | None = None, field: str = "language"
) -> Language:
    """The language's mode map under `settings`, with its single answers if they are at hand.

    A wrong id is blamed on the request's `field`.
    """
    return apply_settings(_find(language_id, library, field), settings or MapSettings())


def all_languages(
    library: Library, settings: MapSettings | None = None, sources: Collection[Source] | None = None
) -> list[Language]:
    """Every language at hand, without its answers. Those that have answers follow the settings' rules."""
    rules = settings.shared_rules() if settings else Rules()
    languages = (
        replace(under_rules(language, rules), data=None) if language.data else language
        for language in _at_hand(library, sources, with_answers=rules != Rules())
    )
    return told_apart((language for language in languages if language.k), library)


def told_apart(languages: Iterable[Language], library: Library) -> list[Language]:
    """The languages, with its dataset's name after that of each upload that has a namesake among them."""
    languages = list(languages)
    namesakes = Counter(each.name for each in languages)

    def with_dataset(language: Language) -> Language:
        dataset = library.datasets.get((language.part_of or language.id).rpartition("-")[0])
        return replace(language, name=f"{language.name} ({dataset.name})")

    return [
        with_dataset(each) if each.source == "upload" and namesakes[each.name] > 1 else each
        for each in languages
    ]


def _find(language_id: str, library: Library, field: str) -> Language:
    whole, _, other = language_id.rpartition("@")
    if whole:
        both = _find(whole, library, field), _find(other, library, field)
        try:
            return replace(restrict(*both), id=language_id, part_of=whole.partition("@")[0])
        except InputError:
            raise InputError(
                f"{field}: {both[0].name} names none of the colors of {both[1].name}. "
                "Choose two that overlap."
            ) from None
    if language_id in shipped_languages():
        return _with_answers(shipped_languages()[language_id], library)
    if language_id in _BERLIN_KAY_IDS:
        return _mapped(language_id, "berlin-kay", library.survey("berlin-kay")[language_id])
    if match := _PARTITION_ID.fullmatch(language_id):
        return partition_language(decode_labels(match[1]))
    if optimum := named_optimum(language_id):
        return optimum
    uploads = library.uploaded_languages()
    if language_id in uploads:
        return _mapped(language_id, "upload", uploads[language_id])
    error = NotFoundError(
        f"{field}: there is no {language_id[:60]!r}. Use an id from /languages, such as wcs-16, "
        "or one of optimum-2 to optimum-20."
    )
    error.faults = [Fault(field, "This language is not here. Its dataset may have been deleted.")]
    raise error


def _at_hand(library: Library, sources: Collection[Source] | None, with_answers: bool) -> Iterator[Language]:
    for language in shipped_languages().values():
        if sources is None or language.source in sources:
            yield _with_answers(language, library) if with_answers else language
    if (sources is None or "berlin-kay" in sources) and library.has_source("berlin-kay"):
        yield from (_mapped(key, "berlin-kay", data) for key, data in library.survey("berlin-kay").items())
    if sources is None or "upload" in sources:
        yield from (_mapped(key, "upload", data) for key, data in library.uploaded_languages().items())


def _with_answers(language: Language, library: Library) -> Language:
    if not library.has_source(language.source):
        return language
    return replace(
        language, data=library.survey("wcs" if language.source == "wcs" else "marjieh")[language.id]
    )


def _mapped(language_id: str, source: Source, data: NamingData) -> Language:
    note = _BERLIN_KAY_NOTE if source == "berlin-kay" else None
    return Language(id=language_id, name=data.name, source=source, note=note).mapped_from(data, Rules())
