"""A language's place among the WCS languages that have as many terms."""

from dataclasses import dataclass

import numpy as np

from chromalex.legacy import Analysis
from chromalex.library import Library
from chromalex.naming.baselines import Samples
from chromalex.naming.language import Language
from chromalex.naming.modemap import Rules
from chromalex.naming.resolve import all_languages
from chromalex.naming.subject import NamingRequest, OneLanguage, Subject, load_subject
from chromalex.partitions.baselines import random_baseline
from chromalex.partitions.indices import shared_chips
from chromalex.result import Result
from chromalex.schema import Record
from chromalex.work import Work


class RankSettings(NamingRequest):
    samples: Samples = 1000


class RankRequest(RankSettings, OneLanguage):
    pass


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
    k: int
    samples: int
    rank: int
    of: int
    """The subject and the other WCS languages that have k terms on its chips."""
    same_rules: bool
    """False if the others keep the default rules for ties and minor terms, for want of the WCS's answers."""
    languages: list[RankedLanguage]


@dataclass(frozen=True)
class RankInputs:
    subject: Subject
    peers: list[Language]
    same_rules: bool


def rank_inputs(subject: Subject, request: RankSettings, library: Library) -> RankInputs:
    own = subject.language
    peers = [
        peer
        for peer in all_languages(library, request, ["wcs"])
        if len(set(peer.labels[own.named & peer.named].tolist())) == own.k
        and peer.id != own.id
        and shared_chips(peer.labels, own.labels) >= 2
    ]
    return RankInputs(subject, peers, request.shared_rules() == Rules() or library.has_source("wcs"))


def rank(request: RankSettings, inputs: RankInputs, work: Work) -> RankResult:
    own, objective = inputs.subject.language, inputs.subject.objective
    on_own_chips = random_baseline(objective, own.named, own.k, request.samples, request.seed)
    rows = []
    for language in (own, *inputs.peers):
        shared = own.named & language.named
        baseline = on_own_chips.restricted(shared[own.named])
        w = baseline.objective.score(language.labels[shared]).w
        rows.append(
            RankedLanguage(
                rank=1,
                id=language.id,
                name=language.name,
                subject=language is own,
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
        samples=request.samples,
        rank=rows[0].rank,
        of=len(rows),
        same_rules=inputs.same_rules,
        languages=sorted(rows, key=lambda row: row.rank),
    )


RANK = Analysis(
    kind="rank",
    summary="A language's rank by W among the WCS languages with as many terms",
    request=RankRequest,
    result=RankResult,
    load=lambda request, library: rank_inputs(load_subject(request, library), request, library),
    run=rank,
    route="GET /languages/{id}/rank",
)
