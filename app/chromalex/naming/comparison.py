"""Two partitions side by side: the six indices, which categories correspond, and where they differ."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from pydantic import Field

from chromalex.arrays import Ints
from chromalex.color.chips import CHIP_COUNT
from chromalex.errors import InputError
from chromalex.legacy import Analysis
from chromalex.library import Library
from chromalex.naming.language import Language, consecutive
from chromalex.naming.mapping import MapSettings, partition_language
from chromalex.naming.subject import (
    ChipVariant,
    Labels,
    NamingMap,
    chip_table,
    from_json,
    map_fields,
)
from chromalex.partitions.indices import compare, match_categories, shared_chips
from chromalex.partitions.objective import UNNAMED, Objective
from chromalex.partitions.problem import palette_lab
from chromalex.result import Result, Table
from chromalex.schema import Record
from chromalex.service.languages import LanguageId, resolve_language
from chromalex.work import Work

MAX_LABELS = 50_000
MAX_CATEGORIES = 1000


class LanguageChoice(MapSettings):
    id: LanguageId


Side = Annotated[Labels, Field(min_length=2, max_length=MAX_LABELS)] | LanguageId | LanguageChoice


class CompareRequest(ChipVariant):
    a: Side
    """Labels (null for unnamed), a language's id, or an object with `id` and settings for its mode map."""
    b: Side
    """The same. Two lists of labels may be of any one length, such as two partitions of your own points."""


class Likeness(Record):
    shared_chips: int
    """How many chips both name. Every index is on these."""
    ari: float
    """Adjusted Rand index: 1 if identical, 0 by chance."""
    sj: int
    """Split/join distance, in chips: 0 if identical."""
    nmi: float
    """Normalized mutual information, 0 to 1."""
    vi: float
    """Variation of information, in nats: 0 if identical."""
    jaccard: float
    fm: float
    """Fowlkes-Mallows index, 0 to 1."""


class CategoryMatch(Record):
    a: str
    b: str
    shared_chips: int
    size_a: int
    size_b: int
    """Sizes count only the chips that both partitions name."""


class ComparedMap(NamingMap):
    w: float
    """On the chips that both name."""
    s: float
    d: float


class CompareResult(Likeness, Result):
    matches: list[CategoryMatch]
    """The one-to-one pairing of categories that agrees on the most chips."""
    differing: list[int]
    """The numbers of the shared chips whose two categories are not paired."""
    a: ComparedMap | None
    """Null unless there are 330 labels."""
    b: ComparedMap | None

    def tables(self) -> dict[str, Table]:
        tables = {
            "indices": [self.model_dump(include=set(Likeness.model_fields))],
            "matches": [match.model_dump() for match in self.matches],
        }
        if self.a and self.b:
            differs = [number in self.differing for number in range(1, CHIP_COUNT + 1)]
            tables["chips"] = chip_table(a=self.a.by_chip(), b=self.b.by_chip(), differs=differs)
        return tables


@dataclass(frozen=True)
class CompareInputs:
    a: Language
    b: Language
    objective: Objective


def load(request: CompareRequest, library: Library) -> CompareInputs:
    a, b = _side("a", request.a, library), _side("b", request.b, library)
    if len(a.labels) != len(b.labels):
        raise InputError(
            f"a, b: they have {len(a.labels)} and {len(b.labels)} labels. "
            "Give one for each of the 330 chips, with null for unnamed."
        )
    if shared_chips(a.labels, b.labels) < 2:
        raise InputError("a, b: fewer than two chips are named in both. Choose partitions that overlap.")
    return CompareInputs(a, b, request.objective(palette_lab(request.palette, library)))


def _side(field: str, side: list[int | None] | str | LanguageChoice, library: Library) -> Language:
    if isinstance(side, str):
        return resolve_language(side, library)
    if isinstance(side, LanguageChoice):
        return resolve_language(side.id, library, side)
    labels = from_json(side)
    if not 1 <= len(consecutive(labels)[1]) <= MAX_CATEGORIES:
        raise InputError(f"{field}: give labels with 1 to {MAX_CATEGORIES:,} different categories.")
    return partition_language(labels, f"Partition {field}")


def run(request: CompareRequest, inputs: CompareInputs, work: Work) -> CompareResult:
    shared = inputs.a.named & inputs.b.named
    a, b = (np.where(shared, side.labels, UNNAMED) for side in (inputs.a, inputs.b))
    matches = match_categories(a, b)
    partner = np.full(inputs.a.k, UNNAMED)
    for i, j, _ in matches:
        partner[i] = j
    return CompareResult(
        **{index: float(value) for index, value in compare(a, b).items()},
        shared_chips=int(shared.sum()),
        matches=[
            CategoryMatch(
                a=inputs.a.terms[i],
                b=inputs.b.terms[j],
                shared_chips=both,
                size_a=int((a == i).sum()),
                size_b=int((b == j).sum()),
            )
            for i, j, both in matches
        ],
        differing=(np.flatnonzero(shared & (partner[a] != b)) + 1).tolist(),
        a=_compared_map(inputs.a, a, inputs.objective),
        b=_compared_map(inputs.b, b, inputs.objective),
    )


def _compared_map(language: Language, shared_labels: Ints, objective: Objective) -> ComparedMap | None:
    if len(shared_labels) != CHIP_COUNT:
        return None
    return ComparedMap(**map_fields(language), **objective.score(shared_labels)._asdict())


COMPARE = Analysis(
    kind="compare",
    summary="Compare two languages or partitions",
    request=CompareRequest,
    result=CompareResult,
    load=load,
    run=run,
    route="POST /compare",
)
