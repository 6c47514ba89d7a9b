"""A language's place among others that name the same colors."""

from functools import cache
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from chromalex.analysis import analysis
from chromalex.color.palette import Palette
from chromalex.naming.common import MOST_OF
from chromalex.naming.data import Languages, Naming
from chromalex.naming.language import Language
from chromalex.naming.mapping import MapSettings, apply_settings, comparable_peers, same_rules
from chromalex.naming.maps import Samples, affordable_samples, measured
from chromalex.naming.shipped import shipped_wcs
from chromalex.partitions.baselines import random_baseline
from chromalex.partitions.objective import UNNAMED
from chromalex.partitions.problem import Variant
from chromalex.result import Result
from chromalex.schema import Record, Seed

RankedTerms = Annotated[
    Literal["same", "any"] | None,
    Field(
        description="Rank among languages with the `same` number of terms, the default on the chips, "
        "or with `any`, the default on other colors."
    ),
]


class RankedLanguage(Record):
    rank: int
    id: str
    name: str
    subject: bool
    """True for the language that was asked about."""
    k: int
    """Its number of terms on the shared chips, which its random clusterings have too."""
    shared_chips: int
    """The chips that it and the subject both name. W and the baseline are on these."""
    w: float
    random_mean: float
    z: float | None
    """W in standard deviations above the random mean. Languages are ranked by this."""
    beats: int
    """How many of the random clusterings have a lower W."""


class RankResult(Result):
    """This is a language's place among others on the same colors, by W above chance."""

    k: int
    samples: int
    rank: int
    of: int
    """The subject and the peers that name three quarters of its chips, with k terms there if `same_terms`."""
    same_terms: bool
    all_wcs: bool
    """Whether the others are all languages of the World Color Survey."""
    unit: Literal["chip", "color"]
    same_rules: bool
    """False if the others keep the default rules for ties and minor terms, for want of the WCS's answers."""
    languages: list[RankedLanguage]

    def headlines(self) -> list[str]:
        name = next(row.name for row in self.languages if row.subject)
        caveat = [] if self.same_rules else ["The others are mapped under other rules."]
        if self.of == 1:
            return [f"{name} has no rank: there are no other {self.peers} on the same {self.unit}s"]
        return [f"{name} ranks {self.rank} of {self.of} {self.peers}", *caveat]

    @property
    def peers(self) -> str:
        """In words, whom it is ranked among."""
        return "languages" + f" with {self.k} terms" * self.same_terms


@analysis
def rank(
    language: Naming | Language,
    peers: Languages | None = None,
    palette: Palette | None = None,
    *,
    terms: RankedTerms = None,
    samples: Samples = 1000,
    seed: Seed = 0,
    settings: MapSettings = MapSettings(),
    variant: Variant = Variant(),
) -> RankResult:
    """A language's rank by W among other languages, which are scored on its colors.

    The table `languages` has each one's `rank`, `w`, and `z`: its W in standard deviations above that of
    random clusterings, by which it is ranked. The other arguments are those of `baseline`.

    Args:
        peers: By default, the 110 WCS languages. Those with answers follow the language's rules for ties.

    >>> from chromalex.naming import load_language
    >>> rank(load_language("Buglere")).of
    20
    """
    own = apply_settings(language, settings)
    samples = affordable_samples(own, samples)
    objective = variant.objective(measured(own, palette))
    others = comparable_peers(own, shipped_wcs() if peers is None else peers)
    same_terms = own.on_chips if terms is None else terms == "same"
    random, rows = cache(lambda k: random_baseline(objective, own.named, k, samples, seed)), []
    for each, labels in [(own, own.labels), *others]:
        shared = own.named & (labels != UNNAMED)
        k = int(np.count_nonzero(np.bincount(labels[shared])))
        if (same_terms and k != own.k) or shared.sum() < MOST_OF * own.named.sum():
            continue
        baseline = random(k).restricted(shared[own.named])
        w = baseline.objective.score(labels[shared]).w
        rows.append(
            RankedLanguage(
                rank=1,
                id=each.id,
                name=each.name,
                subject=each is own,
                k=k,
                shared_chips=int(shared.sum()),
                w=w,
                random_mean=baseline.w.mean(),
                z=baseline.z_score(w),
                beats=baseline.count_below(w),
            )
        )
    # Rounded, so that equal maps share a rank.
    scores = np.round([row.z or 0.0 for row in rows], 9)
    for row, score in zip(rows, scores, strict=True):
        row.rank += int((scores > score).sum())
    return RankResult(
        k=own.k,
        samples=samples,
        rank=rows[0].rank,
        of=len(rows),
        same_terms=same_terms,
        all_wcs=own.on_chips and all(peer.source == "wcs" for peer, _ in others),
        unit=own.unit,
        same_rules=all(same_rules(own, peer) for peer, _ in others),
        languages=sorted(rows, key=lambda row: row.rank),
    )
