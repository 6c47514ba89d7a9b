"""One language: its mode map and W, and with its single answers, agreement, extents and foci."""

from typing import Literal

import numpy as np
import pandas as pd

from chromalex.analysis import analysis
from chromalex.arrays import Floats
from chromalex.color.palette import Palette
from chromalex.figures import Drawable
from chromalex.io.answers import NamingData
from chromalex.io.frames import Observations, first_look
from chromalex.naming.data import Naming
from chromalex.naming.language import Language
from chromalex.naming.mapping import MapSettings, apply_settings
from chromalex.naming.maps import NamingMap, measured
from chromalex.naming.modemap import modal_terms, naming_counts, naming_proportions, tally
from chromalex.partitions.description import PartitionCategory, category_table, describe_categories
from chromalex.partitions.objective import squared_distances
from chromalex.partitions.problem import Variant
from chromalex.partitions.summary import centroids
from chromalex.result import Result
from chromalex.schema import Record

FocusBasis = Literal["picked", "agreement", "centroid"]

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
    focus_hex: str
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
    """This is a language's mode map with its W and, given single answers, agreement and foci."""

    w: float
    s: float
    d: float
    categories: list[NamedCategory]
    answers: AnswerSummary | None
    """Null for a bare partition, or until the public data set named in `source` is added."""

    def tables(self) -> dict[str, pd.DataFrame]:
        chips = self.chip_table(term=self.by_chip(), word=self.by_chip(self.words))
        categories = category_table(list(self.categories)).drop(columns=["focus_lab", "focus_hex"])
        if not (answers := self.answers):
            return {"chips": chips, "categories": categories}
        tied = chips["chip"].isin(answers.tied_chips)
        return {
            "chips": chips.assign(agreement=np.array(answers.agreement, dtype=float), tied=tied),
            "categories": categories,
            "extents": self._term_chip_table(answers.extents, "chips", "proportions", "proportion"),
            "foci": self._term_chip_table(answers.extents, "focus_chips", "focus_counts", "picks"),
        }

    def headlines(self) -> list[str]:
        agreement = f", mean agreement {self.answers.mean_agreement:.0%}" if self.answers else ""
        summary = f"{self.name}: {self.k} terms on {self.chips:,} {self.unit}s, W = {self.w:,.1f}{agreement}"
        return [summary, f"terms: {', '.join(self.words)}", *filter(None, [self.note])]

    def _term_chip_table(self, extents: list[TermExtent], chips: str, values: str, name: str) -> pd.DataFrame:
        """A row for each term and each chip in its field `chips`, with its `values` as column `name`."""
        rows = [
            (extent.term, extent.word, chip, value)
            for extent in extents
            for chip, value in zip(getattr(extent, chips), getattr(extent, values), strict=True)
        ]
        table = pd.DataFrame(rows, columns=["term", "word", "chip", name]).merge(self.chip_table())
        return table[[*table.columns.drop(name), name]]


@analysis
def mode_map(
    language: Naming | Language,
    palette: Palette | None = None,
    *,
    settings: MapSettings = MapSettings(),
    variant: Variant = Variant(),
) -> LanguageResult:
    """A language's mode map, and its well-formedness W = S + D (Regier, Kay and Khetarpal 2007).

    The table `chips` has each chip's `term` and `word`, and `categories` each term's `size`, centroid (`L`,
    `a`, `b`) and `focus_chip`. Single answers add `agreement` and `tied`, and the tables `extents` (the
    `proportion` of each chip's answers that each term got) and `foci` (its `picks` as a best example).

    Args:
        language: Naming data of one language, or a `Language`.
        palette: The same colors with other coordinates, such as your own measurements, or with weights.
        settings: The rules for ties and minor terms, and which answers count.
        variant: How W weighs and measures similarity.
    """
    language = apply_settings(language, settings)
    palette = measured(language, palette)
    lab, labels, proportions = palette.lab, language.labels, language.proportions
    described = describe_categories(palette.subset(language.named), labels[language.named])
    categories = [
        NamedCategory(
            **described[label].model_dump() | {"hex": language.colors[label]},
            term=language.terms[label],
            word=language.words[label],
            agreement=None if proportions is None else proportions[labels == label, label].mean(),
            focus_chip=focus + 1,
            focus_lab=lab[focus].tolist(),
            focus_hex=language.palette.hex[focus],
            focus_basis=basis,
        )
        for label, (focus, basis) in enumerate(_focal_chips(language, lab))
    ]
    answers = _summarize(language, language.data) if language.data else None
    score = variant.objective(palette).score(labels)
    return LanguageResult.of(language, **score._asdict(), categories=categories, answers=answers)


@first_look.register
def _first_mode_map(naming: Naming) -> Drawable:
    if naming.space:
        return first_look.dispatch(Observations)(naming)
    return mode_map(next(iter(naming.languages().values())))


def _focal_chips(language: Language, lab: Floats) -> list[tuple[int, FocusBasis]]:
    """For each category, the index of its focal chip and the best evidence that there was for it.

    That is the chip that speakers picked most as the term's best example; failing that, the category's
    chip with the most agreement; failing that, any of its chips. Ties go to the one nearest its centroid.
    """
    distances = squared_distances(centroids(lab, language.labels), lab)
    data, proportions = language.data, language.proportions
    picks = tally(data.foci, data)[:, language.columns] if data and data.foci else None
    foci: list[tuple[int, FocusBasis]] = []
    for label, distance in enumerate(distances):
        member = language.labels == label
        basis: FocusBasis
        if picks is not None and picks[:, label].any():
            basis, evidence = "picked", picks[:, label]
        elif proportions is not None and np.ptp(proportions[member, label]) > 0:
            basis, evidence = "agreement", member * proportions[:, label]
        else:
            basis, evidence = "centroid", member
        foci.append((int(np.where(evidence == evidence.max(), distance, np.inf).argmin()), basis))
    return foci


def _summarize(language: Language, data: NamingData) -> AnswerSummary:
    counts, proportions, modal = naming_counts(data), naming_proportions(data), language.columns
    uses, tied = counts.sum(axis=0), modal_terms(counts, data.terms, language.rules).tied
    picks = tally(data.foci, data) if data.foci else np.zeros_like(proportions)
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
    agreement = proportions[np.arange(len(counts)), np.array(modal)[language.labels]]
    return AnswerSummary(
        count=uses.sum(),
        speakers=list(data.speakers),
        terms_used=int(np.count_nonzero(uses)),
        agreement=[share if named else None for share, named in zip(agreement, language.named, strict=True)],
        mean_agreement=agreement[language.named].mean(),
        tied_chips=(np.flatnonzero(tied) + 1).tolist(),
        extents=extents,
    )
