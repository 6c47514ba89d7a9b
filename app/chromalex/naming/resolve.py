"""Turns a language id into its mode map, wherever the language comes from."""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from typing import Annotated

from pydantic import Field

from chromalex.arrays import Ints
from chromalex.color.chips import CHIP_COUNT
from chromalex.errors import InputError, MissingSourceError, NotFoundError
from chromalex.io.answers import NamingData
from chromalex.legacy import Request
from chromalex.library import Library, Survey
from chromalex.naming.language import (
    LABEL_CHARACTERS,
    Language,
    Source,
    consecutive,
    decode_labels,
    encode_labels,
)
from chromalex.naming.modemap import MinorRule, Rules, TieRule, one_speaker
from chromalex.naming.shipped import shipped_languages
from chromalex.partitions.bounds.optima import stored_optima
from chromalex.schema import Name, Seed

LanguageId = Annotated[
    str,
    Field(
        min_length=1,
        max_length=400,
        examples=["wcs-16"],
        description="`wcs-1`..`wcs-110`, `marjieh-english`, `marjieh-russian`, `bk-1`..`bk-20`, an uploaded "
        "language, `optimum-2`..`optimum-20`, or `map-` and one character for each chip's category.",
    ),
]

_SURVEYS: Mapping[Source, Survey] = {"wcs": "wcs", "marjieh": "marjieh", "berlin-kay": "berlin-kay"}
_BERLIN_KAY_IDS = frozenset(f"bk-{number}" for number in range(1, 21))
_BERLIN_KAY_NOTE = "Berlin and Kay mapped each term's range for one speaker, so many chips have no term."
_PARTITION_ID = re.compile(f"map-([{LABEL_CHARACTERS}]{{{CHIP_COUNT}}})")


class MapSettings(Request):
    """How single answers become a mode map. Any setting but the defaults needs those answers."""

    ties: TieRule = "frequency"
    """A tied chip goes to the term used most in the language, the first by alphabet, one by lot, or none."""
    min_chips: int = Field(1, ge=1, le=CHIP_COUNT)
    """A term that is modal on fewer chips than this is minor."""
    minor: MinorRule = "reassign"
    """A minor term's chips go to their next most frequent term, or are left unnamed."""
    min_agreement: float = Field(0.0, ge=0, le=1)
    """Leave a chip unnamed if its term has less than this share of its answers."""
    keep: list[Name] = Field([], max_length=CHIP_COUNT)
    """Count only these terms (or their words). Empty counts all."""
    speaker: Name | None = None
    """Use only this speaker's answers."""
    seed: Seed = 0

    def shared_rules(self) -> Rules:
        """The settings that apply to any language, unlike the terms to keep and the speaker."""
        seed = self.seed if self.ties == "random" else 0
        minor = self.minor if self.min_chips > 1 else "reassign"
        return Rules(self.ties, self.min_chips, minor, self.min_agreement, seed=seed)

    def rules(self, data: NamingData) -> Rules:
        index = {text: term for texts in (data.words or (), data.terms) for term, text in enumerate(texts)}
        for text in self.keep:
            if text not in index:
                raise InputError(f"keep: {text!r} is not a term of {data.name}. Use {_some(data.terms)}.")
        return replace(self.shared_rules(), keep=tuple({index[text] for text in self.keep}))


def resolve_language(language_id: str, library: Library, settings: MapSettings | None = None) -> Language:
    """The language's mode map under `settings`, with its single answers if they are at hand."""
    return apply_settings(_find(language_id, library), settings or MapSettings())


def apply_settings(language: Language, settings: MapSettings) -> Language:
    as_usual = settings.shared_rules() == Rules() and not settings.keep and settings.speaker is None
    if language.data is None and as_usual:
        return language
    data = require_answers(language)
    if settings.speaker is not None:
        data = one_speaker(data, _speaker_index(data, settings.speaker))
        language = replace(language, name=f"{language.name}, speaker {settings.speaker}")
    language = language.mapped_from(data, settings.rules(data))
    if not language.k:
        raise InputError(
            f"min_chips, min_agreement, keep: these leave {language.name} with no named chip. Relax them."
        )
    return language


def require_answers(language: Language) -> NamingData:
    if language.data is not None:
        return language.data
    if language.source in _SURVEYS:
        raise MissingSourceError(language.source)
    raise InputError(
        f"language: {language.name} is a bare partition, and this needs speakers' answers. "
        "Choose a language, or leave the mode map's settings at their defaults."
    )


def all_languages(
    library: Library, settings: MapSettings | None = None, sources: Collection[Source] | None = None
) -> list[Language]:
    """Every language at hand, without its answers. Those that have answers follow the settings' rules."""
    rules = settings.shared_rules() if settings else Rules()
    languages = (
        replace(language.mapped_from(language.data, rules), data=None) if language.data else language
        for language in _at_hand(library, sources, with_answers=rules != Rules())
    )
    return [language for language in languages if language.k]


def partition_language(labels: Ints, name: str = "Partition") -> Language:
    """Any labeling of the chips as a language whose terms are its category numbers."""
    renumbered, used = consecutive(labels)
    if not len(used):
        raise InputError("labels: no chip is named. Give at least one chip a category.")
    terms = tuple(str(label) for label in used)
    has_id = len(labels) == CHIP_COUNT and len(used) < len(LABEL_CHARACTERS)
    identity = partition_id(renumbered) if has_id else "partition"
    return Language(id=identity, name=name, source="partition", labels=renumbered, terms=terms, words=terms)


def partition_id(labels: Ints) -> str:
    return f"map-{encode_labels(labels)}"


def optimum_language(k: int) -> Language | None:
    """The stored best partition into k categories, if there is one."""
    if k not in stored_optima():
        return None
    language = partition_language(stored_optima()[k].labels, f"Optimum for k = {k}")
    return replace(language, id=f"optimum-{k}", source="optimum")


def _find(language_id: str, library: Library) -> Language:
    if language_id in shipped_languages():
        return _with_answers(shipped_languages()[language_id], library)
    if language_id in _BERLIN_KAY_IDS:
        return _unmapped(language_id, "berlin-kay", library.survey("berlin-kay")[language_id])
    if match := _PARTITION_ID.fullmatch(language_id):
        return partition_language(decode_labels(match[1]))
    match = re.fullmatch("optimum-([0-9]{1,3})", language_id)
    if match and (optimum := optimum_language(int(match[1]))):
        return optimum
    uploads = library.uploaded_languages()
    if language_id in uploads:
        return _unmapped(language_id, "upload", uploads[language_id])
    raise NotFoundError(
        f"language: there is no {language_id[:60]!r}. Use an id from /languages, such as wcs-16, "
        "or one of optimum-2 to optimum-20."
    )


def _at_hand(library: Library, sources: Collection[Source] | None, with_answers: bool) -> Iterator[Language]:
    for language in shipped_languages().values():
        if sources is None or language.source in sources:
            yield _with_answers(language, library) if with_answers else language
    if (sources is None or "berlin-kay" in sources) and library.has_source("berlin-kay"):
        yield from (_unmapped(key, "berlin-kay", data) for key, data in library.survey("berlin-kay").items())
    if sources is None or "upload" in sources:
        yield from (_unmapped(key, "upload", data) for key, data in library.uploaded_languages().items())


def _with_answers(language: Language, library: Library) -> Language:
    if not library.has_source(language.source):
        return language
    return replace(language, data=library.survey(_SURVEYS[language.source])[language.id])


def _unmapped(language_id: str, source: Source, data: NamingData) -> Language:
    note = _BERLIN_KAY_NOTE if source == "berlin-kay" else None
    return Language(id=language_id, name=data.name, source=source, note=note, data=data)


def _speaker_index(data: NamingData, speaker: str) -> int:
    if not data.speakers:
        raise InputError(f"speaker: the data of {data.name} do not tell speakers apart. Leave it out.")
    if speaker not in data.speakers:
        raise InputError(f"speaker: {data.name} has no speaker {speaker!r}. Use {_some(data.speakers)}.")
    return data.speakers.index(speaker)


def _some(texts: tuple[str, ...]) -> str:
    return "one of " + ", ".join(texts[:30]) + (" and others" if len(texts) > 30 else "")
