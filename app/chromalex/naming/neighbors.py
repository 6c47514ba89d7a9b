"""The languages whose mode maps are most like a given one."""

from typing import Annotated

import numpy as np
import pandas as pd
from pydantic import Field

from chromalex.analysis import analysis
from chromalex.naming.comparison import Likeness
from chromalex.naming.data import Languages, Naming
from chromalex.naming.language import Language
from chromalex.naming.mapping import MapSettings, apply_settings, comparable_peers, same_rules
from chromalex.naming.maps import NamingMap
from chromalex.naming.shipped import shipped_languages
from chromalex.partitions.indices import HIGHER_IS_CLOSER, INDICES, IndexName, compare, shared_chips
from chromalex.result import Result
from chromalex.tables import frame

Limit = Annotated[int, Field(ge=1, le=500)]


class NearLanguage(Likeness, NamingMap):
    same_rules: bool = True
    """False if it has other rules for ties and minor terms than the given one, as for want of answers."""


class NearestResult(Result):
    """These are the languages whose mode maps are most like a given one's."""

    index: IndexName
    compared: int
    """How many languages share enough colors with this one: 20, or three quarters of its own."""
    languages: list[NearLanguage]

    def tables(self) -> dict[str, pd.DataFrame]:
        columns = ["id", "name", "country", "family", "k", "shared_chips", *INDICES]
        rows = (row.model_dump(include=set(columns)) for row in self.languages)
        return {"languages": frame(rows).reindex(columns=columns)}

    def headlines(self) -> list[str]:
        if not self.compared:
            return ["no other language names enough of the same colors"]
        first = ", ".join(f"{row.name} ({getattr(row, self.index):.3g})" for row in self.languages[:3])
        return [f"nearest of {self.compared} by {self.index}: {first}"]


@analysis
def nearest(
    language: Naming | Language,
    peers: Languages | None = None,
    *,
    index: IndexName = "ari",
    limit: Limit = 10,
    settings: MapSettings = MapSettings(),
) -> NearestResult:
    """The languages whose mode maps are most like a given one, each on the colors that the two share.

    The table `languages` has each one's `shared_chips` and the six indices of `compare`, the nearest first.

    Args:
        peers: By default, the 112 that ship with Chromalex, which name the chips.
        index: The index to order by. `sj` is divided by the number of shared chips for this.
        limit: How many to list.
    """
    own = apply_settings(language, settings)
    others = comparable_peers(own, shipped_languages() if peers is None else peers)
    labels = np.array([labels for _, labels in others], dtype=int).reshape(-1, len(own.labels))
    indices, shared = compare(labels, own.labels), shared_chips(labels, own.labels)
    distance = indices[index] / (shared if index == "sj" else 1)
    order = np.argsort(-distance if HIGHER_IS_CLOSER[index] else distance, kind="stable")
    rows = [
        NearLanguage.of(
            others[i][0],
            shared_chips=shared[i],
            same_rules=same_rules(own, others[i][0]),
            **{name: indices[name][i] for name in INDICES},
        )
        for i in order[:limit]
    ]
    return NearestResult(index=index, compared=len(others), languages=rows)
