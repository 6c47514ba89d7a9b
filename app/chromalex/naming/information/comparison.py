"""Sets up a comparison of languages: its colors, its prior, and the frontier for those."""

from dataclasses import dataclass
from functools import partial
from typing import Annotated

import numpy as np
from pydantic import Field

from chromalex.arrays import Floats
from chromalex.color.palette import Palette
from chromalex.digest import data_sha256
from chromalex.errors import InputError
from chromalex.naming.common import moved
from chromalex.naming.data import Languages, language_list
from chromalex.naming.information.bottleneck import MAX_ITERATIONS, TOLERANCE, infer_prior
from chromalex.naming.information.cells import gather
from chromalex.naming.information.footing import (
    Colors,
    Footing,
    Selection,
    answered,
    choose_footing,
    holds_languages,
)
from chromalex.naming.information.measures import Meanings
from chromalex.naming.information.memo import Memo
from chromalex.naming.information.priors import PriorChoice, applies_to, prior_on
from chromalex.naming.information.records import LeftOut, ScoredColors
from chromalex.naming.information.scoring import is_partition, word_counts
from chromalex.naming.information.shipped import shipped_frontier
from chromalex.naming.information.speakers import (
    LEAST_SPEAKERS,
    MOST_SPEAKERS,
    USUAL_SPEAKERS,
    speakers_to_a_color,
)
from chromalex.naming.information.tracing import STEPS, Frontier, trace_frontier
from chromalex.naming.language import Language
from chromalex.naming.mapping import optimum_language, require_answers
from chromalex.naming.maps import PaletteColors
from chromalex.partitions.bounds.optima import stored_optima
from chromalex.work import Work

Speakers = Annotated[
    int | None,
    Field(
        ge=LEAST_SPEAKERS,
        le=MOST_SPEAKERS,
        description="The number of speakers to a color to equate languages to. By default, that of the "
        "least-answered language, or 25 if that is more.",
    ),
]
Level = Annotated[float, Field(ge=0.5, le=0.999, description="The confidence level of the intervals.")]

USUAL_SOLVER = (STEPS, TOLERANCE, MAX_ITERATIONS)
_FRONTIERS: Memo[Frontier] = Memo(6)


@dataclass(frozen=True)
class Comparison:
    """A comparison is a checked request: who is scored, on which colors, and under what prior."""

    languages: list[Language]
    left_out: list[LeftOut]
    missing_sources: list[str]
    footing: Footing
    lab: Floats
    # The prior itself, or the counts of the languages to infer it from.
    prior: Floats | list[Floats]
    # Whether the colors are the prior's own, since none were chosen.
    prior_decides: bool

    def trace(self, work: Work, solver: tuple[int, float, int] = USUAL_SOLVER) -> tuple[Frontier, int]:
        """The frontier, and how many of the languages behind an inferred prior hit the iteration limit."""
        prior, unfinished = infer_prior(self.prior, work) if isinstance(self.prior, list) else (self.prior, 0)
        trace = partial(_trace, self.lab, prior, work, solver)
        if solver != USUAL_SOLVER:
            return trace(), unfinished
        shipped = shipped_frontier()
        if np.array_equal(self.lab, shipped.meanings.lab) and np.allclose(
            prior, shipped.meanings.prior, rtol=1e-12, atol=0
        ):
            return shipped, unfinished
        return _FRONTIERS.get(data_sha256([self.lab, prior]), trace), unfinished

    def common_speakers(self) -> int:
        """The most speakers to a color that every language has, so that none is thinned needlessly, or 25."""
        depths = []
        for language in self.languages:
            data = None if is_partition(language) else moved(language, self.footing.colors).data
            if data and (depth := speakers_to_a_color(data)) >= LEAST_SPEAKERS:
                if depth <= USUAL_SPEAKERS:
                    return USUAL_SPEAKERS
                depths.append(min(depth, MOST_SPEAKERS))
        return min(depths, default=USUAL_SPEAKERS)

    def scored_colors(self, frontier: Frontier) -> ScoredColors:
        palette, cells = self.footing.palette, frontier.meanings.cells
        return ScoredColors(
            numbers=(self.footing.index + 1).tolist(),
            palette=None
            if palette.grid is not None
            else PaletteColors.of(Palette(self.lab, white=palette.white)),
            languages=[each.id for each in self.footing.languages],
            cells=cells and len(cells.sizes),
        )


def set_up(
    languages: Languages, prior: PriorChoice, colors: Colors, optima: bool, palette: Palette | None = None
) -> Comparison:
    """Checks a request, quickly. `palette` gives other coordinates, or the colors if nothing else does."""
    chosen = Selection(language_list(languages))
    chosen.at_hand = getattr(languages, "at_hand", False)
    sources = language_list(prior, "prior") if holds_languages(prior) else []
    for language in (*chosen, *sources):
        if not is_partition(language):
            require_answers(language)
    prior_decides = False
    if colors is None and isinstance(prior, Palette) and prior.grid is None:
        colors, prior_decides = prior, True
    footing = choose_footing(chosen or Selection(sources), colors, palette)
    if palette is not None and len(palette) != len(footing.palette):
        raise InputError(
            f"palette: it has {len(palette):,} colors. Give one for each of {len(footing.palette):,}."
        )
    for source in sources:
        if not footing.suits(source):
            raise InputError(
                f"prior: {source.name} does not name all the colors scored. Give it as `colors`."
            )
    suited = [not chosen.at_hand or footing.suits(language) for language in chosen]
    scored = [language for language, suits in zip(chosen, suited, strict=True) if suits]
    ids = {language.id for language in scored}
    on_chips = footing.palette.grid is not None
    stored = map(optimum_language, stored_optima()) if optima and on_chips else ()
    return Comparison(
        languages=scored + [optimum for optimum in stored if optimum and optimum.id not in ids],
        left_out=[_left_out(each, prior) for each, suits in zip(chosen, suited, strict=True) if not suits],
        missing_sources=list(getattr(languages, "missing_sources", ())) if on_chips else [],
        footing=footing,
        lab=(palette or footing.palette).lab[footing.index],
        prior=[word_counts(moved(each, footing.colors)) for each in sources] or prior_on(footing, prior),
        prior_decides=prior_decides,
    )


def _left_out(language: Language, prior: PriorChoice) -> LeftOut:
    return LeftOut(
        id=language.id,
        name=language.name,
        source=language.source,
        colors=answered(language).sum(),
        prior_applies=applies_to(prior, language),
    )


def _trace(lab: Floats, prior: Floats, work: Work, solver: tuple[int, float, int]) -> Frontier:
    return trace_frontier(Meanings(lab, prior, gather(lab)), work, *solver)
