"""Every language at hand, with its mode map."""

import unicodedata

import numpy as np
from pydantic import Field

from chromalex.color.chips import CHIP_COUNT, chips
from chromalex.legacy import Analysis, Request
from chromalex.library import Library
from chromalex.naming.language import Language, LanguageSource
from chromalex.naming.subject import NamingMap, map_fields
from chromalex.partitions.batch import score_all
from chromalex.partitions.objective import Objective
from chromalex.result import Result, Table
from chromalex.service.languages import all_languages
from chromalex.work import Work


class LanguagesRequest(Request):
    search: str = Field("", max_length=200)
    """Words to find in the name, id, country, family or terms, whatever their case and accents."""
    terms: int | None = Field(None, ge=1, le=CHIP_COUNT)
    """Only languages with this many modal terms."""
    source: LanguageSource | None = None
    maps: bool = True
    """False leaves `labels` empty, for a short answer."""


class ListedLanguage(NamingMap):
    w: float
    """Comparable only between languages that name the same chips."""


class LanguagesResult(Result):
    languages: list[ListedLanguage]

    def tables(self) -> dict[str, Table]:
        columns = {"id", "name", "source", "country", "family", "k", "chips", "w"}
        rows = [row.model_dump(include=columns) | {"words": "; ".join(row.words)} for row in self.languages]
        return {"languages": rows}


def load(request: LanguagesRequest, library: Library) -> list[Language]:
    wanted = _plain(request.search).split()
    return [
        language
        for language in all_languages(library, sources=[request.source] if request.source else None)
        if request.terms in (None, language.k) and all(word in _searched(language) for word in wanted)
    ]


def run(request: LanguagesRequest, languages: list[Language], work: Work) -> LanguagesResult:
    labels = np.array([language.labels for language in languages], dtype=int).reshape(-1, CHIP_COUNT)
    omitted: dict[str, object] = {} if request.maps else {"labels": []}
    return LanguagesResult(
        languages=[
            ListedLanguage(**map_fields(language) | omitted, w=w)
            for language, w in zip(languages, score_all(Objective(chips().lab), labels), strict=True)
        ]
    )


def _searched(language: Language) -> str:
    about = (language.id, language.name, language.country or "", language.family or "")
    return _plain(" ".join(about + language.terms + language.words))


def _plain(text: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(c))


LANGUAGES = Analysis(
    kind="languages",
    summary="List the languages and their mode maps",
    request=LanguagesRequest,
    result=LanguagesResult,
    load=load,
    run=run,
    route="GET /languages",
)
