"""Two partitions side by side: the six indices, which categories correspond, and where they differ."""

from dataclasses import replace
from typing import Any, Literal

import numpy as np
import pandas as pd
from pydantic import Field

from chromalex.analysis import analysis
from chromalex.color.palette import Palette
from chromalex.errors import InputError
from chromalex.naming.common import on_one_palette
from chromalex.naming.data import Naming, as_language
from chromalex.naming.language import Language
from chromalex.naming.maps import NamingMap, measured
from chromalex.partitions import indices
from chromalex.partitions.objective import UNNAMED
from chromalex.partitions.problem import Variant
from chromalex.result import Result
from chromalex.schema import Record
from chromalex.tables import frame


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


class UnpairedCategory(CategoryMatch):
    side: Literal["a", "b"]
    """Which of the two categories is the one with no partner."""


class ComparedMap(NamingMap):
    w: float
    """On the chips that both name."""
    s: float
    d: float


class CompareResult(Likeness, Result):
    """These are six indices of how alike two partitions are, on the chips that both name."""

    matches: list[CategoryMatch]
    """The one-to-one pairing of categories that agrees on the most chips."""
    unpaired: list[UnpairedCategory] = Field(default_factory=list)
    """Each category that is in no pair, with the other side's that has the most of its chips."""
    differing: list[int]
    """The numbers of the shared chips whose two categories are not paired."""
    a: ComparedMap | None
    """Null for two bare lists of labels that are not of the chips."""
    b: ComparedMap | None

    def tables(self) -> dict[str, pd.DataFrame]:
        likeness = self.model_dump(include=set(Likeness.model_fields))
        tables = {"indices": frame([likeness]), "matches": frame(self.matches)}
        unpaired = {"unpaired": frame(self.unpaired)} if self.unpaired else {}
        if not (self.a and self.b):
            return tables | unpaired
        chips = self.a.chip_table()
        if self.a.palette:  # or the two sides' terms would take the place of a* and b*
            chips = chips.rename(columns={axis: f"color_{axis}" for axis in "Lab"})
        chips["a"], chips["b"] = self.a.by_chip(), self.b.by_chip()
        chips["differs"] = chips["chip"].isin(self.differing)
        for name, side in (("a", self.a), ("b", self.b)):
            tables["indices"][f"name_{name}"] = side.name
            for table in (tables["matches"], chips, *unpaired.values()):
                table[f"word_{name}"] = table[name].map(dict(zip(side.terms, side.words, strict=True)))
        return tables | {"chips": chips} | unpaired

    def headlines(self) -> list[str]:
        names, unit = (
            (f"{self.a.name} and {self.b.name}", self.a.unit) if self.a and self.b else ("a and b", "item")
        )
        values = ", ".join(f"{index} = {getattr(self, index):.6g}" for index in indices.INDICES)
        return [
            f"{names} differ on {len(self.differing):,} of the {self.shared_chips:,} {unit}s in common",
            values,
        ]


@analysis
def compare(
    a: Naming | Language,
    b: Naming | Language,
    palette: Palette | None = None,
    *,
    variant: Variant = Variant(),
) -> CompareResult:
    """Compare two languages or partitions by six indices, on the colors that both name.

    The table `indices` has `ari`, `sj`, `nmi`, `vi`, `jaccard` and `fm`. `matches` pairs the categories,
    `unpaired` has any left over, and `chips` has each chip's term in `a` and `b` and whether it `differs`.
    These spell the terms out in `word_a` and `word_b`. Give a side other rules with `apply_settings`. Two
    results of `partition_language` may be of any one length. The two must share 20 colors, or three quarters
    of those that either names.
    """
    a, b = (side if isinstance(side, Language) else as_language(side) for side in (a, b))
    colored = [side.palette for side in (a, b) if len(side.labels) == len(side.palette)]
    if len(colored) < 2:
        if len(a.labels) != len(b.labels):
            raise InputError(
                f"a, b: they have {len(a.labels):,} and {len(b.labels):,} labels. "
                "Give one for each of the same colors, with null for unnamed."
            )
        # Bare labels follow the other side's colors.
        a, b = (replace(side, palette=(colored or [a.palette])[0]) for side in (a, b))
    if a.name == b.name:
        a, b = replace(a, name=f"{a.name} (first)"), replace(b, name=f"{b.name} (second)")
    a, b = on_one_palette(a, b)
    shared = a.named & b.named
    in_a, in_b = (np.where(shared, side.labels, UNNAMED) for side in (a, b))
    (overlaps,) = indices.contingency(in_a[None], in_b[None])
    sizes_a, sizes_b = overlaps.sum(axis=1), overlaps.sum(axis=0)

    def pair(i: int, j: int) -> dict[str, Any]:
        sizes = {"shared_chips": overlaps[i, j], "size_a": sizes_a[i], "size_b": sizes_b[j]}
        return {"a": a.terms[i], "b": b.terms[j], **sizes}

    partner, matches = np.full(a.k, UNNAMED), []
    for i, j, _ in indices.match_categories(in_a, in_b):
        partner[i] = j
        matches.append(CategoryMatch(**pair(i, j)))
    unpaired = [
        UnpairedCategory(side="a", **pair(i, overlaps[i].argmax()))
        for i in np.flatnonzero(sizes_a).tolist()
        if partner[i] == UNNAMED
    ] + [
        UnpairedCategory(side="b", **pair(overlaps[:, j].argmax(), j))
        for j in np.flatnonzero(sizes_b).tolist()
        if j not in partner
    ]
    objective = variant.objective(measured(a, palette))
    return CompareResult(
        **{index: float(value) for index, value in indices.compare(in_a, in_b).items()},
        shared_chips=int(shared.sum()),
        matches=matches,
        unpaired=unpaired,
        differing=(np.flatnonzero(shared & (partner[in_a] != in_b)) + 1).tolist(),
        a=ComparedMap.of(a, **objective.score(in_a)._asdict()) if colored else None,
        b=ComparedMap.of(b, **objective.score(in_b)._asdict()) if colored else None,
    )
