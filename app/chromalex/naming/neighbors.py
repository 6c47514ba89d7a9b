"""The languages whose mode maps are most like a given one."""

from dataclasses import dataclass

import numpy as np
from pydantic import Field

from chromalex.legacy import Analysis
from chromalex.library import Library
from chromalex.naming.comparison import Likeness
from chromalex.naming.language import Language, LanguageSource
from chromalex.naming.mapping import MapSettings
from chromalex.naming.subject import NamingMap, map_fields
from chromalex.partitions.indices import HIGHER_IS_CLOSER, INDICES, IndexName, compare, shared_chips
from chromalex.result import Result, Table
from chromalex.service.languages import LanguageId, all_languages, resolve_language
from chromalex.work import Work


class NearestSettings(MapSettings):
    index: IndexName = "ari"
    """The index to order by. `sj` is divided by the number of shared chips for this."""
    among: list[LanguageSource] = Field(["wcs", "marjieh"], min_length=1, max_length=4)
    """Where to look. Berlin and Kay's maps name mostly clear examples, which flatters them."""
    limit: int = Field(10, ge=1, le=500)


class NearestRequest(NearestSettings):
    id: LanguageId


class NearLanguage(Likeness, NamingMap):
    pass


class NearestResult(Result):
    index: IndexName
    compared: int
    """How many languages share at least two chips with this one."""
    languages: list[NearLanguage]

    def tables(self) -> dict[str, Table]:
        columns = ("id", "name", "country", "family", "k", "shared_chips", *INDICES)
        return {"languages": [{name: getattr(row, name) for name in columns} for row in self.languages]}


@dataclass(frozen=True)
class NearestInputs:
    language: Language
    others: list[Language]


def nearest_inputs(language: Language, request: NearestSettings, library: Library) -> NearestInputs:
    others = [
        other
        for other in all_languages(library, request, request.among)
        if other.id != language.id and shared_chips(other.labels, language.labels) >= 2
    ]
    return NearestInputs(language, others)


def find_nearest(request: NearestSettings, inputs: NearestInputs, work: Work) -> NearestResult:
    own = inputs.language.labels
    labels = np.array([other.labels for other in inputs.others], dtype=int).reshape(-1, len(own))
    indices, shared = compare(labels, own), shared_chips(labels, own)
    distance = indices[request.index] / (shared if request.index == "sj" else 1)
    order = np.argsort(-distance if HIGHER_IS_CLOSER[request.index] else distance, kind="stable")
    return NearestResult(
        index=request.index,
        compared=len(labels),
        languages=[
            NearLanguage(
                **map_fields(inputs.others[i]),
                **{index: values[i] for index, values in indices.items()},
                shared_chips=shared[i],
            )
            for i in order[: request.limit]
        ],
    )


NEAREST = Analysis(
    kind="nearest",
    summary="The languages most like a given one",
    request=NearestRequest,
    result=NearestResult,
    load=lambda request, library: nearest_inputs(
        resolve_language(request.id, library, request), request, library
    ),
    run=find_nearest,
    route="GET /languages/{id}/nearest",
)
