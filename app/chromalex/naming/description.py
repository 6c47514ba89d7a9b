"""One language: its mode map and W, and with its single answers, agreement, extents and foci."""

import numpy as np

from chromalex.color.chips import CHIP_COUNT
from chromalex.io.answers import NamingData
from chromalex.legacy import Analysis
from chromalex.naming.foci import FocusBasis, focal_chips
from chromalex.naming.language import Language
from chromalex.naming.modemap import naming_counts, naming_proportions, tally
from chromalex.naming.subject import (
    NamingMap,
    NamingRequest,
    OneLanguage,
    Subject,
    chip_table,
    load_subject,
    map_fields,
)
from chromalex.partitions.description import PartitionCategory, category_table, describe_categories
from chromalex.result import Result, Table
from chromalex.schema import Record
from chromalex.work import Work

# Free naming can have thousands of terms that were each given once.
_OTHER_TERMS_SHOWN = 100


class NamedCategory(PartitionCategory):
    term: str
    word: str
    agreement: float | None
    """The mean share of answers that its chips gave to this term."""
    focus_chip: int
    focus_lab: list[float]
    """CIELAB. These can start a particle swarm, as `start_centers`."""
    focus_basis: FocusBasis
    """`picked` most as the best example; the chip with most `agreement`; or that nearest the `centroid`."""


class TermExtent(Record):
    term: str
    word: str
    label: int | None
    """Null if the term is not in the mode map."""
    answers: float
    chips: list[int]
    """The numbers of the chips that were ever given this term."""
    proportions: list[float]
    """For each of `chips`, the share of its answers."""
    focus_chips: list[int]
    focus_counts: list[float]
    """For each of `focus_chips`, how often it was picked as a best example."""


class AnswerSummary(Record):
    count: float
    speakers: list[str]
    """Empty where the data do not tell speakers apart."""
    terms_used: int
    agreement: list[float | None]
    """For each chip, the share of its answers that went to its term in the map."""
    mean_agreement: float
    tied_chips: list[int]
    """The numbers of the chips whose most frequent term was tied."""
    extents: list[TermExtent]
    """The map's terms, then up to 100 others, the most used first."""


class LanguageResult(NamingMap, Result):
    w: float
    s: float
    d: float
    categories: list[NamedCategory]
    answers: AnswerSummary | None
    """Null for a bare partition, or until the public data set named in `source` is added."""

    def tables(self) -> dict[str, Table]:
        named = {"term": self.by_chip(), "word": self.by_chip(self.words)}
        categories = [
            {name: value for name, value in row.items() if name != "focus_lab"}
            for row in category_table(list(self.categories))
        ]
        if not self.answers:
            return {"chips": chip_table(**named), "categories": categories}
        tied = [number in self.answers.tied_chips for number in range(1, CHIP_COUNT + 1)]
        places = chip_table()
        return {
            "chips": chip_table(**named, agreement=self.answers.agreement, tied=tied),
            "categories": categories,
            "extents": [
                {"term": extent.term, "word": extent.word, **places[chip - 1], "proportion": share}
                for extent in self.answers.extents
                for chip, share in zip(extent.chips, extent.proportions, strict=True)
            ],
            "foci": [
                {"term": extent.term, "word": extent.word, **places[chip - 1], "picks": picks}
                for extent in self.answers.extents
                for chip, picks in zip(extent.focus_chips, extent.focus_counts, strict=True)
            ],
        }


def describe(request: NamingRequest, subject: Subject, work: Work) -> LanguageResult:
    language, proportions = subject.language, subject.language.proportions
    described = describe_categories(subject.lab[language.named], language.labels[language.named])
    categories = [
        NamedCategory(
            **described[label].model_dump(),
            term=language.terms[label],
            word=language.words[label],
            agreement=None if proportions is None else proportions[language.labels == label, label].mean(),
            focus_chip=focus + 1,
            focus_lab=subject.lab[focus].tolist(),
            focus_basis=basis,
        )
        for label, (focus, basis) in enumerate(focal_chips(language, subject.lab))
    ]
    return LanguageResult(
        **map_fields(language),
        **subject.objective.score(language.labels)._asdict(),
        categories=categories,
        answers=_summarize(language, language.data) if language.data else None,
    )


def _summarize(language: Language, data: NamingData) -> AnswerSummary:
    uses, proportions, modal = naming_counts(data).sum(axis=0), naming_proportions(data), language.columns
    picks = tally(data.foci, len(data.terms)) if data.foci else np.zeros_like(proportions)
    others = [term for term in np.argsort(-uses, kind="stable").tolist() if uses[term] and term not in modal]
    extents = []
    for place, term in enumerate(modal + others[:_OTHER_TERMS_SHOWN]):
        named, picked = np.flatnonzero(proportions[:, term]), np.flatnonzero(picks[:, term])
        extents.append(
            TermExtent(
                term=data.terms[term],
                word=(data.words or data.terms)[term],
                label=place if place < language.k else None,
                answers=uses[term],
                chips=(named + 1).tolist(),
                proportions=proportions[named, term].tolist(),
                focus_chips=(picked + 1).tolist(),
                focus_counts=picks[picked, term].tolist(),
            )
        )
    agreement = proportions[np.arange(CHIP_COUNT), np.array(modal)[language.labels]]
    return AnswerSummary(
        count=uses.sum(),
        speakers=list(data.speakers),
        terms_used=int(np.count_nonzero(uses)),
        agreement=[share if named else None for share, named in zip(agreement, language.named, strict=True)],
        mean_agreement=agreement[language.named].mean(),
        tied_chips=[chip + 1 for chip in language.tied],
        extents=extents,
    )


LANGUAGE = Analysis(
    kind="language",
    summary="A language's mode map and well-formedness",
    request=OneLanguage,
    result=LanguageResult,
    load=load_subject,
    run=describe,
    route="GET /languages/{id}",
)
