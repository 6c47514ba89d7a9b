"""A language's place among the WCS languages that have as many terms."""

from dataclasses import replace

import numpy as np

from chromalex.analysis import analysis
from chromalex.color.palette import Palette
from chromalex.naming.data import Languages, Naming
from chromalex.naming.language import Language
from chromalex.naming.mapping import MapSettings, apply_settings, comparable_peers
from chromalex.naming.maps import Samples, coordinates
from chromalex.naming.shipped import shipped_wcs
from chromalex.partitions.baselines import random_baseline
from chromalex.partitions.problem import Variant
from chromalex.result import Result
from chromalex.schema import Record, Seed


class RankedLanguage(Record):
    rank: int
    id: str
    name: str
    subject: bool
    """True for the language that was asked about."""
    shared_chips: int
    """The chips that it and the subject both name. W and the baseline are on these."""
    w: float
    random_mean: float
    z: float | None
    """W in standard deviations above the random mean. Languages are ranked by this."""
    beats: int
    """How many of the random clusterings have a lower W."""


class RankResult(Result):
    """This is a language's place among those with as many terms, by W above chance."""

    k: int
    samples: int
    rank: int
    of: int
    """The subject and the other WCS languages that have k terms on its chips."""
    same_rules: bool
    """False if the others keep the default rules for ties and minor terms, for want of the WCS's answers."""
    languages: list[RankedLanguage]

    def headlines(self) -> list[str]:
        name = next(row.name for row in self.languages if row.subject)
        caveat = [] if self.same_rules else ["The others are mapped under other rules."]
        return [f"{name} ranks {self.rank} of {self.of} languages with {self.k} terms", *caveat]


@analysis
def rank(
    language: Naming | Language,
    peers: Languages | None = None,
    palette: Palette | None = None,
    *,
    samples: Samples = 1000,
    seed: Seed = 0,
    settings: MapSettings = MapSettings(),
    variant: Variant = Variant(),
) -> RankResult:
    """A language's rank by W among the languages that have as many terms on the chips that they share.

    The table `languages` has each one's `rank`, `w`, and `z`: its W in standard deviations above that of
    random clusterings, by which it is ranked. The other arguments are those of `baseline`.

    Args:
        peers: By default, the 110 WCS languages. Those with answers follow the language's rules for ties.

    >>> from chromalex.naming import load_language
    >>> rank(load_language("Buglere")).of
    20
    """
    own = apply_settings(language, settings)
    objective = variant.objective(coordinates(own, palette))
    others = comparable_peers(own, shipped_wcs() if peers is None else peers)
    equals = [peer for peer in others if len(np.unique(peer.labels[own.named & peer.named])) == own.k]
    on_own_chips = random_baseline(objective, own.named, own.k, samples, seed)
    rows = []
    for each in (own, *equals):
        shared = own.named & each.named
        baseline = on_own_chips.restricted(shared[own.named])
        w = baseline.objective.score(each.labels[shared]).w
        rows.append(
            RankedLanguage(
                rank=1,
                id=each.id,
                name=each.name,
                subject=each is own,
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
        same_rules=len({replace(each.rules, keep=()) for each in (own, *others)}) == 1,
        languages=sorted(rows, key=lambda row: row.rank),
    )
